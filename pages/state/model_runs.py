"""Run a model for one visitor, with progress, and remember the last few results."""

from __future__ import annotations

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from html import escape

import streamlit as st

from timeloom._pipeline import Pipeline
from timeloom.core.document import Document
from timeloom.core.score_cache import cached_path
from timeloom.core.scores import Scores

REMEMBERED = 4


@dataclass(frozen=True)
class InputText:
    """A document to analyse. Only a sample's scores may be kept on disk."""

    document: Document
    sample: bool = False
    keep_mentions: bool = False


class _Job:
    """Runs in a thread of its own, so that touching a widget does not restart a download."""

    def __init__(self, pipeline: Pipeline, source: InputText) -> None:
        self.result: Future[Scores] = Future()
        self._named: Scores | None = None
        self.progress: tuple[str, float | None] = ("Loading the model", None)
        threading.Thread(target=self._run, args=(pipeline, source), daemon=True).start()

    def scores_for(self, document: Document) -> Scores:
        """Return the same object for the same id and date, since it keeps its time values."""
        scores = self._named or self.result.result()
        if (scores.document.id, scores.document.date) != (document.id, document.date):
            named = replace(scores.document, id=document.id, date=document.date)
            scores = self._named = replace(scores, document=named)
        return scores

    def _run(self, pipeline: Pipeline, source: InputText) -> None:
        try:
            stored = cached_path(pipeline.bundle.fingerprint, source.document, source.keep_mentions)
            # A sample whose scores are on disk needs no model.
            if not (source.sample and stored.is_file()):
                pipeline.load_weights(self._report)
                self._report(f"Reading {len(source.document.text.split()):,} words", None)
            scores = pipeline.score(
                source.document,
                keep_mentions=source.keep_mentions,
                cache=source.sample,
                progress=self._report,
            )
        except Exception as error:
            self.result.set_exception(error)
        else:
            self.result.set_result(scores)

    def _report(self, doing: str, share: float | None) -> None:
        self.progress = doing, share


def scores_of(pipeline: Pipeline, source: InputText) -> Scores:
    """Results stay in the visitor's own session: no other visitor can reach them."""
    jobs: dict[object, _Job] = st.session_state.setdefault("scoring.jobs", {})
    document = source.document
    # A person's mentions and links are kept either way, and a file's layout guides the model.
    given = (
        source.keep_mentions,
        document.mentions,
        document.relations,
        document.tree,
        document.blocks,
    )
    key = pipeline.bundle.fingerprint, document.text, document.date, given
    job = jobs.pop(key) if key in jobs else _Job(pipeline, source)
    jobs[key] = job  # now the newest
    for old in list(jobs)[:-REMEMBERED]:
        del jobs[old]
    place = st.empty()
    while not wait([job.result], timeout=0.25).done:
        doing, share = job.progress
        # Without a value the bar moves by itself, which st.progress cannot do.
        value, percent = ("", "") if share is None else (f' value="{share}"', f" {share:.0%}")
        bar = f"<progress{value}></progress>"
        place.html(f'<label class="tl-progress">{escape(doing)}…{percent}{bar}</label>')
    place.empty()
    if job.result.exception():
        jobs.pop(key, None)  # so that the next run tries again
    return job.scores_for(document)
