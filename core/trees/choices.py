"""A document's tree scores as padded arrays, with the grammar and the user's pins applied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints.pool import TreePool
from timeloom.core.constraints.settings import TreeDecoder
from timeloom.core.document import DCT, ROOT, Document, Kind, Provenance, TreeEdge, node_type
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import TREE
from timeloom.core.scores import NodeScores, Scores
from timeloom.core.trees.grammar import allowed_labels
from timeloom.core.trees.search import TOP, Groups, arborescence, incremental

Choice = tuple[Ints, Ints]  # each node's slot and label

_SEARCHES = {TreeDecoder.INCREMENTAL: incremental, TreeDecoder.EXACT: arborescence}


@dataclass(frozen=True, eq=False)
class Choices:
    nodes: tuple[NodeScores, ...]
    pinned: dict[str, TreeEdge]
    parents: Ints  # [node, slot]
    child_types: NDArray[np.str_]  # [node]
    parent_types: NDArray[np.str_]  # [node, slot]
    weights: Floats  # [node, slot, label]; a probability, or -inf where it is not allowed

    def choose(self, weights: Floats, decoder: TreeDecoder) -> Choice:
        slots = _SEARCHES[decoder](self.parents, weights.max(axis=2))
        return slots, weights[np.arange(len(slots)), slots].argmax(axis=1)

    def edges(self, choice: Choice) -> tuple[TreeEdge, ...]:
        return tuple(
            self.pinned.get(node.child)
            or TreeEdge(
                node.child,
                node.parents[slot],
                TREE.labels[label],
                float(node.probabilities[slot, label]),
                Provenance.MODEL,
            )
            for node, slot, label in zip(self.nodes, *(c.tolist() for c in choice), strict=True)
        )


def tabulate(scores: Scores, pins: Sequence[TreeEdge] = ()) -> Choices:
    """A pin is its node's only choice. It may pass the window, and it outranks the grammar."""
    document = scores.document
    pinned = _checked(document, pins)
    by_child = {node.child: node for node in scores.tree or ()}
    for pin in pinned.values():
        certain = np.eye(len(TREE.labels))[[TREE.index(pin.label)]]
        by_child[pin.child] = NodeScores(pin.child, (pin.parent,), certain)
    nodes = tuple(by_child.values())
    rows = {child: row for row, child in enumerate(by_child)}
    types = {name: node_type(document, name) for name in (ROOT, DCT, *document.by_id)}
    width = max((len(node.parents) for node in nodes), default=1)
    padded = [(*node.parents, *[""] * (width - len(node.parents))) for node in nodes]
    parents = np.array([[rows.get(name, TOP) for name in row] for row in padded], dtype=np.intp)
    parent_types = np.array([[types.get(name, "") for name in row] for row in padded], np.str_)
    child_types = np.array([types[child] for child in by_child], dtype=np.str_)
    probabilities = np.zeros((len(nodes), width, len(TREE.labels)))
    for row, node in enumerate(nodes):
        probabilities[row, : len(node.parents)] = node.probabilities
    table = TreePool(child_types, parent_types.reshape(-1, width), probabilities)
    weights = grammatical(table)
    for child in pinned:
        weights[rows[child]] = np.where(probabilities[rows[child]] > 0, 1.0, -np.inf)
    return Choices(
        nodes, pinned, parents.reshape(-1, width), child_types, table.parent_types, weights
    )


def grammatical(table: TreePool) -> Floats:
    """The probabilities, with -inf in the padding and wherever the grammar forbids the edge."""
    rules = np.array(
        [
            [allowed_labels(kind, parent) for parent in (DCT, ROOT)]
            for kind in (Kind.EVENT, Kind.TIME)
        ]
    )
    is_time = (table.child_types == "TIME").astype(np.intp)
    allowed = rules[is_time[:, None], (table.parent_types == ROOT).astype(np.intp)]
    return np.where(allowed & (table.parent_types != "")[..., None], table.probabilities, -np.inf)


def _checked(document: Document, pins: Sequence[TreeEdge]) -> dict[str, TreeEdge]:
    rows = {name: row for row, name in enumerate(document.by_id)} | {ROOT: TOP, DCT: TOP}
    connected = Groups(len(document.mentions))
    pinned: dict[str, TreeEdge] = {}
    for pin in pins:
        where = f"Document {document.id!r}, pinned edge {pin.child} {pin.label} {pin.parent}"
        if pin.child not in document.by_id or pin.parent not in rows:
            raise TimeloomError(f"{where}: one of its ends is no mention of the document.")
        if pin.child in pinned:
            raise TimeloomError(f"{where}: {pin.child} is pinned already, and has one parent only.")
        if not connected.join(rows[pin.child], rows[pin.parent]):
            raise TimeloomError(f"{where}: it closes a cycle. Remove one of the cycle's pins.")
        pinned[pin.child] = pin
    return pinned
