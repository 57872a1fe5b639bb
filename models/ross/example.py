"""Pose a document as a ranking problem: each event's candidate parents, and their features."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from timeloom.core.candidates import in_text_order
from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.relations.algebra import TREE
from timeloom.core.scores import NodeScores
from timeloom.core.text.sentences import Span, sentence_index
from timeloom.core.trees.grammar import (
    AFTER_WINDOW,
    BEFORE_WINDOW,
    MAX_CANDIDATES,
    allowed_labels,
    candidate_parents,
    parent_kind,
)

UNKNOWN = -1

_KINDS = (ROOT, DCT, Kind.TIME, Kind.EVENT)
_DISTANCES = range(-BEFORE_WINDOW, AFTER_WINDOW + 1)
_SENTENCE_GAPS = range(-3, 2)
FEATURES = len(_KINDS) + len(_DISTANCES) + len(_SENTENCE_GAPS)


@dataclass(frozen=True, eq=False)
class RankingExample:
    """Only events have rows: a time hangs from ROOT, so there is nothing to rank."""

    document: Document
    sentences: tuple[Span, ...]
    nodes: list[Mention]
    candidates: list[tuple[str, ...]]  # [node]
    children: Tensor  # [event]: its place in ``nodes``
    parents: Tensor  # [event, slot]: a place in ``nodes``; ROOT and DCT follow the last node
    features: Tensor  # [event, slot, feature]
    allowed: Tensor  # [event, slot, label]
    gold: Tensor  # [event]: slot * labels + label, or UNKNOWN

    def masked(self, logits: Tensor) -> Tensor:
        """[event, slot, label] to [event, choice], with -inf where the grammar says no."""
        return logits.masked_fill(~self.allowed.to(logits.device), -torch.inf).flatten(1)

    def loss(self, logits: Tensor) -> Tensor:
        """Cross-entropy over all of a child's (parent, label) choices, summed over children."""
        return nn.functional.cross_entropy(
            self.masked(logits), self.gold.to(logits.device), ignore_index=UNKNOWN, reduction="sum"
        )

    def node_scores(self, logits: Tensor) -> tuple[NodeScores, ...]:
        tables = self.masked(logits).cpu().double().softmax(1).view(self.allowed.shape).numpy()
        by_place = dict(zip(self.children.tolist(), tables, strict=True))
        under_root = np.array([allowed_labels(Kind.TIME, ROOT)], dtype=float)
        return tuple(
            NodeScores(node.id, parents, by_place.get(place, under_root)[: len(parents)])
            for place, (node, parents) in enumerate(zip(self.nodes, self.candidates, strict=True))
        )


def pose(
    document: Document, sentences: tuple[Span, ...], *, main_only: bool = False
) -> RankingExample:
    """The features are the parent's kind, and its distance in nodes and in sentences."""
    nodes = in_text_order(document.mentions)
    candidates = candidate_parents(nodes, [not main_only or n.main is not False for n in nodes])
    places = {name: place for place, name in enumerate([*(node.id for node in nodes), ROOT, DCT])}
    sentence_of = [sentence_index(sentences, node.start) for node in nodes]
    children = [place for place, node in enumerate(nodes) if node.kind is Kind.EVENT]
    shape = (len(children), MAX_CANDIDATES)
    parents = np.full(shape, places[ROOT])
    features = np.zeros((*shape, FEATURES), dtype=np.float32)
    allowed = np.zeros((*shape, len(TREE.labels)), dtype=bool)
    gold = np.full(len(children), UNKNOWN)
    edges = {edge.child: edge for edge in document.tree if edge.label in TREE.labels}
    for row, child in enumerate(children):
        before = sum(places[name] < child for name in candidates[child])
        edge = edges.get(nodes[child].id)
        for slot, name in enumerate(candidates[child]):
            kind = parent_kind(document, name)
            parents[row, slot] = places[name]
            allowed[row, slot] = allowed_labels(Kind.EVENT, kind)
            features[row, slot, _KINDS.index(kind)] = 1
            if name not in (ROOT, DCT):
                distance = slot - 2 - before + (places[name] > child)
                gap = sentence_of[places[name]] - sentence_of[child]
                features[row, slot, _position_features(distance, gap)] = 1
            if edge and edge.parent == name and allowed[row, slot, TREE.index(edge.label)]:
                gold[row] = slot * len(TREE.labels) + TREE.index(edge.label)
    arrays = np.array(children, dtype=np.int64), parents, features, allowed, gold
    return RankingExample(document, sentences, nodes, candidates, *map(torch.from_numpy, arrays))


def _position_features(distance: int, sentence_gap: int) -> list[int]:
    gap = min(max(sentence_gap, _SENTENCE_GAPS[0]), _SENTENCE_GAPS[-1])
    return [
        len(_KINDS) + _DISTANCES.index(distance),
        len(_KINDS) + len(_DISTANCES) + _SENTENCE_GAPS.index(gap),
    ]


class RankingLayer(nn.Module):
    """The feed-forward layer that all the learned systems share (Figure 2)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.features = nn.Linear(FEATURES, width)
        self.labels = nn.Linear(width, len(TREE.labels))
        nn.init.normal_(self.features.weight, std=0.5)

    def forward(self, features: Tensor, encoded: Tensor | float) -> Tensor:
        """``encoded`` is the pair, projected: adding it equals concatenating before projecting."""
        hidden = self.features(features.to(self.features.weight.device)) + encoded
        logits: Tensor = self.labels(hidden.relu())
        return logits
