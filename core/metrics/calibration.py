"""Measure the expected calibration error of confidences."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from timeloom.core.metrics.alignment import AlignedPair

BINS = 10


class Bin(NamedTuple):
    """The predictions whose confidence falls in one tenth of the scale."""

    size: int
    confidence: float
    accuracy: float


def reliability(outcomes: Iterable[tuple[float, bool]]) -> list[Bin]:
    """Bins of (confidence, whether it was right), without the empty ones."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
    for confidence, right in outcomes:
        bins[min(max(int(confidence * BINS), 0), BINS - 1)].append((confidence, right))
    return [
        Bin(len(rows), *(sum(column) / len(rows) for column in zip(*rows, strict=True)))
        for rows in bins
        if rows
    ]


def calibration_error(outcomes: Iterable[tuple[float, bool]]) -> float | None:
    """Expected calibration error: the mean gap between a bin's confidence and its accuracy."""
    bins = reliability(outcomes)
    gaps = sum(part.size * abs(part.confidence - part.accuracy) for part in bins)
    return gaps / sum(part.size for part in bins) if bins else None


def pair_confidence(pair: AlignedPair) -> float | None:
    """The model's probability for the label that the pair was given."""
    return pair.link.scores.get(pair.link.label) if pair.link and pair.link.scores else None


def pair_outcomes(pairs: Iterable[AlignedPair]) -> list[tuple[float, bool]]:
    """For the pairs that both sides label."""
    return [
        (confidence, pair.right)
        for pair in pairs
        if pair.gold is not None and (confidence := pair_confidence(pair)) is not None
    ]
