"""Read CSV as spreadsheets save it, with any separator, encoding or number style."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterator

from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_writing import unguard_cell
from timeloom.core.files.encoding import decode_text

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_HEADER = re.compile(r"(?=(.*[,;\t])?[\s\"]{0,9}source)(?=(.*[,;\t])?[\s\"]{0,9}target)", re.I)


def read_rows(data: bytes, name: str) -> tuple[list[str], Iterator[tuple[int, dict[str, str]]]]:
    """The header in lower case, then each row that is not blank, with its number in the sheet.

    Both of our tables have a column for a source and one for a target, which tells the header
    from any title above it.
    """
    text = decode_text(data, name)
    # Excel takes a first line such as "sep=;" as an instruction, and shows no row for it.
    text = re.sub(r"\A\"?sep=.\"?(\r\n?|\n)", "", text)
    top = [line for line in text[:65_536].splitlines()[:50] if line.strip(' \t,;"')]
    if not top:
        raise TimeloomError(f"{name} is empty.")
    first = next(filter(_HEADER.match, top), None)
    lines = _lines(text, max(",;\t", key=(first or top[0]).count), name)
    found = (line for line in lines if first is None or _HEADER.match(",".join(line[1])))
    number, cells = next(found, (1, []))
    header = [column_name(cell) for cell in cells]
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise TimeloomError(f"{name}, row {number}: the column {repeated[0]!r} appears twice.")
    return header, _records(lines, header, name)


def column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip()).lower()


def read_number(cell: str) -> float | None:
    """Takes decimal commas and percentages. None if it is not a number."""
    digits = cell.removesuffix("%").strip().replace("−", "-")
    if not _NUMBER.fullmatch(digits) or not math.isfinite(value := float(digits.replace(",", "."))):
        return None
    return round(value / 100, 12) if cell.endswith("%") else value


def _lines(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "\t"
    )
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in cells]):
                yield number, cells
    except csv.Error as error:
        raise TimeloomError(f"{name}, row {reader.line_num}: {error}.") from None


def _records(
    lines: Iterator[tuple[int, list[str]]], header: list[str], name: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, cells in lines:
        if any(cells[len(header) :]):
            raise TimeloomError(
                f"{name}, row {number}: it has {len(cells)} cells, and the header has "
                f"{len(header)}. Quote any cell that holds a separator."
            )
        given = dict(zip(header, map(unguard_cell, cells), strict=False))
        yield number, dict.fromkeys(header, "") | given
