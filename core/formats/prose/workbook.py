"""Read an Excel workbook: a table of documents, or else each sheet as one document."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import openpyxl

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_reading import LINES_TO_HEADER, SheetRow
from timeloom.core.files.encoding import refuse_binary
from timeloom.core.files.messages import file_error
from timeloom.core.formats.archive import ZIP_SIGNATURE, open_archive, read_members
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.formats.prose.builder import DocumentBuilder, Paragraph
from timeloom.core.formats.text_table import names_text, read_document_rows

_DOCTYPES = tuple("<!DOCTYPE".encode(form) for form in ("utf-8", "utf-16-le"))
_CELL_BYTES = 8
_LAST_ROW = 1_048_576


def read_workbook(file: InputFile) -> Results:
    sheets = _sheets(file)
    if not sheets:
        raise file_error(file.name, None, "the workbook is empty.")
    tables = {title: table for title, rows in sheets.items() if (table := _from_header(rows))}
    others = ", ".join(repr(title) for title in sheets if title not in tables)
    notes = [f"Left out the sheets with no 'text' column: {others}."] if others else []
    for title, rows in (tables or sheets).items():
        stem = file.stem if len(tables or sheets) == 1 else f"{file.stem}-{title}"
        try:
            if not tables:
                yield _whole_sheet(rows, file.name, stem)
                continue
            for item in read_document_rows(iter(rows), file, stem):
                if notes and isinstance(item, Document):
                    item = replace(item, notes=(notes.pop(),))
                yield item if isinstance(item, Document) else _in_sheet(item, title)
        except TimeloomError as error:
            yield _in_sheet(error, title)


def _from_header(rows: list[SheetRow]) -> list[SheetRow]:
    top = (place for place, row in enumerate(rows[:LINES_TO_HEADER]) if names_text(row.cells))
    return rows[next(top, len(rows)) :]


def _in_sheet(error: TimeloomError, title: str) -> TimeloomError:
    return TimeloomError(f"{error} The sheet is {title!r}.")


def _whole_sheet(rows: list[SheetRow], name: str, stem: str) -> Document:
    builder = DocumentBuilder(name)
    for row in rows:
        builder.add_row(
            [Paragraph(runs=[(cell.strip(), False)]) for cell in row.cells if cell], "\t"
        )
    note = "The sheet is read as one document. For one a row, name a column 'text'."
    return builder.document(stem, [note])


def _sheets(file: InputFile) -> dict[str, list[SheetRow]]:
    """Return the rows of each visible sheet that has any."""
    if not file.head.startswith(ZIP_SIGNATURE):
        refuse_binary(file.head, file.name)
        raise file_error(file.name, None, "this is not a workbook. If it is CSV, name it .csv.")
    with open_archive(file.data, file.name) as archive:
        parts = read_members(archive, archive.namelist(), file.name, file.limit)
    if any(
        mark in data
        for part, data in parts.items()
        if part.endswith((".xml", ".rels"))
        for mark in _DOCTYPES
    ):
        raise file_error(file.name, None, "the workbook is damaged: its XML declares entities.")
    try:
        with warnings.catch_warnings(action="ignore"):  # about features that openpyxl cannot keep
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: rows for sheet in shown if (rows := list(_rows(sheet, file)))}
    except (TimeloomError, MemoryError):
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of many types
        cause = f"the workbook is damaged or cannot be read: {error!s:.200}"
        raise file_error(file.name, None, cause) from None


def _rows(sheet: Any, file: InputFile) -> Iterator[SheetRow]:
    sheet.reset_dimensions()  # some programs state a wrong size
    width = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > _LAST_ROW:
            raise ValueError("a row lies beyond the end of the sheet")
        filled = {place: cell for place, cell in enumerate(row) if cell.value is not None}
        texts = {place: text for place, cell in filled.items() if (text := _shown(cell)).strip()}
        width = max(width, max(texts, default=-1) + 1)
        # Empty cells take no room in the file, and any number of cells can share one long string.
        places = max(len(row), width if texts else 0)
        file.limit.take(sum(map(len, texts.values())) + _CELL_BYTES * places, file.name)
        if texts:
            yield SheetRow(line, [texts.get(place, "") for place in range(width)])


def _shown(cell: Any) -> str:
    """Write a cell's value. A date is no finer than the sheet shows it."""
    match cell.value:
        case datetime.datetime() as moment:
            shown = re.sub(r'\[.*?\]|".*?"', "", cell.number_format[:100].lower())
            if "y" in shown and "d" not in shown:
                return f"{moment:%B %Y}" if "m" in shown else str(moment.year)
            return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00").removesuffix(" 00:00")
        case datetime.time() as clock:
            return clock.isoformat("seconds").removesuffix(":00")
        case str(text):
            return text.replace("_x000D_", "\r")
        case value:
            return str(value)
