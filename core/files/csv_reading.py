"""Read CSV as spreadsheets save it and scripts write it, with any separator or number style."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_writing import unguard_cell
from timeloom.core.files.messages import MAX_FILE_BYTES, counted, file_error

LINES_TO_HEADER = 50
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: int
    cells: Sequence[str]
    error: str | None = None  # why the row has no cells


def read_sheet(
    text: str, name: str, is_header: Callable[[Sequence[str]], bool]
) -> Iterator[SheetRow]:
    """Yield the header, then each row that is not blank. Without such a header, yield nothing.

    The header tells the separator, and any title above it is passed over.
    """
    # The default limit on a cell is far below that on a document.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    lines = io.StringIO(text, newline="").readlines()
    separators = "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"
    for place, line in enumerate(lines[:LINES_TO_HEADER]):
        splits = {mark: next(csv.reader([line], delimiter=mark), []) for mark in separators}
        if fitting := [mark for mark in separators if is_header(splits[mark])]:
            yield from _rows(lines, place, max(fitting, key=lambda mark: len(splits[mark])))
            return


def _rows(lines: Sequence[str], place: int, separator: str) -> Iterator[SheetRow]:
    width = 0
    while place < len(lines):
        cells, taken = _parse(lines, place, separator)
        # Scripts write TSV with no quoting, so there a quotation mark may be part of the text.
        if separator == "\t" and (
            cells is None
            or (
                taken > 1
                and all(row.count("\t") == width - 1 > 0 for row in lines[place : place + taken])
            )
        ):
            cells, taken = lines[place].rstrip("\r\n").split("\t"), 1
        if cells is None:
            cause = "the quotation marks of this row do not pair up. Double each one within a cell."
            yield SheetRow(place + 1, (), cause)
        elif any(cell.strip() for cell in cells):
            width = width or len(cells)
            yield SheetRow(place + 1, [unguard_cell(cell) for cell in cells])
        place += taken


def _parse(lines: Sequence[str], place: int, separator: str) -> tuple[list[str] | None, int]:
    """Return the cells of the row that starts on this line, and how many lines it takes."""
    unpadded = re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', lines[place])
    for source in (map(lines.__getitem__, range(place, len(lines))), [unpadded]):
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    return None, 1


def read_pair_rows(text: str, name: str) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """Read a table that has a source and a target: its header, and its rows by number."""

    def is_header(cells: Sequence[str]) -> bool:
        return {"source", "target"} <= {column_name(cell.strip(' "'))[:6] for cell in cells}

    if not text.strip(' \t\r\n,;"'):
        raise TimeloomError(f"{name} is empty.")
    rows = list(read_sheet(text, name, is_header))
    if not rows:
        raise file_error(name, None, "no header names a source and a target column.")
    header = [column_name(cell) for cell in rows[0].cells]
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise TimeloomError(
            f"{name}, row {rows[0].line}: the column {repeated[0]!r} appears twice."
        )
    records = []
    for row in rows[1:]:
        if cause := row.error or width_error(header, row.cells):
            raise TimeloomError(f"{name}, row {row.line}: {cause}")
        given = dict(zip(header, map(str.strip, row.cells), strict=False))
        records.append((row.line, dict.fromkeys(header, "") | given))
    return header, records


def width_error(header: Sequence[str], cells: Sequence[str], needed: int = 0) -> str | None:
    """Say what is wrong with a row that has cells beyond the header, or fewer than are needed."""
    if len(cells) >= needed and not any(cell.strip() for cell in cells[len(header) :]):
        return None
    found = counted(len(cells), "cell")
    return (
        f"the header has {len(header)} cells and this row {found}. Put quotation marks "
        "around a cell that holds the separator or a line break."
    )


def column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip()).lower()


def read_number(cell: str) -> float | None:
    """Read a number, with a decimal comma or as a percentage too. None if it is not one."""
    digits = cell.removesuffix("%").strip().replace("−", "-")
    if not _NUMBER.fullmatch(digits) or not math.isfinite(value := float(digits.replace(",", "."))):
        return None
    return round(value / 100, 12) if cell.endswith("%") else value
