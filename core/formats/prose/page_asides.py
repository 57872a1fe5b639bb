"""Find superscripts, running headers and footers from where text stands on printed pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from timeloom.core.formats.prose.builder import CITATION_MARK

_MARGIN = 0.15  # of the page's height, at the top and at the bottom
_EDGE = 0.055  # no body text is printed this near the edge
_MARGIN_LINES = 4
_LONGEST_LINE = 300
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# The first two alternatives use up the numbers of dates, as a diary's may rise with its pages.
_PAGE_NUMBER = re.compile(
    rf"\b(?:\d\d?(?:st|nd|rd|th)? {_MONTH}|(?:{_MONTH}|day|week) \d\d?|(?:1[5-9]|20)\d\d)\b"
    r"|\d+[/.-]\d+[/.-]\d+|(\d{1,9})",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class PlacedText:
    start: int
    end: int
    height: float  # of its baseline, above the foot of the page
    size: float


@dataclass(frozen=True)
class PrintedPage:
    text: str
    pieces: Sequence[PlacedText]
    height: float


def find_page_asides(pages: Sequence[PrintedPage]) -> list[list[tuple[int, int]]]:
    """Return the spans of each page's asides."""
    lines = [_lines(page) for page in pages]
    running = _running_lines(pages, lines)
    if sum(map(len, running)) == sum(map(len, lines)):  # the pages are copies of each other
        running = [set() for _ in pages]
    asides = []
    for page, whole in zip(pages, running, strict=True):
        spans = [(line.start, line.end) for line in whole]
        marks = [mark for mark in _raised(page) if not any(a <= mark[0] < b for a, b in spans)]
        asides.append(spans + marks)
    return asides


def _raised(page: PrintedPage) -> Iterator[tuple[int, int]]:
    body = None
    for piece in page.pieces:
        if body is not None:
            rise, text = piece.height - body.height, page.text[piece.start : piece.end]
            # Text raised by the Ts operator keeps its line's height, and only its size tells.
            small = piece.size < 0.75 * body.size and abs(rise) < 0.01
            lifted = 0.15 * body.size < rise < 0.7 * body.size and piece.size <= body.size
            if (small or lifted) and len(text) < 60:
                if CITATION_MARK.fullmatch(text):
                    yield piece.start, piece.end
                continue
        body = piece


def _lines(page: PrintedPage) -> list[PlacedText]:
    """Join the pieces that follow each other at one height, and sort them from the top down."""
    lines: list[PlacedText] = []
    for piece in page.pieces:
        if lines and abs(piece.height - lines[-1].height) < 0.7 * max(piece.size, lines[-1].size):
            lines[-1] = replace(lines[-1], end=piece.end)
        else:
            lines.append(piece)
    return sorted(lines, key=lambda line: -line.height)


def _running_lines(
    pages: Sequence[PrintedPage], lines: Sequence[Sequence[PlacedText]]
) -> list[set[PlacedText]]:
    margins = [_margins(page, own) for page, own in zip(pages, lines, strict=True)]
    keys = [
        {line: set(_keys(page, number, line)) for margin in margins[number] for line in margin}
        for number, page in enumerate(pages)
    ]
    counts = Counter(key for own in keys for key in set().union(*own.values()))
    # Books alternate their headers and change them with each chapter.
    enough = 2 if len(pages) < 7 else 3
    running = []
    for page, own, page_margins, page_keys in zip(pages, lines, margins, keys, strict=True):
        repeated = {
            line for line in page_keys if any(counts[key] >= enough for key in page_keys[line])
        }
        found = repeated | set(_at_the_edge(page, own))
        running.append(
            {line for margin in page_margins for line in takewhile(found.__contains__, margin)}
        )
    return running


def _margins(page: PrintedPage, lines: Sequence[PlacedText]) -> list[list[PlacedText]]:
    """Return the lines of the top and of the bottom margin, each from the edge inwards."""
    top = [line for line in lines[:_MARGIN_LINES] if line.height > (1 - _MARGIN) * page.height]
    bottom = [line for line in lines[-_MARGIN_LINES:] if line.height < _MARGIN * page.height]
    return [top, bottom[::-1]]


def _keys(page: PrintedPage, number: int, line: PlacedText) -> Iterator[Hashable]:
    """Yield what a line shares with its repeats: its height, and all but a page number."""
    if line.end - line.start > _LONGEST_LINE:
        return
    text, height = " ".join(page.text[line.start : line.end].split()), line.height // 4
    yield height, text
    for found in _PAGE_NUMBER.finditer(text):
        if found[1]:
            yield height, text[: found.start()], int(found[1]) - number, text[found.end() :]


def _at_the_edge(page: PrintedPage, lines: Sequence[PlacedText]) -> Iterator[PlacedText]:
    """Yield a line that stands apart at the very top or foot, which tells even on a single page."""
    for outer, inner in (lines[:2], lines[:-3:-1]) if len(lines) > 1 else ():
        near = 0 < min(outer.height, page.height - outer.height) < _EDGE * page.height
        if near and outer.size <= inner.size < abs(outer.height - inner.height) / 2:
            yield outer
