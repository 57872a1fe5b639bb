"""Build a chronology in two steps: merge the mentions, which is slow, then make the entries."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from timeloom.core.chronology.dates import stretch_of
from timeloom.core.chronology.decisions import EntryDecision, apply_decisions
from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.chronology.head import MergingHead, load_head
from timeloom.core.chronology.merging import merge_mentions
from timeloom.core.chronology.misdating import DateRecord, date_records
from timeloom.core.chronology.novelty import NearMisses
from timeloom.core.chronology.ranking import ranked_entries
from timeloom.core.chronology.sources import SourceMention, source_mentions, with_unique_ids
from timeloom.core.document import Document


@dataclass(frozen=True, eq=False)
class MergedMentions:
    documents: tuple[Document, ...]
    clusters: tuple[tuple[SourceMention, ...], ...]
    near_misses: NearMisses = field(default_factory=dict)
    records: Mapping[str, DateRecord] = field(default_factory=dict)

    @property
    def misdated(self) -> tuple[str, ...]:
        return tuple(name for name, record in sorted(self.records.items()) if record.misdated)

    def chronology(self, decisions: Iterable[EntryDecision] = ()) -> Chronology:
        """Date, word and rank the entries, after a person's decisions."""
        groups = apply_decisions(self.clusters, decisions)
        places = {document.id: place for place, document in enumerate(self.documents)}
        doubts = {name: record.doubt for name, record in self.records.items()}

        def entries(left_out: bool, prefix: str) -> tuple[ChronologyEntry, ...]:
            chosen = [group for group in groups if group.left_out is left_out]
            return _in_order(ranked_entries(chosen, self.near_misses, doubts), places, prefix)

        return Chronology(self.documents, entries(False, "c"), entries(True, "x"), self.misdated)


def merge_documents(
    documents: Iterable[Document], head: MergingHead | None = None
) -> MergedMentions:
    """Find which events of these documents are the same. No encoder runs."""
    named = tuple(with_unique_ids(documents))
    mentions = [mention for document in named for mention in source_mentions(document)]
    head = head or load_head()
    clusters, misses = merge_mentions(named, mentions, head)
    near_misses: dict[SourceMention, list[tuple[SourceMention, float]]] = {}
    for (one, other), chance in misses.todok().items():
        near_misses.setdefault(mentions[one], []).append((mentions[other], float(chance)))
    events = tuple(tuple(mentions[place] for place in cluster) for cluster in clusters)
    records = date_records(events, near_misses, head.threshold)
    return MergedMentions(named, events, near_misses, records)


def _in_order(
    entries: Iterable[ChronologyEntry], places: dict[str, int], prefix: str
) -> tuple[ChronologyEntry, ...]:
    """Sort by date. Within one date, follow each source's own timeline."""

    def key(entry: ChronologyEntry) -> tuple[bool, float, float, int, int]:
        start, end = stretch_of(entry.dating) or (0.0, 0.0)
        first = min((places[it.document.id], it.step) for it in entry.mentions)
        return entry.date is None, start, -end, *first

    ordered = sorted(entries, key=key)
    names = {entry.id: f"{prefix}{number}" for number, entry in enumerate(ordered, 1)}
    return tuple(
        replace(entry, id=names[entry.id], repeats=names.get(entry.repeats or ""))
        for entry in ordered
    )
