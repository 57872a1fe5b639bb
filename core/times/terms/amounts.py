"""List the terms that count units: lengths, frequencies and numbered days."""

from __future__ import annotations

from timeloom.core.times.calendar import Grain
from timeloom.core.times.numbers import CARDINAL, ORDINAL, SMALL, any_of, number, whole
from timeloom.core.times.phrase import Count, Direction
from timeloom.core.times.slots import (
    UNITS,
    amounts_slots,
    frequency_slots,
    numbered_slots,
    weekday_slots,
)
from timeloom.core.times.terms.patterns import (
    ANY_UNIT,
    KIND,
    MONTH,
    PARTS,
    PLURAL,
    UNIT,
    WEEKDAY,
    Term,
)

# One word may describe a counted unit, as in "two bloody weeks".
_DESCRIBED = r"(?:(?:[a-z]{3,12}(?:y|al|ful|ous|ive|less|ent)|hard|lost|tense) (?=\w+s\b))?"
_FEW = r"(?:(?:a )?few|several|many|some|(?:tens|dozens|hundreds|thousands|millions) of)"
_TIMES = rf"(once|twice|thrice|(?:\d\d?|{SMALL})(?: times| ?x))"
_POST_OP = r"post-? ?(?:op(?:erative)?|procedur(?:e|al)|transplant)"
_ANCHOR_NAMES = {name: name for name in ("admission", "surgery", "discharge")}
_ANCHOR_NAMES |= {"presentation": "admission", "operation": "surgery"}
_DOSES = {"bid": "2", "tid": "3", "tds": "3", "qid": "4", "qds": "4"}
_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_ADVERBS |= {"fortnightly": "fortnight", "monthly": "month", "quarterly": "quarter"}
_ADVERBS |= {"yearly": "year", "annually": "year", "annual": "year"}

COUNTS: list[Term] = [
    (
        rf"(day|{any_of(PARTS)}) of (?:(?:the|his|her|your) )?({any_of(_ANCHOR_NAMES)})",
        lambda what, name: (
            {"count": Count(_ANCHOR_NAMES[name], 0, Grain.DAY)}
            | ({"part": PARTS[what]} if what in PARTS else {})
        ),
    ),
    (
        rf"(?:pod|{_POST_OP} day) ?[#-]? ?(\d{{1,3}}|{SMALL})",
        lambda n: numbered_slots("surgery", n),
    ),
    # Transplant units count from day 0, and back from it.
    (r"day ([+-]\d{1,3}|0)", lambda n: {"count": Count("surgery", int(n), Grain.DAY)}),
    (rf"{_POST_OP} (week|month) (\d{{1,3}})", lambda unit, n: numbered_slots("surgery", n, unit)),
    (rf"({ORDINAL}) {_POST_OP} (day|week|month)", lambda *g: numbered_slots("surgery", *g)),
    (rf"day (\d{{1,3}}|{SMALL}) of life", lambda n: numbered_slots("birth", n)),
    (rf"(?:day of life|dol) #?(\d{{1,3}}|{SMALL})", lambda n: numbered_slots("birth", n)),
    (
        rf"(?:(?:hospital(?:i[sz]ation)? )?day #? ?|hd ?#? ?|d )(\d{{1,3}}|{SMALL})"
        rf"(?![,:./]\d| {PLURAL})",
        lambda n: numbered_slots("admission", n),
    ),
    (
        rf"({ORDINAL}) (?:hospital day|day(?!-long| of {MONTH}| in {MONTH}))",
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
AMOUNTS: list[Term] = [
    (rf"({any_of(_ADVERBS)})", lambda word: amounts_slots(1, _ADVERBS[word], recurring=True)),
    (rf"{_TIMES}(?: (?:an?|per|each|every) |/|-a-)({UNIT})", frequency_slots),
    (
        rf"{_TIMES}[- ]({any_of(_ADVERBS)})",
        lambda times, word: frequency_slots(times, _ADVERBS[word]),
    ),
    (r"bi-?weekly", amounts_slots(2, "week", recurring=True)),
    (rf"per ({UNIT})", lambda unit: amounts_slots(1, unit, recurring=True)),
    (rf"every (?:other|second) ({UNIT})", lambda unit: amounts_slots(2, unit, recurring=True)),
    (
        r"q\.? ?(?:\d\d?-)?(\d\d?) ?(h|hrs?|hours?|d|days?|wks?|weeks?|mins?)",
        lambda count, unit: amounts_slots(int(count), unit, recurring=True),
    ),
    (
        r"((?-i:BID|TID|QID|TDS|QDS|QD|QHS|QAM)|tid|qid|qd|qhs|[btq]\.i\.d\.?)",
        lambda sig: frequency_slots(_DOSES.get(sig.replace(".", ""), "once"), "day"),
    ),
    (
        rf"[x\u00d7] ?(\d{{1,3}}) ?({ANY_UNIT}|w)",
        lambda count, unit: amounts_slots(int(count), "wk" if unit == "w" else unit),
    ),
    (
        rf"({UNIT}) (after next|before last)(?! (?:{WEEKDAY}|{UNIT}|night|{MONTH}))",
        lambda unit, way: (
            amounts_slots(2, unit)
            | {"direction": Direction.HENCE if way == "after next" else Direction.AGO}
        ),
    ),
    (
        r"(?<!for\s)(?:a|one) (week|fortnight)(?= (?:today|tomorrow)\b)",
        lambda unit: amounts_slots(1, unit) | {"direction": Direction.HENCE},
    ),
    (
        rf"(two|three|four) ({WEEKDAY})s ago",
        lambda count, day: (
            amounts_slots(whole(count) - 1, "week")
            | weekday_slots(day)
            | {"direction": Direction.AGO}
        ),
    ),
    (rf"(?:a )?half(?: an?)?[- ]({UNIT})", lambda unit: amounts_slots(0.5, unit)),
    (r"(?:a )?quarter(?: of an?)?[- ](hour|century)", lambda unit: amounts_slots(0.25, unit)),
    (
        rf"({CARDINAL}|an?)(?:[- ]and[- ](?:a[- ])?half| 1/2| ?½)[- ]({ANY_UNIT})",
        lambda count, unit: amounts_slots(number(count) + 0.5, unit),
    ),
    (
        rf"({CARDINAL}|an?) ({ANY_UNIT}) and a half",
        lambda count, unit: amounts_slots(number(count) + 0.5, unit),
    ),
    (
        rf"({ORDINAL}) (?:straight|consecutive|successive) ({UNIT})",
        lambda nth, unit: amounts_slots(whole(nth), unit),
    ),
    (
        rf"({SMALL}) (?:summers|winters|springs|autumns|seasons)(?= (?:later|earlier|ago))",
        lambda count: amounts_slots(whole(count), "year"),
    ),
    (rf"(?:a )?couple (?:of )?{KIND}({PLURAL})", lambda unit: amounts_slots(2, unit)),
    (rf"{_FEW}[- ]{KIND}({PLURAL}|{UNIT})", lambda unit: amounts_slots(None, unit)),
    (
        r"(?!(?:19|20)\d\d (?:fiscal )?(?:second|quarter)\b|(?:19|20)\d\d (?:fiscal|financial) )"
        rf"(?:{CARDINAL}(?: to | or |-(?=\d)))?({CARDINAL})(?: \(\d{{1,4}}\))?"
        rf"(?:-| |(?<=\d)){KIND}{_DESCRIBED}({ANY_UNIT})"
        r"(?:[- ](?:long|old))?",
        lambda count, unit: amounts_slots(number(count), unit),
    ),
    (rf"(?:an?|another) {KIND}({UNIT})(?:-?long)?", lambda unit: amounts_slots(1, unit)),
    (rf"({UNIT})-?long", lambda unit: amounts_slots(1, unit)),
    (rf"({UNIT})(?=-(?:ago|earlier|old))", lambda unit: amounts_slots(1, unit)),
    (r"weekends", {"unit": Grain.WEEKEND, "recurring": True}),
    (rf"({PLURAL})(?:-(?:long|old))?", lambda unit: amounts_slots(None, unit)),
]
