"""Check the links of a document that has been read, whatever its format."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from timeloom.core.document import DCT, ROOT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.closure import Link, close

_Node = TypeVar("_Node", bound=Hashable)
# Closure is not linear at worst, so a longer list of links goes unchecked.
_MOST_CHECKED = 5_000


def note_contradictions(document: Document) -> Document:
    """Annotation often contradicts itself. It is kept as it is, with a note."""
    labels = document.labels
    links = [
        Link(link.source, link.label, link.target)
        for link in document.relations
        if link.label in labels.meanings
    ]
    if len(links) > _MOST_CHECKED or not (clashes := close(links, labels)[1]):
        return document
    note = (
        f"The links are temporally inconsistent, and are read as they are. {len(clashes)} of them "
        f"cannot hold together with those before, the first being {' '.join(clashes[0])}."
    )
    return replace(document, notes=(*document.notes, note))


def check_tree(document: Document) -> Document:
    """Refuse a second parent or a cycle. A tree may cover only some of the mentions."""
    parents: dict[str, str] = {}
    where = f"in document {document.id!r},"
    for edge in document.tree:
        if edge.child == ROOT or (edge.child == DCT and edge.parent != ROOT):
            raise TimeloomError(f"{where} {edge.child} cannot hang from {edge.parent!r}.")
        if edge.child in parents:
            raise TimeloomError(f"{where} {edge.child!r} has two parents in the tree.")
        parents[edge.child] = edge.parent
    for cycle in find_cycles(parents):
        raise TimeloomError(f"{where} {describe_cycle(cycle)}")
    return document


def find_cycles(parents: Mapping[_Node, _Node]) -> Iterator[list[_Node]]:
    seen: set[_Node] = set()
    for node in parents:
        path: list[_Node] = []
        while node in parents and node not in seen:
            seen.add(node)
            path.append(node)
            node = parents[node]
        if node in path:
            yield path[path.index(node) :]


def describe_cycle(cycle: Sequence[object]) -> str:
    steps = [*cycle[:8], *(["..."] if len(cycle) > 8 else []), cycle[0]]
    return f"the tree has a cycle: {' -> '.join(map(str, steps))}."
