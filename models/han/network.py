"""Define Han et al. 2020's network (section 3.1): frozen BERT, a BiLSTM and two scorers."""

from __future__ import annotations

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor, nn

from timeloom.core.relations.algebra import LabelSet
from timeloom.models.word_features import Context

OUTSIDE = 0


class HanConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    backbone: str
    window: int = Field(384, ge=32, le=510)  # tokens
    embedding: int = Field(768, gt=0)  # follows the backbone
    hidden: int = Field(64, gt=0)
    width: int = Field(128, gt=0)
    dropout: float = Field(0.4, ge=0, lt=1)


class FoundEvent(NamedTuple):
    """An event, as its first and last word and the number of its type."""

    first: int
    last: int
    type: int
    confidence: float


class HanNetwork(nn.Module):
    """Tags are ``OUTSIDE``, then B and I for each type. The last relation column is NONE."""

    def __init__(self, config: HanConfig, types: int, labels: LabelSet) -> None:
        super().__init__()
        size = 2 * config.hidden
        self.context = Context(config.embedding, config.hidden, config.dropout)
        self.dropout = nn.Dropout(config.dropout)
        self.extractor = nn.Sequential(
            nn.Linear(size, config.width), nn.Tanh(), nn.Linear(config.width, 1 + 2 * types)
        )
        self.source = nn.Linear(2 * size, config.width)
        self.target = nn.Linear(2 * size, config.width, bias=False)
        self.relation = nn.Linear(config.width, len(labels.labels) + 1)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The shared features [word, 2 * hidden], and the extractor's logits [word, tag]."""
        words = self.dropout(self.context(vectors))
        return words, self.extractor(words)

    def relate(self, words: Tensor, spans: Tensor, pairs: Tensor) -> Tensor:
        """[pair, label + 1], for ``spans`` [event, 2] and ``pairs`` [pair, 2] of their rows.

        Projecting each event and adding equals concatenating each pair and projecting.
        """
        events = words[spans].flatten(1)
        hidden = self.source(events)[pairs[:, 0]] + self.target(events)[pairs[:, 1]]
        logits: Tensor = self.relation(hidden.relu())
        return logits


def tag_of(event_type: int, *, inside: bool) -> int:
    return 1 + 2 * event_type + inside


def find_events(logits: Tensor, sentence_of: list[int]) -> list[FoundEvent]:
    """A span starts at B or I, and has one type (section 5.3).

    A word is in an event if the event tags together outweigh ``OUTSIDE``, so that doubt about the
    type does not lose the event.
    """
    probabilities = logits.detach().softmax(1).cpu()
    tags = probabilities[:, 1:].reshape(len(logits), -1, 2)  # [word, type, B or I]
    spans: list[list[int]] = []
    continues = (tags[..., 1].sum(1) > tags[..., 0].sum(1)).tolist()
    for word in (probabilities[:, OUTSIDE] < 0.5).nonzero()[:, 0].tolist():
        adjacent = spans and spans[-1][1] == word - 1 and sentence_of[word - 1] == sentence_of[word]
        if adjacent and continues[word]:
            spans[-1][1] = word
        else:
            spans.append([word, word])
    types = [tags[first : last + 1].sum(2).mean(0) for first, last in spans]
    return [
        FoundEvent(first, last, int(shares.argmax()), min(float(shares.sum()), 1.0))
        for (first, last), shares in zip(spans, types, strict=True)
    ]
