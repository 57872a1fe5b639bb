"""Align a system's output for a labelled set with gold, once for every later use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from timeloom.core.corpora.corpus import Corpus, Layer
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.document import Document
from timeloom.core.metrics.alignment import AlignedPair, Alignment, align_mentions, align_pairs
from timeloom.core.metrics.dates import TimelineRow, rows_of_events
from timeloom.core.metrics.labels import relabel
from timeloom.core.metrics.trees import (
    AlignedEdge,
    align_edges,
    main_events_only,
    mentions_complete,
)
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.scores import PairScores
from timeloom.core.text.sentences import Span


@dataclass(frozen=True, eq=False)
class Prediction:
    """``causes`` names the constraint on a (source, target) pair or a (child, "") edge."""

    document: Document
    starts: PairScores | None = None
    causes: Mapping[tuple[str, str], str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class SystemOutput:
    """One prediction for each document of a corpus, in its order.

    ``pairs_only`` marks imported scores, whose dates and trees would be Timeloom's work.
    """

    name: str
    labels: LabelSet
    predictions: Sequence[Prediction]
    pairs_only: bool = False


@dataclass(frozen=True, eq=False)
class AlignedDocument:
    """One document's prediction beside its gold. ``pairs`` are in the shared ``labels``."""

    corpus: Corpus
    gold: Document
    prediction: Prediction
    own_labels: LabelSet
    labels: LabelSet

    @property
    def predicted(self) -> Document:
        return self.prediction.document

    @cached_property
    def alignment(self) -> Alignment:
        return align_mentions(self.gold, self.predicted)

    @cached_property
    def pairs(self) -> list[AlignedPair]:
        if not self.corpus.annotates(Layer.RELATIONS):
            return []
        return align_pairs(
            relabel(self.gold, self.corpus.labels, self.labels),
            relabel(self.predicted, self.own_labels, self.labels),
            self.labels,
            dense=self.corpus.dense and bool(self.gold.relations),
            kind=None,
            alignment=self.alignment,
        )

    @cached_property
    def edges(self) -> list[AlignedEdge]:
        return align_edges(self.gold, self.predicted) if self.gold.tree else []

    @cached_property
    def mentions(self) -> Alignment:
        """The mentions that the corpus set out to annotate: with trees alone, the main events."""
        found = self.predicted.mentions
        if spans := self.annotated:
            return align_mentions(_inside(self.gold, spans), _inside(self.predicted, spans))
        if not mentions_complete(self.gold):
            kept = tuple(item for item in found if item.id in self.alignment.to_gold)
        elif main_events_only(self.gold):
            kept = tuple(item for item in found if item.main is not False)
        else:
            return self.alignment
        return align_mentions(self.gold, Document(self.predicted.text, mentions=kept))

    @property
    def annotated(self) -> Sequence[Span]:
        """The sentences that a named corpus annotates in full, if it leaves others out."""
        spans: Sequence[Span] = self.gold.extra.get("annotated", ()) if self.corpus.layers else ()
        return spans

    @cached_property
    def rows(self) -> Mapping[str, TimelineRow]:
        """The timeline's row for each gold event that was found."""
        return rows_of_events(self.gold, self.predicted)

    @cached_property
    def gold_dates(self) -> Mapping[str, EventDate]:
        return {event.id: date for event in self.gold.events if (date := date_of(event))}

    def date(self, gold_id: str) -> EventDate | None:
        """The system's date for a gold event, or None if it missed the event."""
        return row.date if (row := self.rows.get(gold_id)) else None

    @cached_property
    def sentences(self) -> Sequence[Span]:
        return self.gold.sentences


def _inside(document: Document, spans: Sequence[Span]) -> Document:
    kept = (m for m in document.mentions if any(start <= m.start < end for start, end in spans))
    return Document(document.text, mentions=tuple(kept))


def mark(corpus: Corpus, system: SystemOutput, labels: LabelSet) -> list[AlignedDocument]:
    return [
        AlignedDocument(corpus, gold, prediction, system.labels, labels)
        for gold, prediction in zip(corpus.documents, system.predictions, strict=True)
    ]
