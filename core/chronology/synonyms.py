"""Look up the groups of words that can name one event, such as "died" and "passed away"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from timeloom.core.chronology.words import stem

_LONGEST = 4  # words in a phrase
Phrase = tuple[str, ...]


@cache
def synonym_groups() -> tuple[tuple[Phrase, ...], ...]:
    """Give each group as the stems of its phrases."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return tuple(
        tuple(tuple(map(stem, phrase.split())) for phrase in line.split(","))
        for line in lines
        if line and not line.startswith("#")
    )


def groups_of(stems: Sequence[str], first: int, end: int) -> set[int]:
    """Number the groups of the longest phrases that touch ``stems[first:end]``.

    So "passed" in "passed away" is a death, and no approval.
    """
    index = _index()
    for length in range(_LONGEST, 0, -1):
        starts = range(max(first - length + 1, 0), min(end, len(stems) - length + 1))
        phrases = (tuple(stems[start : start + length]) for start in starts)
        if found := {group for phrase in phrases for group in index.get(phrase, ())}:
            return found
    return set()


@cache
def _index() -> Mapping[Phrase, list[int]]:
    index = defaultdict(list)
    for number, group in enumerate(synonym_groups()):
        for phrase in group:
            index[phrase].append(number)
    return dict(index)
