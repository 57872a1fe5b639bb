"""Apply edits: each exactly once, never over someone else's unseen change, and undoably."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Literal

from timeloom.core.annotation.bulk import consistent_part
from timeloom.core.annotation.draft import Draft, Key, Part, RefusedError
from timeloom.core.annotation.edits import Edit, Judge, changes_for, with_changes
from timeloom.core.annotation.recount import recounted
from timeloom.core.annotation.store import codec, history
from timeloom.core.annotation.store.project import Project, annotator_name
from timeloom.core.annotation.store.rows import (
    advance,
    changed_values,
    read_draft,
    write_decisions,
    write_suggestions,
)
from timeloom.core.constraints.settings import DEFAULTS, Settings
from timeloom.core.files.messages import counted


@dataclass(frozen=True)
class HistoryStep:
    """A tab undoes its own edits, and those of another only with ``any_tab``."""

    op: Literal["undo", "redo", "finish", "resume"]
    any_tab: bool = False


@dataclass(frozen=True)
class Request:
    """The edit numbered ``serial`` of one ``writer``, begun while it showed revision ``seen``.

    A writer lasts until the page is loaded again. A ``tab`` outlasts that.
    """

    writer: str
    serial: int
    document: int
    annotator: str
    seen: int
    edit: Edit | HistoryStep
    tab: str = ""

    @property
    def author(self) -> str:
        return self.tab or self.writer


@dataclass(frozen=True)
class Receipt:
    """What an edit changed, or why it changed nothing. Either way it need not be sent again."""

    changed: tuple[Key, ...] = ()
    refusal: str | None = None
    remark: str | None = None
    needs_any_tab: bool = False


def apply(project: Project, request: Request, settings: Settings = DEFAULTS) -> Receipt:
    """Return once the edit is on the disk. If it raises, the edit may be sent again."""
    with project.database.transaction(write=True) as connection:
        query = "SELECT 1 FROM writers WHERE writer = ? AND applied >= ?"
        if connection.execute(query, (request.writer, request.serial)).fetchone():
            return Receipt()
        connection.execute("REPLACE INTO writers VALUES (?, ?)", (request.writer, request.serial))
        connection.execute("SAVEPOINT edit")
        try:
            return _apply(connection, request, settings)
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


def _apply(connection: Connection, request: Request, settings: Settings) -> Receipt:
    edit, annotator = request.edit, annotator_name(request.annotator)
    draft = read_draft(connection, request.document, annotator)
    draft_number, revision = advance(connection, request.document, annotator)
    if not isinstance(edit, HistoryStep):
        after, receipt = _edit(connection, draft_number, request, edit, draft, settings)
    elif edit.op in ("undo", "redo"):
        after, receipt = _retrace(connection, draft_number, request, edit, draft, settings)
    else:
        query = "UPDATE sheets SET done = ? WHERE number = ?"
        connection.execute(query, (edit.op == "finish", draft_number))
        return Receipt()
    write_decisions(
        connection, draft_number, revision, request.author, changed_values(draft, after)
    )
    if after.suggestions is not draft.suggestions:
        write_suggestions(connection, draft_number, after.suggestions)
    connection.execute("UPDATE sheets SET worked_on = 1 WHERE number = ?", (draft_number,))
    return receipt


def _edit(
    connection: Connection,
    draft_number: int,
    request: Request,
    edit: Edit,
    draft: Draft,
    settings: Settings,
) -> tuple[Draft, Receipt]:
    remark = None
    if isinstance(edit, Judge) and edit.bulk and edit.op == "accept":
        asked, edit = len(edit), consistent_part(draft, edit)
        remark = f"Accepted {len(edit):,}."
        if left := asked - len(edit):
            remark += f" Left out {left:,} that would contradict the rest."
    changes = changes_for(draft, edit, settings)
    _check_unseen(connection, draft_number, request, draft, changes)
    edited = with_changes(draft, changes)
    after = recounted(draft, edited, settings)
    if values := changed_values(draft, after):
        history.record(connection, draft_number, request.author, draft, values)
    if after is not edited:
        moved = [m for m in after.mentions.values() if m != edited.mentions[m.id]]
        if moved and not remark:
            remark = f"Counted again: {counted(len(moved), 'date')} that followed from this."
    return after, Receipt(tuple(changes), remark=remark)


def _retrace(
    connection: Connection,
    draft_number: int,
    request: Request,
    edit: HistoryStep,
    draft: Draft,
    settings: Settings,
) -> tuple[Draft, Receipt]:
    back = edit.op == "undo"
    step = history.next_step(connection, draft_number, request.author, back=back)
    if step is None:
        raise RefusedError(f"There is nothing to {edit.op}.")
    if not (step.own or edit.any_tab):
        refusal = f"This tab has nothing to {edit.op}. The next edit was made in another tab."
        return draft, Receipt(refusal=refusal, needs_any_tab=True)
    after = with_changes(draft, step.changes)
    if history.is_overtaken(connection, draft_number, step, back=back) or not _is_whole(after):
        # It is dropped, or it would stand in the way of all the steps behind it.
        history.forget(connection, step)
        refusal = f"Cannot {edit.op} that edit: another tab has since changed what it was about."
        return draft, Receipt(refusal=refusal)
    history.mark(connection, step, request.author, undone=back)
    if step.date != draft.suggestions.date:
        after = _brought_up_to_date(after, step.date, settings)
    # The step restores the decisions that were counted again with it, but no suggestion.
    after = recounted(draft, after, settings)
    return after, Receipt(tuple(step.changes))


def _brought_up_to_date(draft: Draft, date: str | None, settings: Settings) -> Draft:
    """Count again what a step has restored from the time when the document had another date."""
    then = replace(draft, suggestions=replace(draft.suggestions, date=date))
    return recounted(then, draft, settings)


def _is_whole(draft: Draft) -> bool:
    return all(map(draft.holds, draft.accepted()))


def _check_unseen(
    connection: Connection, draft_number: int, request: Request, draft: Draft, keys: Collection[Key]
) -> None:
    unseen = connection.execute(
        "SELECT key FROM decisions WHERE sheet = ? AND revision > ? AND writer != ?",
        (draft_number, request.seen, request.author),
    ).fetchall()
    with codec.decoding():
        changed = [codec.load_key(stored) for (stored,) in unseen]
    for key in changed:
        if key in keys:
            about = " and ".join(draft.name(node) for node in (key.first, key.second) if node)
            part = {Part.MENTION: "", Part.LINK: "the relation of ", Part.EDGE: "the parent of "}
            raise RefusedError(
                f"Not saved: another tab or program has just changed {part[key.part]}{about}. "
                "You now see its version; repeat your edit to replace it."
            )
