"""A project as a corpus."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

from timeloom.core.annotation.differences import Comparison
from timeloom.core.annotation.ledger import Ledger
from timeloom.core.annotation.sheet import Sheet
from timeloom.core.document import Document
from timeloom.core.store.database import default_project, is_project, known_projects
from timeloom.core.store.project import Project

__all__ = ["agreed_sheet", "default_project", "is_project", "known_projects", "project_documents"]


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
        sheet, _ = agreed_sheet(project, entry.number)
        document = Ledger(sheet).reviewed()
        if document.mentions or sheet.mentions_complete:
            name = entry.id if names[entry.id] == 1 else f"{entry.id} ({entry.number})"
            extra = {"mentions_complete": sheet.mentions_complete}
            documents.append(replace(document, id=name, extra=extra))
    return tuple(documents)


def agreed_sheet(project: Project, document: int) -> tuple[Sheet, int]:
    """The annotators' work as one sheet, and how many open differences it leaves out."""
    sheets = project.sheets(document)
    if len(sheets) == 1:
        return next(iter(sheets.values())), 0
    comparison, rulings = Comparison(sheets), project.rulings(document)
    return comparison.consensus(rulings), len(comparison.unsettled(rulings))
