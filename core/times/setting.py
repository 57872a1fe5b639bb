"""Hold what surrounds a document's times: its events, its layout and the day of writing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from timeloom.core.document import Document, Mention
from timeloom.core.times.calendar import Grain, Period, period_of
from timeloom.core.times.dateline import OwnDate, find_own_date
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.phrase import Phrase, Pointer
from timeloom.core.times.roles import Role, positions
from timeloom.core.times.story import days_between, has_reporters_lead, tells_history
from timeloom.core.times.tense import REACH, Tense, tense_at

_SAME_PLAN = 120  # characters


class _Frame(NamedTuple):
    """A message or a dated section, in which "today" is ``day``."""

    day: Period
    end: int
    role: Role


class Setting:
    """``date`` is the given date or else ``own``, the text's own, and ``history`` the genre.

    ``used_own`` is set once a time has counted from the text's own date.
    """

    def __init__(
        self,
        document: Document,
        text: str,
        phrases: Sequence[Phrase],
        reference: str,
        day_first: bool,
    ) -> None:
        self.text = text
        self.events = sorted(document.events, key=lambda event: event.start)
        self.event_starts = [event.start for event in self.events]
        times = sorted(document.times, key=lambda time: time.start)
        found = positions(text, document.blocks, times)
        self.positions = {time.id: each for time, each in zip(times, found, strict=True)}
        self.own: OwnDate | None = None if document.date else find_own_date(text, day_first)
        self.used_own = False
        date = self.own.value if self.own else document.date
        self.date = period_of(date) if date else None
        self.forced = reference != "auto"
        self.history = reference == "history" or (
            not self.forced and tells_history(text, phrases, found, self.date)
        )
        # A text that says "yesterday" or "last week" keeps coming back to its day of writing.
        self.speaks_of_today = any(
            phrase.from_today and not each.quoted and phrase.pointer is not Pointer.FIRST
            for phrase, each in zip(phrases, found, strict=True)
        )
        # It is also set once a bare weekday has been read from the day of writing.
        self.is_report = has_reporters_lead(text)
        # Where the time last told ends, if it lies after the day of writing.
        self.foreseen_at: int | None = None
        self._frames: list[_Frame] = []

    @property
    def written(self) -> Period | None:
        """The day that "today" means here."""
        return self._frames[-1].day if self._frames else self.date

    @property
    def frame(self) -> Role | None:
        """HEADER within a message, and ENTRY within a dated section."""
        return self._frames[-1].role if self._frames else None

    def open_frame(self, day: Period, end: int, role: Role) -> None:
        # A dateline changes nothing.
        if self._frames or role is Role.HEADER or day != self.date or self.own:
            self._frames.append(_Frame(day, end, role))

    def close_frames(self, offset: int) -> bool:
        """Leave the frames that end before an offset, and tell whether one was a message."""
        left = False
        while self._frames and self._frames[-1].end <= offset:
            left |= self._frames.pop().role is Role.HEADER
        return left

    def from_writing(self, phrase: Phrase, tense: Tense) -> Period | None:
        if not self._frames and self.own:
            self.used_own = True
            # A stay goes on after the admission, so a past tense does not point before it.
            tense = Tense.UNKNOWN if self.own.is_admission and phrase.division else tense
        return place(phrase, Viewpoint(self.written, tense))

    def is_long_past(self, period: Period | None) -> bool:
        return bool(period and self.date and days_between(period, self.date) > 730)

    def is_to_come(self, found: object) -> bool:
        """Tell whether a place lies after the document's given date."""
        if not isinstance(found, Period) or found.bc or not self.date or self.own:
            return False
        return found.start >= self.date.end

    def is_planned(self, found: object) -> bool:
        """Tell whether a place lies after the day of writing, be it a message's or the text's."""
        written = None if self.own and self.own.is_admission else self.written
        if not (written and isinstance(found, Period)):
            return False
        return days_between(written, found) >= 1

    def events_between(self, start: int, end: int) -> Sequence[Mention]:
        starts = self.event_starts
        return self.events[bisect_left(starts, start) : bisect_left(starts, end)]

    def verb_tense(self, time: Mention) -> Tense:
        return tense_at(self.text, time, self.events_between(time.start - REACH, time.end + REACH))

    def tense(self, time: Mention, phrase: Phrase) -> Tense:
        """Judge which side of its origin a date lies on."""
        if not (phrase.names_date or phrase.from_story or phrase.unit is Grain.WEEKEND):
            return Tense.UNKNOWN
        tense = self.verb_tense(time)
        # Notes and lists leave out their verbs, so the nearest one may belong to something else.
        terse = "/" in time.text or self.positions[time.id].role is Role.ENTRY
        if terse and tense is Tense.PAST and not phrase.names_year:
            return Tense.PROBABLY_PAST
        if tense is Tense.UNKNOWN and self._goes_on_planning(time):
            return Tense.PROBABLY_FUTURE
        # Mail arranges things, where news reports them.
        if self.frame is Role.HEADER and tense is Tense.UNKNOWN and phrase.bare_weekday:
            return tense if self.text.startswith("'s", time.end) else Tense.PROBABLY_FUTURE
        return tense

    def _goes_on_planning(self, time: Mention) -> bool:
        """Tell whether a time with no verb follows one still to come: "CT 8/27. Labs Monday"."""
        if self.foreseen_at is None or not 0 < time.start - self.foreseen_at < _SAME_PLAN:
            return False
        between = self.text[self.foreseen_at : time.start]
        modifies = self.text.startswith("'s", time.end) or between.endswith(("the ", "a "))
        return "\n\n" not in between and not modifies and not self.is_report
