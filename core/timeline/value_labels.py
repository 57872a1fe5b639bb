"""Write a TIMEX3 value as a reader would: "12 May 2024", "431 BC", "2 days"."""

from __future__ import annotations

import re
from functools import lru_cache

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PARTS = {
    "MO": "morning",
    "MI": "midday",
    "AF": "afternoon",
    "EV": "evening",
    "NI": "night",
    "DT": "daytime",
}
_SEASONS = {"SP": "spring", "SU": "summer", "FA": "autumn", "WI": "winter"}
_REFERENCES = {"PAST_REF": "the past", "PRESENT_REF": "the present", "FUTURE_REF": "the future"}
_DATE_UNITS = {
    "ML": "millennium",
    "CE": "century",
    "DE": "decade",
    "Y": "year",
    "H": "half-year",
    "Q": "quarter",
    "M": "month",
    "WE": "weekend",
    "W": "week",
    "D": "day",
    "NI": "night",
}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second", "NI": "night"}
_PLURALS = {"millennium": "millennia", "century": "centuries"}
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d{1,6})?|X)([A-Z]{1,2}?)(?=[\dX]|\Z)")
_DATE = re.compile(
    r"(?P<bc>BC)?(?P<year>[\dX]{4})(?:-(?:(?P<named>[QH]\d|SP|SU|FA|WI)"
    r"|W(?P<week>\d\d|XX)(?:-(?P<weekday>WE|[1-7]))?"
    r"|(?P<month>0[1-9]|1[0-2]|XX)(?:-(?P<day>\d\d|XX))?))?(?:T(?P<clock>.+))?",
    re.ASCII,
)


@lru_cache(maxsize=4096)
def value_label(value: str) -> str:
    """Put a value in words, leaving out its unknown fields. An unfamiliar one stays as it is."""
    if value in _REFERENCES:
        return _REFERENCES[value]
    if value.startswith("P"):
        return _duration(value) or value
    if found := re.fullmatch(r"(BC)?(\d{3}|\d\d)X{0,2}", value, re.ASCII):
        return f"the {_age(found[2])}{' BC' * bool(found[1])}"
    if not (found := _DATE.fullmatch("XXXX" * value.startswith("T") + value)):
        return value
    return ", ".join(filter(None, (_day(found), _clock(found["clock"] or "")))) or "date unknown"


def _age(digits: str) -> str:
    """Name a decade or a century, so that "the 1900s" can only be the first."""
    if len(digits) == 3:
        return f"{int(digits) * 10}s"
    number = int(digits) + 1
    suffix = "th" if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix} century"


def _day(found: re.Match[str]) -> str:
    known = {name: field for name, field in found.groupdict().items() if field and "X" not in field}
    year = str(int(known["year"])) if "year" in known else ""
    if year and ("bc" in known or int(year) < 1000):
        year = f"{year} BC" if "bc" in known else f"AD {year}"
    if named := known.get("named"):
        return f"{_SEASONS.get(named, named)} {year}".strip()
    if found["week"]:
        week = f"week {int(known['week'])}" if "week" in known else ""
        weekday = known.get("weekday", "")
        part = "the weekend" if weekday == "WE" else weekday and _DAYS[int(weekday) - 1]
        return " of ".join(filter(None, (part, week, year)))
    if "month" not in known:
        return year
    day = int(known["day"]) if "day" in known else ""
    return f"{day} {_MONTHS[int(known['month']) - 1]} {year}".strip()


def _clock(clock: str) -> str:
    if clock.isdigit():
        return f"{clock}:00"
    return _PARTS.get(clock, "" if clock.startswith("X") else clock)


def _duration(value: str) -> str | None:
    words = []
    for part, units in zip(value[1:].partition("T")[::2], (_DATE_UNITS, _CLOCK_UNITS), strict=True):
        amounts = _AMOUNT.findall(part)
        if "".join(map("".join, amounts)) != part or any(unit not in units for _, unit in amounts):
            return None
        for count, unit in amounts:
            name = units[unit] if count == "1" else _PLURALS.get(units[unit], f"{units[unit]}s")
            words.append(f"{'some' if count == 'X' else count} {name}")
    return " ".join(words)
