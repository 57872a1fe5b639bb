"""Choose which nodes of a temporal dependency tree are on show."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from timeloom.core.dating.event_date import date_of
from timeloom.core.document import DCT, ROOT, Document, TreeEdge
from timeloom.core.timeline.date_words import is_minor, is_stated

MOST_NODES = 300


@dataclass(frozen=True)
class FoldedTree:
    """``children`` holds the nodes on show, parents first. ``hidden`` counts what each conceals."""

    edges: Mapping[str, TreeEdge]
    children: Mapping[str, list[str]]
    hidden: Mapping[str, int]
    detached: int  # nodes in or under a cycle, which no path joins to the root


def fold_tree(
    document: Document,
    opened: Mapping[str, bool] | None = None,
    *,
    minor: bool = False,
    reveal: Collection[str] = (),
) -> FoldedTree:
    """``opened`` says which nodes show all their children, or none. Others show the main ones.

    The nodes in ``reveal`` are shown unless the user has folded one above them.
    """
    opened = opened or {}
    edges = _edges(document)
    below: dict[str, list[str]] = defaultdict(list)
    place = {mention.id: mention.start for mention in document.mentions}
    for child in sorted(edges, key=lambda node: place.get(node, -1)):
        below[edges[child].parent].append(child)
    downwards = [ROOT]
    for node in downwards:
        downwards += below[node]
    size: dict[str, int] = {}
    wanted: set[str] = set()
    forced: set[str] = set()
    stated = {event.id for event in document.events if is_stated(date_of(event))}
    for node in reversed(downwards):
        size[node] = 1 + sum(size[child] for child in below[node])
        main = node not in document.by_id or not is_minor(document.by_id[node])
        if minor or main or not wanted.isdisjoint(below[node]):
            wanted.add(node)
        if node in reveal or not forced.isdisjoint(below[node]):
            forced.add(node)
        if not stated.isdisjoint(below[node]):
            stated.add(node)
    children: dict[str, list[str]] = {}
    hidden = {}
    queue, room = deque([ROOT]), MOST_NODES
    while queue:
        node = queue.popleft()
        if node in opened:
            shown = below[node] if opened[node] else []
        else:
            usual = [child for child in below[node] if child in wanted][: max(room, 0)]
            # One crowded parent must leave room for the levels below it.
            kept = {*usual[: MOST_NODES // 5], *stated.intersection(usual)}
            kept |= forced.intersection(below[node])
            shown = [child for child in below[node] if child in kept]
        room -= len(shown)
        children[node] = shown
        hidden[node] = size[node] - 1 - sum(size[child] for child in shown)
        queue += shown
    return FoldedTree(edges, children, hidden, len(edges) + 1 - len(downwards))


def _edges(document: Document) -> dict[str, TreeEdge]:
    """One edge for each child. The document date, and any parent with none, hang from the root."""
    edges = {edge.child: edge for edge in document.tree if edge.child != ROOT}
    for parent in [edge.parent for edge in edges.values()]:
        if parent != ROOT:
            edges.setdefault(parent, TreeEdge(parent, ROOT, "DEPENDS_ON" if parent == DCT else ""))
    return edges
