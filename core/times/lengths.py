"""TIMEX3 values of durations, of sets and of the deep past."""

from __future__ import annotations

from collections.abc import Sequence

from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.phrase import Amount, Phrase

_LETTERS = {
    Grain.MILLENNIUM: "ML",
    Grain.CENTURY: "C",
    Grain.DECADE: "DE",
    Grain.YEAR: "Y",
    Grain.QUARTER: "Q",
    Grain.MONTH: "M",
    Grain.WEEK: "W",
    Grain.WEEKEND: "WE",
    Grain.DAY: "D",
    Grain.HOUR: "H",
    Grain.MINUTE: "M",
    Grain.SECOND: "S",
}
# Each unit in terms of a smaller one, to spell out fractions.
_SMALLER = {
    Grain.MILLENNIUM: (1000, Grain.YEAR),
    Grain.CENTURY: (100, Grain.YEAR),
    Grain.DECADE: (10, Grain.YEAR),
    Grain.YEAR: (12, Grain.MONTH),
    Grain.QUARTER: (3, Grain.MONTH),
    Grain.MONTH: (30, Grain.DAY),
    Grain.WEEK: (7, Grain.DAY),
    Grain.DAY: (24, Grain.HOUR),
    Grain.HOUR: (60, Grain.MINUTE),
    Grain.MINUTE: (60, Grain.SECOND),
}


def in_days(amounts: Sequence[Amount]) -> tuple[Amount, ...]:
    """Count weeks as days, since a reader takes "a week later" to the day."""
    return tuple(
        Amount(7 * size, Grain.DAY) if size and unit is Grain.WEEK else Amount(size, unit)
        for size, unit in amounts
    )


def whole_units(amounts: Sequence[Amount]) -> list[Amount]:
    """The same length in years or less, without fractions: 1.5 hours is 1 hour 30 minutes."""
    result = []
    for count, unit in amounts:
        if count is not None and unit > Grain.YEAR:
            count, unit = count * _SMALLER[unit][0], Grain.YEAR
        if count is None or count == int(count) or unit not in _SMALLER:
            result.append(Amount(count, unit))
            continue
        ratio, smaller = _SMALLER[unit]
        parts = [Amount(int(count), unit), Amount(round(count % 1 * ratio), smaller)]
        result += [part for part in parts if part.size] or parts[1:]
    return result


def duration_value(amounts: Sequence[Amount]) -> str:
    date = time = ""
    for count, unit in whole_units(amounts):
        field = ("X" if count is None else f"{count:.12g}") + _LETTERS[unit]
        if unit < Grain.DAY:
            time += field
        else:
            date += field
    return f"P{date}T{time}" if time else f"P{date}"


def deep_past_value(amounts: Sequence[Amount]) -> str | None:
    """Thousands, millions or billions of years ago, as TIMEX2 writes them: MA66."""
    years, unit = whole_units(amounts)[0]
    if unit is not Grain.YEAR or years is None or years < 2000:
        return None
    prefix, scale = ("GA", 1e9) if years >= 1e9 else ("MA", 1e6) if years >= 1e6 else ("KA", 1e3)
    return f"{prefix}{years / scale:g}"


def set_value(phrase: Phrase) -> str | None:
    """The pattern of a set's members if the phrase names one, or else their spacing."""
    time = f"T{phrase.part}" if phrase.part else ""
    if phrase.clock:
        time = f"T{phrase.hour:02}:{phrase.clock.minute:02}"
    if phrase.weekday is not None:
        return f"XXXX-WXX-{phrase.weekday + 1}{time}"
    if phrase.division:
        day = f"-{phrase.day:02}{time}" if phrase.day else ""
        return "XXXX" + Period.of_year(2000, *phrase.division).value[4:] + day
    if time:
        return f"XXXX-XX-XX{time}"
    if phrase.unit is Grain.WEEKEND:
        return "XXXX-WXX-WE"
    if phrase.unit is not None and not phrase.amounts:
        return duration_value([Amount(1, phrase.unit)])
    return duration_value(phrase.amounts) if phrase.amounts else None
