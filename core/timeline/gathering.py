"""Turn all that a document says about order into links, ranked by their strength."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, ROOT, Document, Kind, Provenance
from timeloom.core.relations.algebra import (
    SAME,
    TIMEML,
    TREE,
)
from timeloom.core.scores import PairScores
from timeloom.core.timeline.axis import (
    NOW,
    Anchor,
    Axis,
    counted_back,
    origin_day,
    relative_offset,
)
from timeloom.core.timeline.evidence import ORDERS, Basis, Evidence, date_links, is_derived

_NAMES = {meaning: label for label, meaning in reversed(list(ORDERS.meanings.items()))}
_REFERENCES = {"PAST_REF": "BEFORE", "PRESENT_REF": "INCLUDES", "FUTURE_REF": "AFTER"}
_RANKS = {Basis.PERSON: 0, Basis.CALENDAR: 1, Basis.STATED: 2, Basis.INFERRED: 3}


@dataclass(frozen=True)
class Thresholds:
    """The least confidence at which a model's link counts. Chosen on development splits."""

    pair: float = 0.45
    starts: float = 0.75
    tree: float = 0.7
    tree_date: float = 0.4  # an edge that puts an event on a date
    minor_discount: float = 0.7  # the parser is trained on main events alone


def gather(
    document: Document,
    starts: Iterable[Evidence],
    axis: Axis,
    scales: Mapping[str, Sequence[Anchor]],
    dates: Mapping[str, EventDate],
    thresholds: Thresholds,
) -> list[Evidence]:
    """Rank the links: a person's, time values, stated dates, inferred dates, then the models'."""
    # A person's label silences the models on that pair.
    settled = {
        frozenset((link.source, link.target))
        for link in document.relations
        if link.provenance is Provenance.PERSON
    }
    found = [*_values(document, axis), *_relative(document, axis, scales)]
    found += [link for event, date in dates.items() for link in date_links(event, date, axis)]
    found += [
        Evidence(event, "IS_INCLUDED", anchor.node, 1.0, Basis.INFERRED)
        for event, anchor, _ in counted_back(document)
        if anchor.node in axis.anchors and dates.get(event, EventDate()) == EventDate()
    ]
    for link in (*_pairs(document, axis, thresholds), *_tree(document, axis, thresholds), *starts):
        ends = link.source, DCT if link.target == NOW else link.target
        silenced = settled and frozenset(ends) in settled
        if link.basis is Basis.PERSON or not (silenced or _misdates(link, axis, dates)):
            found.append(link)
    return sorted(found, key=lambda link: (_RANKS.get(link.basis, len(_RANKS)), -link.confidence))


def start_evidence(starts: PairScores | None, least: float) -> Iterator[Evidence]:
    if starts is None or not starts.pairs:
        return
    names = [_NAMES.get(meaning) for meaning in starts.labels.meanings.values()]
    best = starts.probabilities.argmax(axis=1).tolist()
    confidences = starts.probabilities.max(axis=1).round(3).tolist()
    for (source, target), column, confidence in zip(starts.pairs, best, confidences, strict=True):
        if confidence >= least and (label := names[column]):
            yield Evidence(source, label, target, confidence, Basis.STARTS)


def _pairs(document: Document, axis: Axis, thresholds: Thresholds) -> Iterator[Evidence]:
    meanings = {**TIMEML.meanings, **document.labels.meanings}
    for link in document.relations:
        meaning = meanings.get(link.label)
        if not meaning or ROOT in (link.source, link.target):
            continue
        label = _NAMES[meaning]
        # "Simultaneous with Sunday" does not say that the event took the whole day.
        if meaning == SAME and _is_event(document, link.source) and link.target in axis.anchors:
            label = "IS_INCLUDED"
        elif meaning == SAME and _is_event(document, link.target) and link.source in axis.anchors:
            label = "INCLUDES"
        if link.provenance is Provenance.PERSON:
            yield Evidence(link.source, label, link.target, 1.0, Basis.PERSON)
        elif not link.scores:
            yield Evidence(link.source, label, link.target, 1.0, Basis.PAIR)
        else:
            confidence = link.scores.get(link.label, 0.0)
            # A label that the constraints chose is never the likeliest, and must still show.
            if confidence >= thresholds.pair or link.baseline not in (None, link.label):
                target = _as_a_model_means(label, link.target, document)
                yield Evidence(link.source, label, target, confidence, Basis.PAIR)


def _tree(document: Document, axis: Axis, thresholds: Thresholds) -> Iterator[Evidence]:
    for edge in document.tree:
        if not TREE.meanings.get(edge.label) or ROOT in (edge.child, edge.parent):
            continue
        child, parent = document.by_id.get(edge.child), document.by_id.get(edge.parent)
        # The tree has one label for all overlaps. With a date it nearly always means "during".
        dated = parent is not None and parent.kind is Kind.TIME and parent.type in ("DATE", "TIME")
        during = dated or (parent is not None and parent.id in axis.anchors)
        label = "IS_INCLUDED" if edge.label == "OVERLAP" and during else edge.label
        if edge.provenance is Provenance.PERSON:
            yield Evidence(edge.child, label, edge.parent, 1.0, Basis.PERSON)
        elif is_derived(edge):
            continue
        elif edge.confidence is None:
            yield Evidence(edge.child, label, edge.parent, 1.0, Basis.TREE)
        else:
            minor = child is not None and child.main is False
            confidence = edge.confidence * (thresholds.minor_discount if minor else 1)
            least = thresholds.tree_date if label == "IS_INCLUDED" else thresholds.tree
            # A model with no pair scores has only its tree to offer.
            if confidence >= least or not document.relations:
                target = _as_a_model_means(label, edge.parent, document)
                yield Evidence(edge.child, label, target, confidence, Basis.TREE)


def _misdates(link: Evidence, axis: Axis, dates: Mapping[str, EventDate]) -> bool:
    """Whether a link would give a date that it has no right to give.

    A judged event takes no date from a link. Nor may a guess tie an unknown time of writing to
    the calendar: one wrong link would put every past event before a year that is only mentioned.
    """
    ends = {link.source, link.target}
    if DCT in ends and DCT not in axis.anchors:
        return bool(axis.anchors) and link.confidence < 1
    on_axis = link.source in axis.anchors or link.target in axis.anchors
    during = link.label not in ("BEFORE", "AFTER") and NOW not in ends
    return on_axis and during and (link.source in dates or link.target in dates)


def _as_a_model_means(label: str, target: str, document: Document) -> str:
    """A model says BEFORE the document of all that is past, this morning's events included."""
    relative_to_now = target == DCT and label in ("BEFORE", "AFTER", "INCLUDES")
    return NOW if relative_to_now and document.date else target


def _values(document: Document, axis: Axis) -> Iterator[Evidence]:
    if document.date and NOW not in axis.anchors:
        yield Evidence(NOW, "IS_INCLUDED", DCT, 1.0, Basis.CALENDAR)
    for mention in document.mentions:
        if label := _REFERENCES.get(mention.value or ""):
            target = _as_a_model_means(label, DCT, document)
            yield Evidence(mention.id, label, target, 1.0, Basis.CALENDAR)


def _relative(
    document: Document, axis: Axis, scales: Mapping[str, Sequence[Anchor]]
) -> Iterator[Evidence]:
    for origin, anchors in scales.items():
        if origin != axis.origin:
            yield from _in_sequence(anchors)
    # The text names the origin by a mention, which therefore falls on day 0. Only the first such
    # mention is taken, as a second admission is another day.
    placed = set()
    for time in document.times:
        if (offset := relative_offset(time)) and (origin := offset[0]) not in placed:
            named = time.extra["relative"].get("mention") or origin.partition(":")[2]
            if isinstance(named, str) and named in document.by_id and named not in axis.anchors:
                placed.add(origin)
                yield Evidence(named, "IS_INCLUDED", origin_day(origin), 1.0, Basis.CALENDAR)


def _in_sequence(anchors: Sequence[Anchor]) -> Iterator[Evidence]:
    """Enough links to order sorted ranges: each to the next one, and to the first that is later."""
    for index, anchor in enumerate(anchors[:-1]):
        following = anchors[index + 1]
        if following.end <= anchor.end:
            label = "SIMULTANEOUS" if following[1:3] == anchor[1:3] else "INCLUDES"
            yield Evidence(anchor.node, label, following.node, 1.0, Basis.CALENDAR)
        if (later := bisect_left(anchors, anchor.end, key=lambda item: item.start)) < len(anchors):
            yield Evidence(anchor.node, "BEFORE", anchors[later].node, 1.0, Basis.CALENDAR)


def _is_event(document: Document, node: str) -> bool:
    return node in document.by_id and document.by_id[node].kind is Kind.EVENT
