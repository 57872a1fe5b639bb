"""Follow the day that a text is on, to which a bare hour or "that night" belongs."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import timedelta

from timeloom.core.document import Mention
from timeloom.core.times.anchors import labelled_anchor
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.phrase import Phrase, Pointer
from timeloom.core.times.roles import Position, Role
from timeloom.core.times.setting import Setting
from timeloom.core.times.tense import Tense

_LEAD = 300  # characters
_PAST_MIDNIGHT = timedelta(hours=16)
_BOUND = re.compile(r"\b(?:then until|before|(?:scheduled|planned|booked|set) for)\s+$")
_EVENT = re.compile(
    r"(?:accident|incident|collision|crash|explosion|fire|attack|battle|disaster|derailment|outage"
    r"|occurrence|collapse|grounding|blast)\b"
)
OF_THE_EVENT = re.compile(rf"(?:day|morning|afternoon|evening|night) of the {_EVENT.pattern}")
_MEETING_ENDS = re.compile(
    r"(?:\bmeeting (?:was )?(?:closed|ended|concluded|opened)|\b[Aa]djourn\w*|called to order)"
    r"(?: the meeting)?(?: at|:)? $"
)
_CLAUSE_ENDS = re.compile(r", (?:and|but) ")


class Days:
    """The day last told, and the main day: that of the accident or battle in the text's lead."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._text = setting.text
        # The day of a log's or a section's entry.
        self._entry: Place | None = None
        self.last: Place | None = None
        self.block_end = self.told_at = 0
        # The last time told with its hour, and the days told in the lead.
        self._clocked: Period | None = None
        self._lead: list[Period] = []
        self._main: Period | None = None
        self._is_background = False
        # A day named in passing, and the end of its sentence.
        self._passing: tuple[Place, int] | None = None

    def at(self, time: Mention) -> Place | None:
        """Give the day that bears on a time."""
        if self._passing and time.start < self._passing[1]:
            return self._passing[0]
        if self._is_background and self.last and time.start >= self.block_end:
            return self._scene
        return self.last

    def named_by(self, time: Mention, phrase: Phrase) -> Period | None:
        """Give the main day, if a time names it: "the day of the accident"."""
        found = OF_THE_EVENT.search(self._text, time.start, time.end + 32)
        if found and found.start() < time.end:
            return self._of_event
        closing = phrase.clock and _MEETING_ENDS.search(
            self._text, max(time.start - 48, 0), time.start
        )
        return next(iter(self._lead), self._setting.written) if closing else None

    def main_event(self, offset: int) -> Period | None:
        """Give the main day, if the word at an offset names what happened on it."""
        return self._of_event if _EVENT.match(self._text, offset) else None

    @property
    def _of_event(self) -> Period | None:
        return self._main or next((day for day in self._lead if day != self._setting.date), None)

    @property
    def _scene(self) -> Period | None:
        return self._clocked or self._main

    def hour(self, time: Mention, phrase: Phrase, origin: Period | None) -> Place | None:
        """Place a bare hour. ``origin`` is the date last told, which need not be a day."""
        setting = self._setting
        logged = setting.positions[time.id].role is Role.ENTRY
        told = (self._entry if logged else None) or self.at(time)
        if not told and setting.written and not setting.is_long_past(origin):
            return setting.from_writing(phrase, Tense.UNKNOWN)
        day = told or Offset(f"time:{time.id}")
        if told and setting.is_to_come(told) and setting.verb_tense(time) is Tense.PAST:
            day = self._scene or setting.written or day
        found = count_from(day, phrase)
        if found and phrase.clock and not (phrase.clock.settled or phrase.part):
            # "At 6.34", told after 2 p.m., is in the evening.
            behind = _fall_back(day, found)
            if phrase.clock.hour < 12 and timedelta(hours=6) < behind < timedelta(hours=12):
                return count_from(day, replace(phrase, part="AF"))
        # A log that runs from 23:50 to 00:10 has passed midnight.
        if found and _fall_back(day, found) > (timedelta(hours=8) if logged else _PAST_MIDNIGHT):
            return count_from(day, replace(phrase, pointer=Pointer.FOLLOWING))
        return found

    def tell(self, time: Mention, phrase: Phrase, day: Place) -> None:
        """Move to a day, unless it is only named in passing."""
        position = self._setting.positions[time.id]
        leads = position.role is Role.LEAD and self._setting.frame is not Role.ENTRY
        if leads or position.role in (Role.ENTRY, Role.TITLE):
            self._entry = day
        if self.last and position.role is Role.ASIDE:
            return
        if self.last and self._in_passing(time, phrase, position):
            stop = _CLAUSE_ENDS.search(self._text, time.end, position.sentence_end)
            self._passing = day, stop.start() if stop else position.sentence_end
            return
        if isinstance(day, Period):
            whole = Period.around(day.start, Grain.DAY).in_era(day.bc)
            leads = time.start < _LEAD and phrase.names_year and whole != self._setting.date
            if leads and not self.last and position.role in (Role.LEAD, Role.MAIN):
                self._main = whole
            if time.start < _LEAD:
                self._lead.append(whole)
        scene = self._scene
        earlier = scene and isinstance(day, Period) and day.end <= scene.start
        self._is_background = bool(earlier and position.role is Role.MAIN and not phrase.clock)
        if phrase.clock or not self._is_background:
            self._clocked = day if phrase.clock and isinstance(day, Period) else None
        self.told_at = time.start
        self.last, self.block_end, self._passing = day, position.block_end, None

    def _in_passing(self, time: Mention, phrase: Phrase, position: Position) -> bool:
        if labelled_anchor(self._text, time.start) == "discharge":
            return True
        if position.role is not Role.MAIN:
            return False
        looks_back = phrase.from_story and phrase.step < 0
        bound = _BOUND.search(self._text, max(time.start - 20, 0), time.start)
        return bool(looks_back or bound or self._text.startswith("'s", time.end))


def _fall_back(earlier: Place, later: Place) -> timedelta:
    """Measure how far the clock went back between two times of one day."""
    if isinstance(earlier, Period) and isinstance(later, Period):
        return earlier.start - later.start
    if isinstance(earlier, Offset) and isinstance(later, Offset):
        return timedelta(days=earlier.days - later.days)
    return timedelta()
