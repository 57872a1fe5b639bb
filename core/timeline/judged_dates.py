"""Collect the dates that a person, a corpus or the dating head gave to events."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.dating.event_date import DateBasis, EventDate, date_of
from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.timeline.axis import counted_back, value_anchor


def judged_dates(document: Document) -> dict[str, EventDate]:
    """Map each judged event to its date. A value that is not on the calendar is left out."""
    dates = {
        event.id: _usable(document, date)
        for event in document.events
        if (date := date_of(event)) is not None
    }
    # No time in the text has a counted-back value, so the head cannot have chosen it.
    for node, anchor, times in counted_back(document):
        known = dates.get(node)
        if anchor.value and (known is None or _gives_way(document.by_id[node], known, times)):
            dates[node] = EventDate(anchor.value, None, DateBasis.INFERRED, times[-1])
    return dates


def _usable(document: Document, date: EventDate) -> EventDate:
    source = document.by_id.get(date.source or "")
    if date.source != DCT and not (source and source.kind is Kind.TIME):
        date = replace(date, source=None)
    if not (date.value and value_anchor(date.value)):
        date = replace(date, value=None, end=None)
    elif date.end == date.value or not (date.end and value_anchor(date.end)):
        date = replace(date, end=None)
    on_calendar = source and source.value and value_anchor(source.value)
    if date.value is None and (date.source in (None, DCT) or on_calendar):
        return EventDate()
    return replace(date, basis=date.basis or DateBasis.INFERRED)


def _gives_way(event: Mention, date: EventDate, times: tuple[str, str]) -> bool:
    if event.confidence is None or date.basis is DateBasis.PERSON:
        return False
    return date.basis is not DateBasis.STATED or date.source in times
