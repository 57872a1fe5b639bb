"""Keep a project: documents, each annotator's draft, and the rulings on their differences."""

from __future__ import annotations

import getpass
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, count
from pathlib import Path
from sqlite3 import Connection

from timeloom.core.annotation.draft import Decision, Draft, Part, Scheme
from timeloom.core.annotation.recount import recounted
from timeloom.core.annotation.store import codec
from timeloom.core.annotation.store.database import Database
from timeloom.core.annotation.store.rows import (
    advance,
    changed_values,
    read_draft,
    write_decisions,
    write_suggestions,
)
from timeloom.core.annotation.suggestions import without_decisions
from timeloom.core.constraints.settings import DEFAULTS, Settings
from timeloom.core.document import Document, check_date
from timeloom.core.errors import TimeloomError
from timeloom.core.score_cache import forget_scores

_MAX_NAME = 80
_MAX_TITLE = 200


class AddResult(StrEnum):
    NEW = "new"
    PRESENT = "present"  # the project holds all of it already
    JOINED = "joined"  # a further annotator's work on a document that was there
    COPY = "copy"  # it differs from what is there, so both are kept


@dataclass(frozen=True)
class ProjectEntry:
    """A document in brief. ``revisions`` has everyone who has begun it, in order of beginning."""

    number: int
    id: str
    date: str | None
    characters: int
    revisions: Mapping[str, int]
    done: frozenset[str]


def default_annotator() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "annotator"


def annotator_name(name: str) -> str:
    if not 0 < len(tidy := " ".join(name.split())) <= _MAX_NAME:
        raise TimeloomError(f"An annotator's name has 1 to {_MAX_NAME} characters.")
    return tidy


class Project:
    def __init__(self, path: str | Path, *, create: bool = False) -> None:
        self.path = Path(path)
        self.database = Database(self.path, create=create)

    def add(
        self, drafts: Iterable[Draft], annotator: str, *, distinct_ids: bool = False
    ) -> list[tuple[int, AddResult]]:
        """Add all of them or none. Nothing that is there already is replaced.

        With ``distinct_ids``, a new document whose id is taken gets a number after it.
        """
        annotator = annotator_name(annotator)
        with self.database.transaction(write=True) as connection:
            taken = _ids(connection) if distinct_ids else None
            return [_add(connection, draft, annotator, taken) for draft in drafts]

    def entries(self) -> list[ProjectEntry]:
        with self.database.transaction() as connection:
            begun: dict[int, list[tuple[str, int, int]]] = {}
            query = "SELECT document, annotator, revision, done FROM sheets ORDER BY number"
            for document, *state in connection.execute(query):
                begun.setdefault(document, []).append(tuple(state))
            query = "SELECT number, id, date, characters FROM documents ORDER BY number"
            return [
                ProjectEntry(
                    number,
                    name,
                    date,
                    characters,
                    {who: revision for who, revision, _ in begun.get(number, ())},
                    frozenset(who for who, _, done in begun.get(number, ()) if done),
                )
                for number, name, date, characters in connection.execute(query)
            ]

    def find(self, document: Document) -> int | None:
        """The first document with the same text and date."""
        with self.database.transaction() as connection:
            query = "SELECT min(number) FROM documents WHERE digest = ? AND date IS ?"
            found = connection.execute(query, (codec.digest(document.text), document.date))
            number: int | None = found.fetchone()[0]
            return number

    def find_corrected(self, document: Document) -> int | None:
        """A document with this text that holds a decision: one of the same date, if possible."""
        with self.database.transaction() as connection:
            found = connection.execute(
                """SELECT number FROM documents d WHERE digest = ? AND EXISTS (
                       SELECT 1 FROM sheets s JOIN decisions ON sheet = s.number
                       WHERE document = d.number AND value NOT NULL)
                   ORDER BY date IS NOT ?, number""",
                (codec.digest(document.text), document.date),
            ).fetchone()
        return int(found[0]) if found else None

    def identity(self) -> str:
        """Tells this project from any other, its own copies included."""
        with self.database.transaction() as connection:
            made = connection.execute("SELECT value FROM identity").fetchall()
        return codec.digest(ascii([self.path.resolve(), made]))[:16]

    def draft(self, document: int, annotator: str) -> Draft:
        with self.database.transaction() as connection:
            return read_draft(connection, document, annotator)

    def drafts(self, document: int) -> dict[str, Draft]:
        """The drafts that hold decisions; failing that, one with the latest suggestions."""
        with self.database.transaction() as connection:
            query = "SELECT annotator FROM sheets WHERE document = ? ORDER BY number"
            names = [name for (name,) in connection.execute(query, (document,))] or [""]
            found = {name: read_draft(connection, document, name) for name in names}
        decided = {name: draft for name, draft in found.items() if draft.decisions or draft.done}
        return decided or {"": found[names[-1]]}

    def suggest(self, document: int, annotator: str, draft: Draft) -> None:
        """Store a draft's new suggestions and scheme. No decision is touched."""
        with self.database.transaction(write=True) as connection:
            stored = read_draft(connection, document, annotator)
            if stored.revision != draft.revision:
                raise TimeloomError(
                    "The document was edited while the model ran, and the edits are kept. "
                    "Ask for suggestions again."
                )
            _change_scheme(connection, document, stored.scheme, draft.scheme)
            number, _ = advance(connection, document, annotator)
            connection.execute(
                "UPDATE sheets SET suggestions = ?, worked_on = 1 WHERE number = ?",
                (codec.dump_suggestions(draft.suggestions), number),
            )
            # A mention that could be redone may have lost its id to a new suggestion.
            connection.execute("DELETE FROM history WHERE sheet = ? AND undone", (number,))

    def set_date(
        self, document: int, old: str | None, new: str | None, settings: Settings = DEFAULTS
    ) -> None:
        """Change a document's date, and count again every value that a person did not type."""
        date = check_date(new) if new else None

        def redated(draft: Draft) -> Draft:
            moved = replace(draft, suggestions=replace(draft.suggestions, date=date))
            return recounted(draft, moved, settings)

        with self.database.transaction(write=True) as connection:
            shared = read_draft(connection, document, "")
            if shared.suggestions.date not in (old, date):
                raise TimeloomError(
                    f"The date was changed elsewhere, to {shared.suggestions.date or 'none'}. "
                    f"Enter {new or 'yours'} again to replace it."
                )
            query = "SELECT annotator FROM sheets WHERE document = ?"
            for (name,) in connection.execute(query, (document,)).fetchall():
                before = read_draft(connection, document, name)
                after, (number, revision) = redated(before), advance(connection, document, name)
                write_decisions(connection, number, revision, "", changed_values(before, after))
                write_suggestions(connection, number, after.suggestions)
            connection.execute(
                "UPDATE documents SET date = ?, suggestions = ? WHERE number = ?",
                (date, codec.dump_suggestions(redated(shared).suggestions), document),
            )

    def rename(self, document: int, name: str) -> None:
        if not 0 < len(name := " ".join(name.split())) <= _MAX_TITLE:
            raise TimeloomError(f"A document's name has 1 to {_MAX_TITLE} characters.")
        with self.database.transaction(write=True) as connection:
            query = "SELECT 1 FROM documents WHERE id = ? AND number != ?"
            if connection.execute(query, (name, document)).fetchone():
                raise TimeloomError(f"Another document is called {name!r}. Choose another name.")
            connection.execute("UPDATE documents SET id = ? WHERE number = ?", (name, document))

    def delete(self, document: int) -> None:
        """Remove a document, everyone's work on it, and its cached scores."""
        with self.database.transaction(write=True) as connection:
            query = "SELECT text FROM documents WHERE number = ?"
            for (text,) in connection.execute(query, (document,)).fetchall():
                forget_scores(text)
            connection.execute("DELETE FROM documents WHERE number = ?", (document,))
        self.database.compact()

    def rulings(self, document: int) -> dict[str, str]:
        with self.database.transaction() as connection:
            query = "SELECT topic, choice FROM rulings WHERE document = ?"
            return dict(connection.execute(query, (document,)))

    def rule(self, document: int, choices: Mapping[str, str], settled_by: str) -> None:
        """Settle differences, unless someone has settled one of them otherwise meanwhile."""
        with self.database.transaction(write=True) as connection:
            read_draft(connection, document, settled_by)
            for topic, choice in choices.items():
                row = (document, topic, choice, settled_by)
                connection.execute("INSERT OR IGNORE INTO rulings VALUES (?, ?, ?, ?)", row)
                query = "SELECT choice, settled_by FROM rulings WHERE document = ? AND topic = ?"
                standing, who = connection.execute(query, row[:2]).fetchone()
                if standing != choice:
                    raise TimeloomError(f"{who} has just settled that. Reopen it to change it.")

    def reopen(self, document: int, topic: str) -> None:
        with self.database.transaction(write=True) as connection:
            query = "DELETE FROM rulings WHERE document = ? AND topic = ?"
            connection.execute(query, (document, topic))


def _ids(connection: Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT id FROM documents")}


def _distinct(name: str, taken: set[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    taken.add(free := next(item for item in chain([name], numbered) if item not in taken))
    return free


def _add(
    connection: Connection, draft: Draft, annotator: str, taken: set[str] | None
) -> tuple[int, AddResult]:
    document, shared = draft.suggestions, without_decisions(draft.suggestions)
    digest, offered = codec.digest(document.text), codec.dump_suggestions(shared)
    twins = connection.execute(
        """SELECT number, suggestions FROM documents
           WHERE digest = ? AND ? IN (id, given_id) AND date IS ?""",
        (digest, document.id, document.date),
    ).fetchall()
    for number, stored in twins:
        there = read_draft(connection, number, annotator)
        if not draft.decisions and (stored == offered or not shared.mentions):
            return number, AddResult.PRESENT
        if draft.decisions and _values(there) == _values(draft):
            return number, AddResult.PRESENT
        if draft.decisions and not there.decisions and there.scheme.labels == draft.scheme.labels:
            _begin(connection, number, annotator, draft)
            return number, AddResult.JOINED
    redated = connection.execute(
        """SELECT number FROM documents
           WHERE digest = ? AND given_id = ? AND given_date IS ? AND date IS NOT given_date""",
        (digest, document.id, document.date),
    ).fetchone()
    if redated and not document.mentions:
        return redated[0], AddResult.PRESENT
    scheme, extra = codec.dump_scheme(draft.scheme), codec.dump_extra(document)
    name = document.id if taken is None else _distinct(document.id, taken)
    row = (name, document.date, digest, len(document.text), scheme, extra, offered)
    number = connection.execute(
        """INSERT INTO documents (id, date, digest, characters, scheme, extra, suggestions, text,
                                  given_id, given_date)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (*row, document.text, document.id, document.date),
    ).lastrowid
    assert number is not None
    if draft.decisions:
        _begin(connection, number, annotator, draft)
    return number, AddResult.COPY if twins or redated else AddResult.NEW


def _values(draft: Draft) -> set[str | None]:
    return {codec.dump_decision(Decision(item)) for item in draft.accepted()}


def _begin(connection: Connection, document: int, annotator: str, draft: Draft) -> None:
    number, revision = advance(connection, document, annotator)
    connection.execute("DELETE FROM history WHERE sheet = ?", (number,))
    connection.execute(
        "UPDATE sheets SET done = ?, suggestions = ? WHERE number = ?",
        (draft.done, codec.dump_suggestions(draft.suggestions), number),
    )
    values = {key: codec.dump_decision(made) for key, made in draft.decisions.items()}
    write_decisions(connection, number, revision, "", values)


def _change_scheme(connection: Connection, document: int, old: Scheme, new: Scheme) -> None:
    if new.labels.name == old.labels.name:
        types = tuple(dict.fromkeys([*old.event_types, *new.event_types]))
        new = replace(new, event_types=types)
    elif connection.execute(
        """SELECT 1 FROM decisions JOIN sheets ON sheet = number
           WHERE document = ? AND value NOT NULL AND key LIKE ?""",
        (document, f'["{Part.LINK}"%'),
    ).fetchone():
        raise TimeloomError(
            f"This document has relations in the {old.labels.name} labels, and the model gives "
            f"{new.labels.name} ones. Choose a {old.labels.name} model."
        )
    query = "UPDATE documents SET scheme = ? WHERE number = ?"
    connection.execute(query, (codec.dump_scheme(new), document))
