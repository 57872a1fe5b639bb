"""Find the documents that tell the others' events under other dates, as a wrong date makes them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from timeloom.core.chronology.dates import DAY, Stretch, overlap, settle_date, stretch_of
from timeloom.core.chronology.novelty import NearMisses
from timeloom.core.chronology.sources import SourceMention

_SOURCES = 3  # that must tell an event for its date to count against another
_CONFLICTS, _OUTNUMBER = 5, 4  # a document needs this many, and this many for each agreement
_FAR = 2 * DAY  # beyond a time zone, or a story filed the next morning


@dataclass(slots=True)
class DateRecord:
    """The shared events that a document dates as the others do, just beside that, and far off."""

    agreed: set[int] = field(default_factory=set)
    slipped: set[int] = field(default_factory=set)
    far: set[int] = field(default_factory=set)

    @property
    def doubt(self) -> float:
        """From 0 to 1, how seldom its dates agree."""
        wrong = len(self.slipped) + len(self.far)
        return (wrong / (wrong + len(self.agreed) + 1)) ** 2

    @property
    def misdated(self) -> bool:
        return len(self.far) >= max(_CONFLICTS, _OUTNUMBER * len(self.agreed | self.slipped))


def date_records(
    clusters: Sequence[Sequence[SourceMention]], near_misses: NearMisses, threshold: float
) -> dict[str, DateRecord]:
    """Check each document, by its id. A near miss of that probability counts as the same event."""
    shared: dict[SourceMention, tuple[int, int, Stretch]] = {}
    for number, cluster in enumerate(clusters):
        sources = len({mention.document.id for mention in cluster})
        if sources > 1 and (stretch := stretch_of(settle_date(cluster)[0])):
            shared |= dict.fromkeys(cluster, (number, sources, stretch))
    records: dict[str, DateRecord] = defaultdict(DateRecord)
    for mention in (mention for cluster in clusters for mention in cluster):
        if not (own := stretch_of(mention.date)):
            continue
        record = records[mention.document.id]
        alike = [other for other, chance in near_misses.get(mention, ()) if chance >= threshold]
        for number, sources, stretch in (shared[it] for it in (mention, *alike) if it in shared):
            if overlap(own, stretch):
                record.agreed.add(number)
            elif sources >= _SOURCES:
                gap = max(own[0], stretch[0]) - min(own[1], stretch[1])
                (record.far if gap >= _FAR else record.slipped).add(number)
    return dict(records)
