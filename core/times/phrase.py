"""Hold what a time expression says, before it is set against any date.

Each term of the grammar fills a slot or two, and a phrase is the union of its terms. So "last
March", "March last year" and "9 a.m. on the first Monday of March" need no rules of their own.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from timeloom.core.times.calendar import Grain


class Pointer(Enum):
    """The word that picks one unit out of many."""

    THIS = auto()
    LAST = auto()
    NEXT = auto()
    PAST = auto()
    COMING = auto()
    RECENT = auto()
    LATEST = auto()
    FIRST = auto()
    # These three count from the story's time, not from the document's date.
    THAT = auto()
    PREVIOUS = auto()
    FOLLOWING = auto()


class Era(Enum):
    BC = auto()
    AD = auto()


class Direction(Enum):
    """Which way an amount counts, and whether from the story's time or the document's date."""

    AGO = (-1, False)
    HENCE = (1, False)
    EARLIER = (-1, True)
    LATER = (1, True)

    def __init__(self, sign: int, from_story: bool) -> None:
        self.sign = sign
        self.from_story = from_story


_FROM_STORY = (Pointer.THAT, Pointer.PREVIOUS, Pointer.FOLLOWING)
_STEPS = dict.fromkeys((Pointer.LAST, Pointer.PAST, Pointer.PREVIOUS, Pointer.LATEST), -1)
_STEPS |= dict.fromkeys((Pointer.NEXT, Pointer.COMING, Pointer.FOLLOWING), 1)


class Amount(NamedTuple):
    """So many units. ``size`` is None for "a few"."""

    size: float | None
    unit: Grain


class Clock(NamedTuple):
    """``settled`` is false for "4:30", which a part of the day may yet move past noon."""

    hour: int
    minute: int = 0
    second: int | None = None
    settled: bool = True


class Division(NamedTuple):
    """A year's month, quarter, half or season, counted from 1."""

    grain: Grain
    number: int


class Count(NamedTuple):
    """A numbered unit since an anchor: "POD 2" is two days since surgery."""

    anchor: str
    elapsed: int
    unit: Grain


@dataclass(frozen=True, slots=True)
class Phrase:
    # A value that needs no context: an ISO week, a decade, a century.
    literal: str | None = None
    year: int | None = None
    era: Era | None = None
    # Two digits only: "'98", "6/21/20", and with ``unit`` DECADE "the nineties".
    short_year: int | None = None
    division: Division | None = None
    day: int | None = None
    # The month and the day were bare numbers, and could be read the other way round.
    swappable: bool = False
    holiday: str | None = None
    weekday: int | None = None
    # "The second Monday of", "the last day of" (-1).
    nth: int | None = None
    part: str | None = None
    clock: Clock | None = None
    zone: str | None = None
    days_from_today: int | None = None
    pointer: Pointer | None = None
    unit: Grain | None = None
    amounts: tuple[Amount, ...] = ()
    direction: Direction | None = None
    count: Count | None = None
    recurring: bool = False
    # The 2 of "twice a day".
    frequency: int | None = None
    reference: str | None = None
    definite: bool = False
    # "Early", "the end of": TIMEX3 keeps these out of the value.
    edge: bool = False
    # "From then": the time last told, whatever its unit.
    repeats: bool = False
    # "Two days before Christmas" is Christmas, and -2.
    days_off: int = 0

    def swapped(self) -> Phrase:
        """The day-first reading of a date such as 03/04/2020. Any other phrase is unchanged."""
        if not (self.swappable and self.division and self.day):
            return self
        return replace(self, division=Division(Grain.MONTH, self.day), day=self.division.number)

    @property
    def hour(self) -> int:
        """The clock's hour out of 24, given the part of the day."""
        if self.clock is None:
            return 0
        hour = self.clock.hour
        if self.clock.settled or self.part is None:
            return hour
        if self.part == "NI" and (hour == 12 or hour < 5):
            return 24 if hour == 12 else hour
        return hour % 12 + (0 if self.part == "MO" else 12)

    @property
    def step(self) -> int:
        """-1 for "last week" and "the week before", 1 for their opposites, and otherwise 0."""
        if self.direction:
            return self.direction.sign
        return _STEPS.get(self.pointer, 0) if self.pointer else 0

    @property
    def from_story(self) -> bool:
        """Whether it counts from the time last told of: "the next day", "two years later"."""
        if self.direction:
            return self.direction.from_story
        a_day = not self.names_date and self.unit in (None, Grain.DAY) and not self.amounts
        if self.pointer is Pointer.NEXT:
            return self.definite or a_day
        return self.pointer in _FROM_STORY if self.pointer else a_day and self.unit is not None

    @property
    def from_today(self) -> bool:
        """Whether it counts from the day of writing: "yesterday", "last May", "a week ago"."""
        if self.names_year or self.from_story or not self.has_content:
            return False
        pointed = self.pointer is not None and not self.amounts
        return pointed or self.direction is not None or self.days_from_today is not None

    @property
    def bare_weekday(self) -> bool:
        return self.weekday is not None and self.day is None and self.nth is None

    @property
    def looks_back_a_year(self) -> bool:
        return self.step < 0 and self.amounts == ((1, Grain.YEAR),) and not self.names_date

    @property
    def names_day(self) -> bool:
        return (self.day, self.weekday, self.holiday, self.days_from_today) != (None,) * 4

    @property
    def names_time(self) -> bool:
        return bool(self.clock or self.part)

    @property
    def names_year(self) -> bool:
        return (self.literal, self.year, self.short_year) != (None,) * 3

    @property
    def names_date(self) -> bool:
        return self.names_day or self.names_year or self.division is not None

    @property
    def has_content(self) -> bool:
        """False for a phrase of modifiers alone."""
        counted = self.amounts or self.count or self.unit is not None
        return bool(self.names_date or self.names_time or counted or self.reference or self.repeats)
