"""Export a project's documents as they stand, with each item's provenance and the timeline."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.store.gold import agreed_draft
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import FROM_MODEL
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.timeline.build import with_timeline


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
        yield export_document(project, entry.number, annotator, reviewed_only=reviewed_only)


def export_document(
    project: Project, document: int, annotator: str | None, *, reviewed_only: bool = False
) -> Document:
    """One annotator's version, or with None the settled one."""
    if annotator is None:
        return export_draft(*agreed_draft(project, document), reviewed_only=reviewed_only)
    return export_draft(project.draft(document, annotator), reviewed_only=reviewed_only)


def export_draft(
    draft: Draft, open_differences: int = 0, *, reviewed_only: bool = False
) -> Document:
    review = Review(draft)
    document, notes = review.states.reviewed() if reviewed_only else review.document(), []
    if clashes := len(review.states.facts.clashes):
        notes.append(f"The annotation holds {counted(clashes, 'contradiction')}.")
    if open_differences:
        notes.append(f"Left out until settled: {counted(open_differences, 'difference')}.")
    extra = {"timeline": [], **document.extra, "mentions_complete": draft.mentions_complete}
    extra.pop(FROM_MODEL, None)
    if reviewed_only:
        extra["timeline"] = []  # the stored rows hold the model's start orders
    if draft.worked_on or reviewed_only:
        # These were about the model's own prediction, which the decisions have changed.
        stale = ("inference", "model_labelled", "annotation")
        extra = {key: value for key, value in extra.items() if key not in stale}
    else:
        notes = [*document.notes, *notes]
    document = replace(
        document, notes=tuple(dict.fromkeys(notes)), extra=extra, label_set=draft.scheme.labels
    )
    return with_timeline(document, document.timeline)
