"""Read documents from files, and write them to a folder, from Python."""

from __future__ import annotations

import datetime
import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError


def read(
    path: str | os.PathLike[str],
    *,
    date: str | datetime.date | None = None,
    day_first: bool | None = None,
    keep_links: bool = False,
) -> list[Document]:
    """Read the documents of a file or a folder, in any format that ``timeloom extract`` reads.

    ``date`` goes to the documents that have none, and ``day_first`` settles 03/04/2024.
    ``keep_links`` marks the file's links as a person's, so that a prediction keeps them.
    """
    from timeloom.core.formats.read import read_documents
    from timeloom.core.pins import mark_as_pins

    day = date.isoformat() if isinstance(date, datetime.date) else date
    documents = read_documents(as_path(path), warnings.warn, date=day, day_first=day_first)
    return list(map(mark_as_pins, documents) if keep_links else documents)


def write(
    documents: Document | Iterable[Document], folder: str | os.PathLike[str], format: str = "json"
) -> list[Path]:
    """Write each document under its id, and return the files' paths.

    What the format cannot hold is reported as a warning.
    """
    from timeloom.core.formats.output import Output

    paths = []
    listed = as_documents(documents)
    with Output(format, as_path(folder), warn=warnings.warn) as output:
        for document in listed:
            output.write(document, stem := output.reserve(document.id))
            paths += output.paths(stem)
    return paths


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TimeloomError(f"A path must be a str or a Path, not {type(path).__name__}.")
    return Path(path)


def as_documents(given: Document | Iterable[Document]) -> list[Document]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if odd := [item for item in listed if not isinstance(item, Document)]:
        raise TimeloomError(f"Expected documents, not {type(odd[0]).__name__}.")
    return [item for item in listed if isinstance(item, Document)]
