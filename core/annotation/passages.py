"""A long text in passages, so that an edit costs what one passage costs."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.annotation.draft import Draft, keeping
from timeloom.core.text.sentences import Span

PASSAGE_CHARACTERS = 8_000


def passages(draft: Draft) -> list[Span]:
    """They overlap by the scheme's reach, so that every candidate pair lies within one."""
    text = draft.suggestions.text
    if len(text) <= 1.5 * PASSAGE_CHARACTERS:
        return [(0, len(text))]
    starts = [start for start, _ in draft.suggestions.sentences]
    found, first = [], 0
    for number, start in enumerate(starts):
        beyond = number + draft.scheme.sentence_reach
        if start - first >= PASSAGE_CHARACTERS and beyond < len(starts):
            found.append((first, starts[beyond]))
            first = start
    return [*found, (first, len(text))]


def within(draft: Draft, passage: Span) -> Draft:
    """The draft without the suggestions outside a passage. Every decision still counts."""
    document, (start, end) = draft.suggestions, passage
    if (start, end) == (0, len(document.text)):
        return draft
    near = (item for item in document.mentions if start <= item.start and item.end <= end)
    return replace(draft, suggestions=keeping(document, near))
