"""Settle each event's date from the evidence that the timeline has kept."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.document import DCT, Document
from timeloom.core.timeline.axis import NOW, Anchor, Axis, origin_day, relative_scales
from timeloom.core.timeline.bounds import Bounds, date_bounds, event_bounds, holding_anchor
from timeloom.core.timeline.evidence import Basis, Evidence, date_links
from timeloom.core.timeline.phrases import shorten
from timeloom.core.timeline.points import PointGraph, Window

# The least confidence at which a link may bound an event that was judged to have no date, and that
# of a link to the time of writing. Chosen on development splits.
_SURE, _SURE_OF_TENSE = 0.95, 0.7


class _Placement:
    """Where some links put the events on the axis."""

    def __init__(self, axis: Axis, links: Sequence[Evidence], points: PointGraph) -> None:
        self._axis, self._points = axis, points
        self._bounds: dict[tuple[Window, Window], Bounds] = {}
        pairs = [(link.source, link.target) for link in links if link.label == "IS_INCLUDED"]
        pairs += [(link.target, link.source) for link in links if link.label == "INCLUDES"]
        within = [(inner, axis.anchors[outer]) for inner, outer in pairs if outer in axis.anchors]
        self._shortest = dict(sorted(within, key=lambda pair: -_length(pair[1])))

    def holder(self, node: str) -> Anchor | None:
        """Find the shortest time that an event starts in."""
        near = holding_anchor(self._axis, self._points.windows(node)[0])
        return min(filter(None, (self._shortest.get(node), near)), key=_length, default=None)

    def origin(self, node: str) -> Anchor | None:
        """Give the day that the axis counts from, if the event starts on it."""
        day = self._axis.anchors.get(origin_day(self._axis.origin or ""))
        anchor = day and self.holder(node)
        return (
            day if day and anchor and (anchor.start, anchor.end) == (day.start, day.end) else None
        )

    def bounds(self, node: str) -> Bounds:
        if (windows := self._points.windows(node)) not in self._bounds:
            self._bounds[windows] = event_bounds(self._axis, *windows)
        return self._bounds[windows]


class EventDates:
    """A person's date or link comes first, then a judged date. Links date what nobody judged."""

    def __init__(
        self,
        document: Document,
        axis: Axis,
        links: Sequence[Evidence],
        points: PointGraph,
        judged: Mapping[str, EventDate],
    ) -> None:
        self._document, self._axis, self._judged = document, axis, judged
        self._links, self._kept = links, frozenset(links)
        self._by_links = _Placement(axis, links, points)
        self._by_a_person = None
        if any(link.basis is Basis.PERSON for link in links):
            firm = [link for link in links if link.is_firm]
            self._by_a_person = _Placement(axis, firm, PointGraph(document.by_id, axis, firm))
        self._dates: dict[str, EventDate] = {}
        self._bounds: dict[str, Bounds] = {}

    def date(self, node: str) -> EventDate:
        if node not in self._dates:
            self._dates[node] = self._strongest(node)
        return self._dates[node]

    def start_anchor(self, node: str) -> Anchor | None:
        date = self.date(node)
        if date.basis is None:
            # No time names the day that others are counted from, so links alone put events there.
            return self._by_links.origin(node)
        source = self._axis.anchors.get(date.source or "")
        if date.value is None or (source and source.value == date.value):
            return source
        return self._by_value.get(date.value)

    def bounds(self, node: str) -> Bounds:
        if node not in self._bounds:
            self._bounds[node] = self._bound(node)
        return self._bounds[node]

    def _bound(self, node: str) -> Bounds:
        if node not in self._judged:
            return self._by_links.bounds(node)
        date = self.date(node)
        if first := self.start_anchor(node) or self._offsets.get(date.source or ""):
            last = self._by_value[date.end] if date.end else None
            return date_bounds(self._axis, first, last, open_ended=date.open_ended)
        if (bounds := self._by_sure_links.bounds(node)).kind in ("on", "ongoing"):
            bounds = self._by_a_person.bounds(node) if self._by_a_person else Bounds()
        if time := self._document.by_id.get(date.source or ""):
            # The time that dates it has no place on the calendar, so its own words stand.
            return replace(bounds, when=f"\u201c{shorten(time.text, 40)}\u201d")
        return bounds

    @cached_property
    def _by_sure_links(self) -> _Placement:
        sure = [link for link in self._links if _may_bound(link)]
        return _Placement(self._axis, sure, PointGraph(self._document.by_id, self._axis, sure))

    @cached_property
    def _by_value(self) -> Mapping[str, Anchor]:
        return {anchor.value: anchor for anchor in self._axis.anchors.values() if anchor.value}

    @cached_property
    def _offsets(self) -> Mapping[str, Anchor]:
        """The times that count days from an origin, on the axis or not."""
        scales = relative_scales(self._document).values()
        return {anchor.node: anchor for anchors in scales for anchor in anchors}

    def _strongest(self, node: str) -> EventDate:
        date, own = self._standing(node), self._by_a_person
        if date.basis is DateBasis.PERSON:
            return date
        if own and not own.origin(node) and (anchor := own.holder(node)):
            other = self._by_value.get(date.value or "")
            if other is None or _length(anchor) <= _length(other):
                return self._date_at(anchor, DateBasis.PERSON, 1.0)
        if node not in self._judged and (anchor := self._by_links.holder(node)):
            return self._date_at(anchor, DateBasis.INFERRED, None)
        return date

    def _standing(self, node: str) -> EventDate:
        """Give the judged date, unless a person overruled it or the value of its time."""
        date = self._judged.get(node, EventDate())
        links = date_links(node, date, self._axis)
        if not links or links[0] not in self._kept:
            return EventDate()
        return date if links[-1] in self._kept else replace(date, end=None)

    def _date_at(self, anchor: Anchor, basis: DateBasis, confidence: float | None) -> EventDate:
        source = anchor.node if anchor.node == DCT or anchor.node in self._document.by_id else None
        if anchor.value is None and source is None:
            return EventDate()
        return EventDate(anchor.value, None, basis, source, confidence)


def _may_bound(link: Evidence) -> bool:
    least = _SURE_OF_TENSE if link.target in (NOW, DCT) else _SURE
    return link.is_firm or link.is_date or link.confidence >= least


def _length(anchor: Anchor) -> float:
    return anchor.end - anchor.start
