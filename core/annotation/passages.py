"""Split a long text into passages, so that an edit costs what one passage costs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from timeloom.core.annotation.draft import Draft, Key, Part, keeping
from timeloom.core.annotation.event_dates import stored_date
from timeloom.core.annotation.pair_states import DATES, PairStanding, PairStates
from timeloom.core.document import DCT, Kind, Mention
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


def passage_of(spans: Sequence[Span], mentions: Sequence[Mention]) -> int | None:
    """The passage that holds all the mentions, or else the first of them."""
    for wanted in (mentions, mentions[:1]):
        for number, span in enumerate(spans):
            if wanted and all(holds(span, mention) for mention in wanted):
                return number
    return None


def passage_with_open(draft: Draft, spans: Sequence[Span], part: str, after: int) -> int | None:
    """The next passage with something of this part to review, going round to ``after`` itself."""
    order = [*range(after + 1, len(spans)), *range(after + 1)]
    if part == Part.LINK:
        return next((number for number in order if _has_open_pair(draft, spans[number])), None)
    unplaced = [
        item
        for item in draft.mentions.values()
        if item.kind is Kind.EVENT and Key(Part.EDGE, item.id) not in draft.decisions
    ]
    left = {Part.MENTION: draft.unreviewed_mentions, DATES: draft.undated_events}.get(
        part, unplaced
    )
    return next((n for n in order if any(holds(spans[n], item) for item in left)), None)


def holds(passage: Span, mention: Mention) -> bool:
    return passage[0] <= mention.start and mention.end <= passage[1]


def within(draft: Draft, passage: Span) -> Draft:
    """The draft without the suggestions outside a passage. Every decision still counts."""
    document = draft.suggestions
    if passage == (0, len(document.text)):
        return draft
    inside = {item.id for item in document.mentions if holds(passage, item)}
    # A parent, or the time that dates an event, may lie far off.
    needed = inside | {edge.parent for edge in document.tree if edge.child in inside}
    dates = (stored_date(draft.mentions.get(name) or document.by_id[name]) for name in inside)
    needed |= {date.source for date in dates if date and date.source}
    near = (item for item in document.mentions if item.id in needed)
    return replace(draft, suggestions=keeping(document, near))


def _has_open_pair(draft: Draft, passage: Span) -> bool:
    near = within(draft, passage)
    shown = {DCT, *(name for name, item in near.mentions.items() if holds(passage, item))}
    return any(
        pair.standing is PairStanding.OPEN and shown.issuperset((pair.source, pair.target))
        for pair in PairStates(near).pairs.values()
    )
