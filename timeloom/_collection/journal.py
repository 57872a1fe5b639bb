"""Record what an unfinished run has done, beside its output, so that it can resume."""

from __future__ import annotations

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.pins import with_pins
from timeloom.core.score_cache import dump_scores, load_scores
from timeloom.core.scores import Scores

FOLDER = ".timeloom-run"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


class Journal:
    """Keys are digests of the job and the input, so changed work is never taken for done."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._log = folder / "written"
        lines = self._log.read_text("utf-8", "replace").splitlines() if self._log.exists() else []
        # The last entry for a file says what it now holds.
        self._written = {line[33:]: line[:32] for line in lines}

    def has_written(self, stem: str, key: str) -> bool:
        return self._written.get(stem) == key

    def note_written(self, stem: str, key: str) -> None:
        try:
            with self._log.open("a", encoding="utf-8") as log:
                log.write(f"{key} {stem}\n")
        except OSError as error:
            raise TimeloomError(f"Cannot write {self._log}: {error.strerror}.") from None

    def has_scores(self, key: str) -> bool:
        return (self._folder / f"{key}.npz").exists()

    def spool(self, key: str, scores: Scores) -> None:
        write_atomically(self._folder / f"{key}.json", json.dumps(scores.document.to_dict()))
        write_atomically(self._folder / f"{key}.npz", dump_scores(scores))

    def scores(self, key: str) -> Scores:
        document = Document.from_dict(json.loads((self._folder / f"{key}.json").read_bytes()))
        return with_pins(load_scores(self._folder / f"{key}.npz", document), document)


@contextmanager
def open_journal(out: Path | None) -> Iterator[Journal]:
    """In the output folder, where it outlives an interruption; without one, a temporary folder."""
    if out is None:
        with tempfile.TemporaryDirectory(prefix="timeloom-") as folder:
            yield Journal(Path(folder))
        return
    try:
        (out / FOLDER).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise TimeloomError(f"Cannot write in {out}: {error.strerror}.") from None
    yield Journal(out / FOLDER)
    shutil.rmtree(out / FOLDER, ignore_errors=True)
