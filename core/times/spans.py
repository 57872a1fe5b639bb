"""The spans of a text's times: the tagger's, mended by the grammar, and the unmistakable rest."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from timeloom.core.text.sentences import Span, plain
from timeloom.core.times.calendar import Grain
from timeloom.core.times.grammar import parse, scan
from timeloom.core.times.joining import TermSequence, runs
from timeloom.core.times.phrase import Pointer
from timeloom.core.times.series import in_series, shortened_members


def _after(words: str) -> re.Pattern[str]:
    """A pattern for the text before a span, when it ends in one of the words."""
    return re.compile(rf"(?:\b(?:{words})\s+)$", re.IGNORECASE)


_SIGNALS = "since|until|till|from|between|by|before|after"
_BEFORE_MONTH = _after(rf"{_SIGNALS}|in|during|through|of|for|on|to")
_BEFORE_YEAR = _after(rf"{_SIGNALS}|in|during|circa|\d{{4}}\s+(?:to|and)")
_BEFORE_LENGTH = _after("for|in|within|after|over|than|about|nearly|almost|lasted|took|spent")
_BEFORE_CLOCK = re.compile(
    _after(f"{_SIGNALS}|at|around|about").pattern + r"|(?:^|\n)\W{0,3}$|:\d\d\s*(?:to|and|-)\s*$",
    re.IGNORECASE,
)
_HEDGE = _after(
    "about|around|nearly|almost|roughly|approximately|(?:more|less|fewer) than|at least|up to"
    "|just (?:over|under)"
)
_TITLE = _after(r"(?:Dr|Mr|Mrs|Ms|Miss|Prof|Sir|Lady|Lord|Minister)\.?")
_NUMBERING = _after(r"(?:v|ver|version|release|build|section|no|ip)\.?")
_QUANTITY = re.compile(r"\s+(?!was|has|its|his|this)[a-z]{2,}s\b|\s*(?:m[gl]?|k[gm]|people|feet)\b")
_COMMON_WORD = re.compile(r"\b(?:may|march|mar|august|sat|sun|wed)\b")
_AGE = re.compile(r"[\s-]old\b|\s+of\s+(?:age|gestation)\b|'?\s+gestation")
_CLEAR_REFERENCES = ("now", "right now", "currently", "recently", "the future")
_NOT_A_REFERENCE = re.compile(r"\s+(?:that|and then|of)\b|[-,]")
_PLAIN_DAY = re.compile(r"(?:the )?(?:day [a-z]|\w+ day$|d\b|week)", re.IGNORECASE)
_NEWSPAPER = re.compile(r"\s+(?:Times|Telegraph|Mirror|Herald)\b")
_PROSE = re.compile(r"\b(?:the|its|his|her|their|of|for|to|a)\s+$")
_OWNER = _after("his|her|their|my|your|our")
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
    spans = []
    for start, end in tagged:
        index = first = bisect_right(ends, start)
        while index < len(found) and found[index].start < end:
            chosen.add(index)
            index += 1
        if index == first and (span := _readable(text, start, end)):
            spans.append(span)
    linked = [index for index, pair in enumerate(pairwise(found)) if in_series(text, *pair)]
    for known, beside in [(i, i + 1) for i in linked] + [(i + 1, i) for i in reversed(linked)]:
        run = found[beside]
        if known in chosen and not (run.phrase.year and _QUANTITY.match(text, run.end)):
            chosen.add(beside)
    for run in (found[index] for index in chosen if not _look_alike(text, found[index])):
        spans += [_hedged(text, run), *shortened_members(text, run)]
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _follows(pattern: re.Pattern[str], text: str, run: TermSequence) -> re.Match[str] | None:
    return pattern.search(text, max(run.start - 24, 0), run.start)


def _unmistakable(text: str, run: TermSequence) -> bool:
    """Whether a phrase is a time wherever it stands, or at least among the words around it."""
    phrase, words = run.phrase, text[run.start : run.end]
    if phrase.count:
        return phrase.count.unit is Grain.DAY and not _PLAIN_DAY.match(words)
    if (phrase.division or phrase.holiday) and (phrase.day is not None or phrase.names_year):
        return True
    if phrase.weekday is not None:
        return not _NEWSPAPER.match(text, run.end)
    if phrase.clock:
        # Bare digits may be a ratio or a verse, and a bare "noon" a title.
        marked = re.search(r"\d\s?[a-zA-Z]|o'clock|:\d\d:", words)
        return bool(marked or phrase.names_date or _follows(_BEFORE_CLOCK, text, run))
    if phrase.year is not None:
        return _clear_year(text, run)
    if phrase.names_year:
        return phrase.definite or bool(phrase.literal and not words.isalnum())
    in_a_name = words.istitle() and text[max(run.start - 2, 0) : run.start][:1].isalpha()
    if in_a_name and not (phrase.division or phrase.holiday):
        return False  # as in USA Today
    if phrase.amounts:
        return _clear_amount(text, run)
    if phrase.reference:
        return words.lower() in _CLEAR_REFERENCES and not _NOT_A_REFERENCE.match(text, run.end)
    return _clear_name(text, run)


def _clear_year(text: str, run: TermSequence) -> bool:
    words = text[run.start : run.end]
    if _QUANTITY.match(text, run.end) and not run.phrase.era:
        return False
    if run.phrase.edge or run.phrase.era or words.startswith(("AD", "A.D", "the year")):
        return True
    # A recent year is seldom anything else, unless it numbers a flight or a room.
    in_prose = words.isdigit() and 1900 < int(words) < 2050 and _follows(_PROSE, text, run)
    return bool(in_prose or _follows(_BEFORE_YEAR, text, run))


def _clear_amount(text: str, run: TermSequence) -> bool:
    phrase, words = run.phrase, text[run.start : run.end].lower()
    count, unit = phrase.amounts[0]
    if phrase.recurring:
        return words.startswith(("every", "each", "once", "twice")) or bool(phrase.frequency)
    if phrase.direction or phrase.pointer not in (None, Pointer.FIRST):
        return True
    if words == "one day" or (unit in (Grain.SECOND, Grain.QUARTER) and count in (1, None)):
        return False
    if unit is Grain.QUARTER and text.startswith(" of ", run.end):
        return False  # as often a fraction
    # "A week" is as often a rate, and "5 d" may be something else.
    sure = not words.startswith(("a ", "an ")) and re.search(r"[\s-][a-z]{3,}$", words)
    return bool(sure or words.startswith("a few") or _follows(_BEFORE_LENGTH, text, run))


def _clear_name(text: str, run: TermSequence) -> bool:
    """A day, a month, a season or a unit, with no number to it."""
    phrase = run.phrase
    pointed = phrase.pointer not in (None, Pointer.FIRST, Pointer.LATEST, Pointer.RECENT)
    if text[run.start : run.start + 4].lower() in ("ever", "each"):
        return True
    if phrase.holiday or (phrase.division and phrase.division.grain is Grain.MONTH):
        surname = re.match(r" [A-Z][a-z]", text[run.end : run.end + 3])
        return pointed or phrase.edge or bool(_follows(_BEFORE_MONTH, text, run) and not surname)
    if phrase.division and phrase.division.grain is Grain.QUARTER:
        return "quarter" in text[run.start : run.end]
    if phrase.division and phrase.division.grain is Grain.SEASON and phrase.definite:
        named = not text.startswith(" of", run.end)
        return pointed or bool(named and _follows(_BEFORE_MONTH, text, run))
    if phrase.unit in (Grain.SECOND, Grain.MINUTE):
        return False
    if phrase.unit is Grain.WEEKEND and phrase.definite:
        return True
    if phrase.edge and phrase.unit is not None:
        return phrase.unit > Grain.DAY
    return pointed or phrase.direction is not None or phrase.days_from_today is not None


def _look_alike(text: str, run: TermSequence) -> bool:
    """What is no time even when it is tagged: "may", "Dr. May", ages, fractions, versions."""
    phrase, words = run.phrase, text[run.start : run.end]
    if phrase.amounts:
        return words.endswith(("old", "-quarters")) or bool(_AGE.match(text, run.end))
    if words == "Day":
        return True  # the end of a name that the grammar cannot date, such as Founders Day
    if phrase.unit is Grain.DECADE and phrase.short_year is not None:
        return bool(_follows(_OWNER, text, run))
    if _COMMON_WORD.search(words) and not (phrase.names_year or phrase.clock):
        return True
    if phrase.division and words.isalpha():
        return bool(_follows(_TITLE, text, run))
    if phrase.division and phrase.day is not None and not re.search("[a-zA-Z]", words):
        version = phrase.short_year is not None and not re.match(r"\d+/|\d\d\D\d\d", words)
        no_date = phrase.division.number > 12 or phrase.day > 31
        return version or no_date or bool(_follows(_NUMBERING, text, run))
    return False


def _hedged(text: str, run: TermSequence) -> Span:
    """TimeML takes "nearly" into "nearly four years"."""
    hedge = _follows(_HEDGE, text, run) if run.phrase.amounts else None
    return hedge.start() if hedge else run.start, run.end


def _readable(text: str, start: int, end: int) -> Span | None:
    if preposition := _PREPOSITION.match(text, start, end):
        start = preposition.end()
    words = text[start:end].rstrip(' \n,.;:)"')
    # The grammar passed over these words where they stand, as it does "soon" in "soon after".
    refused = any("reference" in term.slots for term in scan(words))
    return (start, start + len(words)) if parse(words).has_content and not refused else None
