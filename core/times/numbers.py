"""Cardinal and ordinal numbers, in digits or in words: patterns, and their values."""

from __future__ import annotations

import re
from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first."""
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_UNITS = re.findall(r"\w+", "one two three four five six seven eight nine")
_TEENS = re.findall(
    r"\w+", "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
TENS = re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety")
_FIRSTS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth")
_ORDINALS = (
    dict(zip(_FIRSTS, range(1, 10), strict=True))
    | {("twelfth" if word == "twelve" else f"{word}th"): n for n, word in enumerate(_TEENS, 10)}
    | {f"{word[:-1]}ieth": 10 * n for n, word in enumerate(TENS, 2)}
)
_VALUES = (
    {word: n for n, word in enumerate(_UNITS + _TEENS, 1)}
    | {word: 10 * n for n, word in enumerate(TENS, 2)}
    | _ORDINALS
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

SMALL = rf"(?:{any_of(TENS)}(?:[- ]{any_of(_UNITS)})?|{any_of(_UNITS + _TEENS)})"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9}(?:\.\d{1,3})?)"
CARDINAL = (
    rf"(?:(?:{_DIGITS}|{SMALL}|an?)(?:[- ]{any_of(_SCALES)}){{1,2}}(?: (?:and )?{SMALL})?"
    rf"|{_DIGITS}|{SMALL})"
)
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|(?:{any_of(TENS)}[- ])?{any_of(_ORDINALS)})"


def number(words: str) -> float:
    """The value of a cardinal or an ordinal. "A" and "an" count one."""
    total = group = 0.0
    for word in re.findall(r"\d[\d.]*|[a-z]+", words.lower().replace(",", "")):
        if word[0].isdigit():
            group += float(word)
        elif word in _SCALES:
            group = (group or 1) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
        else:
            group += _VALUES.get(word, 0)
    return total + group if total + group or words[:1].isdigit() else 1


def whole(words: str) -> int:
    return int(number(words))
