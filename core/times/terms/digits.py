"""List the terms for dates written in digits, and for clock times."""

from __future__ import annotations

from timeloom.core.times.numbers import SMALL, any_of
from timeloom.core.times.phrase import Clock
from timeloom.core.times.slots import (
    amounts_slots,
    clock_slots,
    date_slots,
    fiscal_slots,
    month_slots,
    numeric_date_slots,
    spoken_clock_slots,
    stamp_slots,
    year_slots,
    zoned,
)
from timeloom.core.times.terms.patterns import ANY_UNIT, MONTH, Term

_ZONE_NAME = (
    r"(?:(?:utc|gmt)(?: ?[+-]\d\d?(?::?\d\d)?)?|[ecmp][sd]t|(?-i:[ECMP]T)|bst|[cew]es?t|ist|jst"
    r"|kst|msk|sgt|hkt"
    r"|a[ecw][sd]t|nz[sd]t|ak[sd]t|hst|sast|local(?: time)?"
    r"|(?:eastern|central|pacific|mountain)(?: standard| daylight)? time"
    r"|(?-i:[A-Z][a-z]{3,12}) time)\b"
)
_ZONE = rf"(?: ?{_ZONE_NAME}| ?\({_ZONE_NAME}\))"
_SHORT_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
_MERIDIEM = r"([ap])(?:\. ?m\b\.?|m)"
_HMS = r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d{1,9})?)?"
_OFFSET = rf"(z|(?<=:\d\d:\d\d) ?[+-](?:0\d|1[0-4]):?[03]0(?!:)|\+\d\d:?\d\d|{_ZONE})?"
# "2005-06" is a range of years, where "2005-03" can only be a month.
_YEAR_RANGE = any_of(f"{first:02}-{last:02}" for last in range(13) for first in range(last))
_TWO_DAYS = any_of(f"{day}/{day + 1}" for day in range(1, 31))
_IN_PART = (
    r"(?:(?:in the|this|that) (?:morning|afternoon|evening)|(?:at|last|that) night|tonight"
    r"|the (?:night|evening) before|the (?:next|following) morning)\b"
)

STAMPS: list[Term] = [
    (rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?)(?:[t_]{_HMS}{_OFFSET})?(?![-/.]\d)", zoned(date_slots)),
    (r"(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)?z?", date_slots),
    (rf"(\d{{4}})[-/]({MONTH})[-/](\d\d?)", date_slots),
    (rf"({MONTH})[-/](\d\d?)[-/](\d{{4}})", lambda m, d, year: date_slots(year, m, d)),
    (
        rf"({MONTH}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:[-/]?| (?=\d{{4}}\.\d))"
        r"((?:19|20)\d\d)",
        lambda month, year: month_slots(month) | year_slots(year),
    ),
    (
        rf"(1\d{{3}}|20\d\d)(?u:[^\S\n])({MONTH})(?: (\d\d?))?(?= ?[-:\u2014](?!\w))",
        lambda year, m, d: date_slots(year, m, d) if d else month_slots(m) | year_slots(year),
    ),
    (r"((?:19|20)\d\d)[- ]?(q[1-4]|h[12])", lambda year, part: fiscal_slots(part, year)),
    (r"(q[1-4]|h[12])(?:[-/']| ?(?:fy|cy) ?'?| ')(\d{4}|\d\d)", fiscal_slots),
    (r"([1-4]q|(?-i:[12]H))(?: ?(?:fy)?'?(?=\d{4})|fy|')?(\d{4}|\d\d)", fiscal_slots),
    (r"(\d{4}-w\d\d(?:-[1-7])?)", lambda week: {"literal": week.upper()}),
    (
        rf"(\d\d?)[-/]?({MONTH})[-/]?(\d{{4}}|\d\d)(?::{_HMS}{_OFFSET})?",
        zoned(lambda day, month, year, *time: date_slots(year, month, day, *time)),
    ),
    (
        rf"(\d\d?) ({_SHORT_MONTH}) (\d\d)(?=[.,;)](?!\d)|\s*[|\n]|\Z|: | at | - | \d\d:?\d\d\b)",
        lambda day, month, year: date_slots(year, month, day),
    ),
    (rf"(?<!-)(\d\d?)-({_SHORT_MONTH})(?!-|\.? \d)", lambda day, m: date_slots(None, m, day)),
    (r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![-/.]\d)", numeric_date_slots),
    (
        r"(0?[1-9]|1[0-2])/((?:19|20)\d\d)",
        lambda month, year: month_slots(month) | year_slots(year),
    ),
    (
        rf"(?!\d\d{_YEAR_RANGE})((?:19|20)\d\d)-(0[1-9]|1[0-2])"
        r"(?!-\d| (?:season|campaign|(?:\w+ )?year))",
        lambda year, month: month_slots(month) | year_slots(year),
    ),
    # "The night of 14/15 November" bears the date of its evening.
    (rf"(?={_TWO_DAYS}\b)(\d+)/\d+ ({MONTH})", lambda day, month: date_slots(None, month, day)),
    (r"([1-4]?\d)/52", lambda count: amounts_slots(int(count), "week")),
    (r"(?<!/)([0-3]?\d)/([0-3]?\d)(?![/%]|\.\d)", numeric_date_slots),
]

CLOCKS: list[Term] = [
    (rf"(\d\d?|{SMALL})(?:[:.](\d\d)(?::(\d\d))?)? ?{_MERIDIEM}({_ZONE})?", zoned(clock_slots)),
    (
        rf"{_HMS}(?: ?(?:hours|hrs|h)\b)?{_OFFSET}(?!:\d)",
        zoned(lambda *time: clock_slots(time[0], time[1], time[2], None)),
    ),
    (
        rf"([01]\d|2[0-3])\.?([0-5]\d)()(?:(z|{_ZONE})|(?<=0\d{{3}}) ?(?:hours|hrs))",
        zoned(stamp_slots),
    ),
    (
        rf"(half|(?:a )?quarter|(?:\d\d?|{SMALL})(?= minutes| past))(?: minutes)? (past|to) "
        rf"(\d\d?|{SMALL}|midnight|noon)(?: ?{_MERIDIEM}| o'clock)?(?![- ]{ANY_UNIT}\b)",
        spoken_clock_slots,
    ),
    (
        rf"(\d\d?|{SMALL})(?: o'clock|(?= {_IN_PART}))",
        lambda hour: clock_slots(hour, None, None, None),
    ),
    (r"(0\d|2[23])([0-5]\d)()(?![.,]\d|%| ?h(?:ou)?rs| b\.?c)(?:h|z)?", stamp_slots),
    (r"([01]?\d|2[0-3])h([0-5]\d)()", stamp_slots),
    (
        r"(?:(?<=night\sat\s)|(?<=ning\sat\s)|(?<=noon\sat\s)|(?<=morrow\sat\s))"
        rf"(1[0-2]|\d|{SMALL})(?=[.,;](?!\d)| and| when|\Z)",
        lambda hour: clock_slots(hour, None, None, None),
    ),
    (rf"(?:12 )?(?:noon|midday){_ZONE}?", {"clock": Clock(12)}),
    (rf"(?:12 )?midnight{_ZONE}?", {"clock": Clock(24)}),
]
