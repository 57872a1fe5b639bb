"""Answer questions about the dates and the order of a document's events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.timeline.axis import Anchor, Axis
from timeloom.core.timeline.bounds import Bounds
from timeloom.core.timeline.event_dates import EventDates
from timeloom.core.timeline.evidence import ORDERS, Evidence, left_open
from timeloom.core.timeline.points import PointGraph, Window

# Intervals that touch, or that share one end, read better as the plain relation.
_PLAINLY = {
    "IBEFORE": "BEFORE",
    "IAFTER": "AFTER",
    "BEGINS": "IS_INCLUDED",
    "ENDS": "IS_INCLUDED",
    "BEGUN_BY": "INCLUDES",
    "ENDED_BY": "INCLUDES",
}


@dataclass(frozen=True, slots=True)
class Order:
    """Reads "source LABEL target". The label is None where the order is not determined."""

    source: str
    label: str | None
    target: str
    chain: tuple[Evidence, ...] = ()


@dataclass(frozen=True, eq=False)
class Timeline:
    """The dates of a document's events, and one consistent partial order of them.

    ``links`` agree with each other and with the axis, and ``overruled`` lost to stronger ones.
    ``judged`` holds the dates that a person, a corpus or the dating head gave.
    """

    document: Document
    axis: Axis
    links: tuple[Evidence, ...]
    overruled: tuple[Evidence, ...] = ()
    judged: Mapping[str, EventDate] = field(default_factory=dict)

    @cached_property
    def points(self) -> PointGraph:
        in_order = sorted(self.document.mentions, key=lambda mention: mention.start)
        return PointGraph((mention.id for mention in in_order), self.axis, self.links)

    def label(self, source: str, target: str) -> str | None:
        """The most that follows: an interval relation, STARTS_BEFORE and its like, or OVERLAP."""
        label = self._entailed(source, target)
        return _PLAINLY.get(label, label) if label else None

    def order(self, source: str, target: str) -> Order:
        """Say how two events or times are ordered, with the links that it follows from.

        ``order("e1", "e2").label`` is BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS,
        STARTS_BEFORE, STARTS_AFTER, STARTS_WITH or OVERLAP, or None if nothing decides.
        """
        if (label := self._entailed(source, target)) is None:
            return Order(source, None, target)
        chain = self.points.support(source, ORDERS.meanings[label], target)
        return Order(source, _PLAINLY.get(label, label), target, tuple(chain))

    def date(self, node: str) -> EventDate:
        """Give an event's date by the strongest evidence: ``EventDate()`` if there is none."""
        self._check(node)
        return self._dates.date(node) if node in self.points else EventDate()

    def start_anchor(self, node: str) -> Anchor | None:
        """Find the stretch of the axis that an event's date names."""
        return self._dates.start_anchor(node)

    def bounds(self, node: str) -> Bounds:
        """Bound an event by its date. Links can only say what an undated one is before or after."""
        return self._dates.bounds(node)

    def windows(self, node: str) -> tuple[Window, Window]:
        """Between which ticks a node starts, and between which it ends."""
        return self.points.windows(node)

    def is_placed(self, node: str) -> bool:
        """Whether any date or link says when it happened."""
        return node in self._linked

    def at_least(self, confidence: float) -> Timeline:
        """Keep only the confident dates and links."""
        links = tuple(link for link in self.links if link.confidence >= confidence)
        return self if len(links) == len(self.links) else replace(self, links=links)

    @cached_property
    def _dates(self) -> EventDates:
        return EventDates(self.document, self.axis, self.links, self.points, self.judged)

    @cached_property
    def _open(self) -> frozenset[frozenset[str]]:
        return frozenset(map(frozenset, left_open(self.document)))

    @cached_property
    def _linked(self) -> frozenset[str]:
        return frozenset(node for link in self.links for node in (link.source, link.target))

    def _check(self, node: str) -> None:
        if node not in self.points and node != DCT:
            raise TimeloomError(f"Document {self.document.id!r} has no mention {node!r}.")

    def _entailed(self, source: str, target: str) -> str | None:
        self._check(source)
        self._check(target)
        if source not in self.points or target not in self.points:
            return None
        for label, meaning in ORDERS.meanings.items():
            if self.points.entails(source, meaning, target):
                if frozenset((source, target)) not in self._open:
                    return label
                chain = self.points.support(source, meaning, target)
                return label if all(link.is_firm for link in chain) else None
        return None
