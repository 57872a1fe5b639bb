"""Applying edits: each exactly once, never over someone else's unseen change, and undoably."""

from __future__ import annotations

import json
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from timeloom.core.annotation.draft import Draft, Key, RefusedError
from timeloom.core.annotation.edits import Edit, changes_for
from timeloom.core.annotation.store import codec
from timeloom.core.annotation.store.project import Project, annotator_name
from timeloom.core.annotation.store.rows import advance, read_draft, write_decisions

_Values = dict[Key, str | None]


@dataclass(frozen=True)
class HistoryStep:
    op: Literal["undo", "redo", "finish", "resume"]


@dataclass(frozen=True)
class Request:
    """The edit numbered ``serial`` of one ``writer``, made while it showed revision ``seen``."""

    writer: str
    serial: int
    document: int
    annotator: str
    seen: int
    edit: Edit | HistoryStep


@dataclass(frozen=True)
class Receipt:
    """What an edit changed, or why it changed nothing. Either way it need not be sent again."""

    changed: tuple[Key, ...] = ()
    refusal: str | None = None


def apply(project: Project, request: Request, *, day_first: bool = False) -> Receipt:
    """Returns once the edit is on the disk. If it raises, the edit may be sent again."""
    with project.database.transaction(write=True) as connection:
        query = "SELECT 1 FROM writers WHERE writer = ? AND applied >= ?"
        if connection.execute(query, (request.writer, request.serial)).fetchone():
            return Receipt()
        connection.execute("REPLACE INTO writers VALUES (?, ?)", (request.writer, request.serial))
        connection.execute("SAVEPOINT edit")
        try:
            return Receipt(_apply(connection, request, day_first))
        except RefusedError as refusal:
            connection.execute("ROLLBACK TO edit")
            return Receipt(refusal=str(refusal))


def steps(project: Project, document: int, annotator: str) -> tuple[int, int]:
    """How many steps can be undone, and how many redone."""
    with project.database.transaction() as connection:
        total, undone = connection.execute(
            """SELECT count(*), total(undone) FROM history JOIN sheets ON sheet = number
               WHERE document = ? AND annotator = ?""",
            (document, annotator),
        ).fetchone()
    return total - int(undone), int(undone)


def _apply(connection: Connection, request: Request, day_first: bool) -> tuple[Key, ...]:
    edit, annotator = request.edit, annotator_name(request.annotator)
    draft = read_draft(connection, request.document, annotator)
    number, revision = advance(connection, request.document, annotator)
    if not isinstance(edit, HistoryStep):
        changes = changes_for(draft, edit, day_first=day_first)
        values = {key: codec.dump_decision(made) for key, made in changes.items()}
        _remember(connection, number, draft, values)
    elif edit.op in ("undo", "redo"):
        values = _retrace(connection, number, edit.op)
    else:
        query = "UPDATE sheets SET done = ? WHERE number = ?"
        connection.execute(query, (edit.op == "finish", number))
        return ()
    _check_unseen(connection, number, request, draft, values)
    write_decisions(connection, number, revision, request.writer, values)
    connection.execute("UPDATE sheets SET worked_on = 1 WHERE number = ?", (number,))
    return tuple(values)


def _remember(connection: Connection, number: int, draft: Draft, values: _Values) -> None:
    if values:
        old = draft.decisions.get
        step = [
            (codec.dump(key), codec.dump_decision(old(key)), new) for key, new in values.items()
        ]
        connection.execute("DELETE FROM history WHERE sheet = ? AND undone", (number,))
        query = "INSERT INTO history (sheet, changes) VALUES (?, ?)"
        connection.execute(query, (number, codec.dump(step)))


def _retrace(connection: Connection, number: int, direction: str) -> _Values:
    back = direction == "undo"
    order = "DESC" if back else "ASC"
    row = connection.execute(
        f"SELECT step, changes FROM history WHERE sheet = ? AND undone = ? ORDER BY step {order}",
        (number, not back),
    ).fetchone()
    if row is None:
        raise RefusedError(f"There is nothing to {direction}.")
    connection.execute("UPDATE history SET undone = ? WHERE step = ?", (back, row[0]))
    with codec.decoding():
        return {codec.load_key(key): old if back else new for key, old, new in json.loads(row[1])}


def _check_unseen(
    connection: Connection, number: int, request: Request, draft: Draft, values: _Values
) -> None:
    unseen = connection.execute(
        "SELECT key FROM decisions WHERE sheet = ? AND revision > ? AND writer != ?",
        (number, request.seen, request.writer),
    ).fetchall()
    with codec.decoding():
        keys = [codec.load_key(stored) for (stored,) in unseen]
    for key in keys:
        if key in values:
            about = " and ".join(draft.name(node) for node in (key.first, key.second) if node)
            raise RefusedError(
                f"Not saved: another tab or program has just changed the {key.part} of {about}. "
                "You now see its version; repeat your edit to replace it."
            )
