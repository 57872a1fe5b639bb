"""Read documents from files, folders, standard input and uploads, in whatever format they have."""

from __future__ import annotations

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.files.messages import MAX_FILE_BYTES, Warn, file_error, to_stderr, too_large
from timeloom.core.formats.archive import open_archive, read_members
from timeloom.core.formats.input_file import HEAD_BYTES, InputFile, Results, Sibling, read_bounded
from timeloom.core.formats.registry import JSON_SUFFIXES, SUFFIXES, WEB_SUFFIXES, read_file

STDIN = "-"
UPLOAD_TYPES = tuple(suffix[1:] for suffix in (*SUFFIXES, ".zip"))
_NOT_DOCUMENTS = ("README", "LICENSE", "LICENCE")
_TELLING_BYTES = 10
_Path = TypeVar("_Path", bound=PurePath)
# Makes an InputFile of a name, a stream and its siblings, with the options of the run.
_Describe = Callable[[str, io.BufferedReader, Sibling], InputFile]


def read_documents(
    path: Path | str,
    warn: Warn = to_stderr,
    *,
    date: str | None = None,
    day_first: bool | None = None,
) -> Iterator[Document]:
    """Read a file's or a folder's documents. The first error is raised."""
    return _raising(read_each(path, warn, date=date, day_first=day_first))


def read_each(
    path: Path | str,
    warn: Warn = to_stderr,
    *,
    date: str | None = None,
    day_first: bool | None = None,
) -> Results:
    """Yield each document or its error, going on after a bad file or line.

    "-" is standard input. ``date`` goes to the documents that have none of their own, and
    ``day_first`` settles a date such as 03/04/2024.
    """
    date = None if date is None else parse_date(date, day_first)
    describe = partial(InputFile, date=date, day_first=day_first)
    for file in list_files([path], warn):
        for item in _guarded(printable(file), partial(_read_path, file, describe, warn)):
            if date and isinstance(item, Document) and not item.date:
                item = replace(item, date=date)
            yield item


def list_files(
    paths: Iterable[Path | str], warn: Warn = to_stderr, out: Path | None = None
) -> list[Path]:
    """The paths with each folder opened, sorted by name, and each brat pair named once.

    A subfolder that is ``out`` is passed over, so that a second run does not read the first's work.
    """
    files: list[Path] = []
    for path in map(Path, paths):
        if str(path) == STDIN or not os.path.isdir(path):  # noqa: PTH112  (it never raises)
            files.append(path)
            continue
        found = _walk(path, warn, out.resolve() if out else None)
        # A folder with nothing to read stays in the list, and is reported in its turn.
        files += _documents_among(found, path, warn) or [path]
    return _without_brat_texts(files)


def read_bytes(name: str, data: bytes) -> list[Document]:
    return read_uploads({name: data})


def read_uploads(
    files: Mapping[str, bytes], warn: Warn = to_stderr, *, day_first: bool | None = None
) -> list[Document]:
    """Read several files together, as brat's two must come. The first fault is raised."""
    documents = list(_raising(_read_together(files, partial(InputFile, day_first=day_first), warn)))
    if not documents:
        raise file_error(", ".join(files), None, "there are no documents here.")
    return documents


def printable(path: PurePath | str) -> str:
    """A file's name as text that can be written, whatever bytes it has."""
    return "stdin" if str(path) == STDIN else str(path).encode(errors="replace").decode()


def _raising(results: Results) -> Iterator[Document]:
    for result in results:
        if isinstance(result, TimeloomError):
            raise result
        yield result


def _guarded(name: str, read: Callable[[], Results]) -> Results:
    try:
        yield from read()
    except TimeloomError as error:
        yield error
    except OSError as error:
        yield file_error(
            printable(error.filename or name), None, f"cannot be read: {error.strerror}."
        )
    except MemoryError:
        yield file_error(
            name, None, "there is not enough memory to read it. Split it into smaller files."
        )


def _read_path(path: Path, describe: _Describe, warn: Warn) -> Results:
    name = printable(path)
    if str(path) != STDIN and path.is_dir():
        raise file_error(name, None, f"the folder has no file ending in {', '.join(SUFFIXES)}.")

    def sibling(suffix: str) -> bytes | None:
        if (other := next(filter(Path.is_file, _siblings(path, suffix)), None)) is None:
            return None
        with _open(other) as stream:
            return read_bounded(stream, printable(other))

    with _open(path) as stream:
        yield from _read_one(describe(name, stream, sibling), warn)


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    if str(path) == STDIN:
        yield _buffered(sys.stdin.buffer)
        return
    if "\0" in str(path):
        raise file_error(printable(path), None, "no file can have this name.")
    status = path.stat()
    streamed = path.suffix.lower() in JSON_SUFFIXES
    if stat.S_ISREG(status.st_mode) and status.st_size > MAX_FILE_BYTES and not streamed:
        raise too_large(printable(path))
    with path.open("rb") as stream:
        yield _buffered(stream)


def _buffered(source: object) -> io.BufferedReader:
    """A reader that can peek at enough to tell the format, and that leaves its source open."""
    return io.BufferedReader(_Borrowed(cast("io.BufferedIOBase", source)), HEAD_BYTES)


class _Borrowed(io.RawIOBase):
    def __init__(self, source: io.BufferedIOBase) -> None:
        self._source = source
        self._started = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A pipe may bring a byte at a time, and JSON takes a few to be told from text.
        data = b"" if self._started else self._source.read(_TELLING_BYTES)
        if self._started or len(data) == _TELLING_BYTES:
            data += self._source.read1(len(buffer) - len(data))
        self._started = True
        buffer[: len(data)] = data
        return len(data)


def _read_one(file: InputFile, warn: Warn) -> Results:
    if file.suffix != ".zip":
        yield from read_file(file)
        return
    name = file.name
    with open_archive(file.data, name) as archive:
        members = {PurePath(member): member for member in sorted(archive.namelist())}
        shown = [
            path
            for path, member in members.items()
            if not member.endswith("/") and not any(map(_hidden, path.parts))
        ]
        wanted = [members[path] for path in _documents_among(shown, PurePath(name), warn)]
        unpacked = read_members(archive, wanted, name, file.limit)
    files = {f"{name}/{member}": data for member, data in unpacked.items()}
    if not files:
        raise file_error(name, None, f"the archive has no file ending in {', '.join(SUFFIXES)}.")
    describe = partial(InputFile, date=file.date, day_first=file.day_first, limit=file.limit)
    yield from _read_together(files, describe, warn)


def _read_together(files: Mapping[str, bytes], describe: _Describe, warn: Warn) -> Results:
    contents = {PurePath(printable(name)): data for name, data in files.items()}

    def read(path: PurePath) -> Results:
        if len(contents[path]) > MAX_FILE_BYTES:
            raise too_large(str(path))

        def sibling(suffix: str) -> bytes | None:
            return next(
                (contents[other] for other in _siblings(path, suffix) if other in contents), None
            )

        return _read_one(describe(str(path), _buffered(io.BytesIO(contents[path])), sibling), warn)

    for path in _without_brat_texts(list(contents)):
        yield from _guarded(str(path), partial(read, path))


def _hidden(name: str) -> bool:
    """System files, and the lock file that Word keeps beside an open document."""
    return name.startswith((".", "~$", "__MACOSX"))


def _walk(folder: Path, warn: Warn, out: Path | None) -> list[Path]:
    def unreadable(error: OSError) -> None:
        warn(f"{printable(error.filename)}: skipped, as it cannot be read: {error.strerror}.")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [
            name
            for name in folders
            if not _hidden(name) and Path(os.path.realpath(parent), name) != out
        ]
        # A browser saves a page's frames and images in a folder beside it.
        saved = {
            f"{Path(name).stem}_files" for name in names if name.lower().endswith(WEB_SUFFIXES)
        }
        folders[:] = [name for name in folders if name not in saved]
        found += [Path(parent, name) for name in names if not _hidden(name)]
    return sorted(found)


def _documents_among(files: list[_Path], folder: PurePath, warn: Warn) -> list[_Path]:
    present = set(files)
    documents, skipped = [], []
    for file in files:
        # An i2b2 record 12.xml comes with 12.xml.txt, 12.xml.extent and 12.xml.tlink.
        if file.stem.endswith(".xml") and file.with_name(file.stem) in present:
            continue
        if file.suffix.lower() in SUFFIXES and file.stem.upper() not in _NOT_DOCUMENTS:
            documents.append(file)
        else:
            skipped.append(printable(file.name))
    if skipped and documents:
        shown = ", ".join(skipped[:3]) + (f" and {len(skipped) - 3:,} more" if skipped[3:] else "")
        warn(f"{printable(folder)}: skipped {shown}. To read such a file, name it by itself.")
    return documents


def _siblings(path: _Path, suffix: str) -> list[_Path]:
    return [path.with_suffix(suffix), path.with_suffix(suffix.upper())]


def _without_brat_texts(files: list[_Path]) -> list[_Path]:
    present = set(files)
    return [
        file
        for file in files
        if file.suffix.lower() != ".txt" or present.isdisjoint(_siblings(file, ".ann"))
    ]
