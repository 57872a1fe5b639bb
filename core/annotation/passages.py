"""A long text in passages, so that an edit costs what one passage costs."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.annotation.ledger import sentences_of
from timeloom.core.annotation.sheet import Sheet, keeping
from timeloom.core.sentences import Span

PASSAGE_CHARACTERS = 8_000


def passages(sheet: Sheet) -> list[Span]:
    """They overlap by the scheme's reach, so that every candidate pair lies within one."""
    text = sheet.suggestions.text
    if len(text) <= 1.5 * PASSAGE_CHARACTERS:
        return [(0, len(text))]
    starts = [start for start, _ in sentences_of(text)]
    found, first = [], 0
    for number, start in enumerate(starts):
        beyond = number + sheet.scheme.sentence_reach
        if start - first >= PASSAGE_CHARACTERS and beyond < len(starts):
            found.append((first, starts[beyond]))
            first = start
    return [*found, (first, len(text))]


def within(sheet: Sheet, passage: Span) -> Sheet:
    """The sheet without the suggestions outside a passage. Every decision still counts."""
    document, (start, end) = sheet.suggestions, passage
    if (start, end) == (0, len(document.text)):
        return sheet
    near = (item for item in document.mentions if start <= item.start and item.end <= end)
    return replace(sheet, suggestions=keeping(document, near))
