"""The tree of a draft: a person's edges, and suggested ones that respect every decision."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from timeloom.core.annotation.draft import Key, Part, pair_key
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.annotation.suggestions import ALTERNATIVES
from timeloom.core.document import DCT, ROOT, Document, Provenance, TreeEdge
from timeloom.core.relations.algebra import TREE, UNKNOWN, VAGUE
from timeloom.core.trees.derive import derive_tree
from timeloom.core.trees.grammar import DEPENDS_ON
from timeloom.core.trees.search import TOP, Groups


def solve_tree(states: PairStates, document: Document) -> tuple[TreeEdge, ...]:
    """Each node takes its best edge that closes no cycle and contradicts no decision.

    ``document`` holds the solved relations, from which a model with no parser gets its tree.
    """
    draft = states.draft
    own = [item for item in draft.accepted() if isinstance(item, TreeEdge)]
    offered = draft.suggestions.tree
    if not offered:
        return tuple(own)
    if draft.worked_on and any(edge.extra.get("derived") for edge in offered):
        offered = derive_tree(document, draft.scheme.labels)
    rows = {name: row for row, name in enumerate(draft.mentions)} | {ROOT: TOP, DCT: TOP}
    connected = Groups(len(draft.mentions))
    for edge in own:
        connected.join(rows[edge.child], rows[edge.parent])
    chosen: dict[str, TreeEdge] = {}
    for edge in sorted(offered, key=lambda edge: -(edge.confidence or 0)):
        if edge.child not in draft.mentions or edge.child in chosen:
            continue
        decision = draft.decisions.get(Key(Part.EDGE, edge.child))
        if decision and not decision.rejected:
            continue
        chosen[edge.child] = next(
            option
            for option in _options(edge)
            if option.parent in rows
            and not (decision and option.parent != ROOT)  # a rejected edge leaves its node unplaced
            and _fits(states, option)
            and (connected.join(rows[option.child], rows[option.parent]) or option.parent == ROOT)
        )
    edges = [*own, *(chosen.pop(edge.child) for edge in offered if edge.child in chosen)]
    return tuple(sorted(edges, key=lambda edge: rows[edge.child]) if draft.worked_on else edges)


def _options(edge: TreeEdge) -> Iterator[TreeEdge]:
    extra = {key: value for key, value in edge.extra.items() if key != ALTERNATIVES}
    yield replace(edge, provenance=Provenance.MODEL, extra=extra)
    for option in edge.extra.get(ALTERNATIVES) or ():
        match option:
            case [str(parent), str(label), float(score)]:
                yield TreeEdge(edge.child, parent, label, score, Provenance.MODEL)
    # Depending on the root says nothing of time, so it always fits.
    yield TreeEdge(edge.child, ROOT, DEPENDS_ON, provenance=Provenance.MODEL)


def _fits(states: PairStates, edge: TreeEdge) -> bool:
    meaning = TREE.meanings.get(edge.label, UNKNOWN)
    if edge.parent == ROOT or not meaning:
        return True
    pair = states.pairs.get(pair_key(edge.child, edge.parent))
    if pair and pair.label == VAGUE and edge.label in states.draft.scheme.labels.meanings:
        return False
    return states.facts.allows(edge.child, meaning, edge.parent)
