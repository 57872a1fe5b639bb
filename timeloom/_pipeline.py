"""The library's entry point. Its imports wait until use, so that ``import timeloom`` is instant."""

from __future__ import annotations

import datetime
import os
from dataclasses import replace
from pathlib import Path

from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError


class Pipeline:
    """A model with its settings. Get one from ``load``. Threads may share it."""

    def __init__(self, model: str | Path, settings: Path | None) -> None:
        from timeloom._scorer import Scorer
        from timeloom.core.bundle import open_bundle
        from timeloom.core.constraints.settings_file import read_settings

        bundle = open_bundle(model)
        self._scorer = Scorer(bundle)
        self._settings = read_settings(settings, bundle.settings) if settings else bundle.settings

    def __call__(
        self,
        text: str | Document,
        date: str | datetime.date | None = None,
        *,
        keep_mentions: bool = False,
    ) -> Document:
        """Find the events, times, relations, tree and timeline of a text.

        ``date`` is the day on which the text was written; a document's own date wins over it. With
        ``keep_mentions``, a document's mentions are kept and only its links are predicted.
        """
        from timeloom.core.decode import decode

        if not isinstance(text, str | Document):
            raise TimeloomError(f"The text must be a str or a Document, not {type(text).__name__}.")
        document = Document(text.removeprefix("\ufeff")) if isinstance(text, str) else text
        day = date.isoformat() if isinstance(date, datetime.date) else date
        document = replace(document, date=document.date or day)
        scores = self._scorer.score(document, keep_mentions=keep_mentions)
        return decode(scores, self._scorer.bundle, self._settings).document


def load(
    model: str | os.PathLike[str] = "news", *, settings: str | os.PathLike[str] | None = None
) -> Pipeline:
    """Open a bundle by name or folder, with a settings file in place of its defaults if given."""
    return Pipeline(
        model if isinstance(model, str) else Path(model), Path(settings) if settings else None
    )
