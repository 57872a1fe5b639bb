"""Read a table of documents: one a row, with a text column, and perhaps an id and a date."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_reading import SheetRow, read_sheet, width_error
from timeloom.core.files.dates import parse_date
from timeloom.core.files.messages import file_error
from timeloom.core.formats.input_file import InputFile, Results

_KNOWN = ("id", "date", "text")
_OWN_EXPORT = {"document", "id", "text", "start", "end", "type", "when"}
_NO_DATE = ("", "-", "NA", "N/A", "#N/A", "NAN", "NAT", "NULL", "NONE", "\\N")


def read_text_table(file: InputFile) -> Results:
    if file.opening.startswith("#FORMAT=WebAnno"):
        cause = (
            "this is WebAnno TSV, which Timeloom does not read. Export the project from INCEpTION "
            "as brat, or as plain text."
        )
        raise file_error(file.name, None, cause)
    return read_document_rows(read_sheet(file.text, file.name, names_text), file, file.stem)


def names_text(cells: Sequence[str]) -> bool:
    return any(cell.strip(' \t"\xa0').lower() == "text" for cell in cells)


def read_document_rows(rows: Iterator[SheetRow], file: InputFile, stem: str) -> Results:
    """The first row is the header. A row without an id is named after ``stem`` and its place."""
    if (header := next(rows, None)) is None:
        cause = "no header names a 'text' column. Give one document a row, under text, id and date."
        raise file_error(file.name, 1, cause)
    names = _column_names(header, file.name)
    count = 0
    for count, row in enumerate(rows, 1):
        try:
            if problem := row.error or width_error(names, row.cells, names.index("text") + 1):
                raise TimeloomError(problem)
            cells = {key: cell for key, cell in zip(names, row.cells, strict=False) if key}
            yield _document(cells, f"{stem}-{count}", file.day_first)
        except TimeloomError as error:
            yield file_error(file.name, row.line, str(error))
    if not count:
        raise file_error(file.name, header.line, "there are no rows under the header.")


def _column_names(header: SheetRow, name: str) -> list[str]:
    """Put the names in lower case, and number those of the user's own that repeat."""
    names = []
    seen: Counter[str] = Counter()
    for key in (cell.strip().lower() for cell in header.cells):
        seen[key] += 1
        if key in _KNOWN and seen[key] > 1:
            raise file_error(name, header.line, f"there are two columns named {key!r}. Rename one.")
        names.append(f"{key} ({seen[key]})" if key and seen[key] > 1 else key)
    if "text" not in names:
        raise file_error(name, header.line, "the quotation marks of the header do not pair up.")
    if set(names) >= _OWN_EXPORT:
        cause = (
            "this is a table of events, which lacks their document's text. Read the JSON instead."
        )
        raise file_error(name, header.line, cause)
    return names


def _document(cells: Mapping[str, str], fallback: str, day_first: bool | None) -> Document:
    others = {key: cell for key, cell in cells.items() if key not in _KNOWN}
    cell = cells.get("date", "").strip()
    date = None if cell.upper() in _NO_DATE else parse_date(cell, day_first)
    return Document(
        text=cells["text"],
        id=cells.get("id", "").strip() or fallback,
        # A spreadsheet gives a plain day the time of midnight.
        date=date and re.sub(r"T00:00(:00)?$", "", date),
        extra={"columns": others} if others else {},
    )
