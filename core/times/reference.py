"""Reads a document's times in order, keeping track of where its story stands."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from timeloom.core.document import Document, Mention
from timeloom.core.times.anchors import AnchorLink, Anchors
from timeloom.core.times.calendar import Grain, Period, period_of
from timeloom.core.times.context import Usage
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.phrase import Amount, Count, Direction, Phrase, Pointer
from timeloom.core.times.tense import REACH, Tense, sentence_around, tense_at

DOCUMENT_DATE = "document date"

# A leap year, so that every real day of the year exists in it.
_SOME_DAY = Period(Grain.DAY, datetime(2000, 1, 1))
_LOOKING_BACK = re.compile(r"\bhad\b[^,;]*$|\bsince\s+(?:\w+\s+)?$")
_REPORTS = re.compile(r"\b(?:said|says|will)\b")
_LEAD = 400  # characters
_HISTORY = timedelta(days=180)
_PAST_MIDNIGHT = timedelta(hours=16)


class ReferenceTracker:
    """``locate`` each time in text order, and ``advance`` to it once its place is settled."""

    def __init__(
        self, document: Document, text: str, usages: Sequence[Usage], reference: str
    ) -> None:
        self._reference = reference
        self._text = text
        self._events = sorted(document.events, key=lambda event: event.start)
        self._event_starts = [event.start for event in self._events]
        self._written = period_of(document.date) if document.date else None
        phrases = [usage.phrase for usage in usages]
        # News speaks from the day of writing. A history moves from one date to the next.
        topical = any(phrase.from_today or phrase.bare_weekday for phrase in phrases)
        self._chronicle = not topical and not _REPORTS.search(text, 0, _LEAD)
        self._years = sum(phrase.names_year for phrase in phrases)
        counts = any(u.link or u.lapse or u.phrase.count or u.phrase.from_story for u in usages)
        self._anchors = Anchors(text if counts else "", self._events)
        # The latest places, newest last, each with the id of its mention.
        self._recent: deque[tuple[Place, str | None]] = deque(maxlen=3)
        self._year_told = False
        self._dated: Period | None = None
        self._day: Place | None = None
        self._quarter: Period | None = None

    def locate(self, time: Mention, phrase: Phrase, link: AnchorLink | None) -> Place | None:
        """Where a phrase falls. ``link`` leads to the event that it counts from, if it says."""
        if undated := self._anchors.pass_to(time):
            self._recent.append((undated, None))
            self._day = None
        if phrase.count:
            return self._numbered(phrase, phrase.count, link)
        if link:
            origin = self._linked(link)
            return count_from(origin, phrase) if origin else None
        if phrase.names_year:
            return place(phrase, Viewpoint(self._written or self._dated))
        if self._quarter and (found := self._in_accounts(phrase, self._quarter)):
            return found
        if phrase.from_story:
            return self._from_story(time, phrase)
        if phrase.from_today and not self._written:
            return count_from(Offset(DOCUMENT_DATE), phrase)
        if phrase.from_today:
            return place(phrase, Viewpoint(self._written, self._tense(time, phrase)))
        if phrase.names_time and not phrase.names_date:
            return self._time_of_day(time, phrase)
        return self._named(time, phrase)

    def advance(self, time: Mention, phrase: Phrase, found: Place) -> None:
        self._anchors.date(time, found)
        # "Up from $2 million a year earlier" compares, and leaves the story where it was.
        if phrase.looks_back_a_year and self._written:
            return
        if isinstance(found, Period):
            self._year_told |= phrase.names_year
            self._dated = found
            self._quarter = found if found.grain is Grain.QUARTER else self._quarter
        exact = found.grain <= Grain.DAY if isinstance(found, Period) else found.span <= 1
        if exact and not (self._day and self._looks_back(time)):
            self._day = found
        self._recent.append((found, time.id))

    def _in_accounts(self, phrase: Phrase, quarter: Period) -> Period | None:
        """Accounts say "the quarter" and "a year earlier" of the quarter that they report."""
        if phrase.looks_back_a_year:
            reporting = phrase.unit is Grain.QUARTER or self._dated == quarter
            return quarter.shifted(-4) if reporting else None
        same = phrase.pointer in (None, Pointer.LATEST, Pointer.THAT) and not phrase.direction
        return quarter if same and phrase.unit is Grain.QUARTER else None

    def _named(self, time: Mention, phrase: Phrase) -> Place | None:
        """A month, a weekday or "the week", with nothing to say which."""
        if self._written:
            tense = self._tense(time, phrase)
            if tense is Tense.FUTURE or not self._tells_history(self._written):
                return place(phrase, Viewpoint(self._written, tense))
        if self._dated:
            tense = Tense.PAST if self._looks_back(time) else Tense.ONWARD
            if found := place(phrase, Viewpoint(self._dated, tense)):
                return found
        # 31 April still raises here. A named day can anchor "two days later" without a date.
        if place(phrase, Viewpoint(_SOME_DAY)) and phrase.names_day:
            hour = Phrase(clock=phrase.clock, part=phrase.part)
            return count_from(Offset(f"time:{time.id}"), hour)
        return None

    def _tells_history(self, written: Period) -> bool:
        if self._reference != "auto":
            return self._reference == "history"
        if not (self._chronicle and self._dated and self._year_told):
            return False
        detailed = self._dated.grain < Grain.YEAR or self._years > 2
        return detailed and written.start - self._dated.start > _HISTORY

    def _time_of_day(self, time: Mention, phrase: Phrase) -> Place | None:
        """An hour belongs to the day that the story last stood on."""
        day = self._day or self._written or Offset(f"time:{time.id}")
        found = count_from(day, phrase)
        # A log that runs from 23:50 to 00:10 has passed midnight.
        if found and day is self._day and _fall_back(day, found) > _PAST_MIDNIGHT:
            return count_from(day, replace(phrase, pointer=Pointer.FOLLOWING))
        return found

    def _from_story(self, time: Mention, phrase: Phrase) -> Place | None:
        places = [self._counted(*origin, phrase) for origin in reversed(self._recent)]
        if places and self._is_to_come(places[0]) and self._tense(time, phrase) is Tense.PAST:
            # What has happened cannot count from "police said on Wednesday" if that is today.
            return next((each for each in places if not self._is_to_come(each)), places[0])
        if places:
            return places[0]
        if self._written and phrase.step <= 0:
            return place(phrase, Viewpoint(self._written))
        left, _ = sentence_around(self._text, time.start, time.end)
        starts = self._event_starts
        if earlier := bisect_left(starts, left) or bisect_left(starts, time.start):
            event = self._events[earlier - 1].id
            return count_from(Offset(f"event:{event}", mention=event), phrase)
        return count_from(Offset("start of the story"), phrase)

    def _is_to_come(self, found: Place | None) -> bool:
        return isinstance(found, Period) and bool(
            self._written and found.start >= self._written.end
        )

    @staticmethod
    def _counted(origin: Place, mention: str | None, phrase: Phrase) -> Place | None:
        """Days cannot be counted from a month on the calendar, but they still give an order."""
        found = count_from(origin, phrase)
        if found is None and isinstance(origin, Period) and mention:
            length = (origin.end - origin.start) / timedelta(days=1)
            return count_from(Offset(f"time:{mention}", span=max(length, 1)), phrase)
        return found

    def _numbered(self, phrase: Phrase, count: Count, link: AnchorLink | None) -> Place | None:
        origin: Place | None = self._anchors[count.anchor]
        elapsed = count.elapsed
        # "Day 3 after surgery" counts the days since, where a plain "day 3" counts the first too.
        if link and count.anchor == "admission" and link.anchor != "admission":
            origin, elapsed = self._linked(link), elapsed + (count.unit is Grain.DAY)
        if count.unit > Grain.DAY:
            # The twelfth year of a life straddles two calendar years, so it has no one value.
            start = origin if isinstance(origin, Offset) else Offset(count.anchor)
            return replace(start, days=start.days + elapsed * count.unit.days, span=count.unit.days)
        days = Phrase(amounts=(Amount(elapsed, Grain.DAY),), direction=Direction.LATER)
        days = replace(days, clock=phrase.clock, part=phrase.part)
        return count_from(origin, days) if origin else None

    def _linked(self, link: AnchorLink) -> Place | None:
        """A named anchor, or else the first event in the clause that the link opens."""
        if link.anchor:
            return self._anchors[link.anchor]
        index = bisect_left(self._event_starts, link.end)
        if index == len(self._events):
            return None
        event = self._events[index]
        if event.start - link.end > 40 or re.search(r"[,.;]", self._text[link.end : event.start]):
            return None
        return Offset(f"event:{event.id}", mention=event.id)

    def _looks_back(self, time: Mention) -> bool:
        left, _ = sentence_around(self._text, time.start, time.end)
        return bool(_LOOKING_BACK.search(self._text, left, time.start))

    def _tense(self, time: Mention, phrase: Phrase) -> Tense:
        if not (phrase.names_date or phrase.from_story or phrase.unit is Grain.WEEKEND):
            return Tense.UNKNOWN
        first = bisect_left(self._event_starts, time.start - REACH)
        last = bisect_left(self._event_starts, time.end + REACH)
        return tense_at(self._text, time, self._events[first:last])


def _fall_back(earlier: Place, later: Place) -> timedelta:
    """How far the clock went back between two times of one day."""
    if isinstance(earlier, Period) and isinstance(later, Period):
        return earlier.start - later.start
    if isinstance(earlier, Offset) and isinstance(later, Offset):
        return timedelta(days=earlier.days - later.days)
    return timedelta()
