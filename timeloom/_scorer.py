"""Score the clean view of a text with a model, which loads when it is first needed."""

from __future__ import annotations

import contextlib
import os
import threading
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from timeloom.core.bundle import Bundle
from timeloom.core.clean_view import clean_view
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.score_cache import cached_path, load_scores, store_scores
from timeloom.core.scores import Scores
from timeloom.core.section_titles import drop_titles
from timeloom.core.text.language import language_note
from timeloom.models import system
from timeloom.models.system import Progress, System

_LONG = 20_000  # characters


class Scorer:
    """One bundle's model, which threads may share.

    Long texts take turns among themselves, and so do short ones. A book then keeps nobody's story
    waiting, and memory holds one book's work at most.
    """

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._system: System | None = None
        self._loading, self._short, self._long = (threading.Lock() for _ in range(3))

    def load(self, progress: Progress | None = None) -> System:
        with self._loading:
            if self._system is None:
                self._system = system.load_system(self.bundle, progress)
            return self._system

    def score(
        self,
        document: Document,
        *,
        keep_mentions: bool = False,
        persist: bool = False,
        progress: Progress | None = None,
    ) -> Scores:
        """``persist`` caches the scores on disk, which pasted text must never ask for."""
        # The engines round differently, so asking for torch must not return the other's scores.
        model = self.bundle.fingerprint + "-torch" * (os.environ.get("TIMELOOM_ENGINE") == "torch")
        path = cached_path(model, document, keep_mentions) if persist else None
        if path:
            with contextlib.suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
                return load_scores(path, _bare(document, keep_mentions))
        scores = self.score_batch([document], keep_mentions=keep_mentions, progress=progress)[0]
        if path:
            with contextlib.suppress(TimeloomError, OSError):  # a read-only cache only costs time
                store_scores(path, scores)
        return scores

    def score_batch(
        self,
        documents: Sequence[Document],
        *,
        keep_mentions: bool = False,
        progress: Progress | None = None,
    ) -> list[Scores]:
        bare = [_bare(document, keep_mentions) for document in documents]
        with self._long if sum(len(item.text) for item in bare) > _LONG else self._short:
            views = [clean_view(document) for document in bare]
            scored = self.load(progress).score([view.document for view in views], keep_mentions)
        if not keep_mentions:
            scored = [drop_titles(scores) for scores in scored]
        return [
            replace(scores, document=view.restore(scores.document))
            for view, scores in zip(views, scored, strict=True)
        ]


def _bare(document: Document, keep_mentions: bool) -> Document:
    """Without its links, and without the notes of an earlier prediction, which may not hold now."""
    notes = [] if "timeline" in document.extra else list(document.notes)
    notes += filter(None, [language_note(document.text)])
    return replace(
        document,
        mentions=document.mentions if keep_mentions else (),
        relations=(),
        tree=(),
        notes=tuple(dict.fromkeys(notes)),
    )
