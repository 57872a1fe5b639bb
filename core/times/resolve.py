"""Give each time mention of a document its TIMEX3 type and value."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum
from itertools import pairwise

from timeloom.core.document import Document, Mention
from timeloom.core.text.sentences import plain
from timeloom.core.times.anchors import AnchorLink
from timeloom.core.times.attributes import attributes_of
from timeloom.core.times.calendar import Grain, Period, dated_period, value_seconds
from timeloom.core.times.context import usages
from timeloom.core.times.dateline import OwnDate
from timeloom.core.times.day_order import shows_day_first
from timeloom.core.times.glosses import glosses
from timeloom.core.times.lengths import deep_past_value, duration_value, in_days, set_value
from timeloom.core.times.offsets import Offset, Place
from timeloom.core.times.phrase import Direction, Phrase
from timeloom.core.times.reference import ReferenceTracker
from timeloom.core.times.usage import Usage

_OWN_KEYS = ("relative", "ambiguous", "range_end", "day")
_QUOTED = 4


class Doubt(Enum):
    """Why a time has no value, or a doubtful one, as told to the user."""

    NO_DATE = "Left unresolved, because the document has no date: {}."
    NO_ANCHOR = "No calendar date, because the text does not date what these count from: {}."
    IMPOSSIBLE = "Left unresolved, because there is no such date or time: {}."
    UNREADABLE = "Left unresolved, because the wording names no definite time: {}."
    MONTH_FIRST = "Ambiguous, and read month first: {}. The day-first setting reads the other way."
    DAY_FIRST = "Ambiguous, and read day first, as the day-first setting asks: {}."
    SHOWN = "Ambiguous, and read day first, as the text's dates suggest: {}."


@dataclass(frozen=True, slots=True)
class _TimeValue:
    type: str
    value: str | None = None
    place: Place | None = None
    doubt: Doubt | None = None
    # The date that a count arrives at, where the value is a week or a length.
    reached: Period | None = None


def resolve_times(
    document: Document, day_first: bool = False, reference: str = "auto", month_first: bool = False
) -> Document:
    """Fill in the type and value of every time that has no value, and note what stays open.

    A time that counts from an undated event gets ``extra["relative"]``, and a date such as
    03/04/2020 gets both of its readings in ``extra["ambiguous"]``, the chosen one first. The start
    of a range gets the id of its end in ``extra["range_end"]``, and "a week later", whose value is
    a week, gets its exact day in ``extra["day"]``. ``reference`` is "news" to read dates with no
    year from the document's date, or "history" to read them from the last date told. With
    neither ``day_first`` nor ``month_first``, the text's other dates decide the order.
    """
    if not document.times:
        return document
    text = plain(document.text)
    times = sorted(document.times, key=lambda time: time.start)
    used = usages(text, times, dated=bool(document.date))
    shown = not (day_first or month_first) and shows_day_first(times, document.date)
    day_first |= shown
    story = ReferenceTracker(document, text, used, reference, day_first)
    explained = glosses(text, times, used)
    resolved: dict[str, Mention] = {}
    doubts: dict[Doubt, list[str]] = {}
    for time, usage in zip(times, used, strict=True):
        if time.value is None:
            reading, extra = _either_way(story, time, usage, day_first, dated=bool(document.date))
            if gloss := explained.get(time.id):
                given = _either_way(story, *gloss, day_first, dated=bool(document.date))[0]
                if _overrules(given, reading):
                    reading = given
                    extra = {key: value for key, value in extra.items() if key not in _OWN_KEYS}
            extra |= attributes_of(text, time, usage.phrase)
            resolved[time.id] = replace(time, type=reading.type, value=reading.value, extra=extra)
        else:
            reading = _TimeValue(time.type or _type_of(time.value), place=dated_period(time.value))
            resolved[time.id] = replace(time, type=reading.type)
        if reading.doubt:
            doubt = Doubt.SHOWN if shown and reading.doubt is Doubt.DAY_FIRST else reading.doubt
            doubts.setdefault(doubt, []).append(time.text)
        # In a dated story, "two days after the flood" is an aside that later times ignore.
        aside = usage.lapse and reading.type == "DURATION" and (document.date or story.has_day)
        if reading.place and not (aside or usage.dates_other):
            counted = usage.lapse if usage.lapse and reading.type != "DURATION" else usage.phrase
            story.advance(time, counted, reading.place)
    for (first, second), usage in zip(pairwise(times), used[1:], strict=True):
        resolved[first.id] = _ranged(resolved[first.id], resolved[second.id], usage.ends_range)
    mentions = tuple(resolved.get(mention.id, mention) for mention in document.mentions)
    return replace(document, mentions=mentions, notes=_notes(document, doubts, story.own_date))


def _overrules(given: _TimeValue, counted: _TimeValue) -> bool:
    """Say whether the writer's own date for a time shows that our count went astray."""
    theirs, ours = value_seconds(given.value), value_seconds(counted.value)
    return bool(theirs and not (ours and ours[0] < theirs[1] and theirs[0] < ours[1]))


def _ranged(first: Mention, second: Mention, worded: bool) -> Mention:
    """Point from a range's start to its end, unless their values run backwards."""
    start, end = value_seconds(first.value), value_seconds(second.value)
    extra = {key: value for key, value in first.extra.items() if key != "range_end"}
    if worded and not (start and end and end[1] <= start[0]):
        extra["range_end"] = second.id
    return replace(first, extra=extra)


def _either_way(
    story: ReferenceTracker, time: Mention, usage: Usage, day_first: bool, dated: bool
) -> tuple[_TimeValue, dict[str, object]]:
    swapped = replace(usage, phrase=usage.phrase.swapped())
    chosen, other = (swapped, usage) if day_first else (usage, swapped)
    reading = _read(story, time, chosen, dated)
    extra: dict[str, object] = {k: v for k, v in time.extra.items() if k not in _OWN_KEYS}
    if isinstance(reading.place, Offset):
        extra["relative"] = reading.place.to_dict()
    if reading.reached:
        extra["day"] = reading.reached.value
    if chosen != other and reading.value:
        extra["ambiguous"] = [reading.value, _read(story, time, other, dated).value]
        reading = replace(reading, doubt=Doubt.DAY_FIRST if day_first else Doubt.MONTH_FIRST)
    return reading, extra


def _counted_day(
    story: ReferenceTracker, time: Mention, phrase: Phrase, link: AnchorLink | None, week: Period
) -> Period | None:
    """Find the day on which a count of weeks ends, if it starts from a known day."""
    if week.grain is not Grain.WEEK or not phrase.direction or len(phrase.amounts) != 1:
        return None
    day = story.locate(time, replace(phrase, amounts=in_days(phrase.amounts)), link)
    return day if isinstance(day, Period) and week.start <= day.start < week.end else None


def _read(story: ReferenceTracker, time: Mention, usage: Usage, dated: bool) -> _TimeValue:
    phrase = usage.phrase
    kind = "TIME" if phrase.names_time else "DATE"
    try:
        if reading := _off_the_calendar(time, phrase):
            if usage.dates_other:
                offset, other = story.locate_other(time, usage)
                return replace(reading, place=offset, reached=other if offset else None)
            found = story.locate(time, usage.lapse, usage.link) if usage.lapse else None
            if not (usage.lapse and usage.link and isinstance(found, Period)):
                return replace(reading, place=found)
            phrase = usage.lapse
        else:
            found = story.locate(time, phrase, usage.link)
        if isinstance(found, Period):
            day = _counted_day(story, time, phrase, usage.link, found)
            # Two weeks say little as the ends of "in 6-8 weeks", which runs from day to day.
            value = _value(day if day and usage.in_range else found, phrase)
            day = story.operation_day(time) if phrase.count else day
            return _TimeValue(_type_of(value), value, found, reached=day)
    except (ValueError, OverflowError):  # datetime's own verdict on 31 April, or on year 10000
        return _TimeValue(kind, doubt=Doubt.IMPOSSIBLE)
    counts = phrase.count or phrase.from_story or dated
    return _TimeValue(kind, None, found, Doubt.NO_ANCHOR if counts else Doubt.NO_DATE)


def _value(period: Period, phrase: Phrase) -> str:
    if phrase.hour == 24 and period.value.endswith("T00:00"):
        # TIMEX3 keeps "midnight on Friday" on the day that the text names.
        return f"{(period.start - timedelta(days=1)).date()}T24:00"
    return period.value


def _off_the_calendar(time: Mention, phrase: Phrase) -> _TimeValue | None:
    """Sets, durations, references to past, present or future, and what has no reading at all."""
    if phrase.recurring and (value := set_value(phrase)):
        return _TimeValue("SET", value)
    if phrase.literal and phrase.literal.startswith("BC"):
        return _TimeValue("DATE", phrase.literal)
    if phrase.amounts and not (phrase.names_day or phrase.count):
        vague = any(count is None for count, _ in phrase.amounts)
        if vague and phrase.from_today:
            return _TimeValue("DATE", "PAST_REF" if phrase.step < 0 else "FUTURE_REF")
        if phrase.direction is Direction.AGO and (value := deep_past_value(phrase.amounts)):
            return _TimeValue("DATE", value)
        if vague or not phrase.direction:
            return _TimeValue("DURATION", duration_value(phrase.amounts))
    if replace(phrase, reference=None).has_content:
        return None
    if phrase.reference:
        return _TimeValue("DATE", phrase.reference)
    return _TimeValue(time.type or "DATE", doubt=Doubt.UNREADABLE)


def _type_of(value: str) -> str:
    if value.startswith("P") and not value.endswith("_REF"):
        return "DURATION"
    return "TIME" if re.search(r"(?:^|[\dX])T", value) else "DATE"


def _notes(
    document: Document, doubts: dict[Doubt, list[str]], own: OwnDate | None
) -> tuple[str, ...]:
    """The document's other notes, then ours, each once however often it is resolved."""
    # A resolved time is not read again, so the note on an ambiguous one must outlive this call.
    ambiguity = (Doubt.MONTH_FIRST, Doubt.DAY_FIRST, Doubt.SHOWN)
    stale = [doubt for doubt in Doubt if doubt in doubts or doubt not in ambiguity]
    openings = tuple(doubt.value.partition("{")[0] for doubt in stale)
    notes = [note for note in document.notes if not note.startswith(openings)]
    for doubt, texts in doubts.items():
        distinct = list(dict.fromkeys(" ".join(text[:60].split()) for text in texts))
        quoted = ", ".join(f'"{text}"' for text in distinct[:_QUOTED])
        more = f" and {len(distinct) - _QUOTED:,} more" if len(distinct) > _QUOTED else ""
        notes.append(doubt.value.format(quoted + more))
    if own:
        source = "date of admission" if own.is_admission else "own date"
        notes.append(
            f"No date was given, so times are read from the text's {source}, {own.value}. "
            "Give a date to use another."
        )
    return tuple(dict.fromkeys(notes))
