"""Hold scores as counts, which add up over documents."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    """``correct`` of the ``predicted`` items are among the ``gold`` ones.

    A score by closure checks each side against the other, so it gives the number of gold items
    found apart, as ``recalled``. A ratio over nothing is 0.
    """

    correct: int = 0
    predicted: int = 0
    gold: int = 0
    recalled: int | None = None

    @classmethod
    def share(cls, part: int, whole: int) -> Counts:
        """A plain share, such as an accuracy: its precision, recall and F1 are all the same."""
        return cls(part, whole, whole)

    def __add__(self, other: Counts) -> Counts:
        apart = self.recalled is not None or other.recalled is not None
        return Counts(
            self.correct + other.correct,
            self.predicted + other.predicted,
            self.gold + other.gold,
            self.found + other.found if apart else None,
        )

    @property
    def found(self) -> int:
        """How many of the gold items count towards recall."""
        return self.correct if self.recalled is None else self.recalled

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.found / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def total(counts: Iterable[Counts]) -> Counts:
    return sum(counts, Counts())


def macro_f1(counts: Iterable[Counts]) -> float:
    """The mean F1 of the parts that have anything to score."""
    scores = [part.f1 for part in counts if part.predicted or part.gold]
    return sum(scores) / len(scores) if scores else 0.0
