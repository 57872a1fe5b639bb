"""Read and write drafts, inside a transaction that the caller holds."""

from __future__ import annotations

import json
from functools import lru_cache
from sqlite3 import Connection

from timeloom.core.annotation.draft import Draft, Key, RefusedError
from timeloom.core.annotation.store import codec
from timeloom.core.annotation.store.database import DamageError
from timeloom.core.document import Document, Mention


def read_draft(connection: Connection, document: int, annotator: str) -> Draft:
    """An annotator who has not begun gets the document's own suggestions and no decisions."""
    row = connection.execute(
        """SELECT id, date, digest, scheme, extra, text, coalesce(s.suggestions, d.suggestions),
                  s.number, done, worked_on, revision
           FROM documents d LEFT JOIN sheets s ON s.document = d.number AND annotator = ?
           WHERE d.number = ?""",
        (annotator, document),
    ).fetchone()
    if row is None:
        raise RefusedError("That document is no longer in the project.")
    name, date, digest, scheme, extra, text, suggested, number, done, worked_on, revision = row
    stored = connection.execute(
        "SELECT key, value FROM decisions WHERE sheet = ? AND value NOT NULL ORDER BY rowid",
        (number,),
    )
    with codec.decoding():
        if codec.digest(text) != digest:
            raise DamageError(f"the text of {name!r} has changed")
        decisions = {codec.load_key(key): codec.load_decision(value) for key, value in stored}
        for made in decisions.values():
            if isinstance(item := made.item, Mention) and text[item.start : item.end] != item.text:
                raise DamageError(f"a mention of {name!r} has moved")
        return Draft(
            parsed_suggestions(text, name, date, extra, suggested),
            codec.load_scheme(scheme),
            decisions,
            bool(done),
            bool(worked_on),
            revision or 0,
        )


@lru_cache(maxsize=2)
def parsed_suggestions(text: str, name: str, date: str | None, extra: str, stored: str) -> Document:
    """Remembered, since parsing would be most of an edit's cost on a long document."""
    return codec.load_suggestions(stored, Document(text, name, date, extra=json.loads(extra)))


def advance(connection: Connection, document: int, annotator: str) -> tuple[int, int]:
    """Begin a draft's next revision, making the draft if need be. Returns both their numbers."""
    where = (document, annotator)
    connection.execute("INSERT OR IGNORE INTO sheets (document, annotator) VALUES (?, ?)", where)
    connection.execute(
        "UPDATE sheets SET revision = revision + 1 WHERE document = ? AND annotator = ?", where
    )
    number, revision = connection.execute(
        "SELECT number, revision FROM sheets WHERE document = ? AND annotator = ?", where
    ).fetchone()
    return number, revision


def write_suggestions(connection: Connection, draft: int, suggestions: Document) -> None:
    query = "UPDATE sheets SET suggestions = ? WHERE number = ?"
    connection.execute(query, (codec.dump_suggestions(suggestions), draft))


def changed_values(before: Draft, after: Draft) -> dict[Key, str | None]:
    """The decisions that differ, as they are stored. None is one that was withdrawn."""
    old, new = before.decisions, after.decisions
    keys = [*(key for key in old if key not in new), *new]
    return {key: codec.dump_decision(new.get(key)) for key in keys if old.get(key) != new.get(key)}


def write_decisions(
    connection: Connection, draft: int, revision: int, writer: str, values: dict[Key, str | None]
) -> None:
    """A replaced row gets a new rowid, which is how decisions stay in the order of their making."""
    connection.executemany(
        "REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)",
        ((draft, codec.dump(key), value, revision, writer) for key, value in values.items()),
    )
