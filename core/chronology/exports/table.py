"""Write a chronology as CSV, one row an entry."""

from __future__ import annotations

from timeloom.core.chronology.entries import Chronology
from timeloom.core.files.csv_writing import table_to_csv

_FIELDS = ("id", "date", "date_end", "when", "date_basis", "date_confidence", "summary")


def write_table(chronology: Chronology) -> str:
    header = (
        *_FIELDS,
        "event",
        "status",
        "importance",
        "other_dates",
        "sources",
        "mentions",
        "repeats",
    )
    rows = (
        (
            *(getattr(entry, name) for name in _FIELDS),
            *(entry.told_by.event.text, entry.status, entry.importance, entry.disagreement()),
            *("; ".join(entry.documents), len(entry.mentions), entry.repeats),
        )
        for entry in chronology
    )
    return table_to_csv(header, rows)
