"""The encoder and heads as they are trained: one labelled document at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from timeloom.core.document import Document, Mention
from timeloom.models.backbone import load_backbone
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.dating_head import dating_input
from timeloom.models.single_pass.encoder import Encoder
from timeloom.models.single_pass.examples import Example
from timeloom.models.single_pass.heads import Heads
from timeloom.models.single_pass.reading import (
    WordAttention,
    attention_among,
    pair_input,
    word_vectors,
)
from timeloom.models.single_pass.tagging import tag_document
from timeloom.models.training.features import cached_features
from timeloom.models.windows import Window, lay_out

_Encoded = tuple[Tensor, WordAttention]
# A CPU compiles its bfloat16 kernels for each new length, which costs more than running them.
_LENGTH_STEP = 16


class Logits(NamedTuple):
    tags: Tensor  # [word, kind, tag]
    attributes: dict[str, Tensor]  # [mention, value]
    relations: Tensor  # [member, pair, label]
    starts: Tensor  # [member, pair, label]
    tree: Tensor | None  # [member, child, candidate * label]
    dates: list[Tensor]  # for each section, [member, round, event, slot]


class Network(nn.Module):
    def __init__(self, config: ModelConfig, *, persist: bool, bfloat16: bool = False) -> None:
        super().__init__()
        self.config, self.persist = config, persist
        self.encoder = Encoder(load_backbone(config.backbone, config.layers), config.frozen_layers)
        self.encoder.add_adapter(config.rank)
        self._autocast = bfloat16
        if bfloat16:
            self.encoder.store_in_bfloat16()
        self.heads = Heads(config, self.encoder.width, self.encoder.maps)
        self._lower: dict[Window, Tensor] = {}
        self._readings: dict[Example, _Encoded] | None = None

    def set_frozen(self, frozen: bool) -> None:
        """While frozen, the encoder reads each example once."""
        self._readings = (self._readings or {}) if frozen else None

    def learned(self) -> dict[str, Tensor]:
        return {
            name: tensor
            for name, tensor in self.state_dict().items()
            if name.startswith("heads.") or ".lora_" in name
        }

    def forward(self, example: Example) -> Logits:
        words, word_attention = self.read(example)
        heads, graph, choices = self.heads, example.graph, example.choices
        words = heads.standardise(words)
        attributes, mentions = heads.describe(words[graph.first[:-2]], words[graph.last[:-2]])
        pairs = pair_input(graph, word_attention, example.pairs, example.features, words.device)
        logits = torch.stack(
            [net(net.project(mentions), pairs) for net in heads.members(tree=False)]
        )
        tree = None
        if choices.children and len(heads.parsers):
            edges = pair_input(graph, word_attention, choices.pairs, choices.features, words.device)
            tree = torch.stack(
                [
                    choices.tables(net(net.project(mentions), edges))
                    for net in heads.members(tree=True)
                ]
            )
        relations, starts = logits.tensor_split([heads.label_count], 2)
        nets = [(net, net.project(mentions)) for net in heads.dating_nets() if example.dates]
        sections = (
            dating_input(item.choices, graph, word_attention, words.device)
            for item in example.dates
        )
        dates = [torch.stack([net(rows, section) for net, rows in nets]) for section in sections]
        return Logits(heads.tag(words), attributes, relations, starts, tree, dates)

    @torch.no_grad()
    def find_mentions(self, document: Document, tokenizer: Tokenizer) -> list[Mention]:
        """Tag a text with the weights as they stand."""
        layout = lay_out(document, tokenizer, self.config.window)
        encoded = (self._upper_output(window) for window in layout.windows)
        tagged = tag_document(self.heads, document.text, layout, encoded, None)
        return tagged.mentions if tagged else []

    def read(self, example: Example) -> _Encoded:
        if self._readings is None:
            return self._encode(example)
        if example not in self._readings:
            self.encoder.eval()
            with torch.no_grad():
                words, word_attention = self._encode(example)
            self._readings[example] = words.half(), word_attention
        return self._readings[example]

    def _encode(self, example: Example) -> _Encoded:
        anchors = np.unique(example.graph.last[:-2])
        vectors, chosen, maps = [], [], []
        for window in example.layout.windows:
            features, attention = self._upper_output(window)
            vectors.append(word_vectors(window, features))
            chosen.append(anchors[(window.start <= anchors) & (anchors < window.end)])
            # A gradient through the maps would cost a second copy of them, for little gain.
            maps.append(attention_among(window, attention.detach(), chosen[-1]))
        return torch.cat(vectors), WordAttention(example.layout.windows, chosen, maps)

    def _upper_output(self, window: Window) -> tuple[Tensor, Tensor]:
        hidden, size = self._lower_output(window)[None], len(window.tokens)
        padding = None
        if self._autocast:
            hidden = nn.functional.pad(hidden, (0, 0, 0, -size % _LENGTH_STEP))
            padding = torch.arange(hidden.shape[1])[None] >= size
        with torch.autocast(hidden.device.type, torch.bfloat16, enabled=self._autocast):
            features, attention = self.encoder.upper(hidden, padding)
        return features[0, :size].float(), attention[0, :, :size, :size].float()

    def _lower_output(self, window: Window) -> Tensor:
        device = self.heads.mean.device
        if window not in self._lower:
            self.encoder.frozen.eval()
            self._lower[window] = cached_features(
                f"{self.config.backbone} {self.config.frozen_layers} {window.tokens.tolist()}",
                lambda: self.encoder.lower(torch.from_numpy(window.tokens).to(device)[None])[0],
                persist=self.persist,
            )
        return self._lower[window].to(device).float()
