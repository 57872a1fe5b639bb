"""Represent stretches of the calendar, with their arithmetic and their TIMEX3 values."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import IntEnum
from functools import lru_cache


class Grain(IntEnum):
    """Units of time, shortest first."""

    SECOND = 0
    MINUTE = 1
    HOUR = 2
    PART_OF_DAY = 3
    DAY = 4
    WEEKEND = 5
    WEEK = 6
    MONTH = 7
    QUARTER = 8
    SEASON = 9
    HALF = 10
    YEAR = 11
    DECADE = 12
    CENTURY = 13
    MILLENNIUM = 14

    @property
    def days(self) -> float:
        """The mean length."""
        return _MONTHS[self] * 365.25 / 12 if self in _MONTHS else _SECONDS[self] / 86400


_SECONDS = {
    Grain.SECOND: 1,
    Grain.MINUTE: 60,
    Grain.HOUR: 3600,
    Grain.PART_OF_DAY: 6 * 3600,
    Grain.DAY: 86400,
    Grain.WEEKEND: 7 * 86400,
    Grain.WEEK: 7 * 86400,
}
_MONTHS = {
    Grain.MONTH: 1,
    Grain.QUARTER: 3,
    Grain.SEASON: 3,
    Grain.HALF: 6,
    Grain.YEAR: 12,
    Grain.DECADE: 120,
    Grain.CENTURY: 1200,
    Grain.MILLENNIUM: 12000,
}
_YEAR_DIGITS = {Grain.YEAR: 4, Grain.DECADE: 3, Grain.CENTURY: 2, Grain.MILLENNIUM: 1}
# Northern, meteorological seasons. A winter bears the year of its January.
SEASONS = ("WI", "SP", "SU", "FA")
# Usage differs on where a part of the day ends, so neighbours overlap.
PART_HOURS = {
    "MO": (0, 12),
    "AF": (12, 18),
    "NI": (20, 24),
    "EV": (17, 23),
    "MI": (11, 14),
    "DT": (6, 18),
}
# ``datetime`` has no years BC. The calendar repeats every 400 years, so 1 BC is held as year 8000.
BC_SHIFT = 8000
_BC_SECONDS = (datetime(BC_SHIFT + 1, 1, 1) - datetime.min).total_seconds()
_BC_VALUE = re.compile(r"BC(?:(?P<year>\d{4})(?P<rest>-.+)?|(?P<coarse>\d{1,3})X{0,3})", re.ASCII)
_VALUE = re.compile(
    r"(?P<year>\d{4})(?:-(?:(?P<named>[QH]\d|WI|SP|SU|FA)|W(?P<week>\d\d)(?:-(?P<weekday>WE|\d))?"
    r"|(?P<month>\d\d)(?:-(?P<day>\d\d))?)"
    r"(?:T(?:(?P<part>MO|AF|NI|EV|MI|DT)|(?P<hour>\d\d)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)"
    r"(?:\.\d+)?)?)?(?:Z|[+-]\d\d:?(?:\d\d)?)?))?)?",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Period:
    """One whole unit of the calendar. Outside years 1 to 9999 it raises an error.

    If ``bc`` is set, ``start`` is ``BC_SHIFT`` years late.
    """

    grain: Grain
    start: datetime
    part: str = ""
    bc: bool = False

    @classmethod
    def around(cls, moment: datetime, grain: Grain) -> Period:
        """The unit that holds a moment. A working day belongs to the weekend that follows it."""
        if grain in _MONTHS:
            index = moment.year * 12 + moment.month - 1
            lead = 1 if grain is Grain.SEASON else 0
            return cls(grain, _month_start(max(index - (index + lead) % _MONTHS[grain], 12)))
        day = datetime(moment.year, moment.month, moment.day)
        if grain in (Grain.WEEK, Grain.WEEKEND):
            first = 5 if grain is Grain.WEEKEND else 0
            return cls(grain, day + timedelta(days=first - day.weekday()))
        if grain is Grain.PART_OF_DAY:
            return cls.part_of(
                day, next(p for p, h in PART_HOURS.items() if moment.hour in range(*h))
            )
        seconds = (moment.replace(tzinfo=None) - day).seconds
        return cls(grain, day + timedelta(seconds=seconds - seconds % _SECONDS[grain]))

    @classmethod
    def part_of(cls, day: datetime, part: str) -> Period:
        start = datetime(day.year, day.month, day.day, PART_HOURS[part][0])
        return cls(Grain.PART_OF_DAY, start, part)

    @classmethod
    def of_year(cls, year: int, grain: Grain, number: int) -> Period:
        """A year's month, quarter, half or season, counted from 1."""
        return cls.around(datetime(year, (number - 1) * _MONTHS[grain] + 1, 1), grain)

    @property
    def end(self) -> datetime:
        if self.grain is Grain.PART_OF_DAY:
            first, last = PART_HOURS[self.part]
            return self.start + timedelta(hours=last - first)
        if self.grain is Grain.WEEKEND:
            return self.start + timedelta(days=2)
        return Period.around(add(self.start, 1, self.grain), self.grain).start

    @property
    def middle(self) -> datetime:
        return self.start + (self.end - self.start) / 2

    @property
    def seconds(self) -> tuple[float, float]:
        """Start and exclusive end, counted from 0001-01-01."""
        shift = _BC_SECONDS if self.bc else 0
        start, end = ((each - datetime.min).total_seconds() for each in (self.start, self.end))
        return start - shift, end - shift

    def shifted(self, count: int) -> Period:
        return Period.around(add(self.start, count, self.grain), self.grain).in_era(self.bc)

    def in_era(self, bc: bool) -> Period:
        """Mark a period that was reckoned among the years BC, unless it has left them."""
        if bc and self.start.year > BC_SHIFT:
            return replace(
                self, start=self.start.replace(year=self.start.year - BC_SHIFT), bc=False
            )
        return replace(self, bc=True) if bc else self

    @property
    def value(self) -> str:
        if self.bc:
            late = replace(self, bc=False).value
            digits = _YEAR_DIGITS.get(self.grain, 4)
            year = f"{BC_SHIFT + 1 - (int(late[:4]) if digits == 4 else self.middle.year):04}"
            return f"BC{year[:digits]}{late[4:]}"
        grain, start = self.grain, self.start
        year = f"{start.year:04}"
        if grain in _YEAR_DIGITS:
            return year[: _YEAR_DIGITS[grain]]
        if grain is Grain.SEASON:
            return f"{start.year + start.month // 12:04}-{SEASONS[start.month % 12 // 3]}"
        if grain in (Grain.QUARTER, Grain.HALF):
            return f"{year}-{grain.name[0]}{(start.month - 1) // _MONTHS[grain] + 1}"
        if grain in (Grain.WEEK, Grain.WEEKEND):
            iso = start.isocalendar()
            return f"{iso.year:04}-W{iso.week:02}" + ("-WE" if grain is Grain.WEEKEND else "")
        if grain is Grain.PART_OF_DAY:
            return f"{start.date()}T{self.part}"
        length = {Grain.MONTH: 7, Grain.DAY: 10, Grain.HOUR: 13, Grain.MINUTE: 16}.get(grain, 19)
        return start.isoformat()[:length]


def add(moment: datetime, count: float, grain: Grain) -> datetime:
    """A moment so many units later. A month after 31 January is the last day of February."""
    if grain not in _MONTHS:
        return moment + timedelta(seconds=count * _SECONDS[grain])
    months, fraction = divmod(count * _MONTHS[grain], 1)
    index = moment.year * 12 + moment.month - 1 + int(months)
    first = _month_start(index)
    day = min(moment.day, (_month_start(index + 1) - first).days)
    return moment.replace(first.year, first.month, day) + timedelta(days=round(fraction * 30))


@lru_cache(maxsize=8192)
def period_of(value: str) -> Period | None:
    """The stretch of the calendar that a TIMEX3 value names, if it names exactly one."""
    try:
        if coarse := re.fullmatch(r"([0-9]{2,3})X{0,2}", value):
            grain = Grain.DECADE if len(coarse[1]) == 3 else Grain.CENTURY
            return Period.around(datetime(int(coarse[1].ljust(4, "0")) or 1, 1, 1), grain)
        found = _VALUE.fullmatch(value)
        return _with_time(_date(found), found) if found else None
    except (ValueError, OverflowError):
        return None


def value_bounds(value: str | None) -> tuple[datetime, datetime] | None:
    """Start and exclusive end of a value, in the text's local time.

    None for durations, sets, the three references, years BC and values with unknown fields.
    """
    period = period_of(value) if value else None
    try:
        return (period.start, period.end) if period else None
    except (ValueError, OverflowError):
        return None


def dated_period(value: str) -> Period | None:
    """Read a value as ``period_of`` does, but also a year BC or a part of one."""
    found = _BC_VALUE.fullmatch(value)
    if not (found and found["year"]):
        return period_of(value)
    if not 0 < int(found["year"]) <= BC_SHIFT:
        return None
    period = period_of(f"{BC_SHIFT + 1 - int(found['year']):04}{found['rest'] or ''}")
    return period.in_era(True) if period else None


def value_seconds(value: str | None) -> tuple[float, float] | None:
    """Give a value's start and exclusive end in seconds from 0001-01-01, negative for years BC.

    None for durations, sets, the three references and values with unknown fields.
    """
    found = _BC_VALUE.fullmatch(value or "")
    if found and not found["rest"]:
        digits = found["year"] or found["coarse"]
        first, last = int(digits.ljust(4, "9")), int(digits.ljust(4, "0")) or 1
        return (_start_of_bc(first), _start_of_bc(last - 1)) if first else None
    period = dated_period(value) if value else None
    try:
        return period.seconds if period else None
    except (ValueError, OverflowError):
        return None


def _start_of_bc(year: int) -> float:
    """The start of a year BC, in seconds. "Year 0" is AD 1."""
    leap_days = -(-year // 4) + -year // 100 - -year // 400
    return -86400.0 * (365 * year + leap_days)


def _month_start(index: int) -> datetime:
    return datetime(index // 12, index % 12 + 1, 1)


def _date(found: re.Match[str]) -> Period:
    year = int(found["year"])
    if (named := found["named"]) in SEASONS:
        return Period.of_year(year, Grain.SEASON, SEASONS.index(named) + 1)
    if named:
        return Period.of_year(year, Grain.QUARTER if named[0] == "Q" else Grain.HALF, int(named[1]))
    if found["week"]:
        grain = {None: Grain.WEEK, "WE": Grain.WEEKEND}.get(found["weekday"], Grain.DAY)
        weekday = int(found["weekday"]) if grain is Grain.DAY else 1
        return Period.around(datetime.fromisocalendar(year, int(found["week"]), weekday), grain)
    grain = Grain.DAY if found["day"] else Grain.MONTH if found["month"] else Grain.YEAR
    return Period(grain, datetime(year, int(found["month"] or 1), int(found["day"] or 1)))


def _with_time(date: Period, found: re.Match[str]) -> Period | None:
    if not (found["part"] or found["hour"]):
        return date
    if date.grain is not Grain.DAY:
        return None
    if found["part"]:
        return Period.part_of(date.start, found["part"])
    hour, minute, second = (int(found[name] or 0) for name in ("hour", "minute", "second"))
    if (hour, minute, second) > (24, 0, 0):
        return None
    grain = Grain.SECOND if found["second"] else Grain.MINUTE if found["minute"] else Grain.HOUR
    return Period(grain, date.start.replace(minute=minute, second=second) + timedelta(hours=hour))
