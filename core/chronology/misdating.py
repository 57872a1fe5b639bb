"""Find the documents that tell the others' events under other dates, as a wrong date makes them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from timeloom.core.chronology.dates import SLIP, Stretch, settle_date, stretch_of
from timeloom.core.chronology.novelty import NearMisses
from timeloom.core.chronology.sources import SourceMention

_SOURCES = 3  # that must tell an event for its date to count against another
_SAME = 0.55  # the probability from which a near miss counts as that event
_CONFLICTS, _OUTNUMBER = 5, 4  # a document needs this many, and this many for each agreement


def misdated_documents(
    clusters: Sequence[Sequence[SourceMention]], near_misses: NearMisses
) -> tuple[str, ...]:
    """List the ids of the documents that put most well attested events far from their dates."""
    shared: dict[SourceMention, tuple[int, int, Stretch]] = {}
    for number, cluster in enumerate(clusters):
        sources = len({mention.document.id for mention in cluster})
        if sources > 1 and (stretch := stretch_of(settle_date(cluster)[0])):
            shared |= dict.fromkeys(cluster, (number, sources, stretch))
    far: dict[str, set[int]] = defaultdict(set)
    near: dict[str, set[int]] = defaultdict(set)
    for mention in (mention for cluster in clusters for mention in cluster):
        if not (own := stretch_of(mention.date)):
            continue
        alike = [other for other, chance in near_misses.get(mention, ()) if chance >= _SAME]
        for number, sources, stretch in (shared[it] for it in (mention, *alike) if it in shared):
            if max(own[0], stretch[0]) - min(own[1], stretch[1]) <= SLIP:
                near[mention.document.id].add(number)
            elif sources >= _SOURCES:
                far[mention.document.id].add(number)
    return tuple(
        name
        for name, events in sorted(far.items())
        if len(events) >= max(_CONFLICTS, _OUTNUMBER * len(near[name]))
    )
