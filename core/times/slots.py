"""Turn the lower-case words that a term matched into slots of a ``Phrase``."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from timeloom.core.times.calendar import SEASONS, Grain
from timeloom.core.times.numbers import whole
from timeloom.core.times.phrase import Amount, Clock, Count, Division

Slots = dict[str, Any]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
SEASON_NAMES = {"winter": "WI", "spring": "SP", "summer": "SU", "fall": "FA", "autumn": "FA"}
UNITS = {
    grain.name.lower(): grain
    for grain in Grain
    if grain not in (Grain.PART_OF_DAY, Grain.HALF, Grain.SEASON)
}
SHORT_UNITS = {"sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
SHORT_UNITS |= {"wk": "week", "mo": "month", "yr": "year", "night": "day"}


def _amount(count: float | None, unit: str) -> Amount:
    word = {"centuries": "century", "millennia": "millennium"}.get(unit, unit.removesuffix("s"))
    if word == "fortnight":
        return Amount(count and 2 * count, Grain.WEEK)
    return Amount(count, UNITS[SHORT_UNITS.get(word, word)])


def amounts_slots(count: float | None, unit: str, **more: bool) -> Slots:
    return {"amounts": (_amount(count, unit),), **more}


def month_slots(name: str) -> Slots:
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    return {"division": Division(Grain.MONTH, month)}


def year_slots(digits: str | None) -> Slots:
    return {"year" if len(digits) == 4 else "short_year": int(digits)} if digits else {}


def date_slots(year: str | None, month: str, day: str, *time: str | None) -> Slots:
    return (
        year_slots(year)
        | month_slots(month)
        | {"day": whole(day)}
        | (stamp_slots(*time) if any(time) else {})
    )


def stamp_slots(*time: str | None) -> Slots:
    hour, minute, second = time
    return {"clock": Clock(int(hour or 0), int(minute or 0), int(second) if second else None)}


def numeric_date_slots(first: str, second: str, year: str | None = None) -> Slots:
    if int(first) > 12:
        return date_slots(year, second, first)
    return date_slots(year, first, second) | {"swappable": 0 < int(second) <= 12}


def military_clock(digits: int) -> Clock | None:
    """Read 1425 as 14:25, if it can be a time of day."""
    hour, minute = divmod(digits, 100)
    return Clock(hour, minute) if hour < 24 and minute < 60 else None


def clock_slots(hour: str, minute: str | None, second: str | None, meridiem: str | None) -> Slots:
    hours = whole(hour)
    if meridiem and hours <= 12:
        hours = hours % 12 + (12 if meridiem == "p" else 0)
    settled = bool(meridiem or second) or hours > 12 or hour[0] == "0"
    minutes = whole(minute) if minute else 0
    return {"clock": Clock(hours, minutes, int(second) if second else None, settled)}


def zone_slots(zone: str | None) -> Slots:
    if not zone or not (zone := zone.strip(" ()")):
        return {}
    short = re.fullmatch(r"[a-z]{1,4}|.*\d.*", zone)
    return {"zone": "UTC" if zone == "z" else zone.upper() if short else zone}


def zoned(meaning: Callable[..., Slots]) -> Callable[..., Slots]:
    """Extend a term's meaning to a pattern whose last group is a time zone."""
    return lambda *groups: meaning(*groups[:-1]) | zone_slots(groups[-1])


def frequency_slots(times: str, unit: str) -> Slots:
    count = {"once": 1, "twice": 2, "thrice": 3}.get(times) or whole(times)
    return amounts_slots(1, unit, recurring=True) | {"frequency": count}


def spoken_clock_slots(minutes: str, way: str, hour: str, meridiem: str | None) -> Slots:
    named = {"midnight": Clock(0), "noon": Clock(12)}.get(hour)
    clock = named or clock_slots(hour, None, None, meridiem)["clock"]
    count = 30 if minutes == "half" else 15 if "quarter" in minutes else whole(minutes)
    hours, count = divmod(clock.hour * 60 + (count if way == "past" else -count), 60)
    return {"clock": Clock(hours % 24, count, None, clock.settled)}


def division_slots(grain: Grain, nth: str) -> Slots:
    last = 4 if grain is Grain.QUARTER else 2
    return {"division": Division(grain, last if nth in ("last", "final", "latter") else whole(nth))}


def fiscal_slots(part: str, year: str) -> Slots:
    """Read the "Q1" or "1H" of a company's accounts."""
    grain = Grain.QUARTER if "q" in part else Grain.HALF
    return division_slots(grain, part.strip("qh")) | year_slots(year)


def season_slots(name: str) -> Slots:
    return {"division": Division(Grain.SEASON, SEASONS.index(SEASON_NAMES[name]) + 1)}


def weekday_slots(name: str) -> Slots:
    return {"weekday": _WEEKDAYS.index(name[:3])}


def nth_slots(nth: str, what: str) -> Slots:
    inner = {"unit": UNITS[what]} if what in UNITS else weekday_slots(what)
    return inner | {"nth": -1 if nth in ("last", "final") else whole(nth)}


def numbered_slots(anchor: str, nth: str, unit: str = "day") -> Slots:
    # Wards call the day of admission day 1, and surgeons the day of surgery day 0.
    elapsed = whole(nth) - (anchor != "surgery" or unit != "day")
    return {"count": Count(anchor, max(elapsed, 0), UNITS[unit])}


def unit_slots(word: str) -> Slots:
    return amounts_slots(1, word) if word == "fortnight" else {"unit": UNITS[word]}
