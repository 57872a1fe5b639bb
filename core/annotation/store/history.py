"""Keep the steps of undo and redo. Each belongs to the browser tab that made it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from sqlite3 import Connection

from timeloom.core.annotation.draft import Changes, Draft, Key
from timeloom.core.annotation.store import codec


@dataclass(frozen=True)
class RecordedStep:
    """``changes`` are those that take the step back, or make it again.

    ``date`` is the document's when the step was made. ``own`` is false for another tab's step.
    """

    number: int
    changes: Changes
    date: str | None
    own: bool


def record(
    connection: Connection,
    draft_number: int,
    tab: str,
    before: Draft,
    values: dict[Key, str | None],
) -> None:
    old = before.decisions.get
    step = [(codec.dump(key), codec.dump_decision(old(key)), new) for key, new in values.items()]
    connection.execute("DELETE FROM history WHERE sheet = ? AND undone", (draft_number,))
    query = "INSERT INTO history (sheet, changes, tab, date) VALUES (?, ?, ?, ?)"
    connection.execute(query, (draft_number, codec.dump(step), tab, before.suggestions.date))


def next_step(
    connection: Connection, draft_number: int, tab: str, *, back: bool
) -> RecordedStep | None:
    """The tab's own step if it has one, and else another's. Steps of version 1 are anyone's."""
    row = connection.execute(
        f"""SELECT step, changes, date, tab IN (?1, '') FROM history
            WHERE sheet = ?2 AND undone = ?3
            ORDER BY tab != ?1, step {"DESC" if back else "ASC"}""",
        (tab, draft_number, not back),
    ).fetchone()
    if row is None:
        return None
    number, stored, date, own = row
    with codec.decoding():
        values = {codec.load_key(key): old if back else new for key, old, new in json.loads(stored)}
        changes = {key: codec.load_decision(made) if made else None for key, made in values.items()}
    return RecordedStep(number, changes, date, bool(own))


def is_overtaken(
    connection: Connection, draft_number: int, step: RecordedStep, *, back: bool
) -> bool:
    """Whether another step on the same items must be undone, or made again, before this one."""
    between = connection.execute(
        f"""SELECT changes FROM history
            WHERE sheet = ? AND undone = ? AND step {">" if back else "<"} ?""",
        (draft_number, not back, step.number),
    )
    with codec.decoding():
        keys = {codec.load_key(key) for (stored,) in between for key, *_ in json.loads(stored)}
    return not keys.isdisjoint(step.changes)


def mark(connection: Connection, step: RecordedStep, tab: str, *, undone: bool) -> None:
    query = "UPDATE history SET undone = ?, tab = ? WHERE step = ?"
    connection.execute(query, (undone, tab, step.number))


def forget(connection: Connection, step: RecordedStep) -> None:
    connection.execute("DELETE FROM history WHERE step = ?", (step.number,))
