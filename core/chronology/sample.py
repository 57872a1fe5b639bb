"""Read the sample collection: seven stories on one fictional affair."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from timeloom.core.document import Document
from timeloom.core.formats.read import read_documents

FOLDER = Path(__file__).parents[2] / "sample_docs" / "collection"


@cache
def sample_collection() -> tuple[Document, ...]:
    """Give the stories in the order of their dates."""
    stories = (replace(story, notes=()) for story in read_documents(FOLDER))
    return tuple(sorted(stories, key=lambda story: story.date or ""))
