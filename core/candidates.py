"""Which pairs of mentions get a relation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from timeloom.core.document import DCT, Kind, Mention
from timeloom.core.text.sentences import Span, sentence_index

# A mention pairs with at most this many that follow it, so a list of verbs costs linear time.
MAX_PARTNERS = 48


def in_text_order(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (mention.start, mention.end))


def candidate_pairs(
    mentions: Sequence[Mention], sentences: Sequence[Span], reach: int, *, dct: bool
) -> list[tuple[str, str]]:
    """Pairs in text order at most ``reach`` sentences apart, of which at least one is an event."""
    ordered = in_text_order(mentions)
    places = [sentence_index(sentences, mention.start) for mention in ordered]
    pairs = []
    for first, source in enumerate(ordered):
        for second in range(first + 1, min(first + 1 + MAX_PARTNERS, len(ordered))):
            if places[second] - places[first] > reach:
                break
            if Kind.EVENT in (source.kind, ordered[second].kind):
                pairs.append((source.id, ordered[second].id))
        if dct and source.kind is Kind.EVENT:
            pairs.append((source.id, DCT))
    return pairs
