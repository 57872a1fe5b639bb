"""Follow the day that a text is on, to which a bare hour or "that night" belongs."""

from __future__ import annotations

import re

from timeloom.core.document import Mention
from timeloom.core.times.anchors import labelled_anchor
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.offsets import Place
from timeloom.core.times.phrase import Phrase
from timeloom.core.times.roles import Role, Standing
from timeloom.core.times.story import days_between

_LEAD = 300  # characters
_BOUND = re.compile(r"\b(?:then until|before|(?:scheduled|planned|booked|set) for)\s+$")
_OF_THE_EVENT = re.compile(
    r"(?:day|morning|afternoon|evening|night) of the (?:accident|incident|collision|crash|explosion"
    r"|fire|attack|battle|disaster|derailment|outage)\b"
)


class Days:
    """The day last told, and the main day: that of the accident or battle in the text's lead."""

    def __init__(self, text: str, written: Period | None) -> None:
        self._text = text
        self._written = written
        self.last: Place | None = None
        self.block_end = 0
        self._main: Period | None = None
        self._is_background = False
        # A day named in passing, and the end of its sentence.
        self._passing: tuple[Place, int] | None = None

    def at(self, time: Mention) -> Place | None:
        """Give the day that bears on a time."""
        if self._passing and time.start < self._passing[1]:
            return self._passing[0]
        if self._is_background and self.last and time.start >= self.block_end:
            return self._main
        return self.last

    def named_by(self, time: Mention) -> Period | None:
        """Give the main day, if a time names it: "the day of the accident"."""
        found = _OF_THE_EVENT.search(self._text, time.start, time.end + 32)
        return self._main if found and found.start() < time.end else None

    def tell(self, time: Mention, phrase: Phrase, standing: Standing, day: Place) -> None:
        """Move to a day, unless it is only named in passing."""
        if self.last and standing.role is Role.ASIDE:
            return
        if self.last and self._in_passing(time, phrase, standing):
            self._passing = day, standing.sentence_end
            return
        if isinstance(day, Period):
            whole = Period.around(day.start, Grain.DAY).in_era(day.bc)
            leads = time.start < _LEAD and phrase.names_year and whole != self._written
            if leads and not self.last and standing.role in (Role.LEAD, Role.MAIN):
                self._main = whole
        earlier = self._main and isinstance(day, Period) and days_between(self._main, day) < 0
        self._is_background = bool(earlier and standing.role is Role.MAIN and not phrase.clock)
        self.last, self.block_end, self._passing = day, standing.block_end, None

    def _in_passing(self, time: Mention, phrase: Phrase, standing: Standing) -> bool:
        if labelled_anchor(self._text, time.start) == "discharge":
            return True
        if standing.role is not Role.MAIN:
            return False
        looks_back = phrase.from_story and phrase.step < 0
        bound = _BOUND.search(self._text, max(time.start - 20, 0), time.start)
        return bool(looks_back or bound or self._text.startswith("'s", time.end))
