"""Read each time with the words around it, which may change what it says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from timeloom.core.document import Mention
from timeloom.core.times.anchors import AnchorLink, link_after
from timeloom.core.times.calendar import Grain
from timeloom.core.times.grammar import parse
from timeloom.core.times.lengths import in_days
from timeloom.core.times.phrase import Amount, Direction, Phrase, Pointer
from timeloom.core.times.series import complete_members, is_range
from timeloom.core.times.shorthand import read_shorthand

_THROUGHOUT = re.compile(r"\b(?:over|in|within|for|during|throughout)\s+$", re.IGNORECASE)
_ANY = re.compile(r"\ban?\s+(?:typical|average|normal|given|single)\s+$")
_AFTER = re.compile(r"\bafter\s+$", re.IGNORECASE)
_AFTER_THAT = re.compile(r" after that(?=[,.;]| (?:he|she|they|we|I|it|the)\b)")
_AT = re.compile(r"\b(?:at|on)\s+(?:(?:the|his|her|a)\s+)?$", re.IGNORECASE)
_FOLLOW_UP = re.compile(r"'?\s+(?:of\s+)?follow[- ]?up\b")
_IN_FUTURE = re.compile(
    r"\b(?:will|'ll|due|expected to|opens|begins|starts)\b(?:(?!first|est\b|most)[^.,;])*\sin\s+"
    r"(?:\d+(?:-| to ))?$"
)
# An order in a plan has no verb to show its tense: "Repeat scan in 6 weeks".
_APPOINTMENT = re.compile(
    r"(?:(?:^|[.:;\n]\s{0,3}-?\s?|\bto )(?:\w+(?<!ed) (?=check|clinic|visit|labs|bloods|scan))?"
    r"(?:follow[- ]?up|f/u|return|repeat|(?:re)?check|review|rtc|see|reassess|\w+scopy|clinic|visit"
    r"|labs|bloods|scan)|\b(?:please|should)|, to be \w+ed)\b"
    r"(?:(?!\b(?:was|were|had|\w+ed)\b)[^.;\n])*\sin\s+(?:\d+(?:-| to ))?$",
    re.IGNORECASE,
)
_OF_OTHER = re.compile(r" of (?!(?:the |his |her )?(?:stay|hospital))")
_ENDED = re.compile(r"\s+(?:end(?:ed|ing)\b|to(?=\s+[A-Z]))")
_APPOSED = re.compile(r"(?:(?!\band\b)[^.;,\n])*(?:,| -+|\u2014| \()\s*(?:just |only |exactly )?")
_HISTORY = re.compile(r"(?:'s|')?[ -](?:history|hx|h/o)\b(?! (?:as|in)\b)|(?:'s|')? duration\b")
_COMPLAINT = re.compile(
    r"\b(?:\w*pain|\w*aches?|fevers?|cough|swelling|rash|dyspno?ea|SOB|HA|nausea|vomiting|emesis"
    r"|n/v|diarrho?ea|fatigue|weakness|dizziness|confusion|bleeding|symptoms|sx|unwell|wheez\w+"
    r"|sore throat|dysuria|constipation|numbness|itch\w*|palpitations|chills|lethargy|breathless\w*"
    r"|shortness of breath|jaundice|malaise),? (?:for (?:about )?|x ?)?$",
    re.IGNORECASE,
)
_WORKING = re.compile(r"business|working|trading|court|clear")
_SAME_DAY = re.compile(r",?\s*(?:on\s+|\(\s*)?")


class Other(Enum):
    """What a duration dates, though its own value is only a length."""

    ONSET = auto()  # "a 4 day history of swelling": the swelling began four days before
    LINKED_EVENT = auto()  # "on Friday, two days after the flood": the flood was on Wednesday


@dataclass(frozen=True, slots=True)
class Usage:
    """A phrase as it is used.

    ``link`` leads to the event that it counts from. ``lapse`` is for a duration that also marks a
    point ("after two weeks"): TIMEX3 gives it a length, and this is the offset that it implies.
    ``ends_range`` says that the time before it opens a range, which this one closes.
    """

    phrase: Phrase
    link: AnchorLink | None = None
    lapse: Phrase | None = None
    ends_range: bool = False
    dates_other: Other | None = None
    in_range: bool = False


def usages(text: str, times: Sequence[Mention], dated: bool) -> list[Usage]:
    """Tell how each of a ``plain`` text's times, in text order, is used."""
    shorthand = read_shorthand(text, times, dated)
    found = [
        _usage(text, time, shorthand.get(time.id) or parse(text[time.start : time.end]))
        for time in times
    ]
    phrases = [usage.phrase for usage in found]
    for index, (first, second) in enumerate(pairwise(times)):
        if second.start - first.end < 12:
            gap = text[first.end : second.start]
            phrases[index] = _borrowed(phrases[index], gap, phrases[index + 1])
        if counted := _counted_from_date(first, found[index], second, phrases[index + 1]):
            found[index], phrases[index] = Usage(counted), counted
        if found[index + 1].link and found[index + 1].lapse and _is_apposed(text, first, second):
            found[index + 1] = replace(found[index + 1], dates_other=Other.LINKED_EVENT)
    complete_members(text, times, phrases)
    ends = [False]
    for pair, read in zip(pairwise(times), pairwise(phrases), strict=True):
        ends.append(not ends[-1] and is_range(text, pair, read))
    return [
        replace(usage, phrase=phrase, ends_range=end, in_range=end or opens)
        for usage, phrase, end, opens in zip(found, phrases, ends, [*ends[1:], False], strict=False)
    ]


def _counted_from_date(time: Mention, usage: Usage, date: Mention, phrase: Phrase) -> Phrase | None:
    """Read "two days before" from the "Christmas" that follows it."""
    link, lapse = usage.link, usage.lapse
    if not (link and lapse and link.end == date.start and not usage.dates_other):
        return None
    if _WORKING.search(time.text):
        return None
    size, unit = in_days(lapse.amounts)[0]
    if not (size and unit is Grain.DAY and phrase.names_day and not phrase.names_time):
        return None
    return replace(phrase, days_off=link.direction.sign * round(size))


def _is_apposed(text: str, date: Mention, lapse: Mention) -> bool:
    near = lapse.start - date.end < 80
    return near and bool(_APPOSED.fullmatch(text, date.end, lapse.start))


def _usage(text: str, time: Mention, phrase: Phrase) -> Usage:
    if phrase.recurring or phrase.names_date:
        return Usage(phrase)
    if phrase.count:
        link = link_after(text, time.start, time.end)
        if not link and phrase.count.anchor == "admission" and _OF_OTHER.match(text, time.end):
            # "The third day of the battle" is no hospital day.
            phrase = replace(phrase, count=phrase.count._replace(anchor=f"time:{time.id}"))
        return Usage(phrase, link)
    if phrase.amounts:
        return _of_amount(text, time, phrase)
    if phrase.part and not (phrase.clock or phrase.pointer or phrase.direction):
        link = link_after(text, time.start, time.end)
        if link and phrase.definite:  # "the morning after the collision"
            day = (Amount(1, Grain.DAY),)
            return Usage(replace(phrase, amounts=day, direction=link.direction), link)
    if phrase.unit is None or phrase.edge:
        return Usage(phrase)
    one = Phrase(amounts=(Amount(1, phrase.unit),))
    if _is_stretch(text, time, phrase):
        return Usage(one)
    if phrase.pointer is None and link_after(text, time.start, time.end):
        return _of_amount(text, time, one)
    return Usage(phrase)


def _is_stretch(text: str, time: Mention, phrase: Phrase) -> bool:
    """Whether one unit is a length: "over the next year" against "the next year, she left"."""
    if phrase.pointer is None and _ANY.search(text, max(time.start - 32, 0), time.start):
        return True
    if phrase.unit is Grain.WEEKEND or not phrase.definite:
        return False
    if phrase.pointer in (Pointer.LAST, Pointer.NEXT, Pointer.COMING):
        return bool(_THROUGHOUT.search(text, max(time.start - 12, 0), time.start))
    if phrase.pointer is None:
        return phrase.unit is Grain.YEAR and bool(_ENDED.match(text, time.end))
    return phrase.pointer in (Pointer.PAST, Pointer.FIRST)


def _of_amount(text: str, time: Mention, phrase: Phrase) -> Usage:
    before = max(time.start - 16, 0), time.start
    length = Phrase(amounts=phrase.amounts)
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
    complained = _COMPLAINT.search(text, max(time.start - 32, 0), time.start)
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
    if (in_time and text[time.start - 3 : time.start].lower() == "in ") or ahead:
        return Usage(replace(phrase, direction=Direction.HENCE))
    return Usage(phrase)


def _borrowed(phrase: Phrase, gap: str, following: Phrase) -> Phrase:
    """Complete a time from the next one: "9 a.m. on Friday", "the week ending 16 March"."""
    if phrase.pointer or phrase.names_year:
        return phrase
    counted_day = following.pointer and (following.part or following.unit is Grain.DAY)
    if phrase.clock and not phrase.names_date and counted_day and _SAME_DAY.fullmatch(gap):
        return replace(following, clock=phrase.clock, zone=phrase.zone)
    if phrase.names_time and not phrase.names_date and following.names_day:
        if _SAME_DAY.fullmatch(gap):
            return replace(following, clock=phrase.clock, part=phrase.part, zone=phrase.zone)
    elif phrase.unit is Grain.WEEK and _ENDED.match(gap) and following.day:
        return replace(following, unit=Grain.WEEK)
    return phrase
