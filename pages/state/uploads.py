"""Keep a visitor's uploads, each file read by itself so that a bad one spoils no other."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import read_uploads


class UploadedFile(NamedTuple):
    name: str
    content: bytes


class _Reading(NamedTuple):
    documents: list[Document]
    warnings: list[str]
    error: str | None


@dataclass
class Uploads:
    """Files are known by name and content, so two may share a name.

    They outlast the uploader, which forgets its list when the visitor turns to another page.
    """

    chosen: str | None = None
    _day_first: bool = False
    _files: dict[str, UploadedFile] = field(default_factory=dict)
    _listed: set[str] = field(default_factory=set)
    _readings: dict[tuple[str, ...], _Reading] = field(default_factory=dict)

    @property
    def documents(self) -> dict[str, Document]:
        """Every document, under a key that lasts as long as its file does."""
        return {
            f"{keys[0]}/{number}": document
            for keys, reading in self._readings.items()
            for number, document in enumerate(reading.documents)
        }

    @property
    def errors(self) -> list[str]:
        return [reading.error for reading in self._readings.values() if reading.error]

    @property
    def warnings(self) -> list[str]:
        return [warning for reading in self._readings.values() for warning in reading.warnings]

    def follow(self, listed: Iterable[UploadedFile]) -> None:
        """Add the files that are new in the uploader's list, and drop those taken off it."""
        files = {f"{hashlib.sha256(file.content).hexdigest()}/{file.name}": file for file in listed}
        kept = {
            key: file for key, file in self._files.items() if key not in self._listed - {*files}
        }
        self._files, self._listed = kept | files, set(files)
        self._read()

    def use_day_first(self, day_first: bool) -> None:
        """Read the files again if the setting has changed, as it settles a date such as 03/04."""
        if day_first != self._day_first:
            chosen, self._day_first, self._readings = self.chosen, day_first, {}
            self._read()
            self.chosen = chosen if chosen in self.documents else self.chosen

    def unlist(self) -> None:
        """Note that the uploader's list is empty. Files that could not be read go with it."""
        if self._listed:
            self._listed = set()
            self._drop(keys for keys, reading in self._readings.items() if reading.error)

    def remove_chosen(self) -> None:
        """Drop the file that holds the chosen document."""
        first = (self.chosen or "").rpartition("/")[0]
        self._drop(keys for keys in self._readings if keys[0] == first)

    def is_listed(self) -> bool:
        """Whether the uploader still lists the chosen document's file."""
        return (self.chosen or "").rpartition("/")[0] in self._listed

    def _drop(self, groups: Iterable[tuple[str, ...]]) -> None:
        gone = {key for keys in groups for key in keys}
        self._files = {key: file for key, file in self._files.items() if key not in gone}
        self._read()

    def _read(self) -> None:
        before = self.documents
        self._readings = {
            keys: self._readings.get(keys)
            or _reading([self._files[key] for key in keys], self._day_first)
            for keys in self._groups()
        }
        documents = self.documents
        new = [key for key in documents if key not in before]
        if new or self.chosen not in documents:
            self.chosen = next(iter(new or documents), None)

    def _groups(self) -> Iterator[tuple[str, ...]]:
        """Yield each file alone, but a brat text with its annotation."""
        paths = {key: PurePath(file.name) for key, file in self._files.items()}
        spare = [key for key, path in paths.items() if path.suffix.lower() == ".ann"]
        for key, path in paths.items():
            if path.suffix.lower() == ".txt":
                own = [other for other in spare if paths[other].stem == path.stem][:1]
                spare = [other for other in spare if other not in own]
                yield key, *own
            elif path.suffix.lower() != ".ann":
                yield (key,)
        yield from ((key,) for key in spare)


def _reading(files: list[UploadedFile], day_first: bool) -> _Reading:
    warnings: list[str] = []
    try:
        found = read_uploads(dict(files), warnings.append, day_first=day_first or None)
    except TimeloomError as error:
        return _Reading([], warnings, str(error))
    if not any(document.text.strip() for document in found):
        return _Reading([], [], f"{files[0].name}: there is no text in this file.")
    return _Reading(found, warnings, None)
