"""List every format that Timeloom reads or writes, in one table."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.export import Export
from timeloom.core.formats.input_file import InputFile, Results


class Stream(StrEnum):
    """How several documents share standard output."""

    JOINED = "end to end"
    ROWS = "under one header"
    SINGLE = "they cannot"


@dataclass(frozen=True)
class FileFormat:
    """Functions are named as ``module:function`` in this package, and imported on first use.

    A file is in this format if ``detector`` says so or, without one, if it ends in a suffix.
    """

    name: str
    title: str
    suffixes: tuple[str, ...] = ()  # of the files that are read
    reader: str | None = None
    detector: str | None = None
    writer: str | None = None
    written: tuple[str, ...] = ()  # the suffix of each file that is written for a document
    stream: Stream = Stream.SINGLE


JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
WEB_SUFFIXES = (".html", ".htm", ".xhtml")

# A file is read as the first format that claims it.
_TABLE = (
    FileFormat("pdf", "PDF", (".pdf",), "prose.pdf:read_pdf", "readers:is_pdf"),
    FileFormat("docx", "Word", (".docx",), "prose.word:read_word", "readers:is_docx"),
    FileFormat("xlsx", "Excel", (".xlsx", ".xlsm"), "prose.workbook:read_workbook"),
    FileFormat("mail", "Mail", (".eml", ".mbox"), "prose.mail:read_mail"),
    FileFormat(
        "page", "Web page", WEB_SUFFIXES, "prose.web_page:read_web_page", "readers:is_web_page"
    ),
    FileFormat(
        "brat",
        "brat",
        (".ann",),
        "readers:brat",
        "readers:is_brat",
        "brat.writer:write_brat",
        (".txt", ".ann"),
    ),
    FileFormat(
        "json",
        "JSON",
        JSON_SUFFIXES,
        "jsonl:read_json",
        "readers:is_json",
        "jsonl:write_json",
        (".json",),
        Stream.JOINED,
    ),
    FileFormat(
        "i2b2",
        "i2b2",
        (".xml",),
        "readers:i2b2",
        "readers:is_i2b2",
        "i2b2.writer:write_i2b2",
        (".xml",),
    ),
    FileFormat(
        "timeml",
        "TimeML",
        (".tml", ".timeml", ".xml"),
        "readers:timeml",
        "readers:is_timeml",
        "timeml.writer:write_timeml",
        (".tml",),
    ),
    FileFormat(
        "timeml-no-vague",
        "TimeML, no VAGUE",
        writer="timeml.writer:write_timeml_without_vague",
        written=(".tml",),
    ),
    FileFormat(
        "tdt",
        "TDT",
        (".tdt", ".tdg", ".train", ".dev", ".test"),
        "readers:tdt",
        "readers:is_tdt",
        "tdt.writer:write_tdt",
        (".tdt",),
        Stream.JOINED,
    ),
    FileFormat(
        "csv",
        "CSV",
        (".csv", ".tsv"),
        "text_table:read_text_table",
        None,
        "views:write_csv",
        (".csv",),
        Stream.ROWS,
    ),
    FileFormat("html", "HTML", writer="views:write_html", written=(".html",)),
    FileFormat("text", "Text", TEXT_SUFFIXES, "prose.plain_text:read_plain_text"),
)
FORMATS = {entry.name: entry for entry in _TABLE if entry.writer}
SUFFIXES = tuple(dict.fromkeys(suffix for entry in _TABLE for suffix in entry.suffixes))


def output_format(name: str) -> FileFormat:
    if not isinstance(name, str) or name.lower() not in FORMATS:
        raise TimeloomError(f"Unknown format {name!r}; use one of {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def write_document(document: Document, format: str) -> Export:
    export: Export = _function(output_format(format).writer)(document)
    return export


def read_file(file: InputFile) -> Results:
    """An error in one of several documents is yielded. One that ends the file is raised."""
    chosen = next((entry for entry in _TABLE if _claims(entry, file)), _TABLE[-1])
    yield from _function(chosen.reader)(file)


def _claims(entry: FileFormat, file: InputFile) -> bool:
    return _function(entry.detector)(file) if entry.detector else file.suffix in entry.suffixes


def _function(name: str | None) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{name}")
