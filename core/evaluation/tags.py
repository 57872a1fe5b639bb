"""Store a user's own categories of error, by digests and offsets, with no text."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import home_folder

VERSION = 1
MAX_CATEGORY_LENGTH = 80
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS tags (
    text TEXT NOT NULL,      -- the SHA-256 of the document's text
    item TEXT NOT NULL,      -- "pairs 8:13 34:41", "pairs 8:13 DCT", "events 8:13", "tree 8:13"
    category TEXT NOT NULL,
    PRIMARY KEY (text, item, category)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""

# A text's digest and an item in it. It names no system, so a tag outlives a change of model.
Address = tuple[str, str]


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class TagStore:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home_folder() / "error-tags.sqlite"

    def tags(self) -> dict[Address, tuple[str, ...]]:
        if not self.path.exists():
            return {}
        found: dict[Address, tuple[str, ...]] = {}
        with self._open() as store:
            query = "SELECT text, item, category FROM tags ORDER BY rowid"
            for text, item, category in store.execute(query):
                found[text, item] = (*found.get((text, item), ()), category)
        return found

    def change(self, address: Address, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        """Only what is named changes, so two tabs that tag one item do not undo each other."""
        added = [" ".join(name.split()) for name in add if name.strip()]
        for name in added:
            if len(name) > MAX_CATEGORY_LENGTH:
                raise TimeloomError(
                    f"A category's name may have {MAX_CATEGORY_LENGTH} characters, and "
                    f"{name[:30]!r}… has {len(name):,}."
                )
        with self._open() as store, store:
            store.executemany(
                "DELETE FROM tags WHERE text = ? AND item = ? AND category = ?",
                [(*address, name) for name in remove],
            )
            store.executemany(
                "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", [(*address, name) for name in added]
            )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=10)) as store:
                (version,) = store.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise TimeloomError(
                        f"The error tags in {self.path} have version {version}, and this Timeloom "
                        f"reads version {VERSION}. Upgrade Timeloom."
                    )
                if version == 0:
                    store.executescript(_SCHEMA)
                yield store
        except (OSError, sqlite3.Error) as error:
            raise TimeloomError(f"Cannot use the error tags in {self.path}: {error}.") from None
