"""Feasts and public holidays that English texts use as dates."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime, timedelta

from dateutil.easter import easter

from timeloom.core.times.calendar import Grain, add


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> datetime:
    """Monday is weekday 0, and the last of the month is ``nth`` -1."""
    first = datetime(year, month, 1)
    if nth < 0:
        first = add(first, 1, Grain.MONTH)
    return first + timedelta(days=(weekday - first.weekday()) % 7, weeks=nth - (nth > 0))


def _easter(year: int) -> datetime:
    return datetime(year, *easter(year).timetuple()[1:3])


# Each pattern, with the day on which it falls in a given year.
HOLIDAYS: dict[str, Callable[[int], datetime]] = {
    "new year'?s eve|hogmanay": lambda year: datetime(year, 12, 31),
    "new year'?s day": lambda year: datetime(year, 1, 1),
    r"(?:st\.? )?valentine'?s day": lambda year: datetime(year, 2, 14),
    r"(?:st\.?|saint) patrick'?s day": lambda year: datetime(year, 3, 17),
    "april fool'?s'? day": lambda year: datetime(year, 4, 1),
    "palm sunday": lambda year: _easter(year) - timedelta(days=7),
    "good friday": lambda year: _easter(year) - timedelta(days=2),
    "easter monday": lambda year: _easter(year) + timedelta(days=1),
    "easter(?: sunday| day)?": _easter,
    "may day": lambda year: datetime(year, 5, 1),
    "memorial day": lambda year: nth_weekday(year, 5, 0, -1),
    "independence day": lambda year: datetime(year, 7, 4),
    "labor day": lambda year: nth_weekday(year, 9, 0, 1),
    "hallowe'?en": lambda year: datetime(year, 10, 31),
    "bonfire night": lambda year: datetime(year, 11, 5),
    "(?:veterans'?|armistice|remembrance) day": lambda year: datetime(year, 11, 11),
    "thanksgiving(?: day)?": lambda year: nth_weekday(year, 11, 3, 4),
    "black friday": lambda year: nth_weekday(year, 11, 3, 4) + timedelta(days=1),
    "christmas eve": lambda year: datetime(year, 12, 24),
    "christmas(?: day)?": lambda year: datetime(year, 12, 25),
    "boxing day": lambda year: datetime(year, 12, 26),
}
