"""Read a document's times in order, choosing for each the time that it counts from."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from timeloom.core.document import Document, Mention
from timeloom.core.times.anchors import AnchorLink, Anchors, labelled_anchor
from timeloom.core.times.calendar import Grain, Period, period_of
from timeloom.core.times.context import Usage
from timeloom.core.times.dateline import OwnDate, find_own_date
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.days import Days
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.phrase import Amount, Count, Direction, Phrase, Pointer
from timeloom.core.times.roles import Role, standings
from timeloom.core.times.story import Story, days_between, tells_history
from timeloom.core.times.tense import REACH, Tense, sentence_around, tense_at

DOCUMENT_DATE = "document date"

# A leap year, so that every real day of the year exists in it.
_SOME_DAY = Period(Grain.DAY, datetime(2000, 1, 1))
_BIRTH = re.compile(r"\b(?:dob|d\.o\.b|born|birth)\b[^.\n]{0,12}$", re.IGNORECASE)
_PAST_MIDNIGHT = timedelta(hours=16)
# How many days after the writing a date may be carried by the story, by its verb's tense.
_LEEWAY = {Tense.PAST: 0, Tense.PROBABLY_PAST: 60, Tense.UNKNOWN: 150}
_AHEAD = (Tense.FUTURE, Tense.PROBABLY_FUTURE)


class _Frame(NamedTuple):
    """A message or a dated section, in which "today" is ``day``."""

    day: Period
    end: int
    role: Role


class _Told(NamedTuple):
    """A time that was placed. Later ones may count from it up to the offset ``end``."""

    place: Place
    mention: str | None
    end: int


class ReferenceTracker:
    """``locate`` each time in text order, and ``advance`` to it once its place is settled.

    ``own_date`` is the text's own date, once a time has counted from it for want of a given one.
    """

    def __init__(
        self,
        document: Document,
        text: str,
        usages: Sequence[Usage],
        reference: str,
        day_first: bool,
    ) -> None:
        self._text = text
        self._events = sorted(document.events, key=lambda event: event.start)
        self._event_starts = [event.start for event in self._events]
        times = sorted(document.times, key=lambda time: time.start)
        found = standings(text, document.blocks, times)
        self._standings = {time.id: each for time, each in zip(times, found, strict=True)}
        self._range_ends = {
            t.id for t, usage in zip(times, usages, strict=True) if usage.ends_range
        }
        self._own = None if document.date else find_own_date(text, day_first)
        self.own_date: OwnDate | None = None
        date = self._own.value if self._own else document.date
        self._date = period_of(date) if date else None
        self._reference = reference
        phrases = [usage.phrase for usage in usages]
        self._history = reference == "history" or (
            reference == "auto" and tells_history(text, phrases, found, self._date)
        )
        counts = any(u.link or u.lapse or u.phrase.count or u.phrase.from_story for u in usages)
        self._anchors = Anchors(text if counts or self._own else "", self._events)
        self._story = Story(text)
        self._frames: list[_Frame] = []
        self._recent: deque[_Told] = deque(maxlen=5)
        self._previous: Place | None = None
        self._was_weekday = False
        self._days = Days(text, self._date)
        self._entry: Place | None = None
        self._quarter: Period | None = None

    @property
    def _written(self) -> Period | None:
        """The day that "today" means here."""
        return self._frames[-1].day if self._frames else self._date

    def locate(self, time: Mention, phrase: Phrase, link: AnchorLink | None) -> Place | None:
        """Find where a phrase falls. ``link`` leads to the event that it counts from, if any."""
        while self._frames and self._frames[-1].end <= time.start:
            if self._frames.pop().role is Role.HEADER:
                self._forget()
        if undated := self._anchors.pass_to(time):
            self._recent.append(_Told(undated, None, len(self._text)))
            self._days.last = None
        if phrase.count:
            self._anchors.reckon(time, phrase.count, self._written)
            return self._numbered(phrase, phrase.count, link)
        if link:
            origin = self._linked(link)
            return count_from(origin, phrase) if origin else None
        if phrase.names_year:
            return self._with_year(time, phrase)
        if not phrase.names_date and (main := self._days.named_by(time)):
            return count_from(main, Phrase(clock=phrase.clock, part=phrase.part, days_from_today=0))
        if self._quarter and (found := self._in_accounts(phrase, self._quarter)):
            return found
        if phrase.from_story and not (phrase.bare_weekday and phrase.pointer is Pointer.THAT):
            return self._from_story(time, phrase)
        if phrase.from_today:
            return self._from_today(time, phrase)
        if time.id in self._range_ends and (end := self._end_of_range(phrase)):
            return end
        if phrase.names_time and not phrase.names_date:
            return self._time_of_day(time, phrase)
        return self._named(time, phrase)

    def advance(self, time: Mention, phrase: Phrase, found: Place) -> None:
        standing = self._standings[time.id]
        self._anchors.date(time, found, phrase.count)
        # "Up from $2 million a year earlier" compares, and leaves the story where it was.
        if phrase.looks_back_a_year and self._written and not self._history:
            return
        self._previous, self._was_weekday = found, phrase.bare_weekday
        # A section about 1914-18 begins in 1914.
        if time.id in self._range_ends and standing.role is Role.TITLE:
            return
        exact = found.grain <= Grain.DAY if isinstance(found, Period) else found.span <= 1
        if isinstance(found, Period):
            if standing.role is Role.HEADER:
                self._forget()
            if (
                exact
                and standing.role in (Role.HEADER, Role.ENTRY)
                and phrase.names_date
                and not phrase.from_today
            ):
                day = Period.around(found.start, Grain.DAY).in_era(found.bc)
                self._frames.append(_Frame(day, standing.reach, standing.role))
            self._story.tell(time, phrase, standing, found)
            self._quarter = found if found.grain is Grain.QUARTER else self._quarter
        if exact:
            self._days.tell(time, phrase, standing, found)
        in_section = self._frames and self._frames[-1].role is Role.ENTRY
        leads = standing.role is Role.LEAD and not in_section
        if exact and (leads or standing.role in (Role.ENTRY, Role.TITLE)):
            self._entry = found
        aside = standing.role is Role.ASIDE and self._recent
        end = standing.block_end if standing.lingers else standing.reach
        if labelled_anchor(self._text, time.start) == "discharge" and self._recent:
            aside, end = self._recent, standing.sentence_end
        self._recent.append(_Told(found, time.id, end if aside else len(self._text)))

    def _forget(self) -> None:
        """Each message of a thread tells its own story."""
        self._story, self._entry = Story(self._text), None
        self._days = Days(self._text, self._date)
        self._recent.clear()

    def _from_writing(self, phrase: Phrase, tense: Tense) -> Period | None:
        if not self._frames and self._own:
            self.own_date = self._own
            # A stay goes on after the admission, so a past tense does not point before it.
            tense = Tense.UNKNOWN if self._own.is_admission and phrase.division else tense
        return place(phrase, Viewpoint(self._written, tense))

    def _with_year(self, time: Mention, phrase: Phrase) -> Period | None:
        if phrase.short_year is None:
            phrase = self._story.in_its_era(phrase)
            any_number = phrase.year is not None and phrase.year < 100 and not phrase.era
            return None if any_number else place(phrase, Viewpoint(None))
        origin = self._story.origin(time)
        if origin and (not self._written or (self._history and origin.start.year < 1950)):
            return place(phrase, Viewpoint(None if origin.bc else origin, Tense.PROBABLY_FUTURE))
        born = _BIRTH.search(self._text, max(time.start - 32, 0), time.start)
        tense = Tense.PAST if born else self._tense(time, phrase)
        return place(phrase, Viewpoint(self._written, tense))

    def _from_today(self, time: Mention, phrase: Phrase) -> Place | None:
        tense = self._tense(time, phrase)
        origin = self._story.origin(time)
        if self._history and origin and not self._frames:
            # A speaker in a history has the story's present, and so has its "this year".
            narrated = phrase.pointer in (Pointer.THIS, Pointer.NEXT) and not phrase.division
            narrated = narrated and self._is_long_past(origin)
            if self._standings[time.id].quoted or narrated:
                return place(phrase, Viewpoint(origin, tense))
        if self._own and self._own.is_admission and phrase.direction is Direction.HENCE:
            # A summary's "follow up in two weeks" is said on leaving.
            discharge = self._anchors["discharge"]
            if isinstance(discharge, Period) and not self._frames:
                return count_from(discharge, phrase)
        if self._written:
            return self._from_writing(phrase, tense)
        return count_from(Offset(DOCUMENT_DATE), phrase)

    def _is_long_past(self, period: Period) -> bool:
        return bool(self._date and days_between(period, self._date) > 730)

    def _end_of_range(self, phrase: Phrase) -> Period | None:
        start = self._previous
        if not isinstance(start, Period) or start.grain > Grain.SEASON:
            return None
        if phrase.bare_weekday and not self._was_weekday:
            return None
        found = place(phrase, Viewpoint(start, Tense.FUTURE))
        if found and not phrase.names_date and found.start < start.start:
            return place(replace(phrase, pointer=Pointer.FOLLOWING), Viewpoint(start))
        return found

    def _in_accounts(self, phrase: Phrase, quarter: Period) -> Period | None:
        """Accounts say "the quarter" and "a year earlier" of the quarter that they report."""
        if phrase.looks_back_a_year:
            reporting = phrase.unit is Grain.QUARTER or self._previous == quarter
            return quarter.shifted(-4) if reporting else None
        same = phrase.pointer in (None, Pointer.LATEST, Pointer.THAT) and not phrase.direction
        return quarter if same and phrase.unit is Grain.QUARTER else None

    def _named(self, time: Mention, phrase: Phrase) -> Place | None:
        """A month, a weekday or "the week", with nothing to say which."""
        tense, written = self._tense(time, phrase), self._written
        if phrase.pointer is Pointer.THAT and isinstance(day := self._days.at(time), Period):
            return place(phrase, Viewpoint(day, Tense.ONWARD))
        if not written or self._follows_story(time, phrase, tense):
            found = self._story.read(time, phrase, self._standings[time.id], tense)
            # What is told as done cannot lie after the day of writing.
            given = written == self._date and not self._own
            ahead = days_between(written, found) if found and written and given else 0
            if found and ahead <= _LEEWAY.get(tense, ahead):
                return found
            # A weekday with no day told before it can only be of the week of writing.
            if self._history and not (found or (phrase.bare_weekday and not self._story.last_day)):
                written = self._recent_writing(time)
        if written:
            return self._from_writing(phrase, tense)
        # 31 April still raises here. A named day can anchor "two days later" without a date.
        if place(phrase, Viewpoint(_SOME_DAY)) and phrase.names_day:
            hour = Phrase(clock=phrase.clock, part=phrase.part)
            return count_from(Offset(f"time:{time.id}"), hour)
        return None

    def _recent_writing(self, time: Mention) -> Period | None:
        """The day of writing, unless the story has left it years behind."""
        origin = self._story.origin(time)
        return None if origin and self._is_long_past(origin) else self._written

    def _follows_story(self, time: Mention, phrase: Phrase, tense: Tense) -> bool:
        """Whether a date with no year belongs to the date last told, not to the day of writing."""
        origin, written = self._story.origin(time), self._written
        if self._reference != "auto" or not (origin and written):
            return self._history
        standing = self._standings[time.id]
        if standing.role is Role.HEADER or (tense is Tense.FUTURE and not standing.quoted):
            return False
        age = days_between(origin, written)
        if self._story.strayed(time, written):
            return False
        if self._frames and self._frames[-1].role is Role.ENTRY:
            return not phrase.bare_weekday or standing.role is Role.ENTRY
        if "/" in time.text and origin.grain > Grain.DAY and age > 366:
            return False  # a ward's 3/14 is of this year, whatever history came before it
        if age < (14 if phrase.bare_weekday else 180) and (tense in _AHEAD or not phrase.day):
            return standing.role is Role.ENTRY and self._story.sets_the_scene(time)
        return self._story.sets_the_scene(time) or (self._history and not self._frames)

    def _time_of_day(self, time: Mention, phrase: Phrase) -> Place | None:
        """An hour belongs to the day that the story last stood on, or in a log to its entry's."""
        logged = self._standings[time.id].role is Role.ENTRY
        told = (self._entry if logged else None) or self._days.at(time)
        if not told and self._recent_writing(time):
            return self._from_writing(phrase, Tense.UNKNOWN)
        day = told or Offset(f"time:{time.id}")
        found = count_from(day, phrase)
        # A log that runs from 23:50 to 00:10 has passed midnight.
        if found and _fall_back(day, found) > (timedelta(hours=8) if logged else _PAST_MIDNIGHT):
            return count_from(day, replace(phrase, pointer=Pointer.FOLLOWING))
        return found

    def _from_story(self, time: Mention, phrase: Phrase) -> Place | None:
        told = [each for each in reversed(self._recent) if time.start < each.end]
        places = [self._counted(each.place, each.mention, phrase) for each in told]
        if places and self._is_to_come(places[0]) and self._tense(time, phrase) is Tense.PAST:
            # What has happened cannot count from "police said on Wednesday" if that is today.
            return next((each for each in places if not self._is_to_come(each)), places[0])
        day = self._days.at(time) if places and not isinstance(places[0], Period) else None
        # A year named in passing, or one of past history, does not take "that night".
        if day and (time.start < self._days.block_end or _is_long_before(told[0].place, day)):
            return count_from(day, phrase) or places[0]
        if places:
            return places[0]
        if self._written and phrase.step <= 0:
            return self._from_writing(phrase, Tense.UNKNOWN)
        left, _ = sentence_around(self._text, time.start, time.end)
        starts = self._event_starts
        if earlier := bisect_left(starts, left) or bisect_left(starts, time.start):
            event = self._events[earlier - 1].id
            return count_from(Offset(f"event:{event}", mention=event), phrase)
        return count_from(Offset("start of the story"), phrase)

    def _is_to_come(self, found: Place | None) -> bool:
        if not isinstance(found, Period) or found.bc or not self._date or self._own:
            return False
        return found.start >= self._date.end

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

    def _tense(self, time: Mention, phrase: Phrase) -> Tense:
        if not (phrase.names_date or phrase.from_story or phrase.unit is Grain.WEEKEND):
            return Tense.UNKNOWN
        first = bisect_left(self._event_starts, time.start - REACH)
        last = bisect_left(self._event_starts, time.end + REACH)
        tense = tense_at(self._text, time, self._events[first:last])
        # Notes and lists leave out their verbs, so the nearest one may belong to something else.
        terse = "/" in time.text or self._standings[time.id].role is Role.ENTRY
        if terse and tense is Tense.PAST and not phrase.names_year:
            return Tense.PROBABLY_PAST
        # Mail arranges things, where news reports them.
        in_mail = self._frames and self._frames[-1].role is Role.HEADER
        if in_mail and tense is Tense.UNKNOWN and phrase.bare_weekday:
            return Tense.PROBABLY_FUTURE
        return tense


def _is_long_before(first: Place, second: Place) -> bool:
    if isinstance(first, Period) and isinstance(second, Period):
        return days_between(first, second) > 366
    return False


def _fall_back(earlier: Place, later: Place) -> timedelta:
    """How far the clock went back between two times of one day."""
    if isinstance(earlier, Period) and isinstance(later, Period):
        return earlier.start - later.start
    if isinstance(earlier, Offset) and isinstance(later, Offset):
        return timedelta(days=earlier.days - later.days)
    return timedelta()
