"""Replace characters one for one, so that every offset into a text still holds."""

from __future__ import annotations

import re
from collections.abc import Iterable

Span = tuple[int, int]

_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\t\u00a0\u202f\u205f\u2060\u3000\ufeff\0", " ")
    | dict.fromkeys(map(chr, range(0x2000, 0x200C)), " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
)


def plain(text: str) -> str:
    """Give the text ASCII quotes, hyphens, spaces and line ends, each at its own offset."""
    return text.replace("\r\n", " \n").translate(_LOOKALIKES)


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """Put spaces in place of the spans, keeping their line ends."""
    pieces, position = [], 0
    for start, end in merge_spans(spans):
        pieces += [text[position:start], re.sub(r"[^\n]", " ", text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and join those that overlap or touch."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def trim(text: str, start: int, end: int) -> Span:
    """Narrow a span so that it neither starts nor ends with white space."""
    piece = text[start:end].lstrip()
    return end - len(piece), end - len(piece) + len(piece.rstrip())
