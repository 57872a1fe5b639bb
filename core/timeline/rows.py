"""Write a timeline as JSON, one row an event."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.evidence import Basis
from timeloom.core.timeline.phrases import phrases
from timeloom.core.timeline.sequence import in_sequence
from timeloom.core.timeline.timeline import Timeline


def timeline_rows(timeline: Timeline) -> list[dict[str, Any]]:
    """List the events. No row stands above an event that is known to start before it."""
    document = timeline.document
    wording = phrases(document)
    start_links = defaultdict(list)
    for link in timeline.links:
        if link.basis is Basis.STARTS:
            start_links[link.source].append([link.label, link.target, link.confidence])
    sentences = [document.text[start:end] for start, end in document.sentences] or [""]
    rows = []
    for event in in_sequence(timeline):
        bounds, date = timeline.bounds(event.id), timeline.date(event.id)
        sureness = date.confidence if date.basis else None
        experiencer = event.extra.get("experiencer")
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
                "date": date.value,
                "date_end": date.end,
                "date_basis": date.basis and date.basis.value,
                "date_source": date.source,
                "date_confidence": sureness and round(sureness, 3),
                "sentence": sentences[sentence_index(document.sentences, event.start)],
                "experiencer": experiencer if isinstance(experiencer, str) else None,
            }
        )
    return rows
