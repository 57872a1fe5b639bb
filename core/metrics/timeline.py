"""Score a timeline by the share of gold's event pairs that it orders, and how many rightly.

Two events are ordered when it is known which starts first, or that they start together. Every
label but VAGUE says that much, so corpora with different labels are scored on one question.
"""

from __future__ import annotations

from dataclasses import astuple, dataclass

from timeloom.core.document import Document
from timeloom.core.metrics.alignment import align_mentions
from timeloom.core.relations.algebra import MATRES, LabelSet
from timeloom.core.relations.closure import Link, close

_ORDERS = {label: meaning for label, meaning in MATRES.meanings.items() if meaning}


@dataclass(frozen=True, slots=True)
class TimelineCounts:
    """Of the ``pairs`` that gold orders, the timeline ``ordered`` some and got some ``right``.

    ``vague`` pairs are those that gold leaves open, of which it ordered ``vague_ordered``.
    """

    pairs: int = 0
    ordered: int = 0
    right: int = 0
    vague: int = 0
    vague_ordered: int = 0

    def __add__(self, other: TimelineCounts) -> TimelineCounts:
        return TimelineCounts(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def accuracy(self) -> float:
        return self.right / self.ordered if self.ordered else 0.0


def timeline_counts(gold: Document, predicted: Document, labels: LabelSet) -> TimelineCounts:
    """``labels`` are the gold document's. A pair with an event that was missed is not ordered."""
    points = predicted.timeline.points
    found = align_mentions(gold, predicted).to_predicted
    events = {event.id for event in gold.events}
    wanted = {label: _start_order(labels, label) for label in labels.labels}
    pairs = ordered = right = vague = vague_ordered = 0
    for link in gold.relations:
        if link.source not in events or link.target not in events or link.label not in wanted:
            continue
        answer = None
        if (source := found.get(link.source)) and (target := found.get(link.target)):
            answers = (
                name for name, said in _ORDERS.items() if points.entails(source, said, target)
            )
            answer = next(answers, None)
        if wanted[link.label]:
            pairs += 1
            ordered += answer is not None
            right += answer == wanted[link.label]
        else:
            vague += 1
            vague_ordered += answer is not None
    return TimelineCounts(pairs, ordered, right, vague, vague_ordered)


def _start_order(labels: LabelSet, label: str) -> str | None:
    closure, _ = close([Link("a", label, "b")], labels)
    return next((name for name, said in _ORDERS.items() if closure.entails("a", said, "b")), None)
