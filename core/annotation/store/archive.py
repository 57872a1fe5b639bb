"""Put many exported documents in one file, for a download."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterable
from itertools import count

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.output import safe_stem
from timeloom.core.formats.registry import write_document

NOTES = "_notes.log"


def json_lines(documents: Iterable[Document]) -> bytes:
    exports = (write_document(document, "json") for document in documents)
    return b"".join(content for export in exports for content in export.files.values())


def zip_archive(documents: Iterable[Document], format: str) -> bytes:
    """One file or pair of files a document. What was left out, and why, is listed in ``NOTES``."""
    buffer, taken, notes = io.BytesIO(), set[str](), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for document in documents:
            try:
                export = write_document(document, format)
            except TimeloomError as error:
                notes.append(f"{document.id}: not written. {error}")
                continue
            notes += [f"{document.id}: {note}" for note in (*document.notes, *export.warnings)]
            stem = _free_stem(safe_stem(document.id), taken)
            for suffix, content in export.files.items():
                archive.writestr(stem + suffix, content)
        if notes:
            archive.writestr(NOTES, "\n".join(notes) + "\n")
    return buffer.getvalue()


def _free_stem(stem: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    free = next(name for name in names if name.casefold() not in taken)
    taken.add(free.casefold())
    return free
