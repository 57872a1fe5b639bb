"""Lay out the times whose order is known: calendar dates, or days from one origin."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, Document, Mention
from timeloom.core.timeline.value_labels import value_label
from timeloom.core.times.calendar import value_seconds

# A node for the moment within the document's day at which it was written.
NOW = "(time of writing)"
_DAY = 86_400
_UNITS = (("year", 365.25), ("month", 30.44), ("week", 7), ("day", 1), ("hour", 1 / 24))
# "Day 3" and "POD 2" make sense away from their sentence, as "the next day" does not.
_NUMBERED = re.compile(r"\b(?:day|POD|week|age|aged)\W*\d", re.IGNORECASE)
_APPOSED = re.compile(r"\s*(?:,|--?|[\u2013\u2014])\s*(?:(?:just|only|exactly|barely)\s+)?\Z")
_BOUND = re.compile(r"more|less|fewer|at\s+least|up\s+to|over|under", re.IGNORECASE)
_LAST_DAY = datetime.max.toordinal()


class Anchor(NamedTuple):
    """A node with a fixed range, end exclusive: seconds on the calendar, or else days."""

    node: str
    start: float
    end: float
    label: str
    value: str | None = None


@dataclass(frozen=True)
class Axis:
    """Anchors on one scale. Their ends are its ticks, numbered from the earliest.

    ``origin`` is None for the calendar, or names what the days are counted from ("admission").
    """

    anchors: Mapping[str, Anchor]
    origin: str | None = None

    @cached_property
    def ticks(self) -> tuple[float, ...]:
        return tuple(sorted({end for anchor in self.anchors.values() for end in anchor[1:3]}))

    @cached_property
    def ranges(self) -> Mapping[str, tuple[int, int]]:
        """Each anchor's first and last tick."""
        number = {tick: index for index, tick in enumerate(self.ticks)}
        return {node: (number[item.start], number[item.end]) for node, item in self.anchors.items()}

    def covering(self, first: int | None, last: int | None) -> Anchor | None:
        """The anchor that runs exactly between two ticks. None for a tick means any."""
        return self._by_ticks.get((first, last))

    def iso(self, tick: int, *, closing: bool) -> str | None:
        """Write a tick in ISO form, which has no years BC. A closing midnight is the day before."""
        seconds = self.ticks[tick]
        if self.origin is not None or not 0 <= seconds - closing < _LAST_DAY * _DAY:
            return None
        if seconds % _DAY:
            return (datetime.min + timedelta(seconds=seconds)).isoformat(timespec="seconds")
        return (datetime.min + timedelta(seconds=seconds - closing)).date().isoformat()

    @cached_property
    def _by_ticks(self) -> Mapping[tuple[int | None, int | None], Anchor]:
        found: dict[tuple[int | None, int | None], Anchor] = {}
        for anchor in sorted(self.anchors.values(), key=lambda item: item.end - item.start):
            if anchor.node != NOW:
                first, last = self.ranges[anchor.node]
                for key in ((first, last), (first, None), (None, last)):
                    found.setdefault(key, anchor)
        return found


def given_date(value: str) -> str:
    """The node for an event's date, where no time in the text has that value."""
    return f"(date {value})"


def origin_day(origin: str) -> str:
    """The node for the day that others are counted from."""
    return f"(day of {origin})"


def value_anchor(value: str) -> Anchor | None:
    """The place of a value on the calendar, if it has one."""
    return _dated(given_date(value), value)


def choose_axis(
    document: Document, scales: Mapping[str, Sequence[Anchor]], dates: Iterable[EventDate]
) -> Axis:
    """Choose the calendar if the text has a date on it, or else the origin with the most times."""
    found = [_dated(time.id, time.value) for time in document.times if time.value]
    found += [value_anchor(value) for date in dates for value in (date.value, date.end) if value]
    found += [anchor for _, anchor, _ in counted_back(document)]
    anchors = {anchor.node: anchor for anchor in found if anchor}
    ends = [link.target for link in document.relations] + [edge.parent for edge in document.tree]
    if not anchors and scales and not (document.date and DCT in ends):
        origin = max(scales, key=lambda name: len(scales[name]))
        return Axis({anchor.node: anchor for anchor in scales[origin]}, origin)
    if document.date and (day := _dated(DCT, document.date[:10])):
        return Axis({DCT: day} | anchors | _writing_time(document.date, day, anchors))
    return Axis(anchors)


def relative_scales(document: Document) -> dict[str, list[Anchor]]:
    """The undated times that count days from an origin ("on day 3"), by origin and in order."""
    scales: dict[str, list[Anchor]] = defaultdict(list)
    for time in document.times:
        if found := relative_offset(time):
            origin, days, span = found
            label = " ".join(time.text.split())
            if not _NUMBERED.search(label):
                label = f"{_origin_name(document, origin)} {_signed(days)}".strip()
            scales[origin].append(Anchor(time.id, days, days + span, label))
    for origin, anchors in scales.items():
        anchors.append(Anchor(origin_day(origin), 0, 1, _origin_name(document, origin)))
        anchors.sort(key=lambda anchor: (anchor.start, -anchor.end))
    return scales


def relative_offset(time: Mention) -> tuple[str, float, float] | None:
    """The origin, the days from it and the length in days. Imported files may hold anything."""
    if time.value and _dated(time.id, time.value):
        return None
    match time.extra.get("relative"):
        case {"anchor": str(origin), "days": int(days) | float(days), "span": int(n) | float(n)}:
            return (origin, days, n) if abs(days) < 1e9 and days < days + n < 1e9 else None
    return None


def counted_back(document: Document) -> Iterator[tuple[str, Anchor, tuple[str, str]]]:
    """Yield (event, its date, the two times) for "on Tuesday, two days after the dam burst"."""
    for date, lapse in pairwise(sorted(document.times, key=lambda time: time.start)):
        offset = relative_offset(lapse)
        if not (offset and date.value and _APPOSED.match(document.text, date.end, lapse.start)):
            continue
        origin, days, span = offset
        event, dated = origin.removeprefix("event:"), _dated(date.id, date.value)
        if event not in document.by_id or not dated or dated.end - dated.start > _DAY:
            continue
        first = dated.start // _DAY - math.ceil(days + span - 1)
        middle = round(first + (span - 1) / 2)
        # A lapse of hours may or may not cross midnight.
        whole = span > 1 or (span == 1 and days == round(days))
        if whole and 0 <= first < _LAST_DAY - span and not _BOUND.match(lapse.text):
            day = datetime.fromordinal(middle + 1).date().isoformat()
            label, value = (value_label(day), day) if span == 1 else (_about(day, span), None)
            start, end = first * _DAY, (first + round(span)) * _DAY
            node = given_date(value or f"{day} ±{span / 2:.0f}")
            yield event, Anchor(node, start, end, label, value), (date.id, lapse.id)


def _about(day: str, span: float) -> str:
    return f"about {value_label(day if span < 28 else day[:7] if span < 365 else day[:4])}"


def _origin_name(document: Document, origin: str) -> str:
    named = document.by_id.get(origin.partition(":")[2])
    return " ".join(named.text.split()) if named else origin


def _signed(days: float) -> str:
    """An offset in the largest unit that it roughly is a whole number of, as in "+3 days"."""
    if not days:
        return ""
    unit, count = "minute", round(abs(days) * 1440)
    for name, size in _UNITS:
        whole = round(abs(days) / size)
        slack = size / 4 if size > 7 else 0.5 if abs(days) >= 2 else 0.01
        if whole and abs(abs(days) - whole * size) <= slack:
            unit, count = name, whole
            break
    return f"{'+' if days > 0 else '−'}{count} {unit}{'s' * (count != 1)}"


@lru_cache(maxsize=4096)
def _dated(node: str, value: str) -> Anchor | None:
    start, end = value_seconds(value) or (0, 0)
    return Anchor(node, start, end, value_label(value), value) if start < end else None


def _writing_time(date: str, day: Anchor, others: Mapping[str, Anchor]) -> dict[str, Anchor]:
    """A moment on the day that none of its other ticks follows, or nothing if that is unknown.

    Where the day has no other tick, any moment gives the same order, so noon serves. A stamp that
    precedes a time of that day may be in another zone or an earlier edition's, and is not trusted.
    """
    ticks = [end for item in others.values() for end in item[1:3] if day.start < end < day.end]
    start = day.start + _DAY / 2
    if stamped := len(date) > len("YYYY-MM-DD"):
        moment = datetime.fromisoformat(date)
        start = day.start + 3600 * moment.hour + 60 * moment.minute + moment.second + 0.25
    if ticks and (not stamped or max(ticks) > start):
        return {}
    return {NOW: Anchor(NOW, start, start + 0.5, "the time of writing")}
