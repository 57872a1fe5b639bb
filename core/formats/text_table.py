"""Read a table of documents: one a row, with a text column, and perhaps an id and a date."""

from __future__ import annotations

import csv
import datetime
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_writing import unguard_cell
from timeloom.core.files.messages import MAX_FILE_BYTES, file_error

_ROWS_ABOVE_HEADER = 10
_WORDED_DATES = ("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y")


def read_text_table(source: str, name: str) -> Iterator[Document | TimeloomError]:
    # The default limit on a cell is far below that on a document.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    stream = io.StringIO(source, newline="")
    above, delimiter, header = _find_header(stream, name)
    names = [cell.strip().lower() for cell in header]
    if {"start", "end"} <= set(names):
        cause = (
            "this is a table of events, which lacks their document's text. Read the JSON instead."
        )
        raise file_error(name, above, cause)
    if repeated := next((key for key in ("id", "date", "text") if names.count(key) > 1), None):
        raise file_error(name, above, f"there are two columns named {repeated!r}.")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line, count = above + 1, 0
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                count += 1
                try:
                    yield _document(_cells(names, row), f"{PurePath(name).stem}-{count}")
                except TimeloomError as error:
                    yield file_error(name, line, str(error))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise file_error(
            name, line, f"the quotation marks of this row do not pair up: {error}."
        ) from None
    if not count:
        raise file_error(name, above, "there are no rows under the header.")


def _find_header(stream: io.StringIO, name: str) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter and the header. A title may stand above it."""
    for number in range(1, _ROWS_ABOVE_HEADER + 2):
        line = stream.readline()
        rows = {
            delimiter: next(csv.reader([line], delimiter=delimiter), []) for delimiter in ",;\t|"
        }
        for delimiter, row in rows.items():
            if "text" in (cell.strip().lower() for cell in row):
                return number, delimiter, row
    cause = "no header names a 'text' column. Give one document a row, under text, id and date."
    raise file_error(name, 1, cause)


def _cells(names: Sequence[str], row: Sequence[str]) -> dict[str, str]:
    if any(cell.strip() for cell in row[len(names) :]) or len(row) <= names.index("text"):
        raise TimeloomError(
            f"the header has {len(names)} cells and this row {len(row)}. Put quotation marks "
            "around a text that holds the delimiter or a line break."
        )
    return {key: unguard_cell(cell) for key, cell in zip(names, row, strict=False) if key}


def _document(cells: Mapping[str, str], fallback: str) -> Document:
    others = {key: cell for key, cell in cells.items() if key not in ("id", "date", "text")}
    return Document(
        text=cells["text"],
        id=cells.get("id", "").strip() or fallback,
        date=_date(cells.get("date", "").strip()),
        extra={"columns": others} if others else {},
    )


def _date(cell: str) -> str | None:
    """ISO form for the spellings that can mean one day only. ``Document`` refuses the others."""
    if cell.upper() in ("", "NA", "N/A", "NAN", "NULL", "NONE"):
        return None
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d:\S+))?", cell):
        clock = "" if found[4] in (None, "00:00", "00:00:00") else f"T{found[4]}"
        return f"{found[1]}-{found[2]:0>2}-{found[3]:0>2}{clock}"
    if found := re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", cell):
        month, day = sorted((int(found[1]), int(found[2])))
        if day > 12 or day == month:
            return f"{found[3]}-{month:02}-{day:02}"
    for form in _WORDED_DATES:
        with suppress(ValueError):
            return datetime.datetime.strptime(cell, form).date().isoformat()
    return cell
