"""The reference pool: a model's scores on held-out documents, with no text and no gold labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Floats, Ints
from timeloom.core.document import node_type
from timeloom.core.relations.algebra import TREE
from timeloom.core.scores import Scores

Strings = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class PairPool:
    source_types: Strings  # [pair]
    target_types: Strings  # [pair]
    probabilities: Floats  # [pair, label]
    rows: dict[tuple[str, str], Ints] = field(default_factory=dict, init=False, repr=False)


@dataclass(frozen=True, eq=False)
class TreePool:
    child_types: Strings  # [node]
    parent_types: Strings  # [node, parent]; "" where a node has fewer candidates
    probabilities: Floats  # [node, parent, label]


def pool_pairs(collection: Sequence[Scores]) -> PairPool | None:
    tables = [(scores.document, scores.pairs) for scores in collection if scores.pairs is not None]
    if not tables:
        return None
    types = np.array(
        [[node_type(document, end) for end in pair] for document, t in tables for pair in t.pairs],
        dtype=np.str_,
    ).reshape(-1, 2)
    return PairPool(types[:, 0], types[:, 1], np.concatenate([t.probabilities for _, t in tables]))


def pool_trees(collection: Sequence[Scores]) -> TreePool | None:
    nodes = [(scores.document, node) for scores in collection for node in scores.tree or ()]
    if not nodes:
        return None
    width = max(len(node.parents) for _, node in nodes)
    probabilities = np.zeros((len(nodes), width, len(TREE.labels)))
    parent_types = []
    for row, (document, node) in enumerate(nodes):
        probabilities[row, : len(node.parents)] = node.probabilities
        types = [node_type(document, parent) for parent in node.parents]
        parent_types.append(types + [""] * (width - len(types)))
    child_types = [node_type(document, node.child) for document, node in nodes]
    return TreePool(np.array(child_types), np.array(parent_types), probabilities)
