"""Keep constraints that are switched off in a constraints CSV.

They stand in a title line above the header, which ``--constraints`` passes over.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.files.encoding import decode_text
from timeloom.core.formats.constraints_csv import HEADER, constraints_from_csv, constraints_to_csv

_TITLE = "Switched off:"
_ENTRY = re.compile(r"\(([^()]*)\)")


def switched_to_csv(on: Iterable[Constraint], off: Iterable[Constraint]) -> str:
    entries = [
        f"({', '.join(str(cell) for cell in (*item.triplet, item.prior) if cell is not None)})"
        for item in off
    ]
    title = table_to_csv([" ".join([_TITLE, *entries])], []) if entries else ""
    return title + constraints_to_csv(on)


def switched_from_csv(
    data: bytes, name: str, vocabulary: Vocabulary
) -> tuple[tuple[Constraint, ...], tuple[Constraint, ...]]:
    """Read the constraints that are on, and those that are off."""
    on = constraints_from_csv(data, name, vocabulary)
    title = decode_text(data, name).partition("\n")[0].partition(_TITLE)[2]
    rows = "\n".join([",".join(HEADER), *_ENTRY.findall(title)])
    return on, constraints_from_csv(rows.encode(), f"{name} (the line “{_TITLE}”)", vocabulary)
