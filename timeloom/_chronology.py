"""Make one chronology of many documents. Heavy imports wait until it is called."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from timeloom._pipeline import Date, Pipeline, load
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from timeloom.core.chronology.entries import Chronology


def chronology(
    docs: Iterable[Document | str] | Document | str,
    *,
    model: str | os.PathLike[str] | Pipeline = "news",
    date: Date = None,
    top: int | None = None,
    head: str | os.PathLike[str] | None = None,
) -> Chronology:
    """Merge the events of documents into dated, ranked entries, each event once.

    A document that has events, or that a pipeline returned, is used as it is. ``model`` reads the
    other documents and the strings, with ``date`` for those that have none. ``top`` keeps only so
    many of the most important entries. ``head`` is the folder of a merging head of your own.
    """
    from timeloom.core.chronology.build import merge_documents
    from timeloom.core.chronology.head import load_head
    from timeloom.core.chronology.sources import is_extracted

    if not isinstance(docs, Iterable | Document):
        raise TimeloomError(f"Give a list of documents or texts, not {type(docs).__name__}.")
    given = [docs] if isinstance(docs, Document | str) else list(docs)
    merging = load_head(head)
    ready = {
        place: item
        for place, item in enumerate(given)
        if isinstance(item, Document) and (item.events or is_extracted(item))
    }
    if unread := [place for place in range(len(given)) if place not in ready]:
        pipeline = model if isinstance(model, Pipeline) else load(model)
        ready |= zip(unread, pipeline.pipe((given[place] for place in unread), date), strict=True)
    found = merge_documents((ready[place] for place in sorted(ready)), merging).chronology()
    return found if top is None else found.top(top)
