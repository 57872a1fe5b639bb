"""A document in any of the formats that Timeloom writes."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from enum import StrEnum

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.export import Export


class Format(StrEnum):
    JSON = "json"
    TIMEML = "timeml"
    BRAT = "brat"
    I2B2 = "i2b2"
    TDT = "tdt"
    CSV = "csv"
    HTML = "html"


FORMATS = tuple(format_.value for format_ in Format)
SUFFIXES = {
    Format.JSON: (".json",),
    Format.TIMEML: (".tml",),
    Format.BRAT: (".txt", ".ann"),
    Format.I2B2: (".xml",),
    Format.TDT: (".tdt",),
    Format.CSV: (".csv",),
    Format.HTML: (".html",),
}
# Imported on use, so that a command's help and a JSON run do not pay for all of them.
_MODULES = {Format.JSON: "jsonl", Format.CSV: "views", Format.HTML: "views"}


def check_format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise TimeloomError(f"Unknown format {name!r}; use one of {', '.join(FORMATS)}.")
    return Format(name.lower())


def write_document(document: Document, format: str) -> Export:
    chosen = check_format(format)
    module = importlib.import_module(f"{__package__}.{_MODULES.get(chosen, f'{chosen}.writer')}")
    write: Callable[[Document], Export] = getattr(module, f"write_{chosen}")
    return write(document)
