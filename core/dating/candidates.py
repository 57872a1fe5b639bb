"""Say which times can date an event, and what date each of them would give."""

from __future__ import annotations

import re
from typing import NamedTuple

from timeloom.core.document import DCT, Document, Mention
from timeloom.core.times.calendar import value_seconds

_CALENDAR = re.compile(r"(?:BC)?\d{4}(?:-\d\d(?:-\d\d(?:T\d\d(?::\d\d)?)?)?)?", re.ASCII)
_BEGINNINGS, _ENDINGS = ("born", "birth"), ("died", "dies", "death")
_WHEN = re.compile(r",?\s+(?:when|whereupon|at which point)\b")


class Offer(NamedTuple):
    """The date that a time gives. Both ends of a range offer the whole of it, from its first."""

    source: str
    value: str | None  # None off the calendar, as "day 3" of an undated note is
    end: str | None = None
    end_source: str | None = None


def can_date(time: Mention) -> bool:
    """False for sets, plain durations and words such as "recently"."""
    if "relative" in time.extra or value_seconds(time.value or ""):
        return True
    return time.value is None and time.type in ("DATE", "TIME")


def offers(document: Document) -> dict[str, Offer]:
    """By the id of each time that can date an event, and DCT if the document has a date."""
    values = {time.id: _value(time) for time in document.times if can_date(time)}
    found = {name: Offer(name, value) for name, value in values.items()}
    for name, value in values.items():
        last = document.by_id[name].extra.get("range_end")
        if value and isinstance(last, str) and values.get(last) not in (None, value):
            found[name] = found[last] = Offer(name, value, values[last], last)
    if document.date:
        found[DCT] = Offer(DCT, document.date[:10])
    return found


def offer_to(document: Document, event: Mention, offer: Offer) -> Offer:
    """Narrow a range to the end that an event marks: a birth, a death, or "to 1983, when X"."""
    if offer.end_source is None:
        return offer
    word, end = event.text.lower(), document.by_id[offer.end_source].end
    if word in _BEGINNINGS:
        return Offer(offer.source, offer.value)
    if word in _ENDINGS or (0 < event.start - end < 200 and _WHEN.match(document.text, end)):
        return Offer(offer.end_source, offer.end)
    return offer


def _value(time: Mention) -> str | None:
    """TimeML gives "a week later" a week as its value, where a reader counts to the day."""
    values = (time.extra.get("day"), time.value)
    return next((each for each in values if isinstance(each, str) and value_seconds(each)), None)


def calendar_part(value: str | None) -> str:
    """A value down to its minute. A week or a season gives its year, and an evening its day."""
    found = _CALENDAR.match(value or "")
    return "" if not found else found[0] + ":00" * (found[0][-3] == "T")
