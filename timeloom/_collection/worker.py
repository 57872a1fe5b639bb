"""Score and decode one batch of documents, in this process or on a cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from timeloom._pipeline import Pipeline
from timeloom.core.constraints.report import Report
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.scores import Scores
from timeloom.models.system import Progress

Batch = TypeVar("Batch")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    keep_mentions: bool


class Worker:
    """Returns a bad document's fault in its place. A model that cannot load is raised."""

    def __init__(self, job: Job, progress: Progress | None = None) -> None:
        self._job, self._progress = job, progress
        self._pipeline = job.pipeline

    def extract(self, documents: Sequence[Document]) -> list[Document | TimeloomError]:
        return [
            self.decode([scores], None)[0] if isinstance(scores, Scores) else scores
            for scores in self.score(documents)
        ]

    def score(self, documents: Sequence[Document]) -> list[Scores | TimeloomError]:
        self._pipeline.load_weights(self._progress)
        keep = self._job.keep_mentions
        if len(documents) > 1:
            try:
                return list(self._pipeline.score_batch(documents, keep_mentions=keep))
            except Exception:  # each goes alone below, which finds the one at fault
                pass
        score = partial(self._pipeline.score, keep_mentions=keep)
        return [_guarded(document, partial(score, document)) for document in documents]

    def decode(
        self, batch: Sequence[Scores], fitted: Report | None
    ) -> list[Document | TimeloomError]:
        def finish(scores: Scores) -> Document:
            return self._pipeline.solve(scores, fitted=fitted).document

        return [_guarded(scores.document, partial(finish, scores)) for scores in batch]


class Workers(Protocol):
    def map(
        self, work: Callable[[Worker, Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """In order, reading only a few batches ahead."""


class ThisProcess:
    def __init__(self, job: Job, progress: Progress | None = None) -> None:
        self._worker = Worker(job, progress)

    def map(
        self, work: Callable[[Worker, Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        return (work(self._worker, batch) for batch in batches)


def _guarded(document: Document, work: Callable[[], Result]) -> Result | TimeloomError:
    try:
        return work()
    except TimeloomError as error:
        return TimeloomError(f"{document.id}: {error}")
    except Exception as error:  # one document must not cost the rest of a long run
        return TimeloomError(f"{document.id}: failed with {type(error).__name__}: {error}")
