"""Read a project as a corpus: what people decided, and nothing that a model only suggested."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

from timeloom.core.annotation.differences import Comparison
from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.annotation.store.database import default_project, is_project, known_projects
from timeloom.core.annotation.store.project import Project
from timeloom.core.document import Document

__all__ = ["agreed_draft", "default_project", "is_project", "known_projects", "project_documents"]


def project_documents(path: str | Path) -> tuple[Document, ...]:
    """What people decided and what follows from it, for each document that has any of that.

    A pair with no label is unknown. ``extra["mentions_complete"]`` says whether the words outside
    the mentions are known not to be mentions.
    """
    project = Project(path)
    entries = project.entries()
    names = Counter(entry.id for entry in entries)
    documents = []
    for entry in entries:
        draft, _ = agreed_draft(project, entry.number)
        document = PairStates(draft).reviewed()
        if document.mentions or draft.mentions_complete:
            name = entry.id if names[entry.id] == 1 else f"{entry.id} ({entry.number})"
            extra = {"mentions_complete": draft.mentions_complete}
            documents.append(replace(document, id=name, extra=extra, label_set=draft.scheme.labels))
    return tuple(documents)


def agreed_draft(project: Project, document: int) -> tuple[Draft, int]:
    """The annotators' work as one draft, and how many things in it are left to settle."""
    drafts = project.drafts(document)
    if len(drafts) == 1:
        return next(iter(drafts.values())), 0
    merged = Comparison(drafts).merged(project.rulings(document))
    return merged.draft, merged.open
