"""A project's documents as they stand, with every item's provenance and the timeline."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from timeloom.core.annotation.review import Review
from timeloom.core.annotation.sheet import Sheet
from timeloom.core.constraints.report import counted
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.store.gold import agreed_sheet
from timeloom.core.store.project import Project
from timeloom.core.timeline.build import timeline_of, with_timeline


def export_documents(
    project: Project, annotator: str | None = None, *, reviewed_only: bool = False
) -> Iterator[Document]:
    """One annotator's documents, or else every document as its annotators agree on it."""
    entries = [item for item in project.entries() if annotator in (None, *item.revisions)]
    if annotator is not None and not entries:
        known = sorted({name for entry in project.entries() for name in entry.revisions})
        raise TimeloomError(
            f"{annotator!r} has annotated nothing in {project.path}. Its annotators: "
            f"{', '.join(known) or 'none yet'}."
        )
    for entry in entries:
        if annotator is None:
            sheet, differences = agreed_sheet(project, entry.number)
        else:
            sheet, differences = project.sheet(entry.number, annotator), 0
        yield export_sheet(sheet, differences, reviewed_only=reviewed_only)


def export_sheet(
    sheet: Sheet, open_differences: int = 0, *, reviewed_only: bool = False
) -> Document:
    review = Review(sheet)
    document, notes = review.ledger.reviewed() if reviewed_only else review.document(), []
    if clashes := len(review.ledger.facts.clashes):
        notes.append(f"The annotation holds {counted(clashes, 'contradiction')}.")
    if open_differences:
        notes.append(f"Left out until settled: {counted(open_differences, 'difference')}.")
    extra = {"timeline": [], **document.extra, "mentions_complete": sheet.mentions_complete}
    if reviewed_only:
        extra["timeline"] = []  # the stored rows hold the model's start orders
    if sheet.worked_on or reviewed_only:
        # These were about the model's own prediction, which the decisions have changed.
        stale = ("inference", "model_labelled", "annotation")
        extra = {key: value for key, value in extra.items() if key not in stale}
    else:
        notes = [*document.notes, *notes]
    document = replace(document, notes=tuple(dict.fromkeys(notes)), extra=extra)
    return with_timeline(document, timeline_of(document))
