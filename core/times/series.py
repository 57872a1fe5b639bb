"""Read ranges and lists, whose members share a month, a year, an era or "p.m."."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from timeloom.core.document import Mention
from timeloom.core.text.sentences import Span
from timeloom.core.times.calendar import Grain
from timeloom.core.times.joining import TermSequence
from timeloom.core.times.numbers import ORDINAL, whole
from timeloom.core.times.phrase import Clock, Era, Phrase

_LONGEST_LIST = 12
_LONGEST_GAP = 48
_TO = r"(?:\s?(?:--?|\u2014)\s?|\s+(?:to|through|thru|until|till)\s+)"
_AND = r"(?:,?\s+(?:and|or|&)\s+)"
_RANGE = re.compile(rf"{_TO}(?:[io]n or about\s+)?", re.IGNORECASE)
_LINK = re.compile(rf"{_TO}|{_AND}|,\s+", re.IGNORECASE)
_NUMBER = rf"(?:the\s+)?(?P<number>{ORDINAL}|\d{{1,4}})"
_HEAD = re.compile(rf"(?<![\w$£€#/.:-])(?<!\d,)({_NUMBER})(?P<link>{_LINK.pattern})$", re.I)
_TAIL = re.compile(
    rf"(?P<link>{_LINK.pattern})(?P<member>(?:the\s+)?(?P<number>\d\d?)(?P<nth>st|nd|rd|th)?"
    r"(?P<year>,?\s+[12]\d{3})?)(?![\w%/]|[.,:]\d)",
    re.IGNORECASE,
)
_MEMBER = re.compile(rf"{_NUMBER}(?:,?\s+(?P<year>[12]\d{{3}}))?", re.IGNORECASE)
_YEAR_TAIL = re.compile(r"(?:\s?-\s?|/)(\d\d)(?![\w%]|[-/.,:]\d)")
_EARLY_TAIL = re.compile(r"\s?-\s?(\d{3})\b(?![.,]\d)")
_OPENS = re.compile(
    r"(?:\b(?:from|between|on|of|in|at|for|around|about|during|c\.|ca\.)\s+|[(|\n]\s*|^)$", re.I
)
_CLOSES = re.compile(
    r"\s*(?:[^\w\s]|$)|[ ]*\n|\s+(?:and|or|in|at|of|to|for|with|when|but|the|an?|as|after|he|she"
    r"|were|was|they|it|this|last|next)\b"
)
_BETWEEN = re.compile(r"\bbetween\s+(?:\w+\s+){0,2}$", re.IGNORECASE)
_FROM = re.compile(r"\bfrom\s+(?:\w+\s+|[io]n or about\s+)?$", re.IGNORECASE)
_UNTIL_EVENT = re.compile(
    r",?\s+(?:until|till|to)\s+(?:his|her|its|their)(?:\s+\w+){1,2}\s+[io]n\s+"
)
_CHANGE = re.compile(
    r"\b(?:mov(?:e[ds]?|ing)|postpon\w+|reschedul\w+|chang\w+|push\w+|brought|shift(?:ed|ing)"
    r"|delay\w*|switch\w+|put (?:back|off)|advanced|extend(?:ed|ing) (?:the|its|their)|amended"
    r"|corrected|adjourned|deferred|slipp?\w*|compar\w+)\b"
    r"(?:(?!\b(?:to|into|and|where)\b)[^.;,]){0,40}$",
    re.IGNORECASE,
)


def shortened_members(text: str, run: TermSequence) -> Iterator[Span]:
    """Find bare numbers in series with a time: the 3 of "3 and 4 May", the 97 of "1993-97"."""
    yield from _heads(text, run)
    phrase, end = run.phrase, run.end
    if phrase.year and not phrase.division and (tail := _YEAR_TAIL.match(text, end)):
        ahead = (int(tail[1]) - phrase.year) % 100
        if 0 < ahead <= (1 if "/" in tail[0] else 99 - phrase.year % 100 + 12):
            yield tail.span(1)
    elif phrase.era is Era.AD and (tail := _EARLY_TAIL.match(text, end)):
        yield tail.span(1)
    if not (
        phrase.day and phrase.division and re.match(r"(?:the )?[A-Za-z]{3}", text[run.start : end])
    ):
        return
    day, pending = phrase.day, []
    while not phrase.names_year and (tail := _TAIL.match(text, end)):
        if not day < int(tail["number"]) <= 31:
            return
        day, end = int(tail["number"]), tail.end()
        pending.append(tail.span("member"))
        dashed = tail["link"] == "-" and not re.match(r"\s?[ap]\.?m\b", text[end : end + 6])
        if tail["year"] or (tail["link"].strip() != "," and (dashed or _CLOSES.match(text, end))):
            yield from pending
            pending = []


def in_series(text: str, first: TermSequence, second: TermSequence) -> bool:
    """Tell whether two phrases of one kind are listed together."""
    kinds = {
        (bool(each.division), bool(each.clock), bool(each.year and not each.division))
        for each in (first.phrase, second.phrase)
    }
    alike = len(kinds) == 1 and any(kinds.pop()) and second.start - first.end < 16
    return alike and bool(_LINK.fullmatch(text, first.end, second.start))


def _heads(text: str, run: TermSequence) -> Iterator[Span]:
    start, phrase = run.start, run.phrase
    words = text[start : run.end]
    if phrase.amounts or "/" in words or not re.match(rf"(?:the\s+)?(?:\d|{ORDINAL})", words):
        return
    for count in range(_LONGEST_LIST):
        head = _HEAD.search(text, max(start - 32, 0), start)
        if not head or (count == 0 and head["link"].strip() == ","):
            return
        if not (member := _read_as(head["number"], phrase)) or not _in_order(member, phrase):
            return
        start, phrase = head.start(), member
        before = max(start - 12, 0), start
        listed = re.search(r"\d(?:st|nd|rd|th)?,\s+$", text[slice(*before)])
        sure = head["link"] == "-" or not head["number"].isdigit() or phrase.era
        if not (sure or listed or _OPENS.search(text, *before)):
            return
        yield head.span(1)


def _in_order(first: Phrase, second: Phrase) -> bool:
    return bool(first.clock) or not (first.day and second.day) or first.day < second.day


def _read_as(words: str, model: Phrase) -> Phrase | None:
    """Read a bare number as the same kind of thing that opens the next member."""
    number = whole(words)
    if model.amounts:
        return replace(model, amounts=(model.amounts[0]._replace(size=number),))
    if model.clock:
        fits = words.isdigit() and 1 <= number <= 12
        return replace(model, clock=_before(Clock(number, settled=False), model)) if fits else None
    if model.day:
        return replace(model, day=number, weekday=None) if 1 <= number <= 31 else None
    if model.literal and re.fullmatch(r"(?:BC)?\d\d", model.literal) and not words.isdigit():
        return replace(model, literal=f"{model.literal[:-2]}{number - 1:02}")
    if model.era and model.year and words.isdigit():
        fits = (number > model.year) == (model.era is Era.BC) and abs(number - model.year) < 3000
        return Phrase(year=number, era=model.era) if fits else None
    return None


def _before(clock: Clock, later: Phrase) -> Clock:
    """Settle "2:30" in "2:30 to 4:45 p.m." as the last such hour before the range's end."""
    if clock.settled or not later.clock or not (later.clock.settled or later.part):
        return clock
    hours = [hour for hour in (clock.hour % 12, clock.hour % 12 + 12) if hour <= later.hour]
    return clock._replace(hour=max(hours, default=clock.hour % 12 + 12), settled=True)


def complete_members(text: str, times: Sequence[Mention], phrases: list[Phrase]) -> None:
    """Fill in, in place, what each member of a series leaves to its neighbours."""
    linked = [
        index
        for index, (first, second) in enumerate(pairwise(times))
        if 0 <= second.start - first.end < 16
        and (
            _LINK.fullmatch(text, first.end, second.start) or text[first.end : second.start] == "/"
        )
    ]
    for index in linked:
        words = text[times[index + 1].start : times[index + 1].end]
        phrases[index + 1] = _from_previous(words, phrases[index + 1], phrases[index])
    for index in reversed(linked):
        time = times[index]
        comma = text[time.end : times[index + 1].start].strip() == ","
        words = text[time.start : time.end]
        phrases[index] = _from_next(words, phrases[index], phrases[index + 1], comma)


def _from_previous(words: str, phrase: Phrase, previous: Phrase) -> Phrase:
    if previous.clock and phrase.clock and not (phrase.clock.settled or phrase.part):
        later = phrase.clock.hour < previous.hour <= phrase.clock.hour + 12
        if later and phrase.clock.hour < 12 and not phrase.names_day:
            return replace(phrase, clock=phrase.clock._replace(hour=phrase.clock.hour + 12))
    if not (member := _MEMBER.fullmatch(words)):
        return phrase
    number = whole(member["number"])
    if previous.day and previous.division and previous.day < number <= 31:
        year = int(member["year"]) if member["year"] else previous.year
        return replace(previous, day=number, year=year, weekday=None, clock=None, part=None)
    shortened = re.fullmatch(r"\d\d", words) and not previous.division
    if shortened and previous.year and previous.year >= 100:
        return Phrase(year=previous.year + (number - previous.year) % 100)
    return phrase


def _from_next(words: str, phrase: Phrase, following: Phrase, comma: bool) -> Phrase:
    member = _MEMBER.fullmatch(words)
    bare = not (phrase.division or phrase.clock or (following.amounts and len(words) > 2))
    if member and bare and (read := _read_as(member["number"], following)):
        return read
    if phrase.clock and following.clock:
        clock = phrase.clock if phrase.part else _before(phrase.clock, following)
        overnight = following.from_story and clock.hour > following.hour
        if phrase.names_date or phrase.pointer or overnight:
            return replace(phrase, clock=clock)
        return replace(following, clock=clock, part=phrase.part, zone=phrase.zone or following.zone)
    if phrase.bare_weekday and following.bare_weekday and following.unit and not phrase.pointer:
        return replace(following, weekday=phrase.weekday)  # "Tuesday to Thursday next week"
    if phrase.pointer or phrase.names_year or not (phrase.division and following.division):
        return phrase
    if comma and (phrase.day is None) != (following.day is None):
        return phrase
    wraps = phrase.division.grain is following.division.grain and (
        phrase.division.number > following.division.number
    )
    if following.year:
        back = wraps * (-1 if following.era is Era.BC else 1)
        return replace(phrase, year=following.year - back, era=following.era)
    if following.unit is Grain.YEAR and not wraps:
        return replace(following, division=phrase.division, day=phrase.day)
    return phrase


def is_range(text: str, times: tuple[Mention, Mention], phrases: tuple[Phrase, Phrase]) -> bool:
    """Tell whether two neighbouring times are the ends of one stretch, not a list or a change."""
    (first, second), (start, end) = times, phrases
    if not 0 <= second.start - first.end <= _LONGEST_GAP:
        return False
    if any(each.recurring or (each.amounts and not each.direction) for each in phrases):
        return False
    gap, before = text[first.end : second.start], (max(first.start - 24, 0), first.start)
    if gap.strip().lower() == "and":
        return bool(_BETWEEN.search(text, *before))
    opened = _FROM.search(text, *before)
    if gap == "/":
        return bool(start.year and end.year)
    if not (_RANGE.fullmatch(gap) or (opened and _UNTIL_EVENT.fullmatch(gap))):
        return False
    if not re.search("[a-zA-Z]", gap):
        # A dash also sets a log's date off from its hour, or an entry's date from its text.
        alike = start.names_time == end.names_time and not (end.from_story or "\n" in gap)
        return alike and not (end.from_today and not start.from_today and gap != "-")
    if gap.strip().lower() != "to":
        return True
    if not opened and start.names_day != end.names_day and not start.names_time:
        return False  # "a revision on Friday to December's figures"
    cut = opened.start() if opened else first.start
    return not _CHANGE.search(text, max(cut - 64, 0), cut)
