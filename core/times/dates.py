"""Set a phrase on the calendar: choose its largest unit, then narrow to its smallest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from timeloom.core.times.calendar import BC_SHIFT, Grain, Period, add, period_of
from timeloom.core.times.holidays import HOLIDAYS, nth_weekday
from timeloom.core.times.lengths import whole_units
from timeloom.core.times.phrase import Era, Phrase, Pointer
from timeloom.core.times.tense import Tense

# With no date to go by, "68" is 2068 and "69" is 1969, as in POSIX.
_LATEST_SHORT_YEAR = 2068
_LATEST_PAST_YEAR = 2029
_JUST_PAST = timedelta(days=14)
_YEARS_AHEAD = {Tense.PAST: 0, Tense.PROBABLY_PAST: 1, Tense.PROBABLY_FUTURE: 50, Tense.FUTURE: 80}


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """The time from which a phrase is read, and the side of it that the verb points to."""

    origin: Period | None
    tense: Tense = Tense.UNKNOWN


def place(phrase: Phrase, view: Viewpoint) -> Period | None:
    """The period that a phrase names, or None if the viewpoint is too vague to tell.

    Raises ValueError for a day or an hour that does not exist.
    """
    period = _date(phrase, view)
    bc = phrase.era is Era.BC if phrase.names_year else bool(view.origin and view.origin.bc)
    return time_of_day(phrase, period).in_era(bc) if period else None


def _date(phrase: Phrase, view: Viewpoint) -> Period | None:
    origin = view.origin
    if phrase.literal:
        if (period := period_of(phrase.literal)) is None:
            raise ValueError(f"no such period: {phrase.literal}")
        return period
    if phrase.names_year:
        year = _full_year(phrase, origin, view.tense)
        if phrase.unit is Grain.DECADE:
            return Period.around(datetime(year, 1, 1), Grain.DECADE)
        return _within_year(phrase, year)
    if origin is None:
        return None
    if phrase.direction and phrase.amounts:
        return _counted(phrase, origin)
    if phrase.unit is not None and phrase.nth is None and _unit_leads(phrase):
        return _pointed_unit(phrase, phrase.unit, origin, view.tense)
    if phrase.division or phrase.holiday:
        return _yearly(phrase, origin, view.tense)
    if origin.grain > (Grain.MONTH if phrase.day is not None else Grain.DAY):
        return None
    today = Period.around(origin.start, Grain.DAY)
    if phrase.days_from_today is not None:
        return today.shifted(phrase.days_from_today)
    if phrase.day is not None:
        months = [Period.around(origin.start, Grain.MONTH).shifted(n) for n in (-1, 0, 1)]
        days = _existing(lambda month: _day(month.start.replace(day=phrase.day or 0)), months)
        days = [day for day in days if day.start.weekday() == phrase.weekday] or days
        return _choose(days, origin, phrase.step, view.tense)
    if phrase.weekday is not None:
        back = (today.start.weekday() - phrase.weekday) % 7
        days = [today.shifted(shift - back) for shift in (-7, 0, 7)]
        # News reports what has happened, so only a clear sign puts a bare weekday ahead.
        ahead = view.tense in (Tense.FUTURE, Tense.PROBABLY_FUTURE, Tense.ONWARD)
        behind = Tense.PROBABLY_PAST if view.tense is Tense.UNKNOWN else Tense.PAST
        return _choose(days, today, phrase.step, view.tense if ahead else behind)
    return today.shifted(phrase.step) if phrase.names_time else None


def _unit_leads(phrase: Phrase) -> bool:
    """True for "March last year", where the unit holds the rest. False for "the March quarter"."""
    if phrase.division or phrase.holiday:
        return phrase.unit is Grain.YEAR
    return not phrase.names_day or phrase.unit in (Grain.WEEK, Grain.MONTH)


def _full_year(phrase: Phrase, origin: Period | None, tense: Tense) -> int:
    if phrase.year is not None:
        return BC_SHIFT + 1 - phrase.year if phrase.era is Era.BC else phrase.year
    if phrase.unit is Grain.DECADE:
        ahead = 50 if tense is Tense.PROBABLY_FUTURE else 0
        year = origin.start.year if origin else 1999
        # Seen from this century, "the fifties" are those of the last.
        latest = min(year + ahead, max(year + 10, 1999)) if ahead else year
    elif origin:
        latest = origin.start.year + _YEARS_AHEAD.get(tense, 10)
    else:
        latest = _LATEST_SHORT_YEAR if tense is not Tense.PAST else _LATEST_PAST_YEAR
    return latest - (latest - (phrase.short_year or 0)) % 100


def _day(moment: datetime) -> Period:
    return Period.around(moment, Grain.DAY)


def _within_year(phrase: Phrase, year: int) -> Period:
    if phrase.holiday:
        day = HOLIDAYS[phrase.holiday](year)
        if phrase.unit is Grain.WEEKEND:
            return Period.around(day - timedelta(days=1), Grain.WEEKEND)
        return Period.around(day, Grain.WEEK if phrase.unit is Grain.WEEK else Grain.DAY)
    if phrase.division:
        return _within(phrase, Period.of_year(year, *phrase.division))
    return _within(phrase, Period(Grain.YEAR, datetime(year, 1, 1)))


def _within(phrase: Phrase, period: Period) -> Period:
    """The day or week that a phrase picks out of a longer period."""
    if phrase.nth is not None:
        last = period.end - timedelta(days=1)
        edge = last if phrase.nth < 0 else period.start
        if phrase.unit is Grain.DAY:
            return _day(edge).shifted(max(phrase.nth - 1, 0))
        # A week belongs to the month of its Thursday, and a weekend to that of its Saturday.
        weekday = 5 if phrase.unit is Grain.WEEKEND else 3
        weekday = weekday if phrase.weekday is None else phrase.weekday
        day = nth_weekday(edge.year, edge.month, weekday, phrase.nth)
        return Period.around(day, phrase.unit or Grain.DAY)
    if phrase.day is not None and period.grain is Grain.MONTH:
        whole_week = phrase.unit is Grain.WEEK
        return Period.around(
            period.start.replace(day=phrase.day), Grain.WEEK if whole_week else Grain.DAY
        )
    if phrase.weekday is not None and period.grain is Grain.WEEK:
        return _day(period.start).shifted(phrase.weekday)
    return period


def _counted(phrase: Phrase, origin: Period) -> Period | None:
    """An offset such as "three weeks ago", which is as exact as its unit and no more."""
    amounts = whole_units(phrase.amounts)
    unit = Grain.WEEK if amounts[-1].unit is Grain.WEEKEND else amounts[-1].unit
    if any(count is None for count, _ in amounts) or origin.grain > max(unit, Grain.DAY):
        return None
    if phrase.weekday is not None and origin.grain <= Grain.DAY:
        ahead = phrase.step * (phrase.weekday - origin.start.weekday()) % 7
        origin = _day(origin.start).shifted(phrase.step * ahead)
    moment = origin.start if origin.grain < Grain.PART_OF_DAY else origin.middle
    for count, each in amounts:
        moment = add(moment, phrase.step * (count or 0), each)
    if phrase.division or phrase.holiday:
        return _within_year(phrase, moment.year)
    if phrase.names_day:
        return _day(moment).shifted(phrase.days_from_today or 0)
    if unit < Grain.DAY:
        return Period.around(moment, origin.grain)
    return Period.around(moment, unit)


def _pointed_unit(phrase: Phrase, unit: Grain, origin: Period, tense: Tense) -> Period | None:
    if origin.grain > max(unit, Grain.DAY) or (unit < Grain.DAY and origin.grain > unit):
        return None
    period = Period.around(origin.middle, unit)
    if unit is Grain.WEEKEND:
        lean = Tense.FUTURE if phrase.pointer is Pointer.THIS else Tense.PAST
        sure = (Tense.PAST, Tense.PROBABLY_FUTURE, Tense.FUTURE)
        weekends = [period.shifted(n) for n in (-1, 0, 1)]
        return _choose(weekends, origin, phrase.step, tense if tense in sure else lean)
    period = period.shifted(phrase.step)
    return (
        _within_year(phrase, period.start.year) if unit is Grain.YEAR else _within(phrase, period)
    )


def _yearly(phrase: Phrase, origin: Period, tense: Tense) -> Period | None:
    """A month, season, day of the month or holiday, in whichever year suits."""
    if origin.grain > Grain.YEAR:
        return None
    year = origin.middle.year
    if origin.grain is Grain.YEAR:
        return _within_year(phrase, year + phrase.step)
    periods = _existing(lambda each: _within_year(phrase, each), range(year - 1, year + 2))
    if phrase.weekday is not None and phrase.day is not None:
        periods = [each for each in periods if each.start.weekday() == phrase.weekday] or periods
    if phrase.pointer in (Pointer.THIS, Pointer.THAT):
        # "This summer" stays in its year unless the verb insists, but a winter has two years.
        winter = phrase.division == (Grain.SEASON, 1)
        if not winter and tense is not Tense.FUTURE:
            return _within_year(phrase, year)
    if tense is Tense.FUTURE and phrase.day is not None and not phrase.step:
        # A log says "expires" of last week, and nobody dates next year's event without its year.
        for period in periods:
            if timedelta() < origin.start - period.start <= _JUST_PAST:
                return period
    return _choose(periods, origin, phrase.step, tense)


def _existing(build: Callable[..., Period], choices: Iterable[object]) -> list[Period]:
    periods = []
    for choice in choices:
        with suppress(ValueError):
            periods.append(build(choice))
    if not periods:
        raise ValueError("no such day")
    return periods


def _choose(periods: list[Period], origin: Period, steps: int, tense: Tense) -> Period:
    """The nearest period on the side that a pointer, or else the tense, asks for."""

    def gap(period: Period) -> float:
        """Days from the origin to a period: negative before it, zero if they overlap."""
        if period.start >= last:
            return (period.start - last) / timedelta(days=1) + 1
        if (end := period.end) <= origin.start:
            return (end - origin.start) / timedelta(days=1) - 1
        return 0

    last = origin.end
    gaps = [(period, gap(period)) for period in periods]
    allowed = [(period, days) for period, days in gaps if days * steps > 0] or gaps
    return min(allowed, key=lambda pair: tense.cost(pair[1]))[0]


def time_of_day(phrase: Phrase, period: Period) -> Period:
    if period.grain is not Grain.DAY or not phrase.names_time:
        return period
    if phrase.clock is None:
        return Period.part_of(period.start, phrase.part or "")
    _, minute, second, _ = phrase.clock
    if (phrase.hour, minute) > (24, 0):
        raise ValueError("no such hour")
    start = period.start.replace(minute=minute, second=second or 0) + timedelta(hours=phrase.hour)
    return Period(Grain.MINUTE if second is None else Grain.SECOND, start)
