"""Write the timeline as a table, one row an event."""

from __future__ import annotations

from timeloom.core.document import Document
from timeloom.core.timeline.rows import timeline_rows

Cell = str | int | float | None
_FROM_THE_ROW = ("status", "when", "bound", "earliest", "latest", "starts_by", "lasts_until")
_OF_THE_DATE = ("date", "date_end", "date_basis", "date_source", "date_confidence")
_LAST = (*_OF_THE_DATE, "sentence", "experiencer")
HEADER = (
    *("document", "id", "text", "phrase", "type"),
    *_FROM_THE_ROW,
    *("placed", "main", "confidence", "start", "end"),
    *_LAST,
)


def event_rows(document: Document) -> tuple[tuple[str, ...], list[tuple[Cell, ...]]]:
    """The header and the rows, in an order that the timeline allows."""
    rows: list[tuple[Cell, ...]] = []
    for row in timeline_rows(document.timeline):
        event = document.by_id[row["id"]]
        confidence = None if event.confidence is None else round(event.confidence, 3)
        rows.append(
            (
                *(document.id, event.id, event.text, row["phrase"], event.type),
                *(row[key] for key in _FROM_THE_ROW),
                *(_flag(row["placed"]), _flag(event.main), confidence, event.start, event.end),
                *(row[key] for key in _LAST),
            )
        )
    return HEADER, rows


def _flag(value: bool | None) -> str | None:
    return None if value is None else "yes" if value else "no"
