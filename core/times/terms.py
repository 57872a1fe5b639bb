"""List the grammar's terms: each is a pattern, with the slots of a ``Phrase`` that it fills.

The first pattern that matches wins, so longer forms stand before their parts. Patterns ignore
case, and a space in one stands for any short run of white space.
"""

from __future__ import annotations

from collections.abc import Callable

from timeloom.core.times.calendar import Grain
from timeloom.core.times.holidays import HOLIDAYS
from timeloom.core.times.numbers import CARDINAL, ORDINAL, SMALL, TENS, any_of, number, whole
from timeloom.core.times.phrase import Clock, Count, Direction, Era, Pointer
from timeloom.core.times.slots import (
    SEASON_NAMES,
    SHORT_UNITS,
    UNITS,
    Slots,
    amounts_slots,
    clock_slots,
    date_slots,
    division_slots,
    fiscal_slots,
    frequency_slots,
    month_slots,
    nth_slots,
    numbered_slots,
    numeric_date_slots,
    season_slots,
    spoken_clock_slots,
    stamp_slots,
    unit_slots,
    weekday_slots,
    year_slots,
    zoned,
)

Term = tuple[str, Slots | Callable[..., Slots]]

_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:\.(?=,? ?\d)|(?![a-z])))"
)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
# "Sat" and "Sun" are words and names too, so they need a word that leads to a day.
_CUED = r"(?:(?<=\bon\s)|(?<=since\s)|(?<=until\s)|(?<=last\s)|(?<=next\s)|(?<=for\s)(?!Sun))"
_PARTS = {"morning": "MO", "afternoon": "AF", "evening": "EV", "night": "NI", "lunchtime": "MI"}
_UNIT = any_of([*UNITS, "fortnight"])
_PLURAL = rf"(?:centuries|millennia|{_UNIT}s)"
_ANY_UNIT = rf"(?:{_PLURAL}|{_UNIT}|{any_of(SHORT_UNITS)}s?)"
_KIND = r"(?:(?:more|further|full|whole|straight|consecutive|successive|long|short|additional|extra"
_KIND += r"|business|working|trading|calendar|fiscal|financial|court|clear) )?"
# One word may describe a counted unit, as in "two bloody weeks".
_DESCRIBED = r"(?:(?:[a-z]{3,12}(?:y|al|ful|ous|ive|less|ent)|hard|lost|tense) (?=\w+s\b))?"
_FEW = r"(?:(?:a )?few|several|many|some|(?:tens|dozens|hundreds|thousands|millions) of)"
_DAY = rf"(?:{ORDINAL}|\d\d?(?![:.,]\d\d\b|,\d{{3}}\b|%| ?[ap]\.?m\b| b\.?c)|{SMALL}(?=[.,;]|\Z))"
_ZONE_NAME = (
    r"(?:(?:utc|gmt)(?: ?[+-]\d\d?(?::?\d\d)?)?|[ecmp][sd]t|(?-i:[ECMP]T)|bst|[cew]es?t|ist|jst"
    r"|kst|msk|sgt|hkt"
    r"|a[ecw][sd]t|nz[sd]t|ak[sd]t|hst|sast|local(?: time)?"
    r"|(?:eastern|central|pacific|mountain)(?: standard| daylight)? time"
    r"|(?-i:[A-Z][a-z]{3,12}) time)\b"
)
_ZONE = rf"(?: ?{_ZONE_NAME}| ?\({_ZONE_NAME}\))"
_MERIDIEM = r"([ap])(?:\. ?m\b\.?|m)"
_HMS = r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d{1,9})?)?"
_OFFSET = rf"(z|(?<=:\d\d:\d\d) ?[+-](?:0\d|1[0-4]):?[03]0(?!:)|\+\d\d:?\d\d|{_ZONE})?"
_BC = r"(?:bce?\b|b\. ?c\b\.?(?:e\b\.?)?)"
# "2005-06" is a range of years, where "2005-03" can only be a month.
_YEAR_RANGE = any_of(f"{first:02}-{last:02}" for last in range(13) for first in range(last))
_ACCOUNTING = r"(?:fiscal|financial|calendar)"
_WHICH_HALF = r"(?:first|second|1st|2nd|last|latter)"
_NOT_A_YEAR = r"(?:'?\d+0'?s|\w+ties|(?:\w+[- ])?century|decade|month|week)\b"
_TIMES = rf"(once|twice|thrice|(?:\d\d?|{SMALL})(?: times| ?x))"
_IN_PART = (
    r"(?:(?:in the|this|that) (?:morning|afternoon|evening)|(?:at|last|that) night|tonight)\b"
)
_POST_OP = r"post-? ?op(?:erative)?"
_DOSES = {"bid": "2", "tid": "3", "tds": "3", "qid": "4", "qds": "4"}
_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_ADVERBS |= {"fortnightly": "fortnight", "monthly": "month", "quarterly": "quarter"}
_ADVERBS |= {"yearly": "year", "annually": "year", "annual": "year"}


_STAMPS: list[Term] = [
    (rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?)(?:[t_]{_HMS}{_OFFSET})?(?![-/.]\d)", zoned(date_slots)),
    (r"(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)?z?", date_slots),
    (rf"(\d{{4}})[-/]({_MONTH})[-/](\d\d?)", date_slots),
    (rf"({_MONTH})[-/](\d\d?)[-/](\d{{4}})", lambda m, d, year: date_slots(year, m, d)),
    (
        rf"({_MONTH}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?:[-/]?| (?=\d{{4}}\.\d))"
        r"((?:19|20)\d\d)",
        lambda month, year: month_slots(month) | year_slots(year),
    ),
    (
        rf"(1\d{{3}}|20\d\d)(?u:[^\S\n])({_MONTH})(?: (\d\d?))?(?= ?[-:\u2014](?!\w))",
        lambda year, m, d: date_slots(year, m, d) if d else month_slots(m) | year_slots(year),
    ),
    (r"((?:19|20)\d\d)[- ]?(q[1-4]|h[12])", lambda year, part: fiscal_slots(part, year)),
    (r"(q[1-4]|h[12])(?:[-/']| ?(?:fy|cy) ?'?| ')(\d{4}|\d\d)", fiscal_slots),
    (r"([1-4]q|(?-i:[12]H))(?: ?(?:fy)?'?(?=\d{4})|fy|')?(\d{4}|\d\d)", fiscal_slots),
    (r"(\d{4}-w\d\d(?:-[1-7])?)", lambda week: {"literal": week.upper()}),
    (
        rf"(\d\d?)[-/]?({_MONTH})[-/]?(\d{{4}}|\d\d)(?::{_HMS}{_OFFSET})?",
        zoned(lambda day, month, year, *time: date_slots(year, month, day, *time)),
    ),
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
    (r"(\d\d?)/52", lambda count: amounts_slots(int(count), "week")),
    (r"(?<!/)([0-3]?\d)/([0-3]?\d)(?![/%]|\.\d)", numeric_date_slots),
]
_CLOCKS: list[Term] = [
    (rf"(\d\d?|{SMALL})(?:[:.](\d\d)(?::(\d\d))?)? ?{_MERIDIEM}({_ZONE})?", zoned(clock_slots)),
    (
        rf"{_HMS}(?: ?(?:hours|hrs|h)\b)?{_OFFSET}(?!:\d)",
        zoned(lambda *time: clock_slots(time[0], time[1], time[2], None)),
    ),
    (
        rf"([01]\d|2[0-3])\.?([0-5]\d)()(?:({_ZONE})|(?<=0\d{{3}}) ?(?:hours|hrs))",
        zoned(stamp_slots),
    ),
    (
        rf"(half|(?:a )?quarter|(?:\d\d?|{SMALL})(?= minutes| past))(?: minutes)? (past|to) "
        rf"(\d\d?|{SMALL})(?: ?{_MERIDIEM}| o'clock)?(?![- ]{_ANY_UNIT}\b)",
        spoken_clock_slots,
    ),
    (
        rf"(\d\d?|{SMALL})(?: o'clock|(?= {_IN_PART}))",
        lambda hour: clock_slots(hour, None, None, None),
    ),
    (r"(0\d|2[23])([0-5]\d)()(?![.,]\d|%| ?h(?:ou)?rs| b\.?c)(?:h|z)?", stamp_slots),
    (r"([01]?\d|2[0-3])h([0-5]\d)()", stamp_slots),
    (
        r"(?:(?<=night\sat\s)|(?<=ning\sat\s)|(?<=noon\sat\s))"
        rf"(1[0-2]|\d|{SMALL})(?=[.,;](?!\d)| and| when|\Z)",
        lambda hour: clock_slots(hour, None, None, None),
    ),
    (rf"(?:12 )?(?:noon|midday){_ZONE}?", {"clock": Clock(12)}),
    (rf"(?:12 )?midnight{_ZONE}?", {"clock": Clock(24)}),
]
_COUNTS: list[Term] = [
    (
        rf"(?:pod|{_POST_OP} day) ?[#-]? ?(\d{{1,3}}|{SMALL})",
        lambda n: numbered_slots("surgery", n),
    ),
    (rf"{_POST_OP} (week|month) (\d{{1,3}})", lambda unit, n: numbered_slots("surgery", n, unit)),
    (rf"({ORDINAL}) {_POST_OP} (day|week|month)", lambda *g: numbered_slots("surgery", *g)),
    (rf"day (\d{{1,3}}|{SMALL}) of life", lambda n: numbered_slots("birth", n)),
    (rf"(?:day of life|dol) #?(\d{{1,3}}|{SMALL})", lambda n: numbered_slots("birth", n)),
    (
        rf"(?:(?:hospital(?:i[sz]ation)? )?day #? ?|hd ?#? ?|d )(\d{{1,3}}|{SMALL})"
        rf"(?![,:.]\d| {_PLURAL})",
        lambda n: numbered_slots("admission", n),
    ),
    (
        rf"({ORDINAL}) (?:hospital day|day(?! of {_MONTH}| in {_MONTH}))",
        lambda n: numbered_slots("admission", n),
    ),
    (
        rf"({CARDINAL}) (day|week|month|year)s? of age",
        lambda n, unit: {"count": Count("birth", whole(n), UNITS[unit])},
    ),
    (
        r"week (\d\d?)(?= after| post| of (?:hos|adm))",
        lambda n: numbered_slots("admission", n, "week"),
    ),
    (
        rf"(?:the )?age (?:of )?(\d{{1,3}}|{SMALL})(?: (day|week|month|year)s?)?",
        lambda n, unit: {"count": Count("birth", whole(n), UNITS[unit or "year"])},
    ),
]
_DATES: list[Term] = [
    *[(f"(?:{pattern})", {"holiday": pattern}) for pattern in HOLIDAYS],
    (
        rf"({ORDINAL}(?! day of {_MONTH})|last|final) ({_WEEKDAY}|day|weekend|week)"
        rf"(?= (?:of|in) (?:{_MONTH}|\d{{4}})\b)",
        nth_slots,
    ),
    (
        rf"({_MONTH}) (?:the )?({_DAY})(?![- ]{_ANY_UNIT}\b)",
        lambda m, d: date_slots(None, m, d),
    ),
    (
        rf"(\d\d?) ({_MONTH}) ([1-9]\d\d)(?=[.,;)](?!\d)| (?:and|at|in|the|he|she)\b|\Z)",
        lambda day, month, year: date_slots(None, month, day) | {"year": int(year)},
    ),
    (rf"(?:this )?({ORDINAL}) day of ({_MONTH})", lambda d, m: date_slots(None, m, d)),
    (rf"(\d\d?)\. ({_MONTH})(?=,| \d{{4}})", lambda d, m: date_slots(None, m, d)),
    (rf"({ORDINAL}|\d\d?) (?:of )?({_MONTH})", lambda d, m: date_slots(None, m, d)),
    (
        r"(\d\d?)(?:st|nd|rd|th)(?= of (?:th(?:at|is|e same|e following|e next)|next|last) month)",
        lambda day: {"day": int(day)},
    ),
    (rf"({_MONTH})", month_slots),
    (rf"({_WEEKDAY})s", lambda name: weekday_slots(name) | {"recurring": True}),
    (
        rf"({_WEEKDAY}|(?:mon|tues?|wed|thu|thurs?|fri|sat|sun)(?=\.?,? (?:\d|{_MONTH})))",
        weekday_slots,
    ),
    (
        rf"((?-i:Tues?|Weds|Thurs?|Fri|{_CUED}(?:Mon|Wed|Thu|Sat|Sun))(?! (?-i:[A-Z][a-z])))",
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
    (rf"({any_of(SEASON_NAMES)})(?:time)?", season_slots),
    (rf"({any_of(SEASON_NAMES)})s", lambda name: season_slots(name) | {"recurring": True}),
]
_AMOUNTS: list[Term] = [
    (rf"({any_of(_ADVERBS)})", lambda word: amounts_slots(1, _ADVERBS[word], recurring=True)),
    (rf"{_TIMES}(?: (?:an?|per|each|every) |/|-a-)({_UNIT})", frequency_slots),
    (
        rf"{_TIMES}[- ]({any_of(_ADVERBS)})",
        lambda times, word: frequency_slots(times, _ADVERBS[word]),
    ),
    (rf"per ({_UNIT})", lambda unit: amounts_slots(1, unit, recurring=True)),
    (rf"every (?:other|second) ({_UNIT})", lambda unit: amounts_slots(2, unit, recurring=True)),
    (
        r"q\.? ?(?:\d\d?-)?(\d\d?) ?(h|hrs?|hours?|d|days?|wks?|weeks?|mins?)",
        lambda count, unit: amounts_slots(int(count), unit, recurring=True),
    ),
    (
        r"((?-i:BID|TID|QID|TDS|QDS|QD|QHS|QAM)|tid|qid|qd|qhs|[btq]\.i\.d\.?)",
        lambda sig: frequency_slots(_DOSES.get(sig.replace(".", ""), "once"), "day"),
    ),
    (
        rf"[x\u00d7] ?(\d{{1,3}}) ?({_ANY_UNIT}|w)",
        lambda count, unit: amounts_slots(int(count), "wk" if unit == "w" else unit),
    ),
    (
        rf"({_UNIT}) (after next|before last)(?! (?:{_WEEKDAY}|{_UNIT}|night|{_MONTH}))",
        lambda unit, way: (
            amounts_slots(2, unit)
            | {"direction": Direction.HENCE if way == "after next" else Direction.AGO}
        ),
    ),
    (rf"(?:a )?half(?: an?)?[- ]({_UNIT})", lambda unit: amounts_slots(0.5, unit)),
    (r"(?:a )?quarter(?: of an?)?[- ](hour|century)", lambda unit: amounts_slots(0.25, unit)),
    (
        rf"({CARDINAL}|an?)(?:[- ]and[- ](?:a[- ])?half| 1/2| ?½)[- ]({_ANY_UNIT})",
        lambda count, unit: amounts_slots(number(count) + 0.5, unit),
    ),
    (
        rf"({CARDINAL}|an?) ({_ANY_UNIT}) and a half",
        lambda count, unit: amounts_slots(number(count) + 0.5, unit),
    ),
    (
        rf"({ORDINAL}) (?:straight|consecutive|successive) ({_UNIT})",
        lambda nth, unit: amounts_slots(whole(nth), unit),
    ),
    (rf"(?:a )?couple (?:of )?{_KIND}({_PLURAL})", lambda unit: amounts_slots(2, unit)),
    (rf"{_FEW}[- ]{_KIND}({_PLURAL}|{_UNIT})", lambda unit: amounts_slots(None, unit)),
    (
        r"(?!(?:19|20)\d\d (?:fiscal )?(?:second|quarter)\b|(?:19|20)\d\d (?:fiscal|financial) )"
        rf"(?:{CARDINAL}(?: to | or |-(?=\d)))?({CARDINAL})(?: \(\d{{1,4}}\))?"
        rf"(?:-| |(?<=\d)){_KIND}{_DESCRIBED}({_ANY_UNIT})"
        r"(?:[- ](?:long|old))?",
        lambda count, unit: amounts_slots(number(count), unit),
    ),
    (rf"(?:an?|another) {_KIND}({_UNIT})(?:-?long)?", lambda unit: amounts_slots(1, unit)),
    (rf"({_UNIT})-?long", lambda unit: amounts_slots(1, unit)),
    (rf"({_UNIT})(?=-(?:ago|earlier|old))", lambda unit: amounts_slots(1, unit)),
    (r"weekends", {"unit": Grain.WEEKEND, "recurring": True}),
    (rf"({_PLURAL})(?:-(?:long|old))?", lambda unit: amounts_slots(None, unit)),
]
_YEARS: list[Term] = [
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
_WORDS: list[Term] = [
    (r"day before yesterday", {"days_from_today": -2}),
    (r"day after tomorrow", {"days_from_today": 2}),
    (r"yesterday", {"days_from_today": -1}),
    (r"today", {"days_from_today": 0}),
    (r"tomorrow|tmrw", {"days_from_today": 1}),
    (r"(?<=the\s)morrow", {"unit": Grain.DAY, "pointer": Pointer.FOLLOWING}),
    (r"tonight", {"days_from_today": 0, "part": "NI"}),
    (r"overnight", {"part": "NI", "pointer": Pointer.LAST}),
    (r"dawn|daybreak|sunrise|(?:early|small)(?: morning)? hours(?= of| on)", {"part": "MO"}),
    (r"(?:(?<=\d\s)|(?<=this\s)|(?<=day\s))(?-i:AM)", {"part": "MO"}),
    (r"(?:(?<=\d\s)|(?<=this\s)|(?<=day\s))(?-i:PM)", {"part": "AF"}),
    (r"dusk|sunset|nightfall", {"part": "EV"}),
    (rf"({any_of(_PARTS)})", lambda part: {"part": _PARTS[part]}),
    (rf"({any_of(_PARTS)})s", lambda part: {"part": _PARTS[part], "recurring": True}),
    (r"(year|month)(?:-|'s | )end", lambda unit: unit_slots(unit) | {"edge": True}),
    (r"mid-?(year|week|month)", lambda unit: unit_slots(unit) | {"edge": True}),
    (r"new year", {"unit": Grain.YEAR, "pointer": Pointer.COMING}),
    (rf"{_KIND}({_UNIT})", unit_slots),
    (r"(?:or so )?ago", {"direction": Direction.AGO}),
    (
        rf"from (?:now|today)|from(?= (?:{_WEEKDAY}|tomorrow)(?! to| until| thr))|hence",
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
    (r"(?:this )?past", {"pointer": Pointer.PAST}),
    (r"(?:this )?(?:up|forth)?coming|ahead|to come", {"pointer": Pointer.COMING}),
    (r"this|current", {"pointer": Pointer.THIS}),
    (r"last", {"pointer": Pointer.LAST}),
    (r"next", {"pointer": Pointer.NEXT}),
    (r"recent", {"pointer": Pointer.RECENT}),
    (r"latest", {"pointer": Pointer.LATEST}),
    (r"first|final", {"pointer": Pointer.FIRST}),
    (r"(?:that )?same|that", {"pointer": Pointer.THAT}),
    (r"previous|preceding|prior", {"pointer": Pointer.PREVIOUS}),
    (r"following|subsequent|ensuing", {"pointer": Pointer.FOLLOWING}),
    (r"every|each", {"recurring": True}),
    (
        r"early|late|mid|(?:end|start|beginning|middle|close|turn|rest|(?:early|latter) part) of",
        {"edge": True},
    ),
    (r"the", {"definite": True}),
]
TERMS = _STAMPS + _CLOCKS + _COUNTS + _DATES + _AMOUNTS + _YEARS + _WORDS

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
    (r"some ?day|a later date", {"reference": "FUTURE_REF"}),
]
