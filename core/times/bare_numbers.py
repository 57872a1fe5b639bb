"""Find times that look like any other number: "in 376", "on the 9th", "at 10.47"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from timeloom.core.text.sentences import Span
from timeloom.core.times.numbers import any_of

_HOURS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_YEAR = re.compile(
    r"\b(?P<cue>(?i:in|until|since|by|from|between)|of|to|and|c\.|circa) (?P<year>[1-9]\d\d?)"
    r"(?=[,.;:)](?!\d)| ?- ?\d{2,3}\b| (?:and|to|he|she|they|it|the|an?|his|her|when|was|were|had"
    r"|by"
    r"|with|at|on|but|after|before|under|as|[a-z]{3,}ed|[A-Z][a-z]+)\b)"
)
_ANCIENT = re.compile(r"\d ?(?:BCE?|B\.C\.|AD|CE)\b|\bAD \d|\b\d\d? [A-Z][a-z]{2,8} [1-9]\d\d\)")
_THE_YEAR = re.compile(r"\b(?:[Ii]n|[Bb]y|until|around) the year ([1-9]\d\d?)\b(?![.,]\d)")
_LIFE = re.compile(
    r"(?<=[a-z] \()(?:ca?\. ?)?([1-9]\d\d) ?- ?(?:ca?\. ?)?([1-9]\d\d|10\d\d)\) (?:was|is)\b"
)
_COUNTED = re.compile(r"\b(?:age[ds]?|total|army|force|crew|fleet|population|out|\d+) $")
_LISTED = re.compile(r"\n([3-9]\d\d):? +(?:- )?[A-Z][a-z]+ [a-z]")
_LISTED_LATER = re.compile(r"\n1[0-5]\d\d:? +(?:- )?[A-Z]")
_SURE_CUES = ("in", "until", "since")
_NTH = r"(?:the )?(?:[12]?\d|3[01])(?:st|nd|rd|th)"
_DAY_ENDS = (
    r"(?=[,.;]| (?:and|at|he|she|they|the|we|I|to|with|but|after|when|an?|his|her|its?|their|by"
    r"|for|in|that|whether|was|were|is|are|has|have|had|will|or|so|as|if|which|before|from|via"
    r"|found|due|because|[012]\d:?[0-5]\d)\b)"
)
_DAYS = re.compile(
    r"\b(?:[Oo]n|[Bb]y|[Uu]ntil|[Ss]ince|[Ff]rom(?= (?:the )?\w+ (?:to|until) )"
    r"|(?:night|morning|afternoon|evening) of) "
    rf"({_NTH})(?: (?:and|to|until) ({_NTH}){_DAY_ENDS}|{_DAY_ENDS})"
)
_RANKED = re.compile(r"\b(?:r[oi]se|fell|climbed|dropped|moved|slipped|jumped|up|down|rank\w*) $")
_DOTTED = re.compile(
    r"(?<![\w.$£€])([0-3]?\d)\.([0-5]\d)(?![\w%]|[.,]\d| ?[ap]\.?m\b)"
    r"(?=[,.;)]|\s*\n|\Z| (?:he|she|they|we|I|it|the|an?|and|on|that|with|when|once|to|for|by"
    r"|without|after|in|but|as|so|this)\b"
    r"| +[-A-Z])"
)
_DOTTED_DATE = re.compile(r"\b\d\d\.\d\d\.(?:\d\d){1,2}\b")
_CLOCK = re.compile(
    r"\d[:.]\d\d ?[ap]\.?m\b|\b\d\d:\d\d\b|\d ?[ap]\.m\.|\b(?:At \d|at 0)\d?\.\d\d\b"
    r"|\n[012]\d\.[0-5]\d +[-A-Z]"
)
_LOGGED = re.compile(r"\n([012]\d\.[0-5]\d) ")
_AT = re.compile(r"(?:\b(?:[Aa]t|until|By) (?:about |around )?|\n)$")
_PRICED = re.compile(
    r"\b(?:closed?|stood|trad\w+|priced|valued|quoted|peaked|stable|steady|unchanged|high|low|ended"
    r"|finished|settled|elevated|raised|pH|INR|index|rate|ratio)\b[^.;]*$"
)
_HOUR = re.compile(
    rf"\b[Aa]t (?:about |around )?(1[0-2]|[1-9]|{any_of(_HOURS)})"
    r"(?=[.,;](?!\d)| (?:the|he|she|they|we|I|and (?!a half))\b)"
)
_HOUR_NEAR = 300  # characters
_AGED = re.compile(r"\b(?:age[ds]?|school|child\w*|born|put|score\w*|capped|set|look\w*)\b")
_ON_DAY = re.compile(r"\b(?:on|since|until|from|[a-z]{3,}ed|meeting|review|due) $")


def bare_days(text: str) -> Iterator[Span]:
    """Find "on the 9th" and "from 6th to 9th"."""
    for found in _DAYS.finditer(text):
        ranked = _RANKED.search(text, max(found.start() - 12, 0), found.start())
        if not ranked or found[0].startswith("on the "):
            yield from (found.span(group) for group in (1, 2) if found[group])


def dotted_times(text: str) -> Iterator[Span]:
    """Find "at 10.47" in a text that tells the hour, and "on 27.07" in one that dots its dates."""
    timed, dated = _CLOCK.search(text), _DOTTED_DATE.search(text)
    # Numbered paragraphs look like a log, but count up by one.
    stamps = _LOGGED.findall(text)
    logged = len(stamps) > 2 and max(each[-2:] for each in stamps) > "29"
    for found in _DOTTED.finditer(text) if timed or dated else ():
        before = max(found.start() - 48, 0), found.start()
        if _PRICED.search(text, *before):
            continue
        hour = timed and int(found[1]) < 24 and _AT.search(text, *before)
        if hour and hour[0] == "\n" and (len(found[1]) < 2 or not logged):
            continue
        day = dated and len(found[1]) == 2 and 0 < int(found[2]) < 13
        if hour or (day and _ON_DAY.search(text, *before)):
            yield found.span()


def bare_hours(text: str) -> Iterator[Span]:
    """Find "at six" and "At 11" near a time that is plainly of the clock."""
    for found in _HOUR.finditer(text):
        start, end = found.span()
        timed = _CLOCK.search(text, max(start - _HOUR_NEAR, 0), end + _HOUR_NEAR)
        before = max(start - 48, 0), start
        other = _PRICED.search(text, *before) or _AGED.search(text, before[0], end + 32)
        if timed and not other:
            yield found.span(1)


def early_years(text: str) -> Iterator[Span]:
    """Find "the year 79", and the years of a life such as "Li Bai (c. 701-762)"."""
    yield from (found.span(1) for found in _THE_YEAR.finditer(text))
    for life in _LIFE.finditer(text):
        if 15 < int(life[2]) - int(life[1]) < 105:
            yield from (life.span(1), life.span(2))


def bare_years(text: str) -> list[Span]:
    """Find "in 376" and the like, where an era or other such years show an early history."""
    found = [
        each
        for each in _YEAR.finditer(text)
        if each["cue"] in ("to", "and")
        or not _COUNTED.search(text, max(each.start() - 12, 0), each.start())
    ]
    sure = [each for each in found if each["cue"].lower() in _SURE_CUES]
    before_christ = re.search(r"\d ?B\.?C", text)
    years = [int(each["year"]) for each in sure if len(each["year"]) == 3 or before_christ]
    opens = any(each["cue"] == "In" and len(each["year"]) == 3 for each in sure)
    listed = [each.span(1) for each in _LISTED.finditer(text)]
    if len(listed) > 1 and _LISTED_LATER.search(text):
        opens, years = True, years + [int(text[slice(*each)]) for each in listed]
    else:
        listed = []
    if not (opens or _ANCIENT.search(text) or len(years) > 2):
        return []
    years += [int(each) for each in re.findall(r"\b(\d{2,3}) ?B\.?C", text)]
    # Other numbers count as years if they lie near one.
    near = {year + step for year in set(years) for step in range(-100, 101)}
    return listed + [
        each.span("year")
        for each in found
        if int(each["year"]) in near
        and (len(each["year"]) == 3 or (before_christ and each["cue"] not in ("of", "by", "and")))
        and (each["cue"].lower() in _SURE_CUES or int(each["year"]) % 50)
    ]
