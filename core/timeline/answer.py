"""Put the order of two events in words, with its reasons."""

from __future__ import annotations

from typing import NamedTuple

from timeloom.core.document import Document, Kind
from timeloom.core.timeline.evidence import ORDERS, Evidence
from timeloom.core.timeline.phrases import EventPhrase, in_words, node_name, phrase
from timeloom.core.timeline.timeline import Timeline

_VERBS = {
    "BEFORE": "is before",
    "AFTER": "is after",
    "IBEFORE": "is just before",
    "IAFTER": "is just after",
    "IS_INCLUDED": "is during",
    "SIMULTANEOUS": "is at the same time as",
    "OVERLAP": "overlaps",
    "BEGUN_BY": "is begun by",
    "ENDED_BY": "is ended by",
    "STARTS_IN": "starts during",
    "ENDS_IN": "ends during",
}
_FROM_THE_LATER = ("AFTER", "IAFTER", "STARTS_AFTER")


class Reason(NamedTuple):
    source: EventPhrase
    verb: str
    target: EventPhrase
    basis: str


class Answer(NamedTuple):
    """``verb`` is None where the order is not determined."""

    source: EventPhrase
    verb: str | None
    target: EventPhrase
    steps: tuple[Reason, ...]
    weakest: float | None  # the lowest confidence in the chain
    dates: tuple[str, str]  # of the source and the target


def answer(timeline: Timeline, source: str, target: str) -> Answer:
    order = timeline.order(source, target)
    names = [_name(timeline.document, node) for node in (source, target)]
    verb = _verb(order.label) if order.label else None
    steps = tuple(_step(timeline, link) for link in order.chain)
    guessed = [link.confidence for link in order.chain if link.confidence < 1]
    dates = _dated(timeline, source), _dated(timeline, target)
    return Answer(names[0], verb, names[1], steps, min(guessed, default=None), dates)


def _dated(timeline: Timeline, node: str) -> str:
    basis = timeline.date(node).basis
    return f"{timeline.bounds(node).when or 'dated'} ({basis})" if basis else "no date"


def _step(timeline: Timeline, link: Evidence) -> Reason:
    source, label, target = link[:3]
    if label in _FROM_THE_LATER:
        source, label, target = target, ORDERS.inverse(label), source
    basis = link.basis.value + f", {min(link.confidence, 0.99):.0%}" * (link.confidence < 1)
    document = timeline.document
    return Reason(_name(document, source), _verb(label), _name(document, target), basis)


def _verb(label: str) -> str:
    return _VERBS.get(label) or in_words(label)


def _name(document: Document, node: str) -> EventPhrase:
    if (mention := document.by_id.get(node)) and mention.kind is Kind.EVENT:
        return phrase(document, mention)
    return EventPhrase("", node_name(document, node), "")
