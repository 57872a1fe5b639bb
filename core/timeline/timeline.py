"""Answer questions about the dates and the order of a document's events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.document import DCT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.timeline.axis import Anchor, Axis, given_date, origin_day, relative_scales
from timeloom.core.timeline.bounds import Bounds, date_bounds, event_bounds, holding_anchor
from timeloom.core.timeline.evidence import ORDERS, Basis, Evidence, date_links, left_open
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
        if node not in self._dates:
            self._check(node)
            self._dates[node] = self._strongest_date(node)
        return self._dates[node]

    def start_anchor(self, node: str) -> Anchor | None:
        """Find the stretch of the axis that an event's date names.

        No time names the day that others are counted from, so links alone put an event there.
        """
        date = self.date(node)
        if date.basis is None:
            return self._origin if self._starts_on_origin(node) else None
        source = self.axis.anchors.get(date.source or "")
        if date.value is None or (source and source.value == date.value):
            return source
        return self.axis.anchors.get(given_date(date.value)) or self._by_value.get(date.value)

    def bounds(self, node: str) -> Bounds:
        """Bound an event by its date. Links can only say what an undated one is before or after."""
        date = self.date(node)
        first = self.start_anchor(node) or self._offsets.get(date.source or "")
        if first and node in self.judged:
            last = self.axis.anchors[given_date(date.end)] if date.end else None
            return date_bounds(self.axis, first, last, open_ended=date.open_ended)
        windows = self.windows(node)
        if windows not in self._bounds:
            self._bounds[windows] = event_bounds(self.axis, *windows)
        bounds = self._bounds[windows]
        return Bounds() if node in self.judged and bounds.kind in ("on", "ongoing") else bounds

    def windows(self, node: str) -> tuple[Window, Window]:
        """Between which ticks a node starts, and between which it ends."""
        start, end = self.points.moments(node)
        return self.points.window(start), self.points.window(end)

    def is_placed(self, node: str) -> bool:
        """Whether any link says when it happened."""
        return node in self._linked

    def at_least(self, confidence: float) -> Timeline:
        """The timeline that rests on confident links alone."""
        links = tuple(link for link in self.links if link.confidence >= confidence)
        return self if len(links) == len(self.links) else replace(self, links=links)

    @cached_property
    def _dates(self) -> dict[str, EventDate]:
        return {}

    @cached_property
    def _bounds(self) -> dict[tuple[Window, Window], Bounds]:
        return {}

    @cached_property
    def _open(self) -> frozenset[frozenset[str]]:
        return frozenset(map(frozenset, left_open(self.document)))

    @cached_property
    def _linked(self) -> frozenset[str]:
        return frozenset(node for link in self.links for node in (link.source, link.target))

    @cached_property
    def _kept(self) -> frozenset[Evidence]:
        return frozenset(self.links)

    @cached_property
    def _by_value(self) -> Mapping[str, Anchor]:
        return {anchor.value: anchor for anchor in self.axis.anchors.values() if anchor.value}

    @cached_property
    def _offsets(self) -> Mapping[str, Anchor]:
        """The times that count days from an origin, on the axis or not."""
        return {
            item.node: item for found in relative_scales(self.document).values() for item in found
        }

    @cached_property
    def _origin(self) -> Anchor | None:
        return self.axis.anchors.get(origin_day(self.axis.origin or ""))

    @cached_property
    def _containers(self) -> Mapping[str, Anchor]:
        """For each event, the shortest time that a link puts it in."""
        ends = [link[:3:2] for link in self.links if link.label == "IS_INCLUDED"]
        ends += [link[2::-2] for link in self.links if link.label == "INCLUDES"]
        found = [(inner, self.axis.anchors[n]) for inner, n in ends if n in self.axis.anchors]
        return dict(sorted(found, key=lambda pair: pair[1].start - pair[1].end))

    @cached_property
    def _by_a_person(self) -> Timeline | None:
        if not any(link.basis is Basis.PERSON for link in self.links):
            return None
        return replace(self, links=tuple(link for link in self.links if link.is_firm))

    def _strongest_date(self, node: str) -> EventDate:
        date = self._standing(node)
        if date.basis is DateBasis.PERSON:
            return date
        own = self._by_a_person
        if own and not own._starts_on_origin(node) and (anchor := own._holder(node)):
            other = self.axis.anchors.get(given_date(date.value or ""))
            finer = other and other.end - other.start < anchor.end - anchor.start
            if not finer:
                return self._date_at(anchor, DateBasis.PERSON, 1.0)
        if node not in self.judged and (anchor := self._holder(node)):
            return self._date_at(anchor, DateBasis.INFERRED, None)
        return date

    def _standing(self, node: str) -> EventDate:
        """The judged date, unless a person overruled it or the value of its time."""
        date = self.judged.get(node, EventDate())
        links = date_links(node, date, self.axis)
        if not links or links[0] not in self._kept:
            return EventDate()
        return date if links[-1] in self._kept else replace(date, end=None)

    def _starts_on_origin(self, node: str) -> bool:
        if self._origin is None or (anchor := self._holder(node)) is None:
            return False
        return (anchor.start, anchor.end) == (self._origin.start, self._origin.end)

    def _holder(self, node: str) -> Anchor | None:
        """The shortest time that the links put an event's start in."""
        found = self._containers.get(node), holding_anchor(self.axis, self.windows(node)[0])
        return min(filter(None, found), key=lambda item: item.end - item.start, default=None)

    def _date_at(self, anchor: Anchor, basis: DateBasis, confidence: float | None) -> EventDate:
        source = anchor.node if anchor.node == DCT or anchor.node in self.document.by_id else None
        if anchor.value is None and source is None:
            return EventDate()
        return EventDate(anchor.value, None, basis, source, confidence)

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
