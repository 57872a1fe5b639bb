"""Read a PDF's text layer."""

from __future__ import annotations

import io
import logging
import math
import re
import unicodedata
from typing import Any

from pypdf import PageObject, PdfReader

from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import refuse_binary
from timeloom.core.files.messages import NoteCounter, file_error
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.formats.prose.builder import DocumentBuilder, check_length
from timeloom.core.formats.prose.page_asides import PlacedText, PrintedPage, find_page_asides

# pypdf holds about a hundred bytes for each byte of a page's drawing commands.
_MAX_PAGE_BYTES = 4 * 1024 * 1024
_MAX_OPERATIONS = 3_000_000


def read_pdf(file: InputFile) -> Results:
    if b"%PDF-" not in file.head:
        refuse_binary(file.head, file.name)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(file.data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise file_error(file.name, None, "the PDF needs a password. Save a copy without one.")
        pages = list(map(_PageReader(file).read, reader.pages))
    except (TimeloomError, MemoryError):
        raise
    except Exception as error:  # pypdf meets a damaged file with errors of many types
        cause = f"the PDF is damaged or cannot be read: {error!s:.200}"
        raise file_error(file.name, None, cause) from None
    filled = [page for page in pages if page.text]
    if not filled:
        cause = "the PDF has no text layer, so it is probably scanned. Run OCR on it first."
        raise file_error(file.name, None, cause)
    notes, builder = NoteCounter(), DocumentBuilder(file.name)
    notes.add(
        "Found no text on {n} page{s} of the PDF. A scan needs OCR first.", len(pages) - len(filled)
    )
    for page, asides in zip(filled, find_page_asides(filled), strict=True):
        # A sentence may run on to the next page, so a page's end is only a line's end.
        builder.add_text(page.text, asides, "\n")
    yield builder.document(file.stem, notes.remarks())


class _PageReader:
    """Reads pages one after another, within limits that hold for them all together."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._characters = self._operations = 0

    def read(self, page: PageObject) -> PrintedPage:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        if size > _MAX_PAGE_BYTES:
            raise self._too_intricate()
        self._file.limit.take(size, self._file.name)
        drawn: list[tuple[str, float, float]] = []

        def place(text: str, cm: list[float], tm: list[float], _font: Any, size: float) -> None:
            height = tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
            scale = math.hypot(tm[2] * cm[0] + tm[3] * cm[2], tm[2] * cm[1] + tm[3] * cm[3])
            drawn.append((_repaired(text).strip(), height, abs(size * scale)))

        extracted = page.extract_text(visitor_operand_before=self._count, visitor_text=place)
        text = _repaired(extracted).rstrip()
        self._characters += len(text)
        check_length(self._characters, self._file.name)
        bottom, pieces, end = float(page.mediabox.bottom), [], 0
        for piece, height, font_size in drawn:
            # A form's text is reported twice: in pieces, and then whole.
            if piece and (start := text.find(piece, end, end + len(piece) + 40)) >= 0:
                end = start + len(piece)
                pieces.append(PlacedText(start, end, height - bottom, font_size))
        return PrintedPage(text, pieces, float(page.mediabox.height))

    def _count(self, *_: object) -> None:
        self._operations += 1
        if self._operations > _MAX_OPERATIONS:
            raise self._too_intricate()

    def _too_intricate(self) -> TimeloomError:
        cause = (
            f"the PDF's drawing commands are over the limit of {_MAX_PAGE_BYTES >> 20} MB a page "
            f"or {_MAX_OPERATIONS:,} in all. Save its text as a text file."
        )
        return file_error(self._file.name, None, cause)


def _repaired(text: str) -> str:
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
