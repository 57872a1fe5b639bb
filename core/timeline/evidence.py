"""Define a link of the timeline: what it can say, and what it rests on."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.document import Document, Provenance, TreeEdge
from timeloom.core.relations.algebra import (
    INTERSECTS,
    MATRES,
    TIMEML,
    VAGUE,
    End,
    Fact,
    LabelSet,
    Meaning,
)
from timeloom.core.timeline.axis import (
    Axis,
    given_date,
)

# What a timeline can say of two nodes, the most informative first.
ORDERS = LabelSet(
    "timeline",
    {
        **{label: meaning for label, meaning in TIMEML.meanings.items() if meaning},
        "STARTS_BEFORE": MATRES.meanings["BEFORE"],
        "STARTS_AFTER": MATRES.meanings["AFTER"],
        "STARTS_WITH": MATRES.meanings["EQUAL"],
        "OVERLAP": INTERSECTS,
    },
)


def _within(point: End) -> Meaning:
    return frozenset((Fact(End.TARGET_START, point, True), Fact(point, End.TARGET_END, True)))


# What a link can say: an order, or where one end of a range lies.
MEANINGS = {
    **ORDERS.meanings,
    "STARTS_IN": _within(End.SOURCE_START),
    "ENDS_IN": _within(End.SOURCE_END),
}
# The same as (left, right, strict), on a source's start and end and then a target's: 0 to 3.
FACTS = {
    label: tuple((int(left), int(right), strict) for left, right, strict in sorted(meaning))
    for label, meaning in MEANINGS.items()
}


class Basis(StrEnum):
    PERSON = "set by a person"
    CALENDAR = "the time values"
    STATED = "stated date"
    INFERRED = "inferred date"
    PAIR = "pairwise relation"
    TREE = "tree edge"
    STARTS = "order of starts"


_DATE_BASES = {
    DateBasis.PERSON: Basis.PERSON,
    DateBasis.STATED: Basis.STATED,
    DateBasis.INFERRED: Basis.INFERRED,
}


class Evidence(NamedTuple):
    """Reads "source LABEL target", with a label of ``MEANINGS``."""

    source: str
    label: str
    target: str
    confidence: float
    basis: Basis

    @property
    def meaning(self) -> Meaning:
        return MEANINGS[self.label]

    @property
    def is_firm(self) -> bool:
        return self.basis in (Basis.PERSON, Basis.CALENDAR)

    @property
    def is_date(self) -> bool:
        return self.basis in (Basis.STATED, Basis.INFERRED)


def date_links(event: str, date: EventDate, axis: Axis) -> list[Evidence]:
    """Link an event to its date, and to the end of its range."""
    target, source = date.source, axis.anchors.get(date.source or "")
    if date.value and not (source and source.value == date.value):
        target = given_date(date.value)
    if target is None or date.basis is None:
        return []
    sureness = 1.0 if date.confidence is None else date.confidence, _DATE_BASES[date.basis]
    label = "STARTS_IN" if date.end or date.open_ended else "IS_INCLUDED"
    ending = [Evidence(event, "ENDS_IN", given_date(date.end), *sureness)] if date.end else []
    return [Evidence(event, label, target, *sureness), *ending]


def left_open(document: Document) -> list[tuple[str, str]]:
    """The pairs whose order a person has marked as unknown."""
    return [
        (link.source, link.target)
        for link in document.relations
        if link.label == VAGUE and link.provenance is Provenance.PERSON
    ]


def is_derived(edge: TreeEdge) -> bool:
    """Whether the edge only restates a pairwise relation."""
    return bool(edge.extra.get("derived"))
