"""Putting a corpus in the data folder, from its pinned source or from the user's own copy.

Files gather in a staging folder and move in together, so half a corpus never passes for a whole
one, and an interrupted download goes on where it stopped.
"""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path, PurePosixPath

from timeloom.core.corpora.sources import HOST, CorpusSource
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.data_folder import MATRES_PLATINUM, PLATINUM
from timeloom.core.files.paths import data_folder
from timeloom.core.formats.read import read_bytes

Progress = Callable[[int, int], None]
# Given a path under the data folder and its checksum, puts that file at the third argument.
_Get = Callable[[str, str | None, Path], None]
_TIMEOUT_SECONDS = 30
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


def download(source: CorpusSource, host: str = HOST, progress: Progress | None = None) -> None:
    """``host`` serves ``owner/repository/commit/path``, as GitHub does."""
    import pooch

    if not host.startswith(("http://", "https://")):
        raise TimeloomError(f"The mirror {host!r} must start with https:// or http://.")
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)

    def get(path: str, checksum: str | None, target: Path) -> None:
        url = f"{host.rstrip('/')}/{source.remote(path)}"
        try:
            pooch.retrieve(url, checksum, target.name, target.parent, downloader=downloader)
        except OSError as error:
            answer = getattr(error, "response", None)
            cause = (
                error.strerror or "no connection"
                if answer is None
                else f"HTTP {answer.status_code}"
            )
            raise TimeloomError(
                f"Cannot download {url}: {cause}. Run the command again to go on, or use a copy "
                f"of your own with `timeloom data adopt {source.name} FOLDER`."
            ) from None
        except ValueError:
            raise TimeloomError(f"{url} does not match its checksum, and was not kept.") from None

    _install(source, get, progress)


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
                if checksum in (None, hashlib.sha256(variant).hexdigest()):
                    write_atomically(target, variant)
                    return
        raise TimeloomError(
            f"{candidates[0]} does not match its checksum, so it is not the pinned release. To "
            f"use it all the same, copy it to {data_folder() / path} yourself."
        )

    _install(source, get, None)


def _install(source: CorpusSource, get: _Get, progress: Progress | None) -> None:
    home = data_folder()
    staging = home / f".partial-{source.name}"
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
        return checksum in (None, hashlib.sha256(file.read_bytes()).hexdigest())
    except OSError:
        return False
