"""Remember when a text has dated its events, for "three years after his death" to count from."""

from __future__ import annotations

import re

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.phrase import Phrase
from timeloom.core.times.setting import Setting
from timeloom.core.times.story import days_between
from timeloom.core.times.tense import Tense, sentence_around

_NEAR = 100  # characters between an event and the time that dates it
_LEAD = 300
_LIFE = (15 * 365, 115 * 365)  # days
_SAME_WORD = dict.fromkeys(("died", "dies", "dead", "killed"), "death")
_SAME_WORD |= {"buried": "burial", "fell": "fall", "born": "birth", "married": "wedding"}
_SAME_WORD |= {"marriage": "wedding", "collided": "collision", "exploded": "explosion"}
_SAME_WORD |= {"won": "win", "victory": "win", "sank": "sinking", "shot": "shooting"}
_OTHER_CLAUSE = re.compile(r"[;(]|\b(?:after|before|until|since|but|and|who|which|that)\b")
_OWN = re.compile(r"\b(?:his|her|s?he) $")
_KNOWN = re.compile(r"\b(?:his|her|the|their|its|that|s?he|they)(?: \w+)? $")


def _stem(event: Mention) -> str:
    word = event.text.lower()
    return re.sub(r"(?<=\w{3})(?:ed|ing|ion|al|ure|e|s)$", "", _SAME_WORD.get(word, word))


class Happenings:
    """The date last given to each kind of event, and the death that a lead's life span gives."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._dates: dict[str, tuple[Period, str]] = {}
        self.death: Period | None = None
        # The last short range that stood in brackets, and the end of its sentence.
        self._bracketed: tuple[Period, Period, int] | None = None

    def tell(self, time: Mention, period: Period) -> None:
        """Date the events of a time's own clause."""
        if period.grain > Grain.YEAR:
            return
        text = self._setting.text
        left, right = sentence_around(text, time.start, time.end)
        left, right = max(left, time.start - _NEAR), min(right, time.end + _NEAR)
        for event in self._setting.events_between(left, right):
            between = min(event.end, time.end), max(event.start, time.start)
            if not _OTHER_CLAUSE.search(text, *between):
                self._dates[_stem(event)] = period, event.id

    def tell_range(self, time: Mention, start: Period, end: Period) -> bool:
        """Note a range, which ends at ``time``, and tell whether it is the subject's life."""
        closes = self._setting.text[time.end : time.end + 1] in (")", "\n")
        if closes and 0 < days_between(start, end) < 366:
            self._bracketed = start, end, self._setting.positions[time.id].sentence_end
        life = closes and time.start < _LEAD and _LIFE[0] < days_between(start, end) < _LIFE[1]
        if life and not self.death:
            self.death = end
        return life

    def within_brackets(self, time: Mention, phrase: Phrase) -> Period | None:
        """Place "24 November" inside its sentence's "siege (September 1870 - January 1871)"."""
        if not (self._bracketed and phrase.division and time.start < self._bracketed[2]):
            return None
        start, end, _ = self._bracketed
        found = place(phrase, Viewpoint(start, Tense.FUTURE))
        return found if found and start.start <= found.start < end.end else None

    def date_of(self, event: Mention) -> Period | None:
        """Give the date of an event that the text names as one already told."""
        text, before = self._setting.text, (max(event.start - 24, 0), event.start)
        if self.death and _stem(event) == "death" and _OWN.search(text, *before):
            told = self._dates.get("death", (self.death,))[0]
            finer = self.death.start <= told.start < self.death.end
            return told if finer else self.death
        period, source = self._dates.get(_stem(event), (None, None))
        return period if source != event.id and _KNOWN.search(text, *before) else None
