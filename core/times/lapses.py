"""Count from what a text has told: "two days later", "POD 2", "a week after the flood"."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple, cast

from timeloom.core.document import Mention
from timeloom.core.times.anchors import AnchorLink, Anchors, labelled_anchor
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.days import Days
from timeloom.core.times.happenings import Happenings
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.phrase import Amount, Count, Direction, Phrase
from timeloom.core.times.roles import Role
from timeloom.core.times.setting import Setting
from timeloom.core.times.story import days_between
from timeloom.core.times.tense import Tense, sentence_around, tense_at

_PLAIN_DAY = re.compile(r"[Dd]ay \w+")
_IN = re.compile(r"\b[Ii]n (?:early |late )?$")
_DONE = Tense.PAST, Tense.PROBABLY_PAST
_SAME_SCENE = 400  # characters
_RECALLED = re.compile(r"\b(?:presented|came|was|(?<!has )had|p/w)\b")


class _Told(NamedTuple):
    """A time that was placed. Later ones may count from it up to the offset ``end``."""

    place: Place
    mention: str | None
    end: int
    start: int = 0
    aside: bool = False
    narrated: bool = False  # whether the story tells what happened in it


class Lapses:
    """The last few times told, and the anchors, from which a lapse may count."""

    def __init__(self, setting: Setting, anchors: Anchors, happenings: Happenings) -> None:
        self._setting = setting
        self._anchors = anchors
        self._happenings = happenings
        self._recent: deque[_Told] = deque(maxlen=5)
        self._only_header = False

    def forget(self) -> None:
        self._recent.clear()

    def tell_undated(self, anchor: Offset) -> None:
        self._recent.append(_Told(anchor, None, len(self._setting.text)))

    def tell(self, time: Mention, found: Place) -> None:
        text, position = self._setting.text, self._setting.positions[time.id]
        aside = position.role is Role.ASIDE and self._recent and not self._only_header
        self._only_header = position.role is Role.HEADER
        end = position.block_end if position.lingers else position.reach
        if labelled_anchor(text, time.start) == "discharge" and self._recent:
            aside, end = self._recent, position.sentence_end
        end = end if aside else len(text)
        within = not aside and _IN.search(text, max(time.start - 12, 0), time.start)
        narrated = bool(within) and tense_at(text, time, ()) in _DONE
        self._recent.append(_Told(found, time.id, end, time.start, bool(aside), narrated))

    def from_story(self, time: Mention, phrase: Phrase, days: Days) -> Place | None:
        """Place "the next day" or "two years later"."""
        setting = self._setting
        told = [each for each in reversed(self._recent) if time.start < each.end]
        if phrase.amounts and phrase.amounts[-1].unit < Grain.DAY:
            # Minutes count from the last hour told, not from a day named since.
            timed = [each for each in told[:3] if _has_clock(each.place)]
            told = timed or told
        elif not (phrase.amounts or phrase.step) and (scene := days.resumed(time)):
            told = [_Told(scene, None, time.end)] if told and told[0].place == days.last else told
        places = [_counted(each, phrase) for each in told]
        if places and setting.is_to_come(places[0]) and setting.tense(time, phrase) is Tense.PAST:
            # What has happened cannot count from "police said on Wednesday" if that is today.
            return next((each for each in places if not setting.is_to_come(each)), places[0])
        day = days.at(time) if places and not isinstance(places[0], Period) else None
        # A year named in passing, or one of past history, does not take "that night".
        in_passing = day and time.start < days.block_end and not self._has_left(told[0], day)
        if day and (in_passing or _is_before(told[0].place, day)):
            return count_from(day, phrase) or places[0]
        if places:
            return places[0]
        if setting.written and phrase.step <= 0:
            return setting.from_writing(phrase, Tense.UNKNOWN)
        left, _ = sentence_around(setting.text, time.start, time.end)
        starts = setting.event_starts
        if earlier := bisect_left(starts, left) or bisect_left(starts, time.start):
            event = setting.events[earlier - 1].id
            return count_from(Offset(f"event:{event}", mention=event), phrase)
        return count_from(Offset("start of the story"), phrase)

    def _has_left(self, told: _Told, day: Place) -> bool:
        """Tell whether a story has moved on from a day: to a later month, or a year's event."""
        later = told.place
        if not (isinstance(later, Period) and isinstance(day, Period)):
            return False
        return days_between(day, later) > 0 and (later.grain < Grain.YEAR or told.narrated)

    def numbered(
        self, time: Mention, phrase: Phrase, count: Count, link: AnchorLink | None
    ) -> Place | None:
        """Place "POD 2" or "hospital day 3"."""
        origin: Place | None = self._anchors[count.anchor]
        elapsed, plain = count.elapsed, _PLAIN_DAY.fullmatch(time.text)
        # "Day 3 after surgery" counts the days since, where a plain "day 3" counts the first too.
        if link and count.anchor == "admission" and link.anchor != "admission":
            origin, elapsed = self.linked(link), elapsed + (count.unit is Grain.DAY)
        elif plain and not link and count.anchor == "admission" and self._is_after_operation():
            origin, elapsed = self._anchors["surgery"], elapsed + 1
        if count.unit > Grain.DAY:
            # The twelfth year of a life straddles two calendar years, so it has no one value.
            start = origin if isinstance(origin, Offset) else Offset(count.anchor)
            return replace(start, days=start.days + elapsed * count.unit.days, span=count.unit.days)
        days = Phrase(amounts=(Amount(elapsed, Grain.DAY),), direction=Direction.LATER)
        days = replace(days, clock=phrase.clock, part=phrase.part)
        return count_from(origin, days) if origin else None

    def _is_after_operation(self) -> bool:
        """Tell whether a dated operation opened the stay, so that surgeons count days from it."""
        admission, surgery = self._anchors["admission"], self._anchors["surgery"]
        if not isinstance(surgery, Period):
            return False
        return not isinstance(admission, Period) or 0 <= days_between(admission, surgery) <= 3

    def after_event(self, phrase: Phrase, link: AnchorLink, days: Days) -> Place | None:
        """Place "a week after the flood", on the calendar if the text has dated the flood."""
        origin = self.linked(link)
        if not link.anchor:
            event = self._event(link)
            dated = self._happenings.date_of(event) if event else None
            for known in (dated, days.main_event(link.end), self._just_timed(phrase, link)):
                if known and (found := count_from(known, phrase)):
                    return found
        return count_from(origin, phrase) if origin else None

    def _just_timed(self, phrase: Phrase, link: AnchorLink) -> Period | None:
        """Give the hour just told, as that of "the flash" in "three minutes after the flash"."""
        if not (self._recent and phrase.amounts and phrase.amounts[-1].unit < Grain.DAY):
            return None
        # A flashback in between does not count.
        told = next((each for each in reversed(self._recent) if not each.aside), None)
        if told is None:
            return None
        known = self._setting.text.endswith(" the ", 0, link.end)
        near = link.end - told.start < _SAME_SCENE and link.direction is Direction.LATER
        timed = isinstance(told.place, Period) and _has_clock(told.place)
        return cast(Period, told.place) if known and near and timed else None

    def complaint_day(self, time: Mention, days: Days) -> Period | None:
        """Find the day of the visit at which a complaint is told."""
        setting, admission = self._setting, self._anchors["admission"]
        if setting.frame is not Role.ENTRY and isinstance(admission, Period):
            return admission
        left, _ = sentence_around(setting.text, time.start, time.end)
        if isinstance(days.last, Period) and days.told_at >= left:
            return days.last
        recalled = _RECALLED.search(setting.text, left, time.start) and not setting.frame
        return None if recalled else setting.written

    def _event(self, link: AnchorLink) -> Mention | None:
        near = self._setting.events_between(link.end, link.end + 41)
        if not near or re.search(r"[,.;]", self._setting.text[link.end : near[0].start]):
            return None
        return near[0]

    def linked(self, link: AnchorLink) -> Place | None:
        """Find a named anchor, or else the first event in the clause that the link opens."""
        if link.anchor:
            return self._anchors[link.anchor]
        event = self._event(link)
        return Offset(f"event:{event.id}", mention=event.id) if event else None


def _has_clock(place: Place) -> bool:
    return isinstance(place, Period) and place.grain < Grain.PART_OF_DAY


def _counted(told: _Told, phrase: Phrase) -> Place | None:
    """Days cannot be counted from a month on the calendar, but they still give an order."""
    found = told.place if phrase.repeats else count_from(told.place, phrase)
    if found is None and isinstance(told.place, Period) and told.mention:
        length = (told.place.end - told.place.start) / timedelta(days=1)
        return count_from(Offset(f"time:{told.mention}", span=max(length, 1)), phrase)
    return found


def _is_before(first: Place, second: Place) -> bool:
    if isinstance(first, Period) and isinstance(second, Period):
        return days_between(first, second) > first.grain.days
    return False
