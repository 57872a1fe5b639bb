"""Which event a date belongs to, where the wording leaves little doubt. A rule, not a model."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from timeloom.core.document import Document, Kind, Mention

# About the share of these links that TimeBank's and AQUAINT's training documents confirm.
CONFIDENCE = 0.86
_REACH = 60  # characters
_PLAIN_WORDS = (
    r"(?:\s+(?!(?:and|or|but|that|which|who|when|while|after|before|since|until|because|to)\b)"
    r"[\w'’$%-]+)"
)
_TRAILING = re.compile(rf"{_PLAIN_WORDS}*\s+(?:at|on|in)\s+")
_LEADING = re.compile(rf",?{_PLAIN_WORDS}*\s+")
_OPENING = re.compile(r"(?:(?:\A|\s)(?:At|On|In) |\A|[.!?]\s+|\n\n)\Z")


def dated_in_clause(document: Document) -> Iterator[tuple[Mention, Mention]]:
    """(event, time) for "deployed it at 14:02", "At 14:09 it filled" and "Yesterday, it fell"."""
    text = document.text
    in_order = sorted(document.mentions, key=lambda mention: mention.start)
    for first, second in pairwise(in_order):
        if first.kind is second.kind or not 0 < second.start - first.end <= _REACH:
            continue
        between = text[first.end : second.start]
        if first.kind is Kind.EVENT and _TRAILING.fullmatch(between):
            yield first, second
        elif (
            first.kind is Kind.TIME
            and _LEADING.fullmatch(between)
            and _OPENING.search(text[max(first.start - 4, 0) : first.start])
        ):
            yield second, first
