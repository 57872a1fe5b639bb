"""Follow the year that a text is in, and choose between it and the day of writing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.phrase import Era, Phrase
from timeloom.core.times.roles import Position, Role
from timeloom.core.times.tense import Tense

_REPORTS = re.compile(r"\b(?:(?<!is )(?<!was )said|says|will)\b")
_LATE = re.compile(r"(?:the )?(?:late|end of) \d", re.IGNORECASE)
_SEASON = 90  # days
_LEAD = 400  # characters
_FROM_THE_PRESENT = re.compile(r"\b(?:last|latest|said|says|recently|now)\b")
# How many days from the last date told a month or a day may lie and still be of its year.
_FURTHEST_BACK = 170
_FURTHEST_AHEAD = 320
_AHEAD = (Tense.FUTURE, Tense.PROBABLY_FUTURE)
# And how far a date may move on from the one before it, in its sentence and in its paragraph.
_IN_SENTENCE, _IN_PARAGRAPH = 200, 60
_PAST = (Tense.PAST, Tense.PROBABLY_PAST)


def days_between(earlier: Period, later: Period) -> float:
    """Count the days from the start of one period to that of another, in either era."""
    if earlier.bc == later.bc:
        return (later.start - earlier.start) / timedelta(days=1)
    return (later.seconds[0] - earlier.seconds[0]) / 86400


def has_reporters_lead(text: str) -> bool:
    return _REPORTS.search(text, 0, _LEAD) is not None


def tells_history(
    text: str, phrases: Sequence[Phrase], positions: Sequence[Position], written: Period | None
) -> bool:
    """Weigh the dates that give their year against "yesterday", "on Monday" and a reporter's lead.

    Where a sentence or a section says nothing of its own, this decides for it.
    """
    weight = -2.0 if has_reporters_lead(text) else 0.0
    for phrase, position in zip(phrases, positions, strict=True):
        if position.quoted or phrase.recurring or position.role in (Role.HEADER, Role.ASIDE):
            continue
        if (
            written
            and phrase.day
            and phrase.year == written.start.year
            and position.role is Role.ENTRY
        ):
            continue
        if phrase.from_today or phrase.bare_weekday:
            weight -= 1.5
        elif phrase.names_year and (
            not written or phrase.era is Era.BC or (phrase.year or 0) <= written.start.year
        ):
            weight += 1 if position.role is not Role.MAIN or phrase.division else 0.35
    return weight >= 1


def _in_its_year(phrase: Phrase, origin: Period) -> Period | None:
    """Keep to the story's year, unless that would go back further than histories commonly do."""
    year = Period.around(origin.middle, Grain.YEAR).in_era(origin.bc)
    try:
        found = place(phrase, Viewpoint(year))
    except ValueError:  # 29 February
        return place(phrase, Viewpoint(origin, Tense.ONWARD))
    if found and phrase.day and phrase.weekday not in (None, found.start.weekday()):
        # "Sunday 16 February" fits only one of the years around.
        near = place(phrase, Viewpoint(found))
        if near and near.start.weekday() == phrase.weekday:
            return near
    if found and origin.grain < Grain.YEAR:
        gap = days_between(origin, found)
        # "In January ... in December" spans one year, where "2 January ... 28 December" looks back.
        months = origin.grain is found.grain is Grain.MONTH
        if gap < -_FURTHEST_BACK or (gap > _FURTHEST_AHEAD and not months):
            return place(phrase, Viewpoint(origin, Tense.FUTURE if gap < 0 else Tense.PAST))
    return found


class Story:
    """The main line of dates, and any digression from it that is still open."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.line: Period | None = None
        self.last_day: Period | None = None
        self._digression: Period | None = None
        self._digression_end = self._sentence_end = 0
        # A paragraph of flashback, which goes on after any aside within it.
        self._flashback: tuple[Period, int] | None = None
        # The stretch of text that a stated year governs even in news.
        self._scene = 0, 0
        self._section_end = 0
        self._in_passing = False
        self._year_bc: int | None = None
        # The date told just before, whatever its role, and the latest date told so far.
        self._just_told: tuple[Period, Mention, Position] | None = None
        self._follows_days = False
        self.latest: Period | None = None

    def origin(self, time: Mention) -> Period | None:
        """The date last told that bears on a time."""
        if self._digression and (time.start < self._digression_end or not self.line):
            return self._digression
        if self._digression and self._flashback and time.start < self._flashback[1]:
            return self._flashback[0]
        return self.line

    def sets_the_scene(self, time: Mention) -> bool:
        """Whether a year stated in this sentence, paragraph or section governs a time."""
        start, end = self._scene
        if time.start < end:
            return not _FROM_THE_PRESENT.search(self._text, max(start, time.start - 80), time.start)
        return time.start < self._section_end

    def strayed(self, time: Mention, written: Period) -> bool:
        """Whether an old year, named in an earlier sentence, interrupts a story of recent days."""
        origin = self.origin(time)
        if not (origin and self.last_day and time.start >= self._sentence_end):
            return False
        left = self._just_told is not None and time.start >= self._just_told[2].block_end
        old = (origin.grain is Grain.YEAR or (left and origin.grain > Grain.DAY)) and days_between(
            origin, self.last_day
        ) > 730
        return old and abs(days_between(self.last_day, written)) < 366

    def on_a_day(self, time: Mention) -> tuple[Period, bool] | None:
        """Give the day just told, unless by the day of writing, and whether in this paragraph."""
        if not (self._just_told and self._follows_days):
            return None
        period, _, position = self._just_told
        return (period, time.start < position.block_end) if period.grain <= Grain.DAY else None

    def continued(self, time: Mention, phrase: Phrase, tense: Tense) -> Period | None:
        """Place a date that goes straight on from the one before it in its paragraph."""
        if not (self._just_told and phrase.division and phrase.division.grain is Grain.MONTH):
            return None
        period, told, position = self._just_told
        if period.grain > Grain.SEASON or time.start >= position.block_end:
            return None
        if time.start - told.end > 400 or _FROM_THE_PRESENT.search(
            self._text, told.end, time.start
        ):
            return None
        found = place(phrase, Viewpoint(period, Tense.FUTURE))
        gap = days_between(period, found) if found else -1
        if time.start < position.sentence_end:
            # "The probe, launched in May 2019, failed on 4 January" has left its aside behind.
            apart = position.role is Role.ASIDE and phrase.day and period.grain > Grain.DAY
            apart = apart and not self._text.endswith("until ", 0, time.start)
            return found if 0 <= gap <= (45 if apart or tense in _AHEAD else _IN_SENTENCE) else None
        moves_on = position.role is not Role.ASIDE and tense not in _AHEAD
        return found if moves_on and 0 <= gap <= _IN_PARAGRAPH else None

    def read(
        self, time: Mention, phrase: Phrase, position: Position, tense: Tense
    ) -> Period | None:
        """Place a date with no year from the date last told."""
        if not (origin := self.origin(time)):
            return None
        if resumed := self._resumed(time, phrase, origin):
            return resumed
        looks_back = position.role is Role.ASIDE and tense in _PAST and origin is self.line
        if phrase.division or phrase.holiday:
            if looks_back:
                return place(phrase, Viewpoint(origin, Tense.PROBABLY_PAST))
            return _in_its_year(phrase, origin)
        tense = Tense.PAST if looks_back else Tense.FUTURE if phrase.day else Tense.ONWARD
        found = place(phrase, Viewpoint(origin, tense))
        if found is None and self.last_day and 0 <= days_between(origin, self.last_day) < 31:
            return place(phrase, Viewpoint(self.last_day, tense))
        return found

    def _resumed(self, time: Mention, phrase: Phrase, origin: Period) -> Period | None:
        """After a passing "in 1998", "on 6 March" takes up the days that were being told."""
        if not (self.last_day and phrase.day and time.start >= self._sentence_end):
            return None
        found = place(phrase, Viewpoint(self.last_day, Tense.ONWARD))
        if not (found and -7 <= days_between(self.last_day, found) < 45):
            return None
        # A month years ahead is passing too, unless the day lies in that part of the year.
        ahead = days_between(found, origin) if origin.grain is Grain.MONTH else 0
        foretold = ahead > 730 and _SEASON < ahead % 365.25 < 365 - _SEASON
        return found if origin is not self.line or self._in_passing or foretold else None

    def in_its_era(self, phrase: Phrase) -> Phrase:
        """Among years BC, a bare "in 480" is one too."""
        if phrase.era:
            self._year_bc = phrase.year if phrase.era is Era.BC else None
        elif self._year_bc and phrase.year:
            reach = 300 if phrase.year < 1000 else 100
            if abs(self._year_bc - phrase.year) < reach:
                return replace(phrase, era=Era.BC)
        return phrase

    def tell(self, time: Mention, phrase: Phrase, position: Position, period: Period) -> None:
        """Move to a time that has been placed."""
        if period.grain > Grain.YEAR:
            return
        role, self._just_told = position.role, (period, time, position)
        if phrase.from_today or role is Role.HEADER or phrase.day:
            self._follows_days = phrase.day is not None and role is not Role.HEADER
        if not self.latest or days_between(self.latest, period) > 0:
            self.latest = period
        within = self._digression is not None and time.start < self._digression_end
        if role is Role.ASIDE and within and self._digression and not self.line:
            # A lead's "(3 May - 19 August 1704)" dates the whole story, as a life's dates do not.
            days = max(period.grain, self._digression.grain) <= Grain.DAY
            if days and 0 < days_between(self._digression, period) < 366:
                self.line = self._digression
        if role is Role.ASIDE:
            if not (within and position.reach <= self._digression_end <= position.sentence_end):
                self._digress(period, position, position.reach)
            return
        self._set_scene(time, phrase, position)
        if role is Role.MAIN and self.line:
            gap = days_between(self.line, period)
            if -period.grain.days < gap <= 0 and period.grain > self.line.grain:
                self._digression = None
                return  # "in 1944", said in June 1944
            if gap > 366 and phrase.from_today and time.start < self._section_end:
                return  # a remark from the present, in a section about the past
            if gap < -366 and (phrase.names_year or within):
                self._digress(period, position, position.block_end)
                # A line that ends with its sentence is a paragraph, though no blank line follows.
                stop = self._text.find(".\n", time.end, min(position.block_end, time.end + 2000))
                self._flashback = period, stop if stop > 0 else position.block_end
                return
        self.line, self._digression, self._flashback = period, None, None
        if period.grain is Grain.YEAR and not period.bc and _LATE.match(time.text):
            self.line = Period.of_year(period.start.year, Grain.MONTH, 9)
        self._in_passing = role is Role.MAIN and period.grain is Grain.YEAR
        self._sentence_end = position.sentence_end
        self.last_day = period if period.grain <= Grain.DAY else self.last_day

    def _digress(self, period: Period, position: Position, end: int) -> None:
        self._digression, self._digression_end = period, end
        self._sentence_end = position.sentence_end

    def _set_scene(self, time: Mention, phrase: Phrase, position: Position) -> None:
        if phrase.from_today or phrase.bare_weekday:
            self._scene = 0, 0
        elif position.role in (Role.ENTRY, Role.TITLE) and phrase.names_date:
            self._section_end = max(self._section_end, position.reach)
        elif phrase.names_year and position.role is Role.LEAD:
            self._scene = time.end, position.block_end if phrase.division else position.sentence_end
        elif phrase.names_year and position.role is Role.MAIN:
            end = position.sentence_end if phrase.division else time.end + len(", in the ")
            self._scene = time.end, max(end, self._scene[1])
