"""Decide which neighbouring terms make one time expression."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from timeloom.core.times.calendar import Grain
from timeloom.core.times.grammar import TermMatch, clock_after_date, compose, continues_amount, scan
from timeloom.core.times.phrase import Phrase
from timeloom.core.times.slots import Slots

_MODIFIERS = {"definite", "edge", "pointer", "recurring"}
_DAYS = {"day", "weekday", "holiday", "days_from_today"}
_HOURS = {"clock", "part", "zone"}
_YEARS = {"year", "short_year", "literal"}
_LONGEST_RUN = 12
_JOINER = re.compile(r"(?:\.?(,)|(\.|'s)|\s+(of|on|at|in|and))?[^\S\n]*\n?[^\S\n]*|-")
_OBJECT = re.compile(
    r"\s+(?!(?:and|but|because|when|with|in|at|to|for|by|on|as|while|so)\b)[\w$£\"']"
)
_CLOCK_ENDS = re.compile(
    r"[^\w\s]|\s*(?:\n|\Z)|\s+(?:[-|(]|[A-Z]\w*+(?! (?:St|Ave|Road))|the\b|and\b)"
)
_LOG_LINE = re.compile(r"\s*[-:|\u2014]|\s+[A-Z]")
_TO = re.compile(r"\s+to\b")


class TermSequence(NamedTuple):
    """A phrase, and where it stands in a text."""

    start: int
    end: int
    phrase: Phrase


def runs(text: str) -> Iterator[TermSequence]:
    """Every longest run of terms in a ``plain`` text that reads as one phrase."""
    run: list[TermMatch] = []
    for term in scan(text):
        if run and not _joins(text, run, term):
            yield from _finished(text, run)
            # Modifiers at the end of one run may open the next: "on Friday the next day began".
            run = run[_without_trailing_modifiers(run) :]
            while run and not _joins(text, run, term):
                run = run[1:]
        run.append(term)
    yield from _finished(text, run)


def _without_trailing_modifiers(run: list[TermMatch]) -> int:
    length = len(run)
    while length and run[length - 1].slots.keys() <= _MODIFIERS:
        length -= 1
    return length


def _finished(text: str, run: list[TermMatch]) -> Iterator[TermSequence]:
    if not (length := _without_trailing_modifiers(run)):
        return
    words = [text[term.start : term.end].lower() for term in run]
    if (
        words[length : length + 1] in (["ahead"], ["to come"])
        and "amounts" in run[length - 1].slots
    ):
        length += 1
    # In "two days after the flood" the last word is a preposition, and no part of the time.
    if words[length - 1] == "from":
        length -= 1
    preposition = {"after": _OBJECT, "before": _OBJECT, "prior": _TO}.get(words[length - 1])
    if preposition and preposition.match(text, run[length - 1].end):
        length -= 1
    # In "the March summit" the article belongs to the noun.
    borrowed = words[0] == "the" and (text[run[1].start].isupper() or words[1].isdigit())
    # In "objected that four days seemed harsh" the first word is a conjunction.
    borrowed |= words[0] == "that" and "amounts" in run[1].slots and words[1].endswith("s")
    kept = run[borrowed:length]
    if (phrase := compose(kept)).has_content:
        yield TermSequence(kept[0].start, kept[-1].end, phrase)


def _joins(text: str, run: list[TermMatch], term: TermMatch) -> bool:
    if term.start - run[-1].end > 20 or len(run) > _LONGEST_RUN:
        return False
    if not (gap := _JOINER.fullmatch(text, run[-1].end, term.start)):
        return False
    if "\n" in gap[0] and "clock" in term.slots and _LOG_LINE.match(text, term.end):
        return False
    joiner = gap[gap.lastindex] if gap.lastindex else ""
    have: Slots = {slot: value for each in run for slot, value in each.slots.items()}
    new, last = term.slots.keys(), run[-1].slots.keys()
    content = have.keys() - _MODIFIERS
    if "amounts" in last and continues_amount(have, term.slots):
        return joiner in ("", "and")
    if clock_after_date(have, term.slots):
        unlike = joiner == "at" or abs(term.slots["year"] - have.get("year", 2000)) > 40
        return joiner in ("", ",", "at") and unlike and bool(_CLOCK_ENDS.match(text, term.end))
    if new == {"part"} and have.get("part") == term.slots["part"]:
        return not joiner and "weekday" in last  # "the early hours of Friday morning"
    if (have.keys() & new) - {"definite", "edge", "zone"} or joiner == "and":
        return False
    if joiner == "." and not (last == {"weekday"} and run[-1].end - run[-1].start < 6):
        return False
    if not content:
        if "pointer" in have and new == {"year"}:
            return False
        return not joiner and ("direction" not in new or "amounts" in new)
    if content == {"direction"}:
        opens = text[run[0].start : run[0].end].lower() in ("earlier", "later")
        return opens and joiner in ("", "in", "on") and not new & {"amounts", "reference", *_YEARS}
    if "direction" in new:
        countable = last & {"amounts", "unit"} or (
            last & {"part", "weekday"} and "definite" in have
        )
        if text[term.start : term.end].lower() == "from":
            # "A week from Thursday" is a day, but "three days from Thursday" is as often a stretch.
            countable = "amounts" in last and have["amounts"][0].unit is Grain.WEEK
        return not joiner and bool(countable) and "pointer" not in have
    if new <= _MODIFIERS:
        return joiner != "," and "recurring" not in new
    return _narrows(have, term.slots, joiner, pointed=last <= _MODIFIERS)


def _narrows(have: Slots, new: Slots, joiner: str, pointed: bool) -> bool:
    """Whether two terms with content describe one time. ``pointed``: a modifier lies between."""
    old = have.keys() - _MODIFIERS
    if old & {"reference", "count"} or new.keys() & {"reference", "count", "amounts"}:
        return False
    if "amounts" in old:
        # "A year ago today", "a week ago Friday", "the year-ago quarter".
        follows = new.keys() <= _DAYS - {"day"} or _is_quarter(new)
        from_today = "direction" in old and not have["direction"].from_story
        counted = from_today or ("direction" in old and _is_quarter(new))
        return counted and not (joiner or pointed) and follows
    if old == {"weekday"} and new.keys() == {"part", "recurring"}:
        return not joiner
    if old == {"year"} and _is_quarter(new):
        return not joiner
    if new.keys() <= _HOURS:
        joiners = (
            ("", "at", ",") if "clock" in new else ("", "in", "at") if "clock" in old else ("",)
        )
        return bool(old & (_DAYS | _HOURS) or have.get("unit") is Grain.DAY) and joiner in joiners
    if old <= _HOURS:
        names_day = new.keys() & _DAYS or new.get("unit") is Grain.DAY
        return bool(names_day) and joiner in ("", "on", "of", ",")
    if "unit" in new and "nth" not in new:
        if "holiday" in old and new["unit"] in (Grain.WEEK, Grain.WEEKEND):
            return not joiner
        if new["unit"] is Grain.MONTH:
            return pointed and old == {"day"}
        inner = {Grain.YEAR: "division", Grain.WEEK: "weekday"}.get(new["unit"])
        feast = "holiday" in old and new["unit"] is Grain.YEAR
        return pointed and (feast or inner in old) and not old & _YEARS
    if "day" in new:
        if have.get("unit") in (Grain.WEEK, Grain.WEEKEND):
            return joiner == "of"
        return old <= {"weekday", "days_from_today", *_HOURS} and joiner in ("", ",", ".")
    if new.keys() & _YEARS:
        wanted = old & {"division", "holiday", "nth"} and not old & _YEARS and "literal" not in new
        return bool(wanted) and joiner in ("", "of", ",") and not pointed
    if "division" in new:
        return "nth" in old or (have.get("unit") is Grain.YEAR and joiner == "'s")
    return False


def _is_quarter(slots: Slots) -> bool:
    grain = slots["division"].grain if "division" in slots else slots.get("unit")
    return grain is Grain.QUARTER
