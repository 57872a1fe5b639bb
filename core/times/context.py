"""Read each time with the words around it, which may change what it says."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from timeloom.core.document import Mention
from timeloom.core.times.anchors import AnchorLink, link_after
from timeloom.core.times.calendar import Grain
from timeloom.core.times.durations import ENDED, amount_usage, is_stretch
from timeloom.core.times.grammar import parse
from timeloom.core.times.lengths import in_days
from timeloom.core.times.phrase import Amount, Direction, Phrase, Pointer
from timeloom.core.times.series import complete_members, is_range
from timeloom.core.times.shorthand import read_shorthand
from timeloom.core.times.usage import Other, Usage

_OF_OTHER = re.compile(r" of (?!(?:the |his |her )?(?:stay|hospital))")
_APPOSED = re.compile(r"(?:(?!\band\b)[^.;,\n])*(?:,| -+|\u2014| \()\s*(?:just |only |exactly )?")
_WORKING = re.compile(r"business|working|trading|court|clear")
_NOWADAYS = re.compile(r"'s (?:world|youth|society|standards|money|dollars|terms|economy)\b")
_SAME_DAY = re.compile(r",?\s*(?:on\s+|\(\s*)?")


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
            own, phrases[index] = phrases[index], _borrowed(phrases[index], gap, phrases[index + 1])
            if own != phrases[index] and phrases[index].from_story:
                # In "1430 the previous day" the hour has made the step already.
                phrases[index + 1] = replace(
                    phrases[index + 1], pointer=Pointer.THAT, direction=None
                )
        if counted := _counted_from_date(first, found[index], second, phrases[index + 1]):
            found[index], phrases[index] = Usage(counted), counted
        if found[index + 1].link and found[index + 1].lapse and _is_apposed(text, first, second):
            found[index + 1] = replace(found[index + 1], dates_other=Other.LINKED_EVENT)
    _share_anchor(times, found)
    complete_members(text, times, phrases)
    ends = [False]
    for pair, read in zip(pairwise(times), pairwise(phrases), strict=True):
        ends.append(not ends[-1] and is_range(text, pair, read))
    return [
        replace(usage, phrase=phrase, ends_range=end, in_range=end or opens)
        for usage, phrase, end, opens in zip(found, phrases, ends, [*ends[1:], False], strict=False)
    ]


def _share_anchor(times: Sequence[Mention], found: list[Usage]) -> None:
    """After "day 1 post-op", count a plain "day 2" from the operation too."""
    link = None
    for index, (time, usage) in enumerate(zip(times, found, strict=True)):
        if not (count := usage.phrase.count) or " of " in time.text:
            continue
        if count.anchor == "surgery" and "day" in time.text.lower():
            link = AnchorLink(Direction.LATER, "surgery", time.end)
        elif usage.link or not time.text.lower().startswith("day"):
            link = usage.link if usage.link and usage.link.anchor else None
        elif count.anchor == "admission":
            found[index] = replace(usage, link=link)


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
    if phrase.days_from_today == 0 and _NOWADAYS.match(text, time.end):
        return Usage(Phrase(reference="PRESENT_REF"))
    if phrase.recurring or phrase.names_date:
        return Usage(phrase)
    if phrase.count:
        link = link_after(text, time.start, time.end)
        if not link and phrase.count.anchor == "admission" and _OF_OTHER.match(text, time.end):
            # "The third day of the battle" is no hospital day.
            phrase = replace(phrase, count=phrase.count._replace(anchor=f"time:{time.id}"))
        return Usage(phrase, link)
    if phrase.amounts:
        return amount_usage(text, time, phrase)
    if phrase.part and not (phrase.clock or phrase.pointer or phrase.direction):
        link = link_after(text, time.start, time.end)
        if link and phrase.definite:  # "the morning after the collision"
            day = (Amount(1, Grain.DAY),)
            return Usage(replace(phrase, amounts=day, direction=link.direction), link)
    if phrase.unit is None or phrase.edge:
        return Usage(phrase)
    one = Phrase(amounts=(Amount(1, phrase.unit),))
    if is_stretch(text, time, phrase):
        return Usage(one)
    if phrase.pointer is None and link_after(text, time.start, time.end):
        return amount_usage(text, time, one)
    return Usage(phrase)


def _borrowed(phrase: Phrase, gap: str, following: Phrase) -> Phrase:
    """Complete a time from the next one: "9 a.m. on Friday", "the week ending 16 March"."""
    if phrase.pointer or phrase.names_year:
        return phrase
    counted_day = following.pointer and (following.part or following.unit is Grain.DAY)
    bare_hour = phrase.clock and not phrase.names_date
    if bare_hour and (counted_day or following.count) and _SAME_DAY.fullmatch(gap):
        return replace(following, clock=phrase.clock, zone=phrase.zone)
    if phrase.names_time and not phrase.names_date and following.names_day:
        if _SAME_DAY.fullmatch(gap):
            return replace(following, clock=phrase.clock, part=phrase.part, zone=phrase.zone)
    elif phrase.unit is Grain.WEEK and ENDED.match(gap) and following.day:
        return replace(following, unit=Grain.WEEK)
    return phrase
