"""Merge dates, pair labels, the tree, start orders and time values into one timeline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from timeloom.core.assertion import decide_assertions
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Document, Provenance
from timeloom.core.scores import PairScores
from timeloom.core.timeline.axis import Axis, choose_axis, relative_scales
from timeloom.core.timeline.evidence import (
    ORDERS,
    Basis,
    Evidence,
)
from timeloom.core.timeline.gathering import Thresholds, gather, start_evidence
from timeloom.core.timeline.judged_dates import judged_dates
from timeloom.core.timeline.link_selection import select_links
from timeloom.core.timeline.rows import timeline_rows
from timeloom.core.timeline.timeline import Timeline
from timeloom.core.times.resolve import resolve_times

_KEY = "timeline"
_MOST_SUSPECTS = 10
_THRESHOLDS = Thresholds()


def build_timeline(
    document: Document,
    starts: PairScores | None = None,
    thresholds: Thresholds = _THRESHOLDS,
    *,
    earlier: Timeline | None = None,
) -> Timeline:
    """Keep what agrees with all stronger evidence: a person's, then dates, then links.

    ``earlier`` lends its events' dates, if it was built on the very same mentions.
    """
    same = earlier and earlier.document.mentions is document.mentions
    dates = earlier.judged if earlier and same else judged_dates(document)
    return _merge(document, dates, start_evidence(starts, thresholds.starts), thresholds)


def with_timeline(document: Document, timeline: Timeline) -> Document:
    """The document with one row for each event under ``timeline``."""
    extra = {**document.extra, _KEY: timeline_rows(timeline)}
    return replace(document, extra=extra, known_timeline=timeline)


def timeline_of(document: Document) -> Timeline:
    """The timeline of any document: predicted, read back from JSON, gold or imported.

    It is built anew, since the links may have been edited. Start orders are found nowhere but in
    the stored rows, so they are taken from there.
    """
    resolved = _KEY in document.extra or any("relative" in time.extra for time in document.times)
    if not resolved and any(time.value is None for time in document.times):
        document = resolve_times(document)
    decided = decide_assertions(document)
    return _merge(decided, judged_dates(decided), _stored_starts(document), _THRESHOLDS)


def _merge(
    document: Document,
    dates: Mapping[str, EventDate],
    starts: Iterable[Evidence],
    thresholds: Thresholds,
) -> Timeline:
    scales = relative_scales(document)
    axis = choose_axis(document, scales, dates.values())
    known = document.by_id
    starts = (link for link in starts if link.source in known and link.target in known)
    evidence = gather(document, starts, axis, scales, dates, thresholds)
    axis = _yield_to_a_person(document, axis, evidence)
    kept, overruled = select_links(document, axis, evidence)
    return Timeline(document, axis, tuple(kept), tuple(overruled), dates)


def _yield_to_a_person(document: Document, axis: Axis, evidence: Sequence[Evidence]) -> Axis:
    """Take a time off the axis if its guessed value contradicts a person's links."""
    own = [link for link in evidence if link.basis is Basis.PERSON]
    if not own or not (lost := select_links(document, axis, own)[1]):
        return axis
    known = document.by_id
    guessed = [
        known[node]
        for node in dict.fromkeys(node for link in own for node in (link.source, link.target))
        if node in axis.anchors and node in known and known[node].provenance != Provenance.PERSON
    ]
    near = [known[end].start for end in (lost[0].source, lost[0].target) if end in known] or [0]
    for time in sorted(guessed, key=lambda time: abs(time.start - near[0]))[:_MOST_SUSPECTS]:
        others = {node: anchor for node, anchor in axis.anchors.items() if node != time.id}
        if len(
            still := select_links(document, trial := replace(axis, anchors=others), own)[1]
        ) < len(lost):
            axis, lost = trial, still
        if not lost:
            break
    return axis


def _stored_starts(document: Document) -> Iterator[Evidence]:
    rows = document.extra.get(_KEY)
    for row in rows if isinstance(rows, list) else ():
        match row:
            case {"id": str(source), "start_links": list(links)}:
                for link in links:
                    match link:
                        case [str(label), str(target), float(score)] if label in ORDERS.meanings:
                            yield Evidence(source, label, target, score, Basis.STARTS)
