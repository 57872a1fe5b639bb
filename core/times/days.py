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
from timeloom.core.times.story import days_between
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
_AFTER_NOON = re.compile(r"(?<![\d:.])(?:1[3-9]|2[0-3])[:.]\d\d")
_RUNS_ON = re.compile(r" (?:to|until|and) | ?- ?\w")
_ENDS = re.compile(r"\b(?:to|until) $")
_IN_BRACKETS = re.compile(r"\([^)]*$|\bborn\b[^.]*$")
_AFTERMATH = 60  # days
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
        self.main: Period | None = None
        self._is_background = False
        self._uses_24 = False
        # Whether the time last told ended its line, as the stamp of a post does.
        self._is_stamp = False
        # A day named in passing, and the end of its sentence.
        self._passing: tuple[Place, int] | None = None

    def at(self, time: Mention) -> Place | None:
        """Give the day that bears on a time."""
        if self._passing and time.start < self._passing[1]:
            return self._passing[0]
        return self.resumed(time) or self.last

    def resumed(self, time: Mention) -> Period | None:
        """Give the scene, if the day last told was only background and its paragraph has ended."""
        left = self._is_background and self.last and time.start >= self.block_end
        return self._scene if left else None

    def night_after(self, time: Mention) -> Place | None:
        """Read "overnight" from an earlier day that its paragraph is telling, not from today."""
        day, written = self.at(time), self._setting.written
        if not isinstance(day, Period) or time.start >= self.block_end:
            return None
        earlier = not written or days_between(day, written) > 1
        return count_from(day, Phrase(part="NI", days_from_today=0)) if earlier else None

    def named_by(self, time: Mention, phrase: Phrase) -> Period | None:
        """Give the main day, if a time names it: "the day of the accident"."""
        found = OF_THE_EVENT.search(self._text, time.start, time.end + 32)
        if found and found.start() < time.end:
            return self._of_event and _whole(self._of_event)
        closing = phrase.clock and _MEETING_ENDS.search(
            self._text, max(time.start - 48, 0), time.start
        )
        return next(iter(self._lead), self._setting.written) if closing else None

    def main_event(self, offset: int) -> Period | None:
        """Give the main day, if the word at an offset names what happened on it."""
        return self._of_event if _EVENT.match(self._text, offset) else None

    @property
    def _of_event(self) -> Period | None:
        return self.main or next((day for day in self._lead if day != self._setting.date), None)

    @property
    def _scene(self) -> Period | None:
        return self._clocked or self.main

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
        if found and self._is_after_noon(time, phrase, _fall_back(day, found)):
            return count_from(day, replace(phrase, part="AF"))
        if self._is_eve_of_post(time, phrase, day):
            return count_from(day, replace(phrase, pointer=Pointer.PREVIOUS))
        evening = isinstance(day, Period) and day.part in ("EV", "NI")
        if evening and phrase.clock and phrase.clock.settled and phrase.hour < 8:
            return count_from(day, replace(phrase, pointer=Pointer.FOLLOWING))
        # A log that runs from 23:50 to 00:10 has passed midnight.
        if found and _fall_back(day, found) > (timedelta(hours=8) if logged else _PAST_MIDNIGHT):
            return count_from(day, replace(phrase, pointer=Pointer.FOLLOWING))
        return found

    def _is_eve_of_post(self, time: Mention, phrase: Phrase, day: Place) -> bool:
        """Tell whether "it finished at 23:38" was written in the small hours of the next day."""
        if not (self._is_stamp and isinstance(day, Period) and day.grain < Grain.HOUR):
            return False
        return phrase.hour - day.start.hour > 18 and self._setting.verb_tense(time) is Tense.PAST

    def _is_after_noon(self, time: Mention, phrase: Phrase, fall_back: timedelta) -> bool:
        """Tell whether "at 6.34" is in the evening, as after 2 p.m.: a story seldom goes back."""
        if not phrase.clock or phrase.clock.settled or phrase.part or phrase.hour >= 12:
            return False
        if time.text.endswith("clock") and phrase.hour < 6:
            return True
        return not self._uses_24 and timedelta(hours=4) < fall_back < _PAST_MIDNIGHT

    def tell(self, time: Mention, phrase: Phrase, day: Place) -> None:
        """Move to a day, unless it is only named in passing."""
        position = self._setting.positions[time.id]
        if labelled_anchor(self._text, time.start) == "birth":
            return
        self._uses_24 |= bool(phrase.clock and _AFTER_NOON.search(time.text))
        self._is_stamp = self._text.startswith("\n", time.end)
        leads = position.role is Role.LEAD and self._setting.frame is not Role.ENTRY
        if leads or position.role in (Role.ENTRY, Role.TITLE):
            self._entry = day
        if self.last and position.role is Role.ASIDE:
            self._passing = (day, position.sentence_end) if phrase.clock else self._passing
            return
        if self.last and self._in_passing(time, phrase, position, day):
            stop = _CLAUSE_ENDS.search(self._text, time.end, position.sentence_end)
            self._passing = day, stop.start() if stop else position.sentence_end
            return
        if isinstance(day, Period):
            self._open(time, phrase, position, day)
            day = self._set_scene(time, phrase, position, day)
        else:
            self._clocked, self._is_background = None, False
        self.told_at = time.start
        self.last, self.block_end, self._passing = day, position.block_end, None

    def _open(self, time: Mention, phrase: Phrase, position: Position, day: Period) -> None:
        """Take the first full date of the lead, other than the day of writing, as the main day."""
        if time.start >= _LEAD:
            return
        self._lead.append(_whole(day))
        full = phrase.names_year or (phrase.day and phrase.weekday is not None)
        full = full or (phrase.day and position.role is Role.TITLE)
        stretch = not phrase.clock and _RUNS_ON.match(self._text, time.end)
        stretch = stretch or _IN_BRACKETS.search(self._text, max(time.start - 48, 0), time.start)
        if full and not (self.main or stretch or position.role is Role.HEADER):
            is_first = set(self._lead) - {self._setting.date} == {_whole(day)}
            self.main = day if is_first else None

    def _set_scene(self, time: Mention, phrase: Phrase, position: Position, day: Period) -> Period:
        """Judge whether a day becomes the scene. The scene's own day keeps its hour."""
        scene = self._scene
        apart = days_between(_whole(scene), _whole(day)) if scene else 0
        if phrase.clock or not apart:
            self._is_background = False
            self._clocked = day if phrase.clock else self._clocked
            return self._clocked if self._clocked and day.grain is Grain.DAY else day
        if not phrase.from_story:
            mentioned = position.role is Role.MAIN and (apart < 0 or not phrase.part)
            self._is_background = mentioned and apart < _AFTERMATH
        elif (phrase.step < 0 and apart < 0) or (self.main and time.start < 2 * _LEAD):
            self._is_background = True  # the eve of the event, or the summary's last word on it
        self._clocked = self._clocked if self._is_background else None
        return day

    def _in_passing(self, time: Mention, phrase: Phrase, position: Position, day: Place) -> bool:
        if labelled_anchor(self._text, time.start) == "discharge":
            return True
        if position.role is not Role.MAIN:
            return False
        looks_back = phrase.from_story and phrase.step < 0 and not phrase.clock
        if self._clocked and isinstance(day, Period) and not phrase.clock:
            looks_back |= days_between(day, self._clocked) > 30
        if (
            phrase.clock
            and time.start < 2 * _LEAD
            and _ENDS.search(self._text, max(time.start - 12, 0), time.start)
        ):
            return True  # the end of an outage, in the summary that opens its story
        bound = _BOUND.search(self._text, max(time.start - 20, 0), time.start)
        return bool(looks_back or bound or self._text.startswith("'s", time.end))


def _whole(period: Period) -> Period:
    return Period.around(period.start, Grain.DAY).in_era(period.bc)


def _fall_back(earlier: Place, later: Place) -> timedelta:
    """Measure how far the clock went back between two times of one day."""
    if isinstance(earlier, Period) and isinstance(later, Period):
        return earlier.start - later.start
    if isinstance(earlier, Offset) and isinstance(later, Offset):
        return timedelta(days=earlier.days - later.days)
    return timedelta()
