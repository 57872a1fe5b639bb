"""Write a chronology as iCalendar (RFC 5545), which has no place for an undated event or one BC."""

from __future__ import annotations

import datetime
import hashlib
import re

from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.times.calendar import value_bounds

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_Moment = datetime.date | datetime.datetime


def write_calendar(chronology: Chronology) -> str:
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//Timeloom//Chronology//EN")
    calendar.add("version", "2.0")
    now = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    for entry in chronology:
        if not (period := calendar_period(entry)):
            continue
        event = Event()
        event.add("uid", _identity(entry))
        event.add("dtstamp", now)
        event.add("dtstart", period[0])
        event.add("dtend", period[1])
        event.add("summary", _CONTROLS.sub(" ", entry.summary))
        notes = "; ".join([entry.when, *entry.notes()])
        sources = f"Event: {entry.told_by.event.text}\nSources: {', '.join(entry.documents)}"
        event.add("description", _CONTROLS.sub(" ", f"{notes}\n{sources}"))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return str(calendar.to_ical(), "utf-8")


def calendar_period(entry: ChronologyEntry) -> tuple[_Moment, _Moment] | None:
    """Give the start and the exclusive end: whole days, unless the date has a time of day."""
    if not (first := value_bounds(entry.date)):
        return None
    start, end = first[0], max(first[1], (value_bounds(entry.date_end) or first)[1])
    if re.search(r"T\d", entry.date or ""):
        return start, end
    return start.date(), (end - datetime.timedelta(seconds=1)).date() + datetime.timedelta(days=1)


def _identity(entry: ChronologyEntry) -> str:
    """The same on a second export, so that a calendar updates the event and does not double it."""
    first = entry.mentions[0]
    named = ascii([first.key, first.event.id, first.quotation()])
    return f"{hashlib.sha256(named.encode()).hexdigest()[:32]}@timeloom"
