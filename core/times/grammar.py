"""Find the grammar's terms in a text, and join neighbouring terms into phrases."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from timeloom.core.text.sentences import plain
from timeloom.core.times.phrase import Clock, Phrase
from timeloom.core.times.slots import Slots, military_clock
from timeloom.core.times.terms.amounts import AMOUNTS, COUNTS
from timeloom.core.times.terms.dates import DATES, YEARS
from timeloom.core.times.terms.digits import CLOCKS, STAMPS
from timeloom.core.times.terms.patterns import Term
from timeloom.core.times.terms.words import LAST_RESORTS, WORDS

# No time expression is longer, and a span that is must not cost time.
MAX_PHRASE = 200
# The first pattern that matches wins, so longer forms stand before their parts.
_TERMS = STAMPS + CLOCKS + COUNTS + DATES + AMOUNTS + YEARS + WORDS
_FLAGS = re.IGNORECASE | re.ASCII
_STARTS, _ENDS = r"(?<![\w$£€#@À-ɏ])(?<!\d[.,])(?=[\w'\u00d7])", r"(?![\wÀ-ɏ])"
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_COUNTABLE = {"amounts", "unit", "part", "weekday"}
_TO_DAY = re.compile(r"(?:(?<=^\d)|(?<=^\d\d))-\d\d?(?= [A-Z][a-z]{2})")


class TermMatch(NamedTuple):
    """A term in a text."""

    start: int
    end: int
    slots: Slots


def scan(text: str) -> Iterator[TermMatch]:
    """The terms of a ``plain`` text, from left to right."""
    for found in _lexicon().finditer(text):
        term = _TERMS[(found.lastindex or 0) - 1]
        match = _own_pattern(term[0]).match(text, found.start())
        assert match
        yield TermMatch(*match.span(), _slots(term, match.groups()))


@lru_cache(maxsize=16384)
def parse(words: str) -> Phrase:
    """Read a span that is known to be a time. Words outside the grammar are passed over."""
    words = plain(words[:MAX_PHRASE]).strip()
    # A range of days that was marked as one time takes the value of its first day.
    phrase = compose(scan(_TO_DAY.sub("", words)))
    if not phrase.has_content:
        for term in LAST_RESORTS:
            if match := re.fullmatch(term[0], " ".join(words.split()), _FLAGS):
                return Phrase(**_slots(term, match.groups()))
    return phrase


def compose(terms: Iterable[TermMatch]) -> Phrase:
    """The union of the terms' slots. The first to fill a slot keeps it, but amounts add up."""
    slots: Slots = {}
    filled: Slots = {}
    for term in terms:
        if "pointer" in term.slots and "pointer" not in slots:
            # "The next year" counts from the story, but "the end of next year" from today.
            slots["definite"] = "definite" in filled
        filled = term.slots
        if filled.keys() == {"direction"} and not slots.keys() & _COUNTABLE:
            # Before its noun, as in "later that day", the word is a modifier and counts nothing.
            filled = {"edge": True}
        if clock := clock_after_date(slots, filled):
            filled = {"clock": clock}
        if continues_amount(slots, filled):
            slots["amounts"] += filled["amounts"]
        slots = filled | slots
    return Phrase(**slots)


def clock_after_date(slots: Slots, more: Slots) -> Clock | None:
    """Read what looks like a second year as the hour: the 1425 of "9 August 2021, 1425"."""
    dated = "day" in slots and slots.keys() & {"year", "short_year"} and "clock" not in slots
    return military_clock(more["year"]) if dated and more.keys() == {"year"} else None


def continues_amount(slots: Slots, more: Slots) -> bool:
    """Whether a term is the "30 minutes" of "2 hours and 30 minutes"."""
    if "amounts" not in slots or "amounts" not in more or "recurring" in more:
        return False
    last, added = slots["amounts"][-1], more["amounts"][0]
    return bool(last.size and added.size and last.unit > added.unit >= last.unit - 4)


def _slots(term: Term, groups: Sequence[str | None]) -> Slots:
    meaning = term[1]
    if isinstance(meaning, dict):
        return meaning
    return meaning(*(group and " ".join(group.lower().split()) for group in groups))


@cache
def _lexicon() -> re.Pattern[str]:
    """One pattern for all terms. An empty group after each says which of them matched.

    The terms' own groups are left out, as keeping hundreds makes every failed try slow.
    """
    choices = "|".join(f"(?:{_GROUP.sub('(?:', _spaced(pattern))})()" for pattern, _ in _TERMS)
    return re.compile(f"{_STARTS}(?:{choices}){_ENDS}", _FLAGS)


@cache
def _own_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{_spaced(pattern)}){_ENDS}", _FLAGS)


def _spaced(pattern: str) -> str:
    """Let a space match a wrapped line, too."""
    gap = r"(?u:\s){1,12}"
    pattern = pattern.replace("[- ]", f"(?:-|{gap})").replace(" ?", r"(?u:\s)?")
    return pattern.replace(" ", gap)
