"""Put a corpus in the data folder, from its pinned source or from the user's own copy.

Files gather in a staging folder and move in together, so half a corpus never passes for a whole
one, and an interrupted download goes on where it stopped.
"""

from __future__ import annotations

import hashlib
import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from timeloom.core.corpora.sources import EQUIVALENTS, HOST, CorpusSource
from timeloom.core.corpora.transfer import retrieve
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.data_folder import MATRES_PLATINUM, PLATINUM
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.core.files.paths import data_folder
from timeloom.core.formats.read import read_bytes

Progress = Callable[[int, int], None]
# Given a path under the data folder and its checksum, puts that file at the third argument.
_Get = Callable[[str, str | None, Path], None]
_MANY_FILES = 100
_MATRES_LINE = re.compile(r"(\w[\w.-]{0,80})(?:\t[^\t]*){4}\t[A-Z]+\s*", re.ASCII)


class DownloadStatus(StrEnum):
    PRESENT = "present"
    UNCHECKED = "present, unchecked"
    CHANGED = "incomplete or changed"
    ABSENT = "absent"


def status(source: CorpusSource) -> DownloadStatus:
    files = source.checksums()
    if not any((data_folder() / path).exists() for path in files):
        return DownloadStatus.ABSENT
    if not all(_sound(data_folder() / path, checksum) for path, checksum in files.items()):
        return DownloadStatus.CHANGED
    if MATRES_PLATINUM in files and not (data_folder() / PLATINUM).is_dir():
        return DownloadStatus.CHANGED
    return DownloadStatus.UNCHECKED if source.unchecked else DownloadStatus.PRESENT


def download(
    source: CorpusSource, host: str, archive_host: str | None, progress: Progress | None = None
) -> None:
    """Download the files that are missing, out of one archive where a repository has many.

    As on GitHub, ``host`` serves ``owner/repository/commit/path``, and ``archive_host`` serves
    ``owner/repository/zip/commit``.
    """
    for address in (host, archive_host):
        if address is not None and not address.startswith(("http://", "https://")):
            raise TimeloomError(f"The mirror {address!r} must start with https:// or http://.")
    remedy = (
        "Run the command again to go on, or use a copy of your own with "
        f"`timeloom data adopt {source.name} FOLDER`."
    )
    missing = Counter(
        tuple(source.remote(path).split("/")[:3])
        for path, checksum in source.checksums().items()
        if not any(_sound(folder / path, checksum) for folder in (data_folder(), _staging(source)))
    )

    def get(path: str, checksum: str | None, target: Path) -> None:
        owner, repository, commit, inside = source.remote(path).split("/", 3)
        if archive_host and missing[owner, repository, commit] >= _MANY_FILES:
            archive = _staging(source) / f"{commit}.zip"
            url = f"{archive_host.rstrip('/')}/{owner}/{repository}/zip/{commit}"
            retrieve(url, None, archive, remedy)
            _unpack(archive, url, f"{repository}-{commit}/{inside}", checksum, target)
        else:
            retrieve(f"{host.rstrip('/')}/{quote(source.remote(path))}", checksum, target, remedy)

    _install(source, get, progress)


def _unpack(archive: Path, url: str, member: str, checksum: str | None, target: Path) -> None:
    """An archive's own bytes can change for one commit, so each file in it is checked instead."""
    try:
        with zipfile.ZipFile(archive) as opened, opened.open(member) as file:
            content = file.read(MAX_FILE_BYTES)
    except (zipfile.BadZipFile, zlib.error, KeyError):
        content = None
    if content is None or not _matches(content, checksum):
        archive.unlink()
        raise TimeloomError(
            f"{url} has no {member} that matches its checksum, and was not kept. Add "
            f"`--mirror {HOST}` to download the files one by one."
        )
    write_atomically(target, content)


def adopt(source: CorpusSource, folder: Path) -> None:
    """Copy the corpus's files from anywhere under a folder, such as a clone of its repository."""
    if not folder.is_dir():
        raise TimeloomError(f"{folder} is not a folder.")
    found: dict[str, list[Path]] = {}
    for file in sorted(folder.rglob("*")):
        found.setdefault(file.name, []).append(file)

    def get(path: str, checksum: str | None, target: Path) -> None:
        wanted = PurePosixPath(path)
        candidates = [file for file in found.get(wanted.name, []) if file.is_file()]
        if not candidates:
            raise TimeloomError(f"{folder} has no file {wanted.name}, which {source.name} needs.")
        # With no checksum to go by, the name of a file's folder is the best evidence.
        homes = (wanted.parent.name, PurePosixPath(source.remote(path)).parent.name)
        for file in sorted(candidates, key=lambda file: file.parent.name not in homes):
            content = file.read_bytes()
            # Git on Windows checks files out with other line ends.
            for variant in (content, content.replace(b"\r\n", b"\n")):
                if _matches(variant, checksum):
                    write_atomically(target, variant)
                    return
        raise TimeloomError(
            f"{candidates[0]} does not match its checksum, so it is not the pinned release. To "
            f"use it all the same, copy it to {data_folder() / path} yourself."
        )

    _install(source, get, None)


def _staging(source: CorpusSource) -> Path:
    return data_folder() / f".partial-{source.name}"


def _install(source: CorpusSource, get: _Get, progress: Progress | None) -> None:
    home, staging = data_folder(), _staging(source)
    wanted = list(source.checksums().items())
    try:
        # The list grows when one of its files names others.
        for done, (path, checksum) in enumerate(wanted, 1):
            if checksum is None or not _sound(home / path, checksum):
                get(path, checksum, staging / path)
                if checksum is None:
                    wanted += [(other, None) for other in _inspect(staging / path, path)]
            if progress:
                progress(done, len(wanted))
        for path, _ in reversed(wanted):
            if (staging / path).exists():
                (home / path).parent.mkdir(parents=True, exist_ok=True)
                (staging / path).replace(home / path)
    except OSError as error:
        raise TimeloomError(
            f"Cannot install {source.name}: {error.strerror}: {error.filename}."
        ) from None
    shutil.rmtree(staging, ignore_errors=True)


def _inspect(file: Path, path: str) -> list[str]:
    """A file with no checksum must at least read. Returns the further files that it names."""
    content = file.read_bytes()
    try:
        if path != MATRES_PLATINUM:
            if not any(document.mentions for document in read_bytes(path, content)):
                raise TimeloomError(f"{path} has no annotation, so it is not the corpus's file.")
            return []
        lines = content.decode(errors="replace").strip().split("\n")
        names = [line[1] for line in map(_MATRES_LINE.fullmatch, lines) if line]
        if len(names) < len(lines):
            raise TimeloomError(f"{path} is not a MATRES file.")
        return [f"{PLATINUM}/{name}.tml" for name in dict.fromkeys(names)]
    except TimeloomError:
        file.unlink()
        raise


def _sound(file: Path, checksum: str | None) -> bool:
    try:
        return _matches(file.read_bytes(), checksum)
    except OSError:
        return False


def _matches(content: bytes, checksum: str | None) -> bool:
    digest = hashlib.sha256(content).hexdigest()
    return checksum in (None, digest, EQUIVALENTS.get(digest))
