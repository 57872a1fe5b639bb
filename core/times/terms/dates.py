"""List the terms that name a day, a month, a season, a year or a century."""

from __future__ import annotations

from timeloom.core.times.calendar import Grain
from timeloom.core.times.holidays import HOLIDAYS
from timeloom.core.times.numbers import ORDINAL, SMALL, TENS, any_of, whole
from timeloom.core.times.phrase import Era
from timeloom.core.times.slots import (
    SEASON_NAMES,
    date_slots,
    division_slots,
    month_slots,
    nth_slots,
    season_slots,
    weekday_slots,
    year_slots,
)
from timeloom.core.times.terms.patterns import ANY_UNIT, MONTH, WEEKDAY, Term

# "Sat" and "Sun" are words and names too, so they need a word that leads to a day.
_CUED = r"(?:(?<=\bon\s)|(?<=since\s)|(?<=until\s)|(?<=last\s)|(?<=next\s)|(?<=for\s)(?!Sun))"
_DAY = rf"(?:{ORDINAL}|\d\d?(?![:.,]\d\d\b|,\d{{3}}\b|%| ?[ap]\.?m\b| b\.?c)|{SMALL}(?=[.,;]|\Z))"
_BC = r"(?:bce?\b|b\. ?c\b\.?(?:e\b\.?)?)"
_ACCOUNTING = r"(?:fiscal|financial|calendar)"
_WHICH_HALF = r"(?:first|second|1st|2nd|last|latter)"
_NOT_A_YEAR = r"(?:'?\d+0'?s|\w+ties|(?:\w+[- ])?century|decade|month|week)\b"

DATES: list[Term] = [
    *[(f"(?:{pattern})", {"holiday": pattern}) for pattern in HOLIDAYS],
    (
        rf"({ORDINAL}(?! day of {MONTH})|last|final) ({WEEKDAY}|day|weekend|week)"
        rf"(?= (?:of|in) (?:{MONTH}|\d{{4}})\b)",
        nth_slots,
    ),
    (
        rf"({MONTH}) (?:the )?({_DAY})(?![- ]{ANY_UNIT}\b)",
        lambda m, d: date_slots(None, m, d),
    ),
    (
        rf"(\d\d?) ({MONTH}) ([1-9]\d\d)(?=[.,;)](?!\d)| (?:and|at|in|the|he|she)\b|\Z)",
        lambda day, month, year: date_slots(None, month, day) | {"year": int(year)},
    ),
    (rf"(?:this )?({ORDINAL}) day of ({MONTH})", lambda d, m: date_slots(None, m, d)),
    (rf"(\d\d?)\. ({MONTH})(?=,| \d{{4}})", lambda d, m: date_slots(None, m, d)),
    (rf"({ORDINAL}|\d\d?) (?:of )?({MONTH})", lambda d, m: date_slots(None, m, d)),
    (
        r"(\d\d?)(?:st|nd|rd|th)(?= of (?:th(?:at|is|e same|e following|e next)|next|last) month)",
        lambda day: {"day": int(day)},
    ),
    (
        r"(?:(?<=[nsr]day\s)|(?<=[nsr]day\sthe\s)|(?<=Friday\s)|(?<=Friday\sthe\s))"
        r"([12]?\d|3[01])(?:st|nd|rd|th)",
        lambda day: {"day": int(day)},
    ),
    (rf"({MONTH})", month_slots),
    (rf"({WEEKDAY})s", lambda name: weekday_slots(name) | {"recurring": True}),
    (
        rf"({WEEKDAY}|(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)(?=\.?,? (?:\d|{MONTH})))",
        weekday_slots,
    ),
    (
        rf"((?-i:Tues?|Weds|Thurs?|Fri|{_CUED}(?:Mon|Wed|Thu|Sat|Sun))(?! (?-i:[A-Z][a-z]))"
        r"|(?-i:(?<=\n)(?:Mon|Wed|Thu|Sat|Sun)(?= -|:)"
        r"|(?:Mon|Wed|Thu|Sat)(?=(?:-| to )(?:Tue|Wed|Thu|Fri|Sat|Sun)\b)|(?<=Sat\sto\s)Sun))",
        weekday_slots,
    ),
    (rf"([1-7]?\d{{0,2}}0)'?s {_BC}", lambda year: {"literal": f"BC{int(year) // 10:03}"}),
    (rf"([1-7]?\d{{1,3}}) ?{_BC}", lambda year: {"year": int(year), "era": Era.BC}),
    (rf"(\d\d?,\d{{3}}|\d{{4}}) ?{_BC}", lambda year: {"literal": f"BC{whole(year):04}"}),
    (r"(?:ad|a\.d\.) ?(\d{1,4})", lambda year: {"year": int(year), "era": Era.AD}),
    (r"(\d{1,4}) (?:(?-i:AD|CE)|a\.d\.)", lambda year: {"year": int(year), "era": Era.AD}),
    (r"(1\d)00'?s", lambda digits: {"literal": digits}),
    (r"([12]\d\d)0'?s", lambda digits: {"literal": digits}),
    (r"'?([1-9]0)'?s", lambda digits: year_slots(digits) | {"unit": Grain.DECADE}),
    (
        rf"({any_of(word[:-1] for word in TENS)})ies",
        lambda stem: {"short_year": whole(f"{stem}y"), "unit": Grain.DECADE},
    ),
    (
        rf"({ORDINAL})[- ]centur(?:y|ies)(?:( {_BC})| (?-i:AD|CE))?",
        lambda nth, era: {"literal": f"{'BC' if era else ''}{whole(nth) - 1:02}"},
    ),
    (
        rf"(?:fiscal )?({ORDINAL}|final)[- ](?:fiscal[- ])?quarter",
        lambda nth: division_slots(Grain.QUARTER, nth),
    ),
    (r"last quarter(?= of\b)", division_slots(Grain.QUARTER, "last")),
    (r"q([1-4])", lambda nth: division_slots(Grain.QUARTER, nth)),
    (rf"{_WHICH_HALF} half of(?= (?:the|this|last|next) {_NOT_A_YEAR})", {"edge": True}),
    (rf"({_WHICH_HALF})[- ]half", lambda nth: division_slots(Grain.HALF, nth)),
    (r"h([12])(?= \d{4})", lambda nth: division_slots(Grain.HALF, nth)),
    (
        r"winter (?:of )?(\d{4})[-/](?:\d\d){1,2}(?![-/]\d)",
        lambda year: season_slots("winter") | {"year": int(year) + 1},
    ),
    (rf"({any_of(SEASON_NAMES)})(?:time|s(?= of \d{{4}}))?", season_slots),
    (rf"({any_of(SEASON_NAMES)})s", lambda name: season_slots(name) | {"recurring": True}),
]
YEARS: list[Term] = [
    (
        rf"(?:the year |fy ?|{_ACCOUNTING}(?: year)? )?(1\d{{3}}|2[01]\d\d)(?![.,]\d|%)"
        rf"(?: {_ACCOUNTING} year)?",
        year_slots,
    ),
    (r"(?:'|fy ?)(\d\d)", year_slots),
    (
        rf"(eighteen|nineteen|twenty)[- ](?=ten|eleven|twelve|\w+teen|\w+ty)({SMALL})",
        lambda century, rest: {"year": 100 * whole(century) + whole(rest)},
    ),
    (rf"(?:the year )?(two thousand(?: (?:and )?{SMALL})?)", lambda year: {"year": whole(year)}),
]
