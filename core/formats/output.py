"""Write documents to standard output, or to files of their own in a folder."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Self

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import Warn, to_stderr
from timeloom.core.files.replacing import KEPT_FOLDER, write_output
from timeloom.core.formats.registry import Stream, output_format, write_document

_UNSAFE = re.compile(r"[^\w.+,=@() -]|\.\.+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MAX_STEM_BYTES = 150
_MAX_WARNINGS = 1_000
_MAX_REPLACED_NAMED = 5


class Output:
    """Writes documents in one format. No file replaces another of the run, or one of ``inputs``.

    Names depend only on the ids and their order, so a second run names each document as the first
    did. To resume, ``reserve`` a name for every document and skip those that are ``done``.
    """

    def __init__(
        self, format: str, out: Path | None, inputs: Iterable[Path] = (), warn: Warn = to_stderr
    ) -> None:
        self.format, self.out, self.written = output_format(format), out, 0
        self._warn = warn
        self._warned: dict[str, int] = {}
        self._counts: dict[str, int] = {}
        self._held: bytes | None = None
        self._ascii_rows: list[bytes] | None = []
        self._replaced = 0
        self._inputs: set[str] = set()
        if out is None and len(self.format.written) > 1:
            raise TimeloomError(
                f"{self.format.title} is two files a document, so it needs a folder: add --out DIR."
            )
        if out is not None:
            try:
                out.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise TimeloomError(f"Cannot use {out} as a folder: {error.strerror}.") from None
            self._inputs = _names_in(out, inputs)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._held is not None and error is None:
            _print(self._held)
        if self._ascii_rows:
            _print(b"".join(self._ascii_rows))
        if self.out and (unnamed := self._replaced - _MAX_REPLACED_NAMED) > 0:
            self._warn(f"Replaced {unnamed:,} more, all kept in {self.out / KEPT_FOLDER}.")
        for warning, count in self._warned.items():
            if count > 1:
                self._warn(f"Also in {count - 1:,} more: {warning}")

    def reserve(self, identifier: str) -> str:
        """The next free file name, without its suffix, for a document with this id."""
        base = stem = safe_stem(identifier)
        while (key := stem.casefold()) in self._counts or any(
            key + suffix in self._inputs for suffix in self.format.written
        ):
            number = self._counts[base.casefold()] = self._counts.get(base.casefold(), 1) + 1
            stem = f"{base}-{number}"
        self._counts[key] = 1
        return stem

    def paths(self, stem: str) -> list[Path]:
        return [self.out / (stem + suffix) for suffix in self.format.written] if self.out else []

    def done(self, stem: str) -> bool:
        return self.out is not None and all(path.is_file() for path in self.paths(stem))

    def write(self, document: Document, stem: str | None = None) -> None:
        if self._held is not None:
            raise TimeloomError(
                f"A {self.format.name} file holds one document and there are several: "
                "add --out DIR."
            )
        export = write_document(document, self.format.name)
        for warning in export.warnings:
            self._mention(document, warning)
        if self.out is not None:
            stem = stem or self.reserve(document.id)
            for suffix, content in export.files.items():
                write_output(self.out / (stem + suffix), content, self._mention_replaced)
        else:
            self._stream(*export.files.values())
        self.written += 1

    def _stream(self, content: bytes) -> None:
        if self.format.stream is Stream.JOINED:
            _print(content)
        elif self.format.stream is Stream.ROWS:
            self._rows(
                content.partition(b"\n")[2] if self.written else content.removeprefix(BOM_UTF8)
            )
        else:
            # Held back, so that a second document is refused before anything is printed.
            self._held = content

    def _rows(self, rows: bytes) -> None:
        """Hold rows back until it is known whether Excel needs a byte-order mark before them."""
        if self._ascii_rows is None or sys.stdout.isatty():
            _print(rows)
        elif rows.isascii():
            self._ascii_rows.append(rows)
        else:
            held, self._ascii_rows = self._ascii_rows, None
            _print(b"".join([BOM_UTF8, *held, rows]))

    def _mention_replaced(self, message: str) -> None:
        self._replaced += 1
        if self._replaced <= _MAX_REPLACED_NAMED:
            self._warn(message)

    def _mention(self, document: Document, warning: str) -> None:
        """Say a warning for its first document, and count the others for the end."""
        if warning not in self._warned:
            self._warn(f"{document.id}: {warning}")
        if warning in self._warned or len(self._warned) < _MAX_WARNINGS:
            self._warned[warning] = self._warned.get(warning, 0) + 1


def safe_stem(identifier: str) -> str:
    """A plain, visible file name on any system, whatever the id is."""
    stem = _UNSAFE.sub("_", unicodedata.normalize("NFC", identifier))
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").lstrip(". -").rstrip(". ")
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem or "document"


def _names_in(folder: Path, inputs: Iterable[Path]) -> set[str]:
    """The names of the input files that lie in the folder, with the other half of a brat pair."""
    home = os.path.realpath(folder)
    names = set()
    for path in inputs:
        for place in (os.path.realpath(path), Path(os.path.realpath(path.parent), path.name)):
            if str((file := Path(place)).parent) == home:
                names.add(file.name.casefold())
                if file.suffix.lower() == ".ann":
                    names.add(f"{file.stem}.txt".casefold())
    return names


def _print(content: bytes) -> None:
    """UTF-8 whatever the locale. A closed pipe is left to the command line's own handling."""
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TimeloomError(f"Cannot write to standard output: {error.strerror}.") from None
