"""Compute bootstrap intervals over documents, and McNemar's test."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.metrics.counts import Counts

RESAMPLES = 2_000
_Key = TypeVar("_Key")


class Interval(NamedTuple):
    """A 95% percentile interval."""

    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Discordance:
    """The items that only the second system gets right, and those that only the first does."""

    fixed: int = 0
    broken: int = 0

    def __add__(self, other: Discordance) -> Discordance:
        return Discordance(self.fixed + other.fixed, self.broken + other.broken)

    @property
    def p_value(self) -> float:
        return mcnemar(self.fixed, self.broken)


def mcnemar(fixed: int, broken: int) -> float:
    """McNemar's exact test, two-sided: a binomial test of the discordant items."""
    trials = fixed + broken
    base = math.lgamma(trials + 1) - trials * math.log(2)
    tail = math.fsum(
        math.exp(base - math.lgamma(heads + 1) - math.lgamma(trials - heads + 1))
        for heads in range(min(fixed, broken) + 1)
    )
    return min(1.0, 2 * tail)


def discordance(first: Mapping[_Key, bool], second: Mapping[_Key, bool]) -> Discordance:
    """Compare which items each system gets right.

    Both hold every gold item, so an item that only one holds is its own invention, and the other
    is right to lack it.
    """
    verdicts = [(first.get(key, True), second.get(key, True)) for key in {*first, *second}]
    return Discordance(verdicts.count((False, True)), verdicts.count((True, False)))


def bootstrap(documents: Sequence[Counts], *, macro: bool = False) -> Interval | None:
    """The interval of F1, from each document's counts. One document gives no interval."""
    return _interval(_resampled_f1(documents, macro)) if _several(documents) else None


def bootstrap_difference(
    first: Sequence[Counts], second: Sequence[Counts], *, macro: bool = False
) -> Interval | None:
    """The interval of the second's F1 less the first's, both on the same resampled documents."""
    if not _several(first) or not _several(second):
        return None
    return _interval(_resampled_f1(second, macro) - _resampled_f1(first, macro))


def _several(documents: Sequence[Counts]) -> bool:
    return sum(bool(counts.predicted or counts.gold) for counts in documents) > 1


def _interval(values: Floats) -> Interval:
    low, high = np.quantile(values[~np.isnan(values)], [0.025, 0.975])
    return Interval(float(low), float(high))


def _resampled_f1(documents: Sequence[Counts], macro: bool) -> Floats:
    """NaN for a resample that drew nothing to score."""
    table = np.array([(c.correct, c.predicted, c.found, c.gold) for c in documents], dtype=float)
    weights = _weights(len(documents))
    scored = weights @ (table[:, 1] + table[:, 3] > 0)
    f1 = _divide(weights @ _f1(table), scored) if macro else _f1(weights @ table)
    return np.where(scored > 0, f1, np.nan)


@lru_cache(maxsize=2)
def _weights(documents: int) -> Floats:
    """[resample, document]: how often each is drawn. Seeded, so a score's interval never moves."""
    generator = np.random.default_rng(0)
    return generator.multinomial(documents, [1 / documents] * documents, RESAMPLES).astype(float)


def _f1(table: Floats) -> Floats:
    precision, recall = _divide(table[:, 0], table[:, 1]), _divide(table[:, 2], table[:, 3])
    return _divide(2 * precision * recall, precision + recall)


def _divide(top: Floats, bottom: Floats) -> Floats:
    quotient: Floats = np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
    return quotient
