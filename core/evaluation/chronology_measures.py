"""Measure the chronology of each topic: its merging, its shared dates and its ranking."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from timeloom.core.chronology.build import merge_documents
from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.chronology.words import stem
from timeloom.core.corpora.corpus import Layer
from timeloom.core.evaluation.measures import Entry, Form, Measure, Section
from timeloom.core.evaluation.predictions import AlignedDocument
from timeloom.core.metrics.alignment import overlaps
from timeloom.core.metrics.clusters import BCubed, b_cubed
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.dates import DateOutcome, judge_date

_MERGED = Measure("clusters.b_cubed", Section.CHRONOLOGY, "Same event: B-cubed, no singletons")
_STEMS = Measure("clusters.rules.same_stem", Section.CHRONOLOGY, "Rule: same stem")
_RANKINGS = {
    "importance.top": "Salient events in as many top entries",
    "importance.rules.first_entries": "Rule: the first entries of the text",
    "importance.rules.first_mentions": "Rule: the first mentions of the text",
}
_LINES = 5
_SUMMARIES = {
    "importance.top_lines": f"Salient events that the top {_LINES} lines tell",
    "importance.rules.first_lines": f"Rule: the first {_LINES} lines of the text",
}
_Owners = Mapping[tuple[str, str], ChronologyEntry]  # by document and mention


def measure_chronologies(marked: Sequence[AlignedDocument]) -> Iterator[tuple[int, Entry]]:
    """Give each measure with its document's number. A topic's go to its first document."""
    topics: dict[object, dict[int, AlignedDocument]] = defaultdict(dict)
    for number, item in enumerate(marked):
        # In a user's own files, "topic" could mean anything.
        if item.corpus.layers and "topic" in item.gold.extra:
            topics[item.gold.extra["topic"]][number] = item
        elif item.corpus.annotates(Layer.ORDER):
            yield from ((number, entry) for entry in _ranking(item))
    totals = {_MERGED: BCubed(), _STEMS: BCubed()}
    for topic in topics.values():
        named = (replace(item.predicted, id=str(number)) for number, item in topic.items())
        owners = _owners(merge_documents(named).chronology())
        for measure, score in _clusters(topic, owners):
            before, totals[measure] = totals[measure], totals[measure] + score
            yield min(topic), Entry(measure, _added(before, totals[measure]))
        for number, item in topic.items():
            yield from ((number, entry) for entry in _shared_dates(item, str(number), owners))


def _owners(chronology: Chronology) -> _Owners:
    return {(it.document.id, it.event.id): entry for entry in chronology for it in entry.mentions}


def _added(before: BCubed, after: BCubed) -> Counts:
    """One topic's part in whole mentions. Rounding the running total keeps the sum true."""
    return Counts(
        round(after.purity) - round(before.purity),
        after.predicted - before.predicted,
        after.gold - before.gold,
        round(after.coverage) - round(before.coverage),
    )


def _clusters(
    topic: Mapping[int, AlignedDocument], owners: _Owners
) -> Iterator[tuple[Measure, BCubed]]:
    """Score the mentions in the annotated sentences, merged with all the rest of the text."""
    gold: dict[tuple[int, str], Hashable] = {}
    merged: dict[tuple[int, str], Hashable] = {}
    stems: dict[tuple[int, str], Hashable] = {}
    for number, item in topic.items():
        gold |= {
            (number, it.id): it.extra["cluster"] for it in item.gold.events if "cluster" in it.extra
        }
        for event in item.mentions.predicted.events:
            key = number, item.mentions.node(event.id)
            merged[key], stems[key] = owners[str(number), event.id].id, stem(event.text)
    if gold:
        yield _MERGED, b_cubed(gold, merged)
        yield _STEMS, b_cubed(gold, stems)


def _shared_dates(item: AlignedDocument, name: str, owners: _Owners) -> Iterator[Entry]:
    if not item.corpus.annotates(Layer.DATES):
        return
    pairs = overlaps(item.gold.events, item.predicted.events)
    dates = {gold.id: owners[name, found.id].dating for gold, found in pairs}
    outcomes = [judge_date(it, dates.get(key)) for key, it in item.gold_dates.items() if it.value]
    for outcome in (DateOutcome.RIGHT, DateOutcome.WRONG):
        title = f"Dated events, {outcome} by their entry's date"
        measure = Measure(f"chronology.dates.{outcome}", Section.CHRONOLOGY, title, Form.SHARE)
        yield Entry(measure, Counts.share(outcomes.count(outcome), len(outcomes)))


def _ranking(item: AlignedDocument) -> Iterator[Entry]:
    """Take as many entries as gold has salient events, and count those that hold one."""
    wanted = len(item.gold.events)
    salient = {found.id for _, found in overlaps(item.gold.events, item.predicted.events)}
    entries = merge_documents([item.predicted]).chronology().entries
    ranked = sorted(entries, key=lambda entry: -entry.importance)
    told = sorted(entries, key=lambda entry: min(it.event.start for it in entry.mentions))
    hits = [
        [any(it.event.id in salient for it in entry.mentions) for entry in order]
        for order in (ranked, told)
    ]
    hits.append([it.id in salient for it in sorted(item.predicted.events, key=lambda it: it.start)])
    for (key, title), found in zip(_RANKINGS.items(), hits, strict=True):
        measure = Measure(key, Section.CHRONOLOGY, title, Form.SHARE)
        yield Entry(measure, Counts.share(sum(found[:wanted]), wanted))
    # Entries may share a line, which the top ones avoid and the first ones do not.
    mentions = sorted((it for entry in entries for it in entry.mentions), key=lambda it: it.key)
    orders = [entry.told_by for entry in ranked], mentions
    for (key, title), order in zip(_SUMMARIES.items(), orders, strict=True):
        lines = list(dict.fromkeys(it.clause.text for it in order))[:_LINES]
        held = sum(
            any(it.event.id in salient for it in entry.mentions)
            and any(it.clause.text in lines for it in entry.mentions)
            for entry in entries
        )
        measure = Measure(key, Section.CHRONOLOGY, title, Form.SHARE)
        yield Entry(measure, Counts.share(min(held, wanted), wanted))
