"""Keep a chronology's documents, and a person's decisions on its entries, in a project."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from timeloom.core.annotation.store.database import DamageError
from timeloom.core.annotation.store.export import export_draft
from timeloom.core.annotation.store.gold import agreed_draft
from timeloom.core.annotation.store.project import Project, default_annotator
from timeloom.core.annotation.suggestions import import_draft, suggest_again
from timeloom.core.chronology.decisions import DecisionKind, EntryDecision
from timeloom.core.chronology.sources import MentionKey, unique_names
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError


class ChronologyStore:
    """A project's documents as they were when it was opened, each under a name of its own."""

    def __init__(self, path: str | Path, *, create: bool = False) -> None:
        self.project = Project(path, create=create)
        self.entries = self.project.entries()
        names = unique_names(entry.id for entry in self.entries)
        self._numbers = {name: it.number for name, it in zip(names, self.entries, strict=True)}

    def documents(self) -> list[Document]:
        """Give every document as its annotators agree on it, over the model's suggestions."""
        return [
            replace(export_draft(*agreed_draft(self.project, number)), id=name)
            for name, number in self._numbers.items()
        ]

    def add(self, documents: Sequence[Document], decisions: Iterable[EntryDecision] = ()) -> None:
        """Add documents with distinct ids, and the decisions that were made on them."""
        added = self.project.add(map(import_draft, documents), default_annotator())
        numbers = {it.id: number for it, (number, _) in zip(documents, added, strict=True)}
        self._write(decisions, numbers)

    def decide(self, decision: EntryDecision) -> None:
        self._write([decision], self._numbers)

    def decisions(self) -> list[EntryDecision]:
        return list(self._numbered_decisions().values())

    def undo(self, decision: EntryDecision) -> None:
        """Withdraw the latest decision that equals this one, whatever was decided since."""
        numbers = [number for number, it in self._numbered_decisions().items() if it == decision]
        with self.project.database.transaction(write=True) as connection:
            for number in numbers[-1:]:
                connection.execute("DELETE FROM entry_decisions WHERE number = ?", (number,))

    def redate(
        self, name: str, date: str | None, predict: Callable[[Document, bool], Document]
    ) -> None:
        """Correct a document's date, and have the model date its events again."""
        number = self._numbers[name]
        entry = next(entry for entry in self.entries if entry.number == number)
        self.project.set_date(number, entry.date, date)
        for annotator in list(entry.revisions) or [default_annotator()]:
            draft = self.project.draft(number, annotator)
            renewed = replace(draft, suggestions=suggest_again(draft, predict))
            self.project.suggest(number, annotator, renewed)

    def _numbered_decisions(self) -> dict[int, EntryDecision]:
        names = {number: name for name, number in self._numbers.items()}
        mentions = defaultdict(list)
        with self.project.database.transaction() as connection:
            query = "SELECT decision, document, start FROM entry_mentions ORDER BY rowid"
            for decision, document, start in connection.execute(query):
                if document in names:
                    mentions[decision].append(MentionKey(names[document], start))
            query = "SELECT number, verdict, date FROM entry_decisions ORDER BY number"
            rows = [row for row in connection.execute(query) if row[0] in mentions]
            if any(verdict not in list(DecisionKind) for _, verdict, _ in rows):
                raise DamageError("a decision on the chronology is of no known kind")
        return {
            number: EntryDecision(DecisionKind(verdict), tuple(mentions[number]), date)
            for number, verdict, date in rows
        }

    def _write(self, decisions: Iterable[EntryDecision], numbers: Mapping[str, int]) -> None:
        with self.project.database.transaction(write=True) as connection:
            present = {number for (number,) in connection.execute("SELECT number FROM documents")}
            for decision in decisions:
                places = [(numbers.get(name), start) for name, start in decision.mentions]
                if not present.issuperset(number for number, _ in places):
                    raise TimeloomError("A source of this entry is no longer in the project.")
                made = connection.execute(
                    "INSERT INTO entry_decisions (verdict, date) VALUES (?, ?)",
                    (decision.kind.value, decision.date),
                ).lastrowid
                rows = [(made, *place) for place in places]
                connection.executemany("INSERT INTO entry_mentions VALUES (?, ?, ?)", rows)
