"""Write a command's output without destroying a file that is already there."""

import shutil
from itertools import count
from pathlib import Path

from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.messages import Warn, to_stderr

KEPT_FOLDER = ".timeloom-replaced"


def write_output(path: Path, content: str | bytes, warn: Warn = to_stderr) -> None:
    """Write the file. A different one of that name is first copied to a hidden folder beside it."""
    data = content.encode() if isinstance(content, str) else content
    try:
        kept = _keep(path) if path.is_file() and not _holds(path, data) else None
    except OSError as error:
        raise TimeloomError(
            f"{path} is left as it is, as no copy of it can be kept: {error.strerror}."
        ) from error
    write_atomically(path, data)
    if kept:
        warn(f"Replaced {path}. The earlier file is kept as {kept}.")


def _holds(path: Path, data: bytes) -> bool:
    return path.stat().st_size == len(data) and path.read_bytes() == data


def _keep(path: Path) -> Path:
    folder = path.parent / KEPT_FOLDER
    folder.mkdir(exist_ok=True)
    later = (folder / f"{path.stem}.{number}{path.suffix}" for number in count(2))
    kept = folder / path.name
    while kept.exists() or kept.is_symlink():
        kept = next(later)
    shutil.copy2(path, kept)
    return kept
