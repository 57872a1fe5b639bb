"""Correct a tagger's time spans by the grammar, and add those that the grammar is sure of."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from timeloom.core.text.sentences import Span, plain
from timeloom.core.times.anchors import link_after
from timeloom.core.times.bare_numbers import (
    bare_days,
    bare_hours,
    bare_years,
    dotted_times,
    early_years,
)
from timeloom.core.times.calendar import Grain
from timeloom.core.times.days import OF_THE_EVENT
from timeloom.core.times.durations import RETURN
from timeloom.core.times.grammar import parse, scan
from timeloom.core.times.joining import TermSequence, runs
from timeloom.core.times.look_alikes import QUANTITY, after, follows, is_look_alike
from timeloom.core.times.phrase import Pointer
from timeloom.core.times.series import in_series, shortened_members
from timeloom.core.times.shorthand import LASTED, LASTING, is_hour

_SIGNALS = "since|until|till|from|between|by|before|after"
_BEFORE_MONTH = after(rf"{_SIGNALS}|in|during|through|of|for|on|to|over")
_BEFORE_YEAR = after(rf"{_SIGNALS}|in|during|circa|\d{{4}}\s+(?:to|and)")
_CIRCA = re.compile(r"(?<![\w.])ca?\. ?$")
_BEFORE_LENGTH = after("for|in|within|after|over|than|about|nearly|almost|lasted|took|spent")
_BEFORE_CLOCK = re.compile(
    after(f"{_SIGNALS}|at|around|about").pattern + r"|(?:^|\n)\W{0,3}$|:\d\d\s*(?:to|and|-)\s*$",
    re.IGNORECASE,
)
_ODDS = after("at|of|by|won|lost")
_BEFORE_COUNT = after("on|by|from|until|to")
_HEDGE = after(
    "about|around|nearly|almost|roughly|approximately|(?:more|less|fewer) than|at least|up to"
    "|just (?:over|under)"
)
_BEFORE_DAY = after(r"on|since|until|till|from|by|through|dated|as of|(?:date|dos|dob):?|\w+ed")
# The start of a line, a list item or a cell, and what sets an entry's date off from its text.
_OPENS = re.compile(r"(?:\A|\n|\|)[-*#>`\u2022\[( ]{0,8}$")
_SET_OFF = re.compile(r"[*\])]{0,2} *(?:[:|\u2014\n(]|-+ |\Z)")
_HISTORY = re.compile(r"(?:\b(?:PMHx?|PSHx?|[Hh]istory|[Hh]x|s/p|[Dd]x)\b[^\n]*|\bca?\. ?|\()$")
_SHORT_DATE = re.compile(r"\d\d?/\d\d?")
_SHARE = re.compile(r"[1-5]/[2-6]|\d/[78]|(?:\d|10)/10|(\d+)/\1|0/\d+")
_FRACTIONS = ("1/2", "1/3", "2/3", "1/4", "3/4", "2/2")
_SLASHED_END = re.compile(r" ?(?:-|to) ?\d\d?/[1-3]\d\b")
_PLAIN_MONTH = re.compile(r"(?:Jan|Febr)uary|July|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z]\w+ber")
# What leads to "June" as a month, and seldom as someone's name.
_NO_NAME = re.compile(r"(?:\b(?:[Dd]x|[A-Z]{2,4}) |\d \()$")
_MODIFIES = re.compile(r" the (?:March|April|May|June|August) (?!of|on|to)[a-z]")
_CELL = re.compile(r"\| *$")
_YEAR_SPAN = re.compile(r" ?- ?(?:1\d{3}|20\d\d|present)\b(?![- ]?(?:m[gl]?|k[gm]|[a-z]+s)\b)")
_SPREAD = re.compile(r"(\d\d?)(?:-| to )(?=\d)")
_HEADS = re.compile(r" (?:patients|cases|subjects|participants|samples|adults|homes|words|units)\b")
_READING = re.compile(
    r"(?:[=<>~]|\b(?:CK|BNP|LDH|ALT|AST|ANC|(?i:lipase|ferritin|troponin|dimer|count|total|level"
    r"|platelets|plt|wbc|cd4|glucose|amylase|triglycerides|hcg|weight|output|intake|ebl|uop))"
    r"(?: of| was|:)?) ?$"
)
_WORD = re.compile(r"[A-Za-z] $")
_YEAR_ENDS = re.compile(r"[,.;)](?![\d'])|\s*(?:\n|\Z)| (?:and|with|s/p|c/b)\b")
_CLOSED = re.compile(r"[.,;:)](?!\d)|\s*(?:\n|\Z)")
_STANDS_APART = re.compile(r"(?:\A|[\s(])$")
_NOT_NOW = re.compile(r"\s+(?:that|and then|of)\b|[-,]")
_PLAIN_DAY = re.compile(r"(?:the )?(?:day [a-z]|\w+ day$|d\b|week)", re.IGNORECASE)
_NEWSPAPER = re.compile(r"\s+(?:Times|Telegraph|Mirror|Herald)\b")
_PROSE = re.compile(
    r"\b(?:[Tt]he|its|his|her|their|of|for|to|an?|around|about|born|died|[a-z]{3,}ed)\s+$"
)
_PREPOSITION = re.compile(r"(?:(?:on|in|at|for|during|since|by|until|from)\s+|\W)+", re.IGNORECASE)


def refine_spans(text: str, tagged: Sequence[Span]) -> list[Span]:
    """Sorted, disjoint spans of the times in a text, given those that a tagger found.

    Where the grammar reads a phrase under a tagged span, the phrase's edges win. A tagged span
    with no phrase stays only if it has a value.
    """
    text = plain(text)
    found = list(runs(text))
    ends = [run.end for run in found]
    chosen = {index for index, run in enumerate(found) if _unmistakable(text, run)}
    spans = [*bare_days(text), *bare_years(text), *dotted_times(text), *bare_hours(text)]
    spans += early_years(text)
    for start, end in tagged:
        index = first = bisect_right(ends, start)
        while index < len(found) and found[index].start < end:
            if not _needs_a_cue(text, found[index]):
                chosen.add(index)
            index += 1
        if index == first and (span := _readable(text, start, end)):
            spans.append(span)
    chosen = {index for index in chosen if not is_look_alike(text, found[index])}
    chosen |= {i for i in _vouched_for(text, found, chosen) if not is_look_alike(text, found[i])}
    for run in (found[index] for index in chosen):
        spans += [*_spans_of(text, run), *shortened_members(text, run)]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _vouched_for(text: str, found: Sequence[TermSequence], chosen: set[int]) -> Iterator[int]:
    """Find the doubtful phrases that sure ones explain: 3/10 near 3/12/2024, "May" in a list."""
    sure = set(chosen)
    linked = [index for index, pair in enumerate(pairwise(found)) if in_series(text, *pair)]
    for known, beside in [(i, i + 1) for i in linked] + [(i + 1, i) for i in reversed(linked)]:
        run = found[beside]
        if known in sure and not (run.phrase.year and QUANTITY.match(text, run.end)):
            sure.add(beside)
            yield beside
    counts = [index for index, run in enumerate(found) if run.phrase.count]
    if sure.intersection(counts):  # after "POD 1", "on day three" is a numbered day too
        yield from (index for index in counts if follows(_BEFORE_COUNT, text, found[index]))
    slashed = {
        index: run.phrase.division.number
        for index, run in enumerate(found)
        if run.phrase.division and run.phrase.day and _SHORT_DATE.match(text, run.start)
    }
    # 17/4 can only be a date, where 5/4 may be anything.
    told = [found[index].phrase.division for index in sure if found[index].phrase.day]
    near = {(each.number + step) % 12 for each in told if each for step in (0, 1)}
    for index, month in slashed.items():
        if month % 12 in near and (found[index].phrase.day or 0) > 12:
            sure.add(index)
    months = {
        (slashed[index] + step) % 12 for index in sure & slashed.keys() for step in (-1, 0, 1)
    }
    for index, month in slashed.items():
        words = text[found[index].start : found[index].end]
        if words in _FRACTIONS and not _SLASHED_END.match(text, found[index].end):
            continue
        # In a text that writes its dates so, only a score or a share is anything else.
        if month % 12 in months or (months and not _SHARE.fullmatch(words)):
            yield index


def _needs_a_cue(text: str, run: TermSequence) -> bool:
    """Whether digits are so often something else that a tagger's word for them is not enough."""
    words = text[run.start : run.end]
    if _SHORT_DATE.fullmatch(words):
        return True
    odd_hour = words.isdigit() or re.fullmatch(r"1:[0-5]0", words)
    return bool(run.phrase.clock and odd_hour)


def _unmistakable(text: str, run: TermSequence) -> bool:
    """Whether a phrase is a time wherever it stands, or at least among the words around it."""
    phrase, words = run.phrase, text[run.start : run.end]
    if phrase.count:
        return phrase.count.unit is Grain.DAY and (" of " in words or not _PLAIN_DAY.match(words))
    if _SHORT_DATE.fullmatch(words) and not phrase.amounts:
        return _clear_short_date(text, run)
    if (phrase.division or phrase.holiday) and (phrase.day is not None or phrase.names_year):
        return True
    if phrase.weekday is not None:
        return not _NEWSPAPER.match(text, run.end)
    if phrase.clock:
        return _clear_clock(text, run)
    if phrase.year is not None:
        return _clear_year(text, run)
    if re.fullmatch(r"'\d\d", words):
        cued = follows(_BEFORE_MONTH, text, run) and not text.startswith("'", run.end)
        return bool(cued or (follows(_WORD, text, run) and _YEAR_ENDS.match(text, run.end)))
    if phrase.names_year:
        marked = phrase.definite or words.startswith("'")
        return marked or bool(phrase.literal and (len(words) > 4 or not words.isalnum()))
    in_a_name = words.istitle() and text[max(run.start - 2, 0) : run.start][:1].isalpha()
    if in_a_name and not (phrase.division or phrase.holiday):
        return False  # as in USA Today
    if _counts_from_event(text, run):
        return True
    if phrase.amounts:
        return _clear_amount(text, run)
    if phrase.reference:
        # "Recently" and "the future" are as often no time, so the tagger decides for them.
        return words.lower() in ("now", "right now") and not _NOT_NOW.match(text, run.end)
    return _clear_name(text, run)


def _counts_from_event(text: str, run: TermSequence) -> bool:
    """Tell "a week after the flood" and "the night of the fire" from "a week" and "the night"."""
    phrase = run.phrase
    if OF_THE_EVENT.search(text, run.start, run.end + 24) and phrase.definite:
        return True
    unit = phrase.amounts[0].unit if phrase.amounts else phrase.unit
    counted = (
        phrase.amounts[0].size if phrase.amounts else phrase.definite and (phrase.part or unit)
    )
    if not counted or phrase.recurring or phrase.edge or unit in (Grain.SECOND, Grain.QUARTER):
        return False
    return bool(link_after(text, run.start, run.end) or text.startswith(" after that", run.end))


def _clear_short_date(text: str, run: TermSequence) -> bool:
    """3/14 is a date after "on" or at the head of an entry. Elsewhere it may be a fraction."""
    if follows(_OPENS, text, run) and _SET_OFF.match(text, run.end):
        return True
    words = text[run.start : run.end]
    if words.endswith(("/7", "/12")) and (
        follows(LASTING, text, run) or LASTED.match(text, run.end)
    ):
        return True
    cue = follows(_BEFORE_DAY, text, run)
    top, bottom = map(int, words.split("/"))
    fraction = top < bottom and bottom in (2, 3, 4, 5, 8, 10, 16)
    certain = cue and cue[0].lower().startswith(("on", "since", "until", "date"))
    # Few scores or shares are out of 14 or 27, and none is 10 out of 9.
    odd = top <= 12 < bottom and bottom % 5 and bottom not in (16, 24)
    odd = odd or (bottom < top <= 12 and top > 7 and not follows(_ODDS, text, run))
    if odd and follows(_WORD, text, run) and _CLOSED.match(text, run.end):
        return True
    return bool(certain or ((cue or follows(_OPENS, text, run)) and not fraction))


def _clear_clock(text: str, run: TermSequence) -> bool:
    """Bare digits may be a ratio or a verse, and a bare "noon" a title."""
    words = text[run.start : run.end]
    if (
        run.phrase.names_date
        or run.phrase.part
        or run.phrase.zone
        or re.search(r"\d\s?\(?[a-zA-Z]|o'clock|:\d\d:|^\d\d:\d\d$", words)
    ):
        return not re.fullmatch(r"\d\d:\d\d", words) or run.phrase.hour < 24
    if words.isdigit():
        in_prose = re.search(r"[a-z,] $", text[max(run.start - 2, 0) : run.start])
        cued = words[0] == "0" and in_prose and not re.match(r"[ -]\d", text[run.end : run.end + 2])
        logged = follows(_OPENS, text, run) and not re.match(r" \d{3}", text[run.end : run.end + 4])
        hour = cued or logged or is_hour(text, run.start, run.end)
        return bool(hour and not QUANTITY.match(text, run.end))
    return bool(follows(_BEFORE_CLOCK, text, run) or follows(_OPENS, text, run))


def _clear_year(text: str, run: TermSequence) -> bool:
    words, year = text[run.start : run.end], run.phrase.year or 0
    if run.phrase.era or (follows(_OPENS, text, run) and _SET_OFF.match(text, run.end)):
        return bool(run.phrase.era) or 1700 < year < 2050 or not follows(_CELL, text, run)
    cued = follows(_BEFORE_YEAR, text, run)
    if QUANTITY.match(text, run.end):
        # "In 1914 troops crossed" has a year, and "seen in 2000 cases" a count.
        marked = cued and cued[0].lower().startswith(("in", "since", "until"))
        return bool(marked and year % 50 and not _HEADS.match(text, run.end))
    cued = cued or follows(_CIRCA, text, run)
    if cued or run.phrase.edge or words.startswith(("the year", "FY", "fiscal")):
        return True
    if not words.isdigit():
        return not words[0].isalpha() and bool(follows(_PROSE, text, run))
    if is_hour(text, run.start, run.end) or _YEAR_SPAN.match(text, run.end):
        return True
    if follows(_OPENS, text, run) and re.match(r" [A-Za-z]", text[run.end : run.end + 2]):
        return True
    # A recent year is seldom anything else, unless it is a round number or numbers something.
    if 1800 < year < 2040 and year % 100 and follows(_STANDS_APART, text, run):
        return not follows(_READING, text, run)
    in_prose = follows(_PROSE, text, run) or follows(_HISTORY, text, run, 200)
    return bool(in_prose and year < 2050 and (year % 50 or year == 2000))


def _clear_amount(text: str, run: TermSequence) -> bool:
    phrase, words = run.phrase, text[run.start : run.end].lower()
    count, unit = phrase.amounts[0]
    if phrase.recurring:
        return bool(phrase.frequency or re.match(r"every|each|q\W*\d", words))
    if phrase.direction or phrase.pointer not in (None, Pointer.FIRST):
        return True
    if re.match(r"[x\u00d7]|\d+/52|\d{4} ?h|\d+ ?(?:wk|yr|hr|mo)", words):
        return True
    if words == "one day" or (unit in (Grain.SECOND, Grain.QUARTER) and count in (1, None)):
        return False
    if unit is Grain.QUARTER and text.startswith(" of ", run.end):
        return False  # as often a fraction
    # "A week" is as often a rate, and "5 d" may be something else.
    sure = not words.startswith(("a ", "an ")) and re.search(r"[\s-][a-z]{3,}$", words)
    return bool(sure or words.startswith("a few") or follows(_BEFORE_LENGTH, text, run))


def _clear_name(text: str, run: TermSequence) -> bool:
    """A day, a month, a season or a unit, with no number to it."""
    phrase = run.phrase
    pointed = phrase.pointer not in (None, Pointer.FIRST, Pointer.LATEST, Pointer.RECENT)
    if text[run.start : run.start + 4].lower() in ("ever", "each"):
        return True
    if phrase.holiday or (phrase.division and phrase.division.grain is Grain.MONTH):
        return pointed or phrase.edge or _clear_month(text, run)
    if phrase.division and phrase.division.grain is Grain.QUARTER:
        return "quarter" in text[run.start : run.end] or bool(follows(_BEFORE_YEAR, text, run))
    if (
        phrase.division
        and phrase.division.grain is Grain.SEASON
        and (phrase.definite or phrase.edge)
    ):
        named = not text.startswith(" of", run.end) and not text.endswith("of the fall", 0, run.end)
        return pointed or bool(named and follows(_BEFORE_MONTH, text, run))
    if phrase.unit in (Grain.SECOND, Grain.MINUTE):
        return False
    if phrase.unit is Grain.WEEKEND and phrase.definite:
        return True
    if phrase.edge and phrase.unit is not None:
        return phrase.unit > Grain.DAY
    return pointed or phrase.direction is not None or phrase.days_from_today is not None


def _clear_month(text: str, run: TermSequence) -> bool:
    """Tell a month or a holiday from a name such as June, by the words around it."""
    words, following = text[run.start : run.end], text[run.end : run.end + 3]
    opens = follows(_OPENS, text, run)
    alone = opens and following[:2].strip(" ") in ("\n", "\n\n", "|", ":")
    if alone or text.endswith(". In ", 0, run.start):
        return True
    cued = (
        _PLAIN_MONTH.fullmatch(words)
        or words.endswith((" Day", " Eve"))
        or (words.istitle() and follows(_NO_NAME, text, run))
        or _MODIFIES.match(text, max(run.start - 5, 0))
        or follows(_BEFORE_MONTH, text, run)
    )
    return bool(cued) and not re.match(r" [A-Z][a-z]", following)


def _spans_of(text: str, run: TermSequence) -> list[Span]:
    """TimeML takes "nearly" into "nearly four years". "In 6-8 weeks" has two ends."""
    if not run.phrase.amounts:
        return [(run.start, run.end)]
    ahead = text.endswith(" in ", 0, run.start) or follows(RETURN, text, run, 60)
    if ahead and (spread := _SPREAD.match(text, run.start)):
        return [spread.span(1), (spread.end(), run.end)]
    hedge = follows(_HEDGE, text, run)
    return [(hedge.start() if hedge else run.start, run.end)]


def _readable(text: str, start: int, end: int) -> Span | None:
    if preposition := _PREPOSITION.match(text, start, end):
        start = preposition.end()
    words = text[start:end].rstrip(' \n,.;:)"')
    # The grammar passed over these words where they stand, as it does "soon" in "soon after".
    refused = any("reference" in term.slots for term in scan(words))
    if words.isdigit():
        cued = _BEFORE_YEAR.search(text, max(start - 24, 0), start)
        refused = len(words) < 3 or not cued or bool(QUANTITY.match(text, start + len(words)))
    return (start, start + len(words)) if parse(words).has_content and not refused else None
