"""Pass a stream of documents through the workers and into the output, in input order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from timeloom._collection.journal import Journal, digest
from timeloom._collection.worker import Job, Result, Worker, Workers
from timeloom.core.constraints.inference import join_tables
from timeloom.core.constraints.pool import pool_pairs
from timeloom.core.constraints.settings import Scope, Solver
from timeloom.core.decode import decode_all, fit_collection
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.output import Output
from timeloom.core.scores import Scores

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 16, 20_000
_Item = TypeVar("_Item", Document, Scores)
_Ticket = tuple[str, str]  # a document's file name and key


@dataclass
class Extraction:
    job: Job
    workers: Workers
    output: Output
    journal: Journal
    say: Callable[[str], None]
    advance: Callable[[str], None]  # one more document has passed the named stage
    faults: int = 0
    resumed: int = 0

    def run(self, inputs: Iterable[Document | TimeloomError]) -> None:
        settings = self.job.pipeline.settings
        tickets = self._tickets(inputs)
        if settings.scope is Scope.INPUT and (settings.constraints or settings.tree_constraints):
            self._write(self._two_passes(tickets))
        else:
            fresh = ((ticket, item) for ticket, item in tickets if not self._done(ticket))
            self._write(self._through(Worker.extract, fresh))

    def _tickets(
        self, inputs: Iterable[Document | TimeloomError]
    ) -> Iterator[tuple[_Ticket, Document]]:
        job = digest(
            self.job.pipeline.bundle.fingerprint, self.job.pipeline.settings, self.job.keep_mentions
        )
        for item in inputs:
            if isinstance(item, TimeloomError):
                self._fault(item)
            else:
                stem = self.output.reserve(item.id) if self.output.out else ""
                yield (stem, digest(job, item.to_dict())), item

    def _two_passes(
        self, tickets: Iterable[tuple[_Ticket, Document]]
    ) -> Iterator[tuple[_Ticket, Document]]:
        """Score everything onto the disk, solve the constraints once, then label each document."""
        listed: list[_Ticket] = []

        def unscored() -> Iterator[tuple[_Ticket, Document]]:
            for ticket, document in tickets:
                listed.append(ticket)
                if not self.journal.has_scores(ticket[1]):
                    yield ticket, document

        for (_, key), scores in self._through(Worker.score, unscored()):
            self.journal.spool(key, scores)
            self.advance("Scored")
        listed = [ticket for ticket in listed if self.journal.has_scores(ticket[1])]
        # Every document's labels depend on all the others.
        whole = digest(listed)
        final = [((stem, digest(whole, key)), key) for stem, key in listed]
        settings = self.job.pipeline.settings
        if settings.solver is not Solver.LAGRANGIAN or settings.tree_constraints:
            # One joint program, which cannot be split, so the collection is held in memory.
            collection = [self.journal.scores(key) for _, key in final]
            for (ticket, _), decoded in zip(
                final, decode_all(collection, self.job.pipeline.bundle, settings), strict=True
            ):
                yield ticket, decoded.document
            return
        tables = [table for _, key in final if (table := pool_pairs([self.journal.scores(key)]))]
        fitted = (
            fit_collection(join_tables(tables), self.job.pipeline.bundle, settings)
            if tables
            else None
        )
        fresh = (
            (ticket, self.journal.scores(key)) for ticket, key in final if not self._done(ticket)
        )
        yield from self._through(partial(Worker.decode, fitted=fitted), fresh)

    def _through(
        self,
        work: Callable[[Worker, Sequence[_Item]], list[Result | TimeloomError]],
        items: Iterable[tuple[_Ticket, _Item]],
    ) -> Iterator[tuple[_Ticket, Result]]:
        waiting: deque[_Ticket] = deque()

        def batches() -> Iterator[Sequence[_Item]]:
            batch: list[_Item] = []
            size = 0
            for ticket, item in items:
                waiting.append(ticket)
                batch.append(item)
                size += len((item.document if isinstance(item, Scores) else item).text)
                if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
            if batch:
                yield batch

        for results in self.workers.map(work, batches()):
            for result in results:
                ticket = waiting.popleft()
                if isinstance(result, TimeloomError):
                    self._fault(result)
                else:
                    yield ticket, result

    def _write(self, results: Iterable[tuple[_Ticket, Document]]) -> None:
        for (stem, key), document in results:
            for note in document.notes:
                self.say(f"{document.id}: {note}")
            try:
                self.output.write(document, stem or None)
            except TimeloomError as error:
                # What fails for want of a folder or of disk space would fail for every document.
                if not stem or isinstance(error.__cause__, OSError):
                    raise
                self._fault(error)
                continue
            if stem:
                self.journal.note_written(stem, key)
            self.advance("Written")

    def _done(self, ticket: _Ticket) -> bool:
        done = self.journal.has_written(*ticket) and self.output.done(ticket[0])
        self.resumed += done
        return done

    def _fault(self, error: TimeloomError) -> None:
        self.faults += 1
        self.say(f"timeloom: {error}")
