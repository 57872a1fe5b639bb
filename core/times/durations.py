"""Tell from its sentence whether an amount is a length, or counts to a point."""

from __future__ import annotations

import re
from dataclasses import replace

from timeloom.core.document import Mention
from timeloom.core.times.anchors import AnchorLink, link_after
from timeloom.core.times.calendar import Grain
from timeloom.core.times.phrase import Direction, Phrase, Pointer
from timeloom.core.times.tense import has_verb
from timeloom.core.times.usage import Other, Usage

_THROUGHOUT = re.compile(r"\b(?:over|in|within|for|during|throughout)\s+$", re.IGNORECASE)
_ANY = re.compile(r"\ban?\s+(?:typical|average|normal|given|single)\s+$")
_AFTER = re.compile(r"\bafter\s+$", re.IGNORECASE)
_AFTER_THAT = re.compile(r" after that(?=[,.;]| (?:he|she|they|we|I|it|the|an?)\b)")
_AT = re.compile(r"\b(?:at|on)\s+(?:(?:the|his|her|a)\s+)?$", re.IGNORECASE)
_FOLLOW_UP = re.compile(r"'?\s+(?:of\s+)?follow[- ]?up\b")
_IN_FUTURE = re.compile(
    r"\b(?:will|'ll|due|expected to|opens|begins|starts)\b(?:(?!first|est\b|most)[^.,;])*\sin\s+"
    r"(?:\d+(?:-| to ))?$"
)
# An order in a plan has no verb to show its tense: "Repeat scan in 6 weeks".
_APPOINTMENT = re.compile(
    r"(?:(?:^|[.:;\n]\s{0,3}-?\s?|\bto |, (?=f/u|rtc|recheck))"
    r"(?:\w+(?<!ed) (?=check|clinic|visit|labs|bloods|scan))?"
    r"(?:follow[- ]?up|f/u|return|repeat|(?:re)?check|review|rtc|see|reassess|\w+scopy|clinic|visit"
    r"|labs|bloods|scan)|\b(?:please|should)|, to be \w+ed)\b"
    r"(?:(?!\b(?:was|were|had|\w+ed)\b)[^.;\n])*\sin\s+(?:\d+(?:-| to ))?$",
    re.IGNORECASE,
)
ENDED = re.compile(r"\s+(?:end(?:ed|ing)\b|to(?=\s+[A-Z]))")
_SOME_DAY = re.compile(r"\b(?:will|may|might|could) $")
RETURN = re.compile(
    r"(?:\A|[.:;,\n] ?)(?:\w+ )?"
    r"(?:RTC|Return|[Ff]/[Uu]|[Ff]ollow[- ]?up|[Rr]echeck|[Rr]eview|visit) (?:\d+(?:-| to ))?$"
)
_VERBLESS = re.compile(
    r"[.:;\n] ?(?:- )?(?:(?!\w+(?:ed|est)\b"
    r"|(?i:first|most|worst|only|was|were|had|is|are|has|done)\b)"
    r"[\w/+&-]+ ){1,5}in $"
)
_HISTORY = re.compile(r"(?:'s|')?[ -](?:history|hx|h/o)\b(?! (?:as|in)\b)|(?:'s|')? duration\b")
_COMPLAINT = re.compile(
    r"\b(?:\w*pain|\w*aches?|fevers?|cough|swelling|rash|dyspno?ea|SOB|HA|nausea|vomiting|emesis"
    r"|n/v|diarrho?ea|fatigue|weakness|dizziness|confusion|bleeding|symptoms|sx|unwell|wheez\w+"
    r"|sore throat|dysuria|constipation|numbness|itch\w*|palpitations|chills|lethargy|breathless\w*"
    r"|shortness of breath|jaundice|malaise|insomnia|mela?ena|floaters|cravings|discharge|redness"
    r"|\w+(?:uria|algia|emesis|ptysis|phagia|rrho?ea)|sweats|cramps|stiffness|congestion|o?edema"
    r"|c/o|vertigo|claudication|forgetful\w*|patch|ulcer|spotting|anorexia|tender\w*|hiccups"
    r"|drows\w+|agitat\w+|tremor|blurr\w+|droop|unsteady|limp|lump|mass|tingling|discomfort|hoarseness)"
    r"\b(?: (?!\w+ed\b|on\b)[a-zA-Z]+){0,4},?"
    r" (?:for (?:about )?|x ?)$",
    re.IGNORECASE,
)


def is_stretch(text: str, time: Mention, phrase: Phrase) -> bool:
    """Whether one unit is a length: "over the next year" against "the next year, she left"."""
    if phrase.pointer is None and _ANY.search(text, max(time.start - 32, 0), time.start):
        return True
    if phrase.unit is Grain.WEEKEND or not phrase.definite:
        return False
    if phrase.pointer in (Pointer.LAST, Pointer.NEXT, Pointer.COMING):
        return bool(_THROUGHOUT.search(text, max(time.start - 12, 0), time.start))
    if phrase.pointer is None:
        return phrase.unit is Grain.YEAR and bool(ENDED.match(text, time.end))
    return phrase.pointer in (Pointer.PAST, Pointer.FIRST)


def amount_usage(text: str, time: Mention, phrase: Phrase) -> Usage:
    """Read "three days" with the words around it: "after", "history of", "return in"."""
    before = max(time.start - 16, 0), time.start
    length = Phrase(amounts=phrase.amounts)
    if time.text == "one day" and _SOME_DAY.search(text, *before):
        return Usage(Phrase(reference="FUTURE_REF"))
    if phrase.direction in (Direction.AGO, Direction.HENCE):
        return Usage(phrase)
    lasts = _THROUGHOUT.search(text, *before) or _THROUGHOUT.match(
        time.text.partition(" ")[0] + " "
    )
    if "later" not in time.text and (link := link_after(text, time.start, time.end)):
        offset = replace(length, direction=link.direction)
        if lasts or phrase.pointer or phrase.amounts[0].size is None:
            return Usage(length)
        return Usage(offset, link) if link.anchor else Usage(length, link, offset)
    if phrase.direction or phrase.pointer:
        return Usage(phrase)
    complained = _COMPLAINT.search(
        text[max(time.start - 56, 0) : time.start] + "x" * (time.text[0] == "x")
    )
    short = phrase.amounts[0].size and phrase.amounts[0].unit < Grain.DECADE
    if short and (complained or _HISTORY.match(text, time.end)):
        link = AnchorLink(Direction.EARLIER, "admission", time.end)
        return Usage(length, link, replace(length, direction=link.direction), False, Other.ONSET)
    later = replace(length, direction=Direction.LATER)
    if _AFTER_THAT.match(text, time.end) and not lasts:
        return Usage(later)
    if _AT.search(text, *before) and _FOLLOW_UP.match(text, time.end):
        return Usage(length, AnchorLink(Direction.LATER, "follow-up", time.end), later)
    if _AFTER.search(text, *before) or time.text[:6].lower() == "after ":
        return Usage(length, None, later)
    in_time = text.startswith(("' time", "'s time"), time.end) or time.text.endswith(" time")
    ahead = _IN_FUTURE.search(text, max(time.start - 60, 0), time.start)
    ahead = ahead or _APPOINTMENT.search(text, max(time.start - 60, 0), time.start)
    in_time = in_time and text[time.start - 3 : time.start].lower() == "in "
    if in_time or ahead or _is_planned(text, time, phrase):
        return Usage(replace(phrase, direction=Direction.HENCE))
    return Usage(phrase)


def _is_planned(text: str, time: Mention, phrase: Phrase) -> bool:
    """Tell a plan's "RTC 2 wks" or "INR in two days", which ends its clause, from a length."""
    before = max(time.start - 60, 0), time.start
    if not Grain.DAY <= phrase.amounts[0].unit <= Grain.YEAR or not phrase.amounts[0].size:
        return False
    if RETURN.search(text, *before):
        return True
    closes = text[time.end : time.end + 1] in (".", ",", ";", "\n", "")
    verbless = _VERBLESS.search(text, *before)
    return bool(closes and verbless and not has_verb(text, verbless.start(), time.start))
