"""Read a document's times in order, choosing for each the time that it counts from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from timeloom.core.document import Document, Mention
from timeloom.core.times.anchors import AnchorLink, Anchors, labelled_anchor
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.dateline import OwnDate
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.days import Days
from timeloom.core.times.happenings import Happenings
from timeloom.core.times.lapses import Lapses
from timeloom.core.times.lengths import in_days
from timeloom.core.times.offsets import Offset, Place, count_from
from timeloom.core.times.origins import narrated_present, with_year, without_year
from timeloom.core.times.phrase import Direction, Phrase, Pointer
from timeloom.core.times.roles import Role
from timeloom.core.times.setting import Setting
from timeloom.core.times.story import Story
from timeloom.core.times.tense import Tense
from timeloom.core.times.usage import Other, Usage

DOCUMENT_DATE = "document date"

# A leap year, so that every real day of the year exists in it.
_SOME_DAY = Period(Grain.DAY, datetime(2000, 1, 1))
_CLAUSE_END = re.compile(r"[,.;:]|\n\n|\b(?:and|but)\b")
_DIED = re.compile(r"(?:\b[Ss]?[Hh]e|, who) died\b[^,.;]*$")


class ReferenceTracker:
    """``locate`` each time in text order, and ``advance`` to it once its place is settled."""

    def __init__(
        self,
        document: Document,
        text: str,
        usages: Sequence[Usage],
        reference: str,
        day_first: bool,
    ) -> None:
        phrases = [usage.phrase for usage in usages]
        self._setting = setting = Setting(document, text, phrases, reference, day_first)
        self._range_ends = {
            name for name, usage in zip(setting.positions, usages, strict=True) if usage.ends_range
        }
        counts = any(u.link or u.lapse or u.phrase.count or u.phrase.from_story for u in usages)
        self._anchors = Anchors(text if counts or setting.own else "", setting.events)
        self._happenings = Happenings(setting)
        self._lapses = Lapses(setting, self._anchors, self._happenings)
        self._story = Story(text)
        self._days = Days(setting)
        self._previous: Place | None = None
        self._was_weekday = self._is_stay = False
        self._quarter: Period | None = None
        self._linked_day: tuple[int, Period] | None = None  # with the offset of its clause

    @property
    def own_date(self) -> OwnDate | None:
        """The text's own date, once a time has counted from it for want of a given one."""
        return self._setting.own if self._setting.used_own else None

    @property
    def has_day(self) -> bool:
        """Whether the story stands on a day of the calendar."""
        return isinstance(self._days.last, Period)

    def locate(self, time: Mention, phrase: Phrase, link: AnchorLink | None) -> Place | None:
        """Find where a phrase falls. ``link`` leads to the event that it counts from, if any."""
        setting = self._setting
        self._reach(time)
        if phrase.days_off:
            day = self.locate(time, replace(phrase, days_off=0), link)
            return (
                day.shifted(phrase.days_off)
                if isinstance(day, Period) and day.grain is Grain.DAY
                else None
            )
        if phrase.count:
            self._anchors.reckon(time, phrase.count, setting.written)
            return self._lapses.numbered(time, phrase, phrase.count, link)
        if link:
            return self._lapses.after_event(phrase, link, self._days)
        if phrase.names_year:
            return with_year(setting, self._story, time, phrase)
        if not phrase.names_date and (
            main := self._day_of_link(time, phrase) or self._days.named_by(time, phrase)
        ):
            return count_from(main, Phrase(clock=phrase.clock, part=phrase.part, days_from_today=0))
        if self._quarter and (found := self._in_accounts(phrase, self._quarter)):
            return found
        if phrase.from_story and not (phrase.bare_weekday and phrase.pointer is Pointer.THAT):
            return self._lapses.from_story(time, phrase, self._days)
        if time.text == "overnight" and (night := self._days.night_after(time)):
            return night
        if phrase.from_today:
            return self._from_today(time, phrase)
        if time.id in self._range_ends and (end := self._end_of_range(phrase)):
            return end
        if phrase.names_time and not phrase.names_date:
            return self._days.hour(time, phrase, self._story.origin(time))
        return self._named(time, phrase)

    def locate_other(self, time: Mention, usage: Usage) -> tuple[Offset | None, Period | None]:
        """Place a duration that dates something else: off the calendar, and that other on it."""
        assert usage.lapse and usage.link
        self._reach(time)
        back = replace(usage.lapse, amounts=in_days(usage.lapse.amounts))
        if usage.dates_other is Other.ONSET:
            anchor = self._anchors["admission"]
            origin: Place | None = anchor if isinstance(anchor, Offset) else Offset("admission")
            known: Place | None = self._lapses.complaint_day(time, self._days)
        else:
            origin, known = self._lapses.linked(usage.link), self._previous
            later = back.direction is Direction.LATER
            back = replace(back, direction=Direction.EARLIER if later else Direction.LATER)
        offset = count_from(origin, usage.lapse) if origin else None
        other = place(back, Viewpoint(known)) if isinstance(known, Period) else None
        if usage.dates_other is Other.LINKED_EVENT and other:
            self._linked_day = usage.link.end, other
        return offset if isinstance(offset, Offset) else None, other

    def operation_day(self, time: Mention) -> Period | None:
        """Give the day of the operation that "POD 3 s/p" goes on to name."""
        day = self._anchors["surgery"]
        named = self._setting.text.startswith((" s/p", " status post", " from", " after"), time.end)
        return day if named and time.text[:1] in "Pp" and isinstance(day, Period) else None

    def advance(self, time: Mention, phrase: Phrase, found: Place) -> None:
        setting, position = self._setting, self._setting.positions[time.id]
        if time.id in self._range_ends and self._is_stay:
            self._anchors.end_stay(found)
            self._is_stay = False
            return
        if self._day_of_link(time, phrase):
            return
        self._is_stay = labelled_anchor(setting.text, time.start) == "admission"
        self._anchors.date(time, found, phrase.count)
        if phrase.direction is Direction.HENCE and self.has_day and not setting.written:
            return  # what is foreseen leaves the story where it was
        # "Up from $2 million a year earlier" compares, and leaves the story where it was.
        if phrase.looks_back_a_year and setting.written and not setting.history:
            return
        setting.foreseen_at = time.end if setting.is_planned(found) else None
        start, self._previous, self._was_weekday = self._previous, found, phrase.bare_weekday
        if isinstance(found, Period):
            self._happenings.tell(time, found)
            if time.id in self._range_ends and isinstance(start, Period):
                life = self._happenings.tell_range(time, start, found)
                # An obituary's heading gives a life, and its story starts from the present.
                if life and setting.written and position.role is not Role.ASIDE:
                    self._story = Story(setting.text)
        # A section about 1914-18 begins in 1914.
        if time.id in self._range_ends and position.role is Role.TITLE:
            return
        exact = found.grain <= Grain.DAY if isinstance(found, Period) else found.span <= 1
        if isinstance(found, Period):
            if position.role is Role.HEADER:
                self._forget()
            heads = position.role in (Role.HEADER, Role.ENTRY)
            if exact and heads and phrase.names_date and not phrase.from_today:
                day = Period.around(found.start, Grain.DAY).in_era(found.bc)
                setting.open_frame(day, position.reach, position.role)
            dateline = not self._story.line and found == setting.date
            self._story.tell(time, phrase, position, found)
            if dateline and setting.history and not setting.speaks_of_today:
                self._story.last_day = None  # a history does not go on from its day of writing
            self._quarter = found if found.grain is Grain.QUARTER else self._quarter
        if exact:
            self._days.tell(time, phrase, found)
        self._lapses.tell(time, found)

    def _reach(self, time: Mention) -> None:
        """Read on to a time, past the ends of messages and any undated anchors."""
        if self._setting.close_frames(time.start):
            self._forget()
        if undated := self._anchors.pass_to(time):
            self._lapses.tell_undated(undated)
            self._days.last = None

    def _day_of_link(self, time: Mention, phrase: Phrase) -> Period | None:
        """Give Tuesday for the hour in "on Thursday, two days after it fell at noon"."""
        bare = phrase.names_time and not (phrase.names_date or phrase.pointer or phrase.direction)
        if not (self._linked_day and bare):
            return None
        start, day = self._linked_day
        return None if _CLAUSE_END.search(self._setting.text, start, time.start) else day

    def _forget(self) -> None:
        """Each message of a thread tells its own story."""
        self._story, self._days = Story(self._setting.text), Days(self._setting)
        self._lapses.forget()

    def _from_today(self, time: Mention, phrase: Phrase) -> Place | None:
        setting, tense = self._setting, self._setting.tense(time, phrase)
        if present := narrated_present(setting, self._story, time, phrase):
            found = place(phrase, Viewpoint(present, tense))
            if found or setting.positions[time.id].quoted:
                return found
        if setting.own and setting.own.is_admission and phrase.direction is Direction.HENCE:
            # A summary's "follow up in two weeks" is said on leaving.
            discharge = self._anchors["discharge"]
            if isinstance(discharge, Period) and not setting.frame:
                return count_from(discharge, phrase)
        if setting.written:
            return setting.from_writing(phrase, tense)
        if phrase.direction is Direction.HENCE and self.has_day and self._days.last:
            return count_from(self._days.last, phrase)
        return count_from(Offset(DOCUMENT_DATE), phrase)

    def _end_of_range(self, phrase: Phrase) -> Period | None:
        start = self._previous
        if not isinstance(start, Period) or start.grain > Grain.SEASON:
            return None
        if phrase.bare_weekday and not self._was_weekday:
            return None
        found = place(phrase, Viewpoint(start, Tense.FUTURE))
        if found and not phrase.names_date and found.start < start.start:
            later = phrase.clock and place(replace(phrase, part="AF"), Viewpoint(start))
            if later and not phrase.part and later.start > start.start:
                return later
            return place(replace(phrase, pointer=Pointer.FOLLOWING), Viewpoint(start))
        return found

    def _in_accounts(self, phrase: Phrase, quarter: Period) -> Period | None:
        """Accounts say "the quarter" and "a year earlier" of the quarter that they report."""
        if phrase.looks_back_a_year:
            reporting = phrase.unit is Grain.QUARTER or self._previous == quarter
            return quarter.shifted(-4) if reporting else None
        if (
            phrase.pointer is Pointer.LATEST
            and self._setting.date
            and quarter.end > self._setting.date.end
        ):
            return None
        same = phrase.pointer in (None, Pointer.LATEST, Pointer.THAT) and not phrase.direction
        return quarter if same and phrase.unit is Grain.QUARTER else None

    def _named(self, time: Mention, phrase: Phrase) -> Place | None:
        if phrase.pointer is Pointer.THAT and isinstance(day := self._days.at(time), Period):
            return place(phrase, Viewpoint(day, Tense.ONWARD))
        if found := self._happenings.within_brackets(time, phrase):
            return found
        death = self._happenings.death
        if (
            death
            and death.grain is Grain.YEAR
            and phrase.division
            and phrase.day
            and _DIED.search(self._setting.text, max(time.start - 48, 0), time.start)
        ):
            return place(phrase, Viewpoint(Period.around(death.start, Grain.YEAR).in_era(death.bc)))
        if found := without_year(self._setting, self._story, time, phrase, self._days.main):
            return found
        # 31 April still raises here. A named day can anchor "two days later" without a date.
        if place(phrase, Viewpoint(_SOME_DAY)) and phrase.names_day:
            hour = Phrase(clock=phrase.clock, part=phrase.part)
            return count_from(Offset(f"time:{time.id}"), hour)
        return None
