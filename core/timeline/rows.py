"""A timeline as JSON, one row an event."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from timeloom.core.document import Mention
from timeloom.core.timeline.evidence import Basis
from timeloom.core.timeline.phrases import phrases
from timeloom.core.timeline.timeline import Timeline


def timeline_rows(timeline: Timeline) -> list[dict[str, Any]]:
    """No row stands above an event that is known to start before it. Unplaced events come last."""
    document = timeline.document
    wording = phrases(document)
    start_links = defaultdict(list)
    for link in timeline.links:
        if link.basis is Basis.STARTS:
            start_links[link.source].append([link.label, link.target, link.confidence])
    rows = []
    for event in in_sequence(timeline):
        bounds = timeline.bounds(event.id)
        rows.append(
            {
                "id": event.id,
                "text": event.text,
                "phrase": str(wording[event.id]),
                "status": event.status.value,
                "placed": timeline.is_placed(event.id),
                "when": bounds.when,
                "bound": bounds.kind,
                "earliest": bounds.earliest,
                "latest": bounds.latest,
                "starts_by": bounds.starts_by,
                "lasts_until": bounds.lasts_until,
                "start_links": start_links[event.id],
            }
        )
    return rows


def in_sequence(timeline: Timeline) -> list[Mention]:
    def place(event: Mention) -> tuple[bool, tuple[int, int], int]:
        start = timeline.points.moments(event.id)[0]
        return not timeline.is_placed(event.id), window_rank(timeline, start), start

    return sorted(timeline.document.events, key=place)


def window_rank(timeline: Timeline, moment: int) -> tuple[int, int]:
    """Sorts by a moment's latest tick, then its earliest. Neither falls along a chain of links."""
    first, last = timeline.points.window(moment)
    return len(timeline.axis.ticks) if last is None else last, -1 if first is None else first
