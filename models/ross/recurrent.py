"""Rank parents with Zhang and Xue's BiLSTM, over random, GloVe or BERT vectors (section 3.1)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from timeloom.core.document import Document
from timeloom.core.text.sentences import plain, split_sentences, split_words
from timeloom.models.ross.config import RossConfig, Variant
from timeloom.models.ross.embeddings import GloveEmbedding, HashedEmbedding, word_keys
from timeloom.models.ross.example import RankingExample, RankingLayer, pose
from timeloom.models.windows import Layout
from timeloom.models.word_features import Context, FrozenBackbone, word_spans

_MARGIN, _ATTENDED = 2, 12


@dataclass(frozen=True, eq=False)
class Reading:
    example: RankingExample
    words: Tensor  # [word] keys, or [word, width] from the backbone
    spans: Tensor  # [node, 2]: its first and last word


def read(
    document: Document, backbone: FrozenBackbone | None, *, main_only: bool = False
) -> Reading:
    if backbone:
        layout, words = backbone.read(document.text)
    else:
        text = plain(document.text)
        layout = Layout(split_sentences(text), split_words(text), np.zeros(0, np.int64), [])
        words = word_keys(text[start:end] for start, end in layout.words)
    example = pose(document, layout.sentences, main_only=main_only)
    return Reading(example, words, word_spans(document, example.nodes, layout))


class RecurrentRanker(nn.Module):
    def __init__(self, config: RossConfig) -> None:
        super().__init__()
        tables = {Variant.BILSTM: HashedEmbedding, Variant.BILSTM_GLOVE: GloveEmbedding}
        table = tables.get(config.variant, nn.Identity)
        self.embedding: nn.Module = table(config.vocabulary, config.embedding)
        self.context = Context(config.embedding, config.hidden, config.dropout)
        self.attention = nn.Linear(2 * config.hidden, 1)
        self.dropout = nn.Dropout(config.dropout)
        self.child = nn.Linear(6 * config.hidden, config.width, bias=False)
        self.parent = nn.Linear(6 * config.hidden, config.width, bias=False)
        self.root_and_dct = nn.Parameter(torch.zeros(2, config.width))
        self.ranking = RankingLayer(config.width)

    def forward(self, reading: Reading) -> Tensor:
        """[event, slot, label]"""
        example = reading.example
        words = self.context(self.embedding(reading.words))
        nodes = self.dropout(self._nodes(words, reading.spans.to(words.device)))
        parents = torch.cat([self.parent(nodes), self.root_and_dct])[example.parents]
        logits: Tensor = self.ranking(
            example.features, self.child(nodes[example.children])[:, None] + parents
        )
        return logits

    def _nodes(self, words: Tensor, spans: Tensor) -> Tensor:
        """The first word, the last, and attention over the node and two words on each side."""
        first, last = spans.unbind(1)
        places = first[:, None] - _MARGIN + torch.arange(_ATTENDED, device=words.device)
        outside = (places < 0) | (places > last[:, None] + _MARGIN) | (places >= len(words))
        near = words[places.clamp(0, len(words) - 1)]
        weights = self.attention(near).masked_fill(outside[..., None], -torch.inf).softmax(1)
        return torch.cat([words[first], words[last], (weights * near).sum(1)], 1)
