"""Write a file so that a reader sees all of it or none."""

import uuid
from pathlib import Path

from timeloom.core.errors import TimeloomError


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TimeloomError(f"Cannot write {path}: {error.strerror}.") from error
