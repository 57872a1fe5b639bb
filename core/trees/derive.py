"""A tree for a model that has no parser, chosen among the document's own pairwise relations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from timeloom.core.candidates import in_text_order
from timeloom.core.constraints.settings import TreeDecoder
from timeloom.core.document import DCT, ROOT, Document, Kind, Provenance, TreeEdge
from timeloom.core.relations.algebra import TREE, LabelSet
from timeloom.core.relations.closure import Link, close
from timeloom.core.scores import NodeScores, Scores
from timeloom.core.trees.choices import tabulate
from timeloom.core.trees.grammar import DEPENDS_ON, MAX_CANDIDATES

# How much a parent says of when its child happened. A time that it overlaps says the most, and a
# story is read forwards, so an earlier event is preferred to a later one.
_WITHIN_TIME, _EARLIER_EVENT, _OTHER_TIME, _LATER_EVENT, _DATE = 1.5, 1.0, 0.9, 0.7, 0.6
_DISCOUNT_PER_NODE = 0.15


def derive_tree(
    document: Document, labels: LabelSet, pinned: Sequence[TreeEdge] = ()
) -> tuple[TreeEdge, ...]:
    """Each edge restates one relation. An event with no usable relation depends on ROOT."""
    nodes = in_text_order(document.mentions)
    places = {node.id: place for place, node in enumerate(nodes)}
    options: dict[str, list[tuple[float, TreeEdge]]] = {node.id: [] for node in nodes}
    for edge in _restated(document, labels):
        options[edge.child].append((_worth(document, places, edge), edge))
    tables, offered = [], {}
    for child, found in options.items():
        best = sorted(found, key=lambda option: -option[0])[: MAX_CANDIDATES - 1]
        best.insert(0, (0.0, TreeEdge(child, ROOT, DEPENDS_ON)))
        worths = np.zeros((len(best), len(TREE.labels)))
        for slot, (worth, edge) in enumerate(best):
            worths[slot, TREE.labels.index(edge.label)] = worth
        tables.append(NodeScores(child, tuple(edge.parent for _, edge in best), worths))
        offered[child] = [edge for _, edge in best]
    choices = tabulate(Scores(document, tree=tuple(tables)), pinned)
    slots, _ = choices.choose(choices.weights, TreeDecoder.EXACT)
    return tuple(
        choices.pinned.get(child)
        or replace(edges[slot], provenance=Provenance.INFERRED, extra={"derived": True})
        for (child, edges), slot in zip(offered.items(), slots.tolist(), strict=True)
    )


def tree_labels(labels: LabelSet) -> dict[str, str]:
    """The tree label that each pair label entails. Those that entail none are left out."""
    found = {}
    for label in labels.labels:
        closure, _ = close([Link("child", label, "parent")], labels)
        for name, meaning in TREE.meanings.items():
            if closure.entails("child", meaning, "parent"):
                found[label] = name
    return found


def _restated(document: Document, labels: LabelSet) -> Iterator[TreeEdge]:
    translation = tree_labels(labels)
    events = {event.id for event in document.events}
    for link in document.relations:
        if (label := translation.get(link.label)) is None or link.source == link.target:
            continue
        guessed = link.provenance is not Provenance.PERSON
        confidence = link.scores.get(link.label) if link.scores and guessed else None
        if link.source in events and link.target != ROOT:
            yield TreeEdge(link.source, link.target, label, confidence)
        if link.target in events and link.source != ROOT:
            yield TreeEdge(link.target, link.source, TREE.inverse(label), confidence)


def _worth(document: Document, places: Mapping[str, int], edge: TreeEdge) -> float:
    confidence = 1.0 if edge.confidence is None else edge.confidence
    if edge.parent == DCT:
        return confidence * _DATE
    gap = places[edge.child] - places[edge.parent]
    if document.by_id[edge.parent].kind is Kind.TIME:
        worth = _WITHIN_TIME if edge.label == "OVERLAP" else _OTHER_TIME
    else:
        worth = _EARLIER_EVENT if gap > 0 else _LATER_EVENT
    return confidence * worth / (1 + _DISCOUNT_PER_NODE * (abs(gap) - 1))
