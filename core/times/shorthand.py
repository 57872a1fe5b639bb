"""Read digits that only their setting explains: "at 1425", "for 3/7"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain
from timeloom.core.times.numbers import SMALL
from timeloom.core.times.phrase import Amount, Direction, Phrase
from timeloom.core.times.slots import clock_slots, date_slots, military_clock, month_slots

_DIGITS = re.compile(r"(?:(?:about|around|approximately)\s+)?(\d{4})(\s?(?:hours|hrs|h)\b)?")
_HEDGE = r"(?:(?:about|around|approximately|approx\.?|roughly)\s+)?"
AT_HOUR = re.compile(rf"(?:\bat\s+|@\s?){_HEDGE}$", re.IGNORECASE)
_BY_HOUR = re.compile(
    rf"(?:\b(?:by|until|till|from|between|before|since)\s+{_HEDGE}|\b(?:About|Around)\s+"
    r"|\d{4}(?:\s?h\w*)?(?:\s+(?:to|and)\s+|\s?-\s?)|\d{4},?\s+)$"
)
_ABOUT = re.compile(r"(?<!\bin )(?<!\bor )\b(?:about|approximately)\s+$")
_LEVEL = re.compile(r"\b(?:stood|valued|priced|put|estimated|peaked|look\w*|U\.S\.|F\.\dd|Id\.),? ")
_NOUN = re.compile(r"\s+(?:prices|levels|rates|values|of\b|[A-Z][a-z]+ (?:St|Ave|Road|Rd|Dr|Bl))")
_AFTER_DAY = re.compile(r"(?:/\d\d?,?|\dth|day) $")
_LINE_START = re.compile(r"(?:\A|\n)[-*|\s]{0,4}$")
# British wards write three days as 3/7 and three months as 3/12.
_FRACTION = re.compile(r"(\d\d?)/(7|12)(\s+ago)?")
_DOTTED = re.compile(r"([0-2]\d|3[01])\.(0[1-9]|1[0-2])")
_HOUR = re.compile(rf"1[0-2]|[1-9]|{SMALL}")
_DAY_FIRST = re.compile(r"(?:1[3-9]|[23]\d)[/.]\d\d?[/.](?:20)?(\d\d)\b")
_MONTH_AND_YEAR = re.compile(r"(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec) (\d\d)")
LASTING = re.compile(r"\b(?:for|x|over|last|past)\s+$")
LASTED = re.compile(r"\s+(?:ago|history|hx)\b")


def read_shorthand(text: str, times: Sequence[Mention], dated: bool) -> dict[str, Phrase]:
    """Give, by id, the phrases of the times that the grammar alone would misread."""
    found: dict[str, Phrase] = {}
    digits = {time.id: _DIGITS.fullmatch(text, time.start, time.end) for time in times}
    # One "0830" shows that the other four-digit numbers of a log are hours too.
    log = any(each and each[1].startswith("0") for each in digits.values())
    # So do lines that open with 1412 and 1440, in a text that has no other trace of those years.
    early = [time for time in times if (each := digits[time.id]) and each[1] < "1800"]
    opening = [t for t in early if _LINE_START.search(text, max(t.start - 8, 0), t.start)]
    if len(opening) > 1 and (dated or re.search(r"\d/\d\d?/\d\d", text)):
        hours = all(military_clock(int(time.text)) for time in opening if time.text.isdigit())
        log |= hours and not re.search(r"\b[Ii]n 1[0-7]\d\d\b|centur", text)
    # Where one such number is an hour, "about 1830" is another.
    timed = log or any(digits[t.id] and is_hour(text, t.start, t.end) for t in times)
    modern = dated or any(re.search(r"[a-z],? (?:19|20)\d\d$", time.text) for time in times)
    dots_dates = any(re.search(r"\d\.\d\d\.\d\d", time.text) for time in times)
    # Notes that write 17/1/24 mean a month and its year by "Dec 23".
    day_first = [each for time in times if (each := _DAY_FIRST.match(time.text))]
    years = {f"{int(each[1]) + step:02}" for each in day_first for step in range(-10, 2)}
    previous = -9
    for time in times:
        before = max(time.start - 32, 0), time.start
        if (match := digits[time.id]) and (clock := military_clock(int(match[1]))):
            opens = _LINE_START.search(text, *before)
            marked = match[2] and (opens or _BY_HOUR.search(text, *before))
            in_log = log and (opens or match[1] < "1800" or _AFTER_DAY.search(text, *before))
            in_log = in_log or (timed and _ABOUT.search(text, *before))
            in_log = in_log or (
                timed
                and modern
                and not "1800" < match[1] < "2040"
                and _BY_HOUR.search(text, *before)
            )
            ranged = (
                text[previous : time.start].strip() in ("-", "to", "and") if previous > 0 else 0
            )
            if marked or in_log or ranged or is_hour(text, time.start, time.end):
                found[time.id] = Phrase(clock=clock)
            previous = time.end if time.id in found or match[1].startswith("0") else -9
            continue
        previous = -9
        if _HOUR.fullmatch(time.text) and AT_HOUR.search(text, *before):
            found[time.id] = Phrase(**clock_slots(time.text, None, None, None))
        if (month := _MONTH_AND_YEAR.fullmatch(time.text)) and month[2] in years:
            found[time.id] = Phrase(**month_slots(month[1].lower()), year=2000 + int(month[2]))
        dotted = _DOTTED.fullmatch(text, time.start, time.end)
        if dotted and dots_dates and not AT_HOUR.search(text, *before):
            found[time.id] = Phrase(**date_slots(None, dotted[2], dotted[1]))
        if (part := _FRACTION.fullmatch(text, time.start, time.end)) and (
            LASTING.search(text, *before) or LASTED.match(text, time.end)
        ):
            amount = Amount(int(part[1]), Grain.DAY if part[2] == "7" else Grain.MONTH)
            ago = Direction.AGO if text.startswith(" ago", time.end) else None
            found[time.id] = Phrase(amounts=(amount,), direction=ago)
    return found


def is_hour(text: str, start: int, end: int) -> bool:
    """Tell whether four digits follow "at" as an hour does, and not as a level or an address."""
    before = max(start - 32, 0), start
    at = AT_HOUR.search(text, *before)
    return bool(at and not _LEVEL.search(text, *before) and not _NOUN.match(text, end))
