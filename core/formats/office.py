"""The text of Word documents and PDFs."""

from __future__ import annotations

import io
import logging
import re
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, NoReturn
from xml.parsers import expat

from timeloom.core.document import MAX_CHARACTERS
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import MAX_FILE_BYTES, NoteCounter, file_error
from timeloom.core.formats.archive import open_archive, read_member

if TYPE_CHECKING:
    from pypdf import PdfReader

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Moved-away text, a text box's second copy, and a paragraph's tab stops are not part of the text.
_UNREAD = ("moveFrom", "Fallback", "pPr")
_MAX_XML_DEPTH = 500
# pypdf holds about a hundred bytes for each byte of a page's drawing commands.
_MAX_PAGE_BYTES = 4 * 1024 * 1024
_MAX_OPERATIONS = 3_000_000


def docx_text(data: bytes, name: str, notes: NoteCounter | None = None) -> str:
    """Paragraphs and table cells in reading order, with tracked changes accepted."""
    with open_archive(data, name) as archive:
        part = next(filter(_MAIN_PART.fullmatch, archive.namelist()), None)
        if part is None:
            raise file_error(
                name, None, "this is not a Word document: it has no word/document.xml."
            )
        markup = read_member(archive, part, name)
    try:
        return _WordText(name, notes or NoteCounter()).read(markup)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise file_error(name, None, f"the Word document is damaged: {error}.") from None


def pdf_text(data: bytes, name: str, notes: NoteCounter | None = None) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise file_error(name, None, "the PDF needs a password. Save a copy without one.")
        pages = _pages(reader, name)
    except (TimeloomError, MemoryError):
        raise
    except Exception as error:  # pypdf meets a damaged file with errors of many types
        raise file_error(
            name, None, f"the PDF is damaged or cannot be read: {error!s:.200}"
        ) from None
    blank = sum(not page.strip() for page in pages)
    if blank == len(pages):
        cause = "the PDF has no text layer, so it is probably scanned. Run OCR on it first."
        raise file_error(name, None, cause)
    (notes or NoteCounter()).add(
        "Found no text on {n} page{s} of the PDF. A scan needs OCR first.", blank
    )
    # A sentence may run on to the next page, so a page's end is only a line's end.
    text = "\n".join(page.rstrip() for page in pages if page.strip())
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _pages(reader: PdfReader, name: str) -> list[str]:
    pages: list[str] = []
    characters = drawn = operations = 0

    def count(*_: object) -> None:
        nonlocal operations
        operations += 1
        if operations > _MAX_OPERATIONS:
            _too_intricate(name)

    for page in reader.pages:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        drawn += size
        if size > _MAX_PAGE_BYTES or drawn > MAX_FILE_BYTES:
            _too_intricate(name)
        pages.append(page.extract_text(visitor_operand_before=count))
        characters += len(pages[-1])
        if characters > MAX_CHARACTERS:
            _too_long(name)
    return pages


def _too_intricate(name: str) -> NoReturn:
    cause = (
        f"the PDF's pages unpack to more than the limit of {_MAX_PAGE_BYTES >> 20} MB each or "
        f"{MAX_FILE_BYTES >> 20} MB in all. Save its text as a text file."
    )
    raise file_error(name, None, cause)


def _too_long(name: str) -> NoReturn:
    cause = f"the text is over the limit of {MAX_CHARACTERS:,} characters. Split the document."
    raise file_error(name, None, cause)


class _WordText:
    """Reads as a stream, since a tree of the markup takes many times its size."""

    def __init__(self, name: str, notes: NoteCounter) -> None:
        self._name, self._notes = name, notes
        self._open: list[str] = []
        self._unread = self._characters = 0
        self._pieces: list[str] = []
        self._paragraphs: list[str] = []

    def read(self, markup: bytes) -> str:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(markup, True)
        return "\n\n".join(self._paragraphs)

    def _refuse(self, *_: object) -> None:
        raise ValueError("its XML declares entities or is nested too deeply")

    def _start(self, qualified: str, _: Mapping[str, str]) -> None:
        self._open.append(tag := qualified.rpartition(":")[2])
        self._unread += tag in _UNREAD
        if len(self._open) > _MAX_XML_DEPTH:
            self._refuse()
        if tag in _MARKS:
            self._add(_MARKS[tag])
        elif tag in ("footnoteReference", "endnoteReference"):
            self._notes.add("Left out {n} footnote{s} or endnote{s} of the Word document.")

    def _end(self, _: str) -> None:
        tag = self._open.pop()
        self._unread -= tag in _UNREAD
        if tag == "p" and not self._unread:
            if (paragraph := "".join(self._pieces)).strip():
                self._paragraphs.append(paragraph)
            self._pieces = []

    def _text(self, text: str) -> None:
        if self._open[-1:] == ["t"]:
            self._add(text)

    def _add(self, text: str) -> None:
        if not self._unread:
            self._pieces.append(text)
            self._characters += len(text)
            if self._characters > MAX_CHARACTERS:
                _too_long(self._name)
