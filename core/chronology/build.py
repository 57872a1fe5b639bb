"""Build a chronology in two steps: merge the mentions, which is slow, then make the entries."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from timeloom.core.chronology.dates import is_firm, overlap, settle_date, stretch_of
from timeloom.core.chronology.decisions import EntryDecision, MentionGroup, apply_decisions
from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.chronology.head import MergingHead, load_head
from timeloom.core.chronology.importance import as_share, event_weight, name_weights, telling_order
from timeloom.core.chronology.merging import merge_mentions
from timeloom.core.chronology.sources import SourceMention, source_mentions, with_unique_ids
from timeloom.core.chronology.words import WORD, stem
from timeloom.core.document import Document

# What an entry loses for each more important one that shares its sentence, or its line.
_SAME_SENTENCE, _SAME_LINE = 2.0, 20.0
_SAME_NEWS = 5.0  # times the share of its words that a more important entry of its date has
_SAME_DATE = 0.25
_RECALLED = 12


@dataclass(frozen=True, eq=False)
class MergedMentions:
    documents: tuple[Document, ...]
    clusters: tuple[tuple[SourceMention, ...], ...]

    def chronology(self, decisions: Iterable[EntryDecision] = ()) -> Chronology:
        """Date, word and rank the entries, after a person's decisions."""
        groups = apply_decisions(self.clusters, decisions)
        places = {document.id: place for place, document in enumerate(self.documents)}
        kept, left_out = (
            _in_order(_ranked([it for it in groups if it.left_out is out]), places, prefix)
            for out, prefix in ((False, "c"), (True, "x"))
        )
        return Chronology(self.documents, kept, left_out)


def merge_documents(
    documents: Iterable[Document], head: MergingHead | None = None
) -> MergedMentions:
    """Find which events of these documents are the same. No encoder runs."""
    named = tuple(with_unique_ids(documents))
    mentions = [mention for document in named for mention in source_mentions(document)]
    clusters = merge_mentions(named, mentions, head or load_head())
    return MergedMentions(named, tuple(tuple(mentions[n] for n in it) for it in clusters))


def _ranked(groups: Sequence[MentionGroup]) -> Iterator[ChronologyEntry]:
    """Make the entries, the weightiest first, marking down those that say little that is new."""
    names = name_weights(mention for group in groups for mention in group.mentions)
    drafts = [_draft(str(number), group, names) for number, group in enumerate(groups)]
    sentences: Counter[tuple[str, int]] = Counter()
    lines: dict[str, list[ChronologyEntry]] = defaultdict(list)
    days: dict[str, list[set[str]]] = defaultdict(list)
    for entry in sorted(drafts, key=lambda entry: -entry.importance):
        if len(entry.mentions) > 1:
            rated = telling_order(entry.mentions, entry.dating)
            best = max(rated, key=lambda it: it[0] - 1.5 * bool(sentences[_sentence(it[1])]))
            entry = replace(entry, told_by=best[1])
        shown = lines[entry.summary]
        twin = next((other for other in shown[:_RECALLED] if _covers(other, entry)), None)
        loss = _SAME_LINE if twin else _SAME_SENTENCE * min(sentences[_sentence(entry.told_by)], 2)
        if not twin:
            words = {stem(word) for word in WORD.findall(entry.summary) if len(word) > 3}
            told = days[(entry.date or "")[:10]]
            shared = max((len(words & other) for other in told[:_RECALLED]), default=0)
            loss += _SAME_NEWS * (shared / (len(words) + 1)) ** 1.5
            loss += _SAME_DATE * math.log2(1 + len(told))
            told.append(words)
            shown.append(entry)
        sentences[_sentence(entry.told_by)] += 1
        importance = round(as_share(entry.importance - loss), 4)
        yield replace(entry, importance=importance, repeats=twin.id if twin else None)


def _draft(name: str, group: MentionGroup, names: Mapping[str, float]) -> ChronologyEntry:
    """An entry whose importance is still a raw weight."""
    date, others = settle_date(group.mentions)
    if group.date is not None:
        fixed = [replace(group.mentions[0], date=group.date)] if group.date.value else []
        date, others = group.date, settle_date([*fixed, *group.mentions])[1] if fixed else ()
    weight = event_weight(group.mentions, date, bool(others), names)
    return ChronologyEntry(name, date, weight, group.mentions[0], tuple(group.mentions), others)


def _sentence(mention: SourceMention) -> tuple[str, int]:
    return mention.document.id, mention.clause.sentence


def _covers(shown: ChronologyEntry, entry: ChronologyEntry) -> bool:
    """Whether a reader who sees one line loses no source and no stated date of the other."""
    if entry.other_dates or not set(entry.documents) <= set(shown.documents):
        return False
    ours, theirs = stretch_of(entry.dating), stretch_of(shown.dating)
    if ours and is_firm(entry.dating):
        return ours == theirs and is_firm(shown.dating)
    return not ours or bool(theirs and overlap(ours, theirs))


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
