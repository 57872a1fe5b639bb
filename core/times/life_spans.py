"""Find whose life a bracketed range dates, as in "Ada Kemp (23 June 1912 - 7 June 1954)"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from timeloom.core.text.sentences import Span
from timeloom.core.times.grammar import parse

_REACH = 140  # characters
# A pronunciation or another name may come first in the brackets, and honours before them.
_OPENS = re.compile(
    r"\b(?P<name>[^\W\d_][\w'-]*[^\W\d_A-Z])(?:,? [A-Z]{2,5}){0,4}\s+"
    r"\((?:[^()]{1,80};\s*)?(?:ca?\. ?)?$"
)
_DASH = re.compile(r"\s*(?:--|[-\u2010-\u2015\u2212])\s*(?:ca?\. ?)?")
_CLOSES = re.compile(r"\)(?P<copula>\s+(?:was|is)\b)?")
_LIFE = range(15, 116)  # years


def life_names(text: str, times: Sequence[Span]) -> Iterator[Span]:
    """Give the last word of each such name, to stand for a life that no verb tells of."""
    for (start, left), (right, end) in pairwise(times):
        if not (_DASH.fullmatch(text, left, right) and (closes := _CLOSES.match(text, end))):
            continue
        born, died = parse(text[start:left]), parse(text[right:end])
        opens = _OPENS.search(text, max(start - _REACH, 0), start)
        if not (opens and born.year and died.year and abs(died.year - born.year) in _LIFE):
            continue
        # Years alone as often date a post or a reign.
        if (born.day and died.day) or (closes["copula"] and opens["name"][0].isupper()):
            yield opens.span("name")
