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
from timeloom.core.times.roles import Role, Standing
from timeloom.core.times.tense import Tense

_REPORTS = re.compile(r"\b(?:(?<!is )(?<!was )said|says|will)\b")
_LEAD = 400  # characters
_FROM_THE_PRESENT = re.compile(r"\b(?:last|latest|said|says|recently|now)\b")
_PAST = (Tense.PAST, Tense.PROBABLY_PAST)


def days_between(earlier: Period, later: Period) -> float:
    """Count the days from the start of one period to that of another, in either era."""
    if earlier.bc == later.bc:
        return (later.start - earlier.start) / timedelta(days=1)
    return (later.seconds[0] - earlier.seconds[0]) / 86400


def tells_history(
    text: str, phrases: Sequence[Phrase], standings: Sequence[Standing], written: Period | None
) -> bool:
    """Weigh the dates that give their year against "yesterday", "on Monday" and a reporter's lead.

    Where a sentence or a section says nothing of its own, this decides for it.
    """
    weight = -2.0 if _REPORTS.search(text, 0, _LEAD) else 0.0
    for phrase, standing in zip(phrases, standings, strict=True):
        if standing.quoted or standing.role in (Role.HEADER, Role.ASIDE):
            continue
        if phrase.from_today or phrase.bare_weekday:
            weight -= 1.5
        elif phrase.names_year and (
            not written or phrase.era is Era.BC or (phrase.year or 0) <= written.start.year
        ):
            weight += 1 if standing.role is not Role.MAIN or phrase.division else 0.35
    return weight >= 1


class Story:
    """The main line of dates, and any digression from it that is still open."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.line: Period | None = None
        self.last_day: Period | None = None
        self._digression: Period | None = None
        self._digression_end = self._sentence_end = 0
        # The stretch of text that a stated year governs even in news.
        self._scene = 0, 0
        self._section_end = 0

    def origin(self, time: Mention) -> Period | None:
        """The date last told that bears on a time."""
        if self._digression and (time.start < self._digression_end or not self.line):
            return self._digression
        return self.line

    def sets_the_scene(self, time: Mention) -> bool:
        """Whether a year stated in this sentence, paragraph or section governs a time."""
        start, end = self._scene
        if time.start < end:
            return not _FROM_THE_PRESENT.search(self._text, max(start, time.start - 80), time.start)
        return time.start < self._section_end

    def read(
        self, time: Mention, phrase: Phrase, standing: Standing, tense: Tense
    ) -> Period | None:
        """Place a date with no year from the date last told."""
        if not (origin := self.origin(time)):
            return None
        if origin is not self.line and self.line and time.start >= self._sentence_end:
            # After "had surgery in 1998", "on 6 March" takes up the days that were being told.
            resumed = place(phrase, Viewpoint(self.line, Tense.ONWARD))
            days = resumed and max(resumed.grain, self.line.grain) <= Grain.DAY
            if resumed and days and 0 <= days_between(self.line, resumed) < 45:
                return resumed
        if standing.role is Role.ASIDE and tense in _PAST and origin is self.line:
            tense = Tense.PROBABLY_PAST if phrase.division else Tense.PAST
        else:
            tense = Tense.NEARBY if phrase.division or phrase.holiday else Tense.ONWARD
        found = place(phrase, Viewpoint(origin, tense))
        if found is None and self.last_day and 0 <= days_between(origin, self.last_day) < 31:
            return place(phrase, Viewpoint(self.last_day, tense))
        return found

    def in_its_era(self, time: Mention, phrase: Phrase) -> Phrase:
        """Among years BC, a bare "in 480" is one too."""
        origin = self.origin(time)
        if not (origin and origin.bc and phrase.year) or phrase.era:
            return phrase
        near = abs(int(origin.value[2:].partition("-")[0]) - phrase.year) < 300
        return replace(phrase, era=Era.BC) if near else phrase

    def tell(self, time: Mention, phrase: Phrase, standing: Standing, period: Period) -> None:
        """Move to a time that has been placed."""
        if period.grain > Grain.YEAR:
            return
        role = standing.role
        within = self._digression is not None and time.start < self._digression_end
        if role is Role.ASIDE:
            if not (within and standing.reach <= self._digression_end <= standing.sentence_end):
                self._digress(period, standing, standing.reach)
            return
        self._set_scene(time, phrase, standing)
        if role is Role.MAIN and self.line:
            gap = days_between(self.line, period)
            if -period.grain.days < gap <= 0 and period.grain > self.line.grain:
                self._digression = None
                return  # "in 1944", said in June 1944
            if gap < -366 and (phrase.names_year or within):
                self._digress(period, standing, standing.block_end)
                return
        self.line, self._digression = period, None
        self.last_day = period if period.grain <= Grain.DAY else self.last_day

    def _digress(self, period: Period, standing: Standing, end: int) -> None:
        self._digression, self._digression_end = period, end
        self._sentence_end = standing.sentence_end

    def _set_scene(self, time: Mention, phrase: Phrase, standing: Standing) -> None:
        if phrase.from_today or phrase.bare_weekday:
            self._scene = 0, 0
        elif standing.role in (Role.ENTRY, Role.TITLE) and phrase.names_date:
            self._section_end = max(self._section_end, standing.reach)
        elif phrase.names_year and standing.role is Role.LEAD:
            self._scene = time.end, standing.block_end if phrase.division else standing.sentence_end
        elif phrase.names_year and standing.role is Role.MAIN:
            end = standing.sentence_end if phrase.division else time.end + len(", in the ")
            self._scene = time.end, max(end, self._scene[1])
