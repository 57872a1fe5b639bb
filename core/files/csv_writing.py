"""Write CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def table_to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell, and text that looks like a formula gets an apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guard_cell, header))
    writer.writerows(map(guard_cell, row) for row in rows)
    return out.getvalue()


def guard_cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _needs_guard(value) else value


def unguard_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def _needs_guard(text: str) -> bool:
    # Text that already has apostrophes there gets one more, so that the guard can be taken off.
    bare = text.lstrip("'")
    return bare.startswith(("\t", "\r")) or bare.lstrip().startswith(_FORMULA_STARTS)
