"""Find what a person's links, tree edges and dates entail together, and where they clash."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from itertools import pairwise

from timeloom.core.annotation.draft import Draft, Key, Part
from timeloom.core.annotation.event_dates import RANGE, own_date_text
from timeloom.core.document import DCT, ROOT, Kind, Mention, Relation, TreeEdge
from timeloom.core.relations.algebra import BEFORE, TIMEML, TREE, UNKNOWN, Meaning
from timeloom.core.relations.closure import Closure, Link
from timeloom.core.times.calendar import value_seconds

DOCUMENT_DATE = Key(Part.MENTION, DCT)

_Statement = tuple[Key | None, Link, Meaning]


class Facts:
    """Each of the ``clashes`` is a shortest cycle of decisions, from the one that closed it.

    A cycle of tree edges is a clash too. Nothing is inferred from a decision that takes part in
    one.
    """

    def __init__(self, draft: Draft) -> None:
        self._labels = draft.scheme.labels
        self._statements = [item for item in _statements(draft) if item[2]]
        self._keys = {link: key for key, link, _ in self._statements}
        self._nodes = {end for _, link, _ in self._statements for end in (link.source, link.target)}
        self.speaks = any(key not in (None, DOCUMENT_DATE) for key in self._keys.values())
        self.clashes: list[tuple[Key, ...]] = list(_tree_cycles(draft))
        self.doubted: set[Key] = {key for clash in self.clashes for key in clash}
        while True:
            self.closure, found = self._close(self.doubted)
            if not found:
                break
            self.clashes += dict.fromkeys(found)
            self.doubted |= {key for clash in found for key in clash} - {DOCUMENT_DATE}

    def label(self, source: str, target: str) -> str | None:
        if source == target or source not in self._nodes or target not in self._nodes:
            return None
        return self.closure.label(source, target)

    def allows(self, source: str, meaning: Meaning, target: str) -> bool:
        known = source in self._nodes and target in self._nodes
        return not known or self.closure.allows(source, meaning, target)

    def support(self, source: str, label: str, target: str) -> tuple[Key, ...]:
        """The decisions from which an inferred link follows."""
        return self._decisions(self.closure.support(source, self._labels.meaning(label), target))

    def copy_closure(self) -> Closure:
        """A closure to add suggestions to."""
        return self._close(self.doubted)[0]

    def _close(self, skipped: Collection[Key]) -> tuple[Closure, list[tuple[Key, ...]]]:
        closure = Closure(self._labels)
        refused = [
            (link, meaning)
            for key, link, meaning in self._statements
            if key not in skipped and not closure.add(link, meaning)
        ]
        return closure, [
            self._decisions([link, *closure.clash(link.source, meaning, link.target)])
            for link, meaning in refused
        ]

    def _decisions(self, links: list[Link]) -> tuple[Key, ...]:
        return tuple(dict.fromkeys(key for link in links if (key := self._keys[link])))


def _statements(draft: Draft) -> Iterator[_Statement]:
    """Dates enter as links to a chain of instants, which keeps their number linear."""
    accepted = {key: made.item for key, made in draft.decisions.items() if not made.rejected}
    values = {key: value_text(item) for key, item in accepted.items() if isinstance(item, Mention)}
    values[DOCUMENT_DATE] = (draft.suggestions.date or "")[:10]
    bounds = {key: found for key, value in values.items() if value and (found := _bounds(value))}
    for early, late in pairwise(sorted({instant for pair in bounds.values() for instant in pair})):
        yield None, Link(_instant(early), "", _instant(late)), BEFORE
    meanings = {**TIMEML.meanings, **draft.scheme.labels.meanings}
    for key in (DOCUMENT_DATE, *accepted):
        item = accepted.get(key)
        if key in bounds:
            yield key, Link(_instant(bounds[key][0]), "", key.first), BEFORE
            yield key, Link(key.first, "", _instant(bounds[key][1])), BEFORE
        elif isinstance(item, Relation):
            link = Link(item.source, item.label, item.target)
            yield key, link, meanings.get(item.label, UNKNOWN)
        elif isinstance(item, TreeEdge) and item.parent != ROOT:
            link = Link(item.child, f"tree {item.label}", item.parent)
            yield key, link, TREE.meanings.get(item.label, UNKNOWN)


def value_text(mention: Mention) -> str | None:
    """A time's value, or the date that a person gave an event."""
    return mention.value if mention.kind is Kind.TIME else own_date_text(mention)


def _bounds(value: str) -> tuple[float, float] | None:
    first, is_range, last = value.partition(RANGE)
    if (start := value_seconds(first)) is None or not is_range:
        return start
    end = value_seconds(last)
    return start[0], end[1] if end and end[1] > start[0] else math.inf


def _tree_cycles(draft: Draft) -> Iterator[tuple[Key, ...]]:
    parents = {edge.child: edge.parent for edge in draft.accepted() if isinstance(edge, TreeEdge)}
    for node in list(parents):
        path = []
        while node in parents:
            path.append(node)
            node = parents.pop(node)
        if node in path:
            yield tuple(Key(Part.EDGE, child) for child in path[path.index(node) :])


def _instant(seconds: float) -> str:
    return f"\0{seconds}"
