"""Hold the documents that a visitor works on, and the decisions made on their entries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import streamlit as st

from timeloom.core.annotation.suggestions import as_suggestions
from timeloom.core.chronology.decisions import EntryDecision
from timeloom.core.chronology.sources import is_extracted, with_unique_ids
from timeloom.core.chronology.store import ChronologyStore
from timeloom.core.document import Document, Provenance
from timeloom.core.errors import TimeloomError
from timeloom.core.scores import Scores
from timeloom.pages.state import session
from timeloom.pages.state.model_runs import InputText, scores_of


class Collection:
    """Documents in the visitor's session alone. ``errors`` says what could not be read."""

    def __init__(self, documents: Sequence[Document], *, sample: bool = False) -> None:
        self.documents = with_unique_ids(documents)
        self.errors: list[str] = []
        self.decisions: list[EntryDecision] = []
        self._sample = sample
        self._scores: dict[tuple[str, str], Scores] = {}
        self._read: dict[str, Document | None] = {}
        self._read_with: object = None

    def add(self, documents: Sequence[Document]) -> None:
        """Add the documents that are not here yet."""
        present = {(document.id, document.text) for document in self.documents}
        new = [document for document in documents if (document.id, document.text) not in present]
        self.documents = with_unique_ids([*self.documents, *new])

    def decide(self, decision: EntryDecision) -> None:
        self.decisions.append(decision)

    def undo(self) -> None:
        del self.decisions[-1:]

    def redate(self, place: int, date: str | None) -> None:
        document = self.documents[place]
        extra = {key: value for key, value in document.extra.items() if key != "timeline"}
        # What a model found by the old date is found again. What a person marked is kept.
        guessed = all(
            it.confidence and it.provenance != Provenance.PERSON for it in document.events
        )
        mentions = () if guessed else document.mentions
        self.documents[place] = replace(
            document, date=date, mentions=mentions, relations=(), tree=(), extra=extra
        )
        self._read.pop(document.id, None)

    def extracted(self) -> list[Document]:
        """Run the model where it is needed, with progress. A rerun goes on where this stopped."""
        pipeline, settings = session.current_pipeline(), session.current_settings()
        if self._read_with != (chosen := (pipeline.bundle.fingerprint, settings)):
            self._read, self._read_with, self.errors = {}, chosen, []
        bar = st.empty()
        for place, document in enumerate(self.documents):
            if document.id not in self._read and not is_extracted(document):
                total = len(self.documents)
                bar.progress(place / total, f"Reading document {place + 1:,} of {total:,}")
                self._read[document.id] = self._extract(document)
        bar.empty()
        found = (self._read.get(document.id, document) for document in self.documents)
        return [document for document in found if document is not None]

    def _extract(self, document: Document) -> Document | None:
        pipeline = session.current_pipeline()
        if (key := (pipeline.bundle.fingerprint, document.id)) not in self._scores:
            source = InputText(document, self._sample, keep_mentions=bool(document.events))
            self._scores[key] = scores_of(pipeline, source)
        scores = self._scores[key]
        scores = replace(scores, document=replace(scores.document, date=document.date))
        try:
            return pipeline.solve(scores, session.current_settings()).document
        except TimeloomError as error:
            self.errors.append(f"{document.id}: {error}")
            return None


class ProjectCollection(Collection):
    """A project's documents. Every change is written to it at once."""

    def __init__(self, path: Path) -> None:
        self.store = ChronologyStore(path)
        super().__init__(self.store.documents())
        self.decisions = self.store.decisions()

    def is_current(self) -> bool:
        """Fetch the decisions, which another tab may have made, and say if the documents stand."""
        self.decisions = self.store.decisions()
        return self.store.project.entries() == self.store.entries

    def decide(self, decision: EntryDecision) -> None:
        self.store.decide(decision)

    def undo(self) -> None:
        if self.decisions:
            self.store.undo(self.decisions[-1])

    def redate(self, place: int, date: str | None) -> None:
        self.store.redate(self.documents[place].id, date, _suggestions)


def _suggestions(document: Document, keep_mentions: bool) -> Document:
    pipeline = session.current_pipeline()
    scores = pipeline.score(document, keep_mentions=keep_mentions)
    return as_suggestions(pipeline.solve(scores, session.current_settings()).document, scores)
