"""Measure how far two annotators agree, over one document or many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from timeloom.core.annotation.differences import Comparison
from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.event_dates import own_date_text
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.document import Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.metrics.alignment import Match
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.mentions import span_counts

Table = Counter[tuple[str, str]]


@dataclass(frozen=True)
class Agreement:
    """A table counts (the first's choice, the second's), over the items that both have decided."""

    spans: dict[tuple[Kind, Match], Counts]
    event_types: Table
    relations: Table
    edges: Counts
    dates: Counts


def agreement(documents: Iterable[tuple[Draft, Draft]]) -> Agreement:
    spans = {(kind, match): Counts() for kind in Kind for match in Match}
    types: Table = Counter()
    relations: Table = Counter()
    edges = dates = Counts()
    for first, second in documents:
        reviewed = PairStates(first).reviewed(), PairStates(second).reviewed()
        for kind, match in spans:
            spans[kind, match] += span_counts(*reviewed, kind, match)
        for item in Comparison({"first": first, "second": second}).opinions:
            held = item.held.values()
            match [said for said in held if said and said.provenance is Provenance.PERSON]:
                case (Mention(kind=Kind.EVENT) as one, Mention() as other):
                    types[one.type, other.type] += 1
                    if None not in (given := {own_date_text(one), own_date_text(other)}):
                        dates += Counts.share(len(given) == 1, 1)
                case (Relation(label=label), Relation(label=other_label)):
                    relations[label, other_label] += 1
                case (TreeEdge(), TreeEdge()):
                    edges += Counts.share(not item.differ, 1)
    return Agreement(spans, types, relations, edges, dates)


def observed(table: Table) -> float | None:
    same = sum(count for (first, second), count in table.items() if first == second)
    return same / table.total() if table else None


def cohen_kappa(table: Table) -> float | None:
    """Cohen 1960. None where it is undefined: no items, or one label used throughout."""
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    total, agreed = table.total(), observed(table)
    by_chance = sum(count * seconds[label] for label, count in firsts.items())
    if agreed is None or by_chance == total**2:
        return None
    return (agreed - by_chance / total**2) / (1 - by_chance / total**2)
