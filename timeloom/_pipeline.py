"""Run a model on texts and decode its scores. Heavy imports wait until they are needed."""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from timeloom._files import as_path
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from timeloom.core.bundle import Bundle
    from timeloom.core.constraints.bias import Bias
    from timeloom.core.constraints.report import Report
    from timeloom.core.constraints.settings import Settings
    from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
    from timeloom.core.decode import Decoded
    from timeloom.core.scores import Scores
    from timeloom.models.system import Progress, System

Date = str | datetime.date | None


class Pipeline:
    """A model with its settings. Get one from ``load``. Threads may share it."""

    def __init__(self, model: str | Path, settings: Path | Settings | None = None) -> None:
        from timeloom._scorer import Scorer
        from timeloom.core.bundle import open_bundle
        from timeloom.core.constraints.settings import Settings
        from timeloom.core.constraints.settings_file import read_settings

        self.bundle: Bundle = open_bundle(model)
        if settings is not None and not isinstance(settings, Settings):
            settings = read_settings(settings, self.bundle.settings)
        self.settings: Settings = settings or self.bundle.settings
        self._model, self._scorer = model, Scorer(self.bundle)

    def __repr__(self) -> str:
        return f"<Pipeline {self.bundle.name!r}>"

    def __reduce__(self) -> tuple[type[Pipeline], tuple[str | Path, Settings]]:
        """A copy opens the bundle again, so no weights are pickled."""
        return Pipeline, (self._model, self.settings)

    def __call__(
        self,
        text: str | Document,
        date: Date = None,
        *,
        keep_mentions: bool = False,
        **options: Any,
    ) -> Document:
        """Find the events, times, relations, tree and timeline of a text.

        ``date`` is the day on which the text was written; a document's own date wins over it. With
        ``keep_mentions``, a document's mentions are kept and only its links are predicted. What a
        person marked, linked or dated is kept in either case. Options are those of ``decode``.
        """
        settings = self.settings_with(options)
        return self.solve(self.score(text, date, keep_mentions=keep_mentions), settings).document

    def score(
        self,
        text: str | Document,
        date: Date = None,
        *,
        keep_mentions: bool = False,
        cache: bool = False,
        progress: Progress | None = None,
    ) -> Scores:
        """Run the model. ``cache`` keeps the scores on disk, so never use it for private text."""
        document = self.as_document(text, date)
        score = partial(self._scorer.score, persist=cache, progress=progress)
        scores = score(document, keep_mentions=keep_mentions)
        return _pinned(scores, document, keep_mentions, partial(score, keep_mentions=True))

    def decode(self, scores: Scores, **options: Any) -> Document:
        """Choose the labels, without running the model. Options replace the pipeline's settings."""
        from timeloom.core.scores import Scores

        if not isinstance(scores, Scores):
            raise TimeloomError(
                f"decode takes the result of score(text), not {type(scores).__name__}."
            )
        if scores.pairs and scores.pairs.labels != self.bundle.labels:
            raise TimeloomError(
                f"These scores have other labels than {self.bundle.name}. Decode them with the "
                "pipeline that scored the text."
            )
        return self.solve(scores, self.settings_with(options)).document

    def pipe(
        self,
        texts: Iterable[str | Document],
        date: Date = None,
        *,
        keep_mentions: bool = False,
        batch_size: int = 16,
        **options: Any,
    ) -> Iterator[Document]:
        """Process texts lazily and in order, a batch at a time."""
        keyed = isinstance(texts, Mapping) or hasattr(texts, "columns")  # these yield their keys
        if keyed or isinstance(texts, str) or not isinstance(texts, Iterable):
            raise TimeloomError(
                f"pipe takes a list or another iterable of texts, not {type(texts).__name__}."
            )
        if not isinstance(batch_size, int) or batch_size < 1:
            raise TimeloomError(f"batch_size must be a whole number from 1, not {batch_size!r}.")
        settings = self.settings_with(options)
        documents = (self.as_document(text, date) for text in texts)
        batches = iter(lambda: list(islice(documents, batch_size)), [])
        return (
            self.solve(scores, settings).document
            for batch in batches
            for scores in self.score_batch(batch, keep_mentions=keep_mentions)
        )

    def settings_with(self, options: Mapping[str, Any]) -> Settings:
        known = [item.name for item in fields(self.settings)]
        if unknown := [name for name in options if name not in known]:
            raise TimeloomError(f"Unknown option {unknown[0]!r}; use {', '.join(known)}.")
        return replace(self.settings, **options)

    def solve(
        self,
        scores: Scores,
        settings: Settings | None = None,
        *,
        timeline: bool = True,
        bias: Bias | None = None,
        fitted: Report | None = None,
    ) -> Decoded:
        """Decode, and also report what the constraints did."""
        from timeloom.core.decode import decode

        chosen = settings or self.settings
        return decode(scores, self.bundle, chosen, timeline=timeline, bias=bias, fitted=fitted)

    def score_batch(
        self, documents: Sequence[Document], *, keep_mentions: bool = False
    ) -> list[Scores]:
        batch = self._scorer.score_batch(documents, keep_mentions=keep_mentions)
        again = partial(self._scorer.score, keep_mentions=True)
        return [
            _pinned(scores, document, keep_mentions, again)
            for scores, document in zip(batch, documents, strict=True)
        ]

    def score_corpus(
        self,
        corpus: Corpus,
        *,
        gold_mentions: bool,
        progress: Progress | None = None,
        cache: bool = True,
        done: list[Scores] | None = None,
    ) -> ScoredCorpus:
        """Score a labelled set, blind to its answers. An interrupted run goes on from ``done``."""
        from timeloom.core.corpora.corpus import ScoredCorpus, blind

        done, count = [] if done is None else done, len(corpus.documents)
        for gold in corpus.documents[len(done) :]:
            if progress:
                progress(f"Reading document {len(done) + 1:,} of {count:,}", len(done) / count)
            unseen = blind(gold) if gold_mentions else replace(blind(gold), mentions=())
            done.append(
                self.score(unseen, keep_mentions=gold_mentions, cache=cache, progress=progress)
            )
        return ScoredCorpus(corpus, done, self.bundle, gold_mentions)

    def load_weights(self, progress: Progress | None = None) -> System:
        """Load the model now, rather than for the first text."""
        return self._scorer.load(progress)

    def as_document(self, text: str | Document, date: Date) -> Document:
        from timeloom.core.files.dates import parse_date

        if not isinstance(text, str | Document):
            raise TimeloomError(f"The text must be a str or a Document, not {type(text).__name__}.")
        document = Document(text.removeprefix("\ufeff")) if isinstance(text, str) else text
        if document.date or date is None:
            return document
        day = date.isoformat() if isinstance(date, datetime.date) else date
        return replace(document, date=parse_date(day, self.settings.day_first or None))


def load(
    model: str | os.PathLike[str] = "news", *, settings: str | os.PathLike[str] | None = None
) -> Pipeline:
    """Open a bundle by name or folder, with a settings file in place of its defaults if given."""
    return Pipeline(
        model if isinstance(model, str) else as_path(model), as_path(settings) if settings else None
    )


def _pinned(
    scores: Scores, given: Document, keep_mentions: bool, score_again: Callable[[Document], Scores]
) -> Scores:
    """Add a person's work. Their mentions need scores too, which takes a second pass."""
    from timeloom.core.pins import merge_mentions, pinned_mentions, with_pins

    if not keep_mentions and pinned_mentions(given):
        scores = score_again(merge_mentions(given, scores.document.mentions))
    return with_pins(scores, given)
