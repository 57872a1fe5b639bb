"""Read the date of an event, or the value of a time, as a person types it."""

from __future__ import annotations

import re

from timeloom.core.annotation.draft import RefusedError
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.times.calendar import value_seconds
from timeloom.core.times.resolve import resolve_times

_LONGEST = 100
# A value with no place on the calendar, such as P3D or XXXX-05.
_UNPLACED = re.compile(
    r"PT?[\dX][\dX.A-Z]*|(PAST|PRESENT|FUTURE)_REF|(BC)?[\dX]{2,4}(-[\w:-]+)?|T(\d[\d:]*|MO|AF|EV|NI)"
)
_DIGITS_ONLY = re.compile(r"\d[\d-]{3,}(T[\d:]+)?|\d+-[A-Z]{3,}-\d+")
_RANGE = re.compile(r" ?(?:\.\.|[–—]) ?| (?:to|until|-) |(?<=^\d{4})-(?=\d{4}$)", re.IGNORECASE)
_NO_DATE = ("none", "no date", "undated", "unknown")
# What is left to the time grammar, with the value that shows that it read every word.
_WORDED = (
    (r"[a-z]+\.?\d?,? \d{4}", r"\d{4}-.+"),
    (r"\d{1,4} ?bce?|(the )?\d{3}0s", r".+"),
    (r"\d+ (second|minute|hour|day|week|month|year)s?", r"P.+"),
)


def typed_date(text: str, day_first: bool = False) -> EventDate:
    """Read "3 May 2024", "May 2024", "1931 to 1934", "since 2014" or "none"."""
    text = " ".join(text.split())
    if text.lower() in _NO_DATE:
        return EventDate()
    since = text.lower().startswith("since ")
    first, *rest = _RANGE.split(re.sub(r"(?i)^(since|from) ", "", text), maxsplit=1)
    start = _value(first, day_first)
    end = _value(rest[0], day_first) if any(rest) else start
    early, late = value_seconds(start), value_seconds(end)
    if early is None or late is None:
        raise _not_a_date(text, "or 1931 to 1934")
    if late[1] <= early[0]:
        raise RefusedError(f"The range {text!r} ends before it starts.")
    return EventDate(start, end if end != start else None, open_ended=since or rest == [""])


def typed_value(text: str, day_first: bool = False) -> str:
    """Read a time's value: a TIMEX3 value, a date in words, or a length such as "3 days"."""
    text = " ".join(text.split())
    if _UNPLACED.fullmatch(text.upper()) and not _DIGITS_ONLY.fullmatch(text.upper()):
        return text.upper()
    if value := _value(text, day_first):
        return value
    raise _not_a_date(text, "or P3D for 3 days")


def typed_day(text: str, day_first: bool = False) -> str:
    """Read a whole date. 03/04/2024 is refused unless the day-first setting is on."""
    date = parse_date(text, True)
    if not day_first and date != parse_date(text, False):
        raise RefusedError(
            f"{text!r} is ambiguous: the day or the month may come first. Name the month, as in "
            "3 April 2024."
        )
    return date


def _value(text: str, day_first: bool) -> str | None:
    if len(text) > _LONGEST:
        return None
    if value_seconds(text.upper()):
        return text.upper()
    for wording, expected in _WORDED:
        if re.fullmatch(wording, text, re.IGNORECASE):
            time = Mention("t", Kind.TIME, 0, len(text), text, "")
            value = resolve_times(Document(text, mentions=(time,))).times[0].value
            return value if re.fullmatch(expected, value or "") else None
    try:
        return typed_day(text, day_first)
    except RefusedError:
        raise
    except TimeloomError:
        return None


def _not_a_date(text: str, last_example: str) -> RefusedError:
    return RefusedError(
        f"{text[:_LONGEST]!r} is not a date on the calendar. Write 14 May 2024, May 2024, 2024, "
        f"2024-05-14T09:30, {last_example}."
    )
