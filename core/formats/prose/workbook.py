"""Read an Excel workbook: a table of documents, or else each sheet as one document."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from collections.abc import Iterator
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
_LAST_ROW = 1_048_576


def read_workbook(file: InputFile) -> Results:
    sheets = _sheets(file)
    if not sheets:
        raise file_error(file.name, None, "the workbook is empty.")
    for title, rows in sheets.items():
        stem = file.stem if len(sheets) == 1 else f"{file.stem}-{title}"
        top = (place for place, row in enumerate(rows[:LINES_TO_HEADER]) if names_text(row.cells))
        try:
            if (header := next(top, None)) is None:
                yield _whole_sheet(rows, file.name, stem)
            else:
                yield from read_document_rows(iter(rows[header:]), file, stem)
        except TimeloomError as error:
            yield TimeloomError(f"{error} (sheet {title!r})")


def _whole_sheet(rows: list[SheetRow], name: str, stem: str) -> Document:
    builder = DocumentBuilder(name)
    for row in rows:
        builder.add_row([Paragraph(runs=[(cell.strip(), False)]) for cell in row.cells], "\t")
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
        cells = [_shown(cell) for cell in row]
        # Empty cells take no room in the file, and any number of cells can share one long string.
        width = max(width, len(cells))
        file.limit.take(sum(map(len, cells)) + (width if cells else 0), file.name)
        if any(cell.strip() for cell in cells):
            yield SheetRow(line, cells + [""] * (width - len(cells)))


def _shown(cell: Any) -> str:
    """Write a cell's value. A date is no finer than the sheet shows it."""
    match cell.value:
        case None:
            return ""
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
