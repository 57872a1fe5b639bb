"""Say which times can date an event, and what date each of them would give."""

from __future__ import annotations

import re
from typing import NamedTuple

from timeloom.core.document import DCT, Document, Mention
from timeloom.core.times.calendar import value_seconds

_CALENDAR = re.compile(r"(?:BC)?\d{4}(?:-\d\d(?:-\d\d(?:T\d\d(?::\d\d)?)?)?)?", re.ASCII)
_BEGINNINGS, _ENDINGS = ("born", "birth"), ("died", "dies", "death")
_SHORT = 0.1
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
    """Fit an offer to an event. A birth, a death or "to 1983, when X" takes one end of a range."""
    if offer.value is None:
        return offer._replace(value=_still_within(document, document.by_id[offer.source]))
    if offer.end_source is None:
        return offer
    word, end = event.text.lower(), document.by_id[offer.end_source].end
    if word in _BEGINNINGS:
        return Offer(offer.source, offer.value)
    if word in _ENDINGS or (0 < event.start - end < 200 and _WHEN.match(document.text, end)):
        return Offer(offer.end_source, offer.end)
    return offer


def counted_from(document: Document, time: Mention) -> tuple[str, float, float] | None:
    """The year or month from which a time counts, the days counted, and its length in days."""
    match time.extra.get("relative"):
        case {"anchor": str(anchor), "days": int(days) | float(days), "span": int(n) | float(n)}:
            origin = document.by_id.get(anchor.removeprefix("time:"))
            if origin and origin.value and value_seconds(origin.value):
                return origin.value, days, n
    return None


def _still_within(document: Document, time: Mention) -> str | None:
    """Give 1913 for "a week later" after "in 1913", as so short a count seldom leaves it."""
    value, days, span = counted_from(document, time) or (None, 0, 0)
    return value if abs(days) <= span * _SHORT else None


def _value(time: Mention) -> str | None:
    """TimeML gives "a week later" a week as its value, where a reader counts to the day."""
    values = (time.extra.get("day"), time.value)
    return next((each for each in values if isinstance(each, str) and value_seconds(each)), None)


def calendar_part(value: str | None) -> str:
    """A value down to its minute. A week or a season gives its year, and an evening its day."""
    found = _CALENDAR.match(value or "")
    return "" if not found else found[0] + ":00" * (found[0][-3] == "T")
