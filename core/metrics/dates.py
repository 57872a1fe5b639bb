"""Judge the dates that a timeline's rows give to gold's events, beside two simple rules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from timeloom.core.dating.candidates import calendar_part
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Assertion, Document, Mention
from timeloom.core.metrics.alignment import overlaps
from timeloom.core.text.sentences import sentence_index
from timeloom.core.times.calendar import value_bounds

_WEEK_OR_SEASON = re.compile(r"\d{4}-[A-Z].*")


class DateOutcome(StrEnum):
    RIGHT = "right"  # gold's date, or a finer one inside it
    WRONG = "wrong"
    VAGUE = "vague"  # a coarser date that holds gold's, or no date
    MISSED = "missed"  # the event was not found


@dataclass(frozen=True, slots=True)
class TimelineRow:
    """What a row of the timeline says of its event. ``place`` counts the rows above it."""

    place: int
    date: EventDate
    status: Assertion


def rows_of_events(gold: Document, predicted: Document) -> dict[str, TimelineRow]:
    """For each gold event that was found, the first row whose mention overlaps it."""
    listed = predicted.extra.get("timeline", ())
    rows = {row["id"]: _row(place, row) for place, row in enumerate(listed)}
    pairs = overlaps(gold.events, [event for event in predicted.events if event.id in rows])
    last_first = sorted(pairs, key=lambda pair: -rows[pair[1].id].place)
    return {wanted.id: rows[found.id] for wanted, found in last_first}


def judge_date(gold: EventDate, found: EventDate | None) -> DateOutcome:
    """``found`` is None for a missed event. Both ends of a range count."""
    if gold.value is None:
        return DateOutcome.WRONG if found and calendar_part(found.value) else DateOutcome.RIGHT
    if found is None:
        return DateOutcome.MISSED
    ends = (gold.value, found.value), (gold.end or gold.value, found.end or found.value)
    if all(_within(said, wanted) for wanted, said in ends):
        return DateOutcome.RIGHT
    coarser = all(
        wanted.startswith(calendar_part(said))
        or (_WEEK_OR_SEASON.fullmatch(wanted) and _bounds_within(wanted, said))
        for wanted, said in ends
    )
    return DateOutcome.VAGUE if coarser else DateOutcome.WRONG


def on_day_of(document: Document, date: EventDate) -> bool:
    return bool(document.date) and (date.value or "")[:10] == (document.date or "")[:10]


def nearest_dates(events: Iterable[Mention], predicted: Document) -> dict[str, EventDate]:
    """Give each event the nearest date found in its sentence, or else the document's."""
    sentences = predicted.sentences
    times: dict[int, list[Mention]] = defaultdict(list)
    for time in predicted.times:
        if calendar_part(time.value):
            times[sentence_index(sentences, time.start)].append(time)

    def nearest(event: Mention) -> EventDate:
        near = times[sentence_index(sentences, event.start)]
        time = min(near, key=lambda t: max(t.start - event.end, event.start - t.end), default=None)
        return EventDate(time.value if time else predicted.date)

    return {event.id: nearest(event) for event in events}


def _row(place: int, row: Mapping[str, Any]) -> TimelineRow:
    date = EventDate(
        row["date"],
        row["date_end"],
        row["date_basis"],
        row["date_source"],
        row["date_confidence"],
    )
    return TimelineRow(place, date, Assertion(row["status"]))


def _within(said: str | None, wanted: str) -> bool:
    if _WEEK_OR_SEASON.fullmatch(wanted):
        return _bounds_within(said, wanted)
    return calendar_part(said).startswith(calendar_part(wanted) or wanted) or said == wanted


def _bounds_within(inner: str | None, outer: str | None) -> bool:
    small, large = value_bounds(inner), value_bounds(outer)
    return bool(small and large and large[0] <= small[0] and small[1] <= large[1])
