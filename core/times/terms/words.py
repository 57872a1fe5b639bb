"""List the terms that are plain words: "yesterday", "ago", "next", "early"."""

from __future__ import annotations

from timeloom.core.times.calendar import Grain
from timeloom.core.times.numbers import any_of, whole
from timeloom.core.times.phrase import Direction, Pointer
from timeloom.core.times.slots import (
    SHORT_UNITS,
    clock_slots,
    unit_slots,
    weekday_slots,
)
from timeloom.core.times.terms.patterns import KIND, PARTS, UNIT, WEEKDAY, Term

WORDS: list[Term] = [
    (r"day before yesterday", {"days_from_today": -2}),
    (r"day after tomorrow", {"days_from_today": 2}),
    (
        r"(?<=from\s)then(?= (?:until|till|to|through) )",
        {"repeats": True, "pointer": Pointer.THAT},
    ),
    (r"yesterday", {"days_from_today": -1}),
    (r"today", {"days_from_today": 0}),
    (r"tomorrow|tmrw", {"days_from_today": 1}),
    (r"(?<=the\s)morrow", {"unit": Grain.DAY, "pointer": Pointer.FOLLOWING}),
    (r"tonight", {"days_from_today": 0, "part": "NI"}),
    (r"overnight", {"part": "NI", "pointer": Pointer.LAST}),
    (r"dawn|daybreak|sunrise|(?:early|small)(?: morning)? hours(?= of| on)", {"part": "MO"}),
    (r"(?:(?<=\d\s)|(?<=this\s)|(?<=day\s))(?-i:AM)", {"part": "MO"}),
    (r"(?:(?<=\d\s)|(?<=this\s)|(?<=day\s))(?-i:PM)", {"part": "AF"}),
    (r"in (?:the )?(?-i:AM)(?! radio| band)", {"part": "MO", "days_from_today": 1}),
    (r"dusk|sunset|nightfall", {"part": "EV"}),
    (rf"({any_of(PARTS)})", lambda part: {"part": PARTS[part]}),
    (rf"({any_of(PARTS)})s", lambda part: {"part": PARTS[part], "recurring": True}),
    (r"(year|month)(?:-|'s | )end", lambda unit: unit_slots(unit) | {"edge": True}),
    (r"mid-?(year|week|month)", lambda unit: unit_slots(unit) | {"edge": True}),
    (r"(?:(?<=last\s)|(?<=next\s)|(?<=this\s))(yr|wk|mo)", lambda u: unit_slots(SHORT_UNITS[u])),
    (r"latest period", {"unit": Grain.QUARTER, "pointer": Pointer.LATEST}),
    (r"new year", {"unit": Grain.YEAR, "pointer": Pointer.COMING}),
    (rf"{KIND}({UNIT})", unit_slots),
    (r"(?:or so )?ago", {"direction": Direction.AGO}),
    (
        rf"from (?:now|today)|from(?= (?:{WEEKDAY}|tomorrow)(?! to| until| thr))|hence",
        {"direction": Direction.HENCE},
    ),
    (
        r"earlier|before(?:hand)?|previously|prior(?! (?:day|week|month|year))",
        {"direction": Direction.EARLIER},
    ),
    (r"(?:or so )?later|after(?:wards?)?|thereafter", {"direction": Direction.LATER}),
    (
        r"(?:right |just )?now(?:adays)?|currently|presently|these days|(?:at |the )present"
        r"|(?:at )?(?:the|this) moment",
        {"reference": "PRESENT_REF"},
    ),
    (r"recently|lately|formerly|once", {"reference": "PAST_REF"}),
    (
        r"(?:near |foreseeable )?future"
        r"|(?:soon|shortly)(?! after| before| there)|(?:near|short|long)[- ]term",
        {"reference": "FUTURE_REF"},
    ),
    (r"(?:this )?past(?! the)", {"pointer": Pointer.PAST}),
    (r"(?:this )?(?:up|forth)?coming|ahead|to come", {"pointer": Pointer.COMING}),
    (r"this|current", {"pointer": Pointer.THIS}),
    (r"last", {"pointer": Pointer.LAST}),
    (r"next", {"pointer": Pointer.NEXT}),
    (r"recent", {"pointer": Pointer.RECENT}),
    (r"latest", {"pointer": Pointer.LATEST}),
    (r"(?:first|final)(?! \w+ \w+s (?:later|thereafter))", {"pointer": Pointer.FIRST}),
    (r"(?:that )?same|that", {"pointer": Pointer.THAT}),
    (r"previous|preceding|prior", {"pointer": Pointer.PREVIOUS}),
    (r"following|subsequent|ensuing", {"pointer": Pointer.FOLLOWING}),
    (r"every|each", {"recurring": True}),
    (
        r"early|late|mid|end(?=-\d{4})"
        r"|(?:end|start|beginning|middle|close|turn|rest|(?:early|latter) part) of",
        {"edge": True},
    ),
    (r"the", {"definite": True}),
]

# These are times only when nothing else is in the span and something has marked it as one.
LAST_RESORTS: list[Term] = [
    (r"(\d\d?)\.(\d\d)", lambda hour, minute: clock_slots(hour, minute, None, None)),
    (r"(?:the )?(\d\d?(?:st|nd|rd|th))", lambda day: {"day": whole(day)}),
    (r"((?-i:Mon|Wed|Thu|Sat|Sun))", weekday_slots),
    (r"([1-9]\d{1,3})", lambda year: {"year": int(year)}),
    (r"(?:the )?(?:current|present)|this (?:time|point|stage)", {"reference": "PRESENT_REF"}),
    (
        r"(?:the )?(?:recent )?(?:past|recent)|previously|th(?:e|at) time|long ago",
        {"reference": "PAST_REF"},
    ),
    (r"then", {"repeats": True, "pointer": Pointer.THAT}),
    (r"some ?day|a later date", {"reference": "FUTURE_REF"}),
]
