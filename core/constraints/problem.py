"""Han et al. 2020, Eq. 2, as arrays: the scores, and each constraint bound to its rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from timeloom.core.algebra import LabelSet
from timeloom.core.constraints.ascent import TOLERANCE, Step
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import counted
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.scores import Floats

Ints = NDArray[np.intp]

# A share of fewer pairs is mostly noise (section 7.1).
MIN_PAIRS = 20


@dataclass(frozen=True, eq=False)
class Quota:
    """Eq. 1 in whole numbers: from ``least`` to ``most`` of ``rows`` must take ``label``."""

    constraint: Constraint
    prior: float
    label: int
    rows: Ints
    least: int
    most: int

    def count(self, chosen: Ints) -> int:
        return int(np.count_nonzero(chosen[self.rows] == self.label))

    def excess(self, chosen: Ints) -> int:
        """How many pairs lie between a labelling and the band."""
        count = self.count(chosen)
        return max(self.least - count, count - self.most, 0)


@dataclass(frozen=True, eq=False)
class Problem:
    labels: LabelSet
    scores: Floats  # [pair, label]; minus infinity where a pin rules the label out
    quotas: tuple[Quota, ...]
    pooled: int = 0  # how many of the last rows are the reference pool's

    @cached_property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The quotas that share a type pair, by number."""
        found: dict[tuple[str, str], list[int]] = {}
        for number, quota in enumerate(self.quotas):
            found.setdefault(quota.constraint.triplet[:2], []).append(number)
        return tuple(tuple(numbers) for numbers in found.values())

    def adjusted(self, multipliers: Sequence[float]) -> Floats:
        """The scores of Eq. 4, less a constant: each multiplier added to its label."""
        adjusted = self.scores.copy()
        for quota, multiplier in zip(self.quotas, multipliers, strict=True):
            if multiplier:
                adjusted[quota.rows, quota.label] += multiplier
        return adjusted

    def objective(self, chosen: Ints) -> float:
        return float(
            self.scores.take(np.arange(0, self.scores.size, self.scores.shape[1]) + chosen).sum()
        )


@dataclass(frozen=True, eq=False)
class Solution:
    """What each of the three solvers returns."""

    solver: Solver
    chosen: Ints  # [pair]
    multipliers: tuple[float, ...]  # [quota]
    iterations: int
    converged: bool
    dual_bound: float | None
    trace: tuple[Step, ...] = ()
    timed_out: bool = False
    warnings: tuple[str, ...] = ()


def prior_of(constraint: Constraint, priors: Priors) -> float | None:
    return priors.share(*constraint.triplet) if constraint.prior is None else constraint.prior


def with_priors(settings: Settings, priors: Priors) -> Settings:
    """Each constraint with its prior written out, for scores that have no bundle."""
    written = (replace(item, prior=prior_of(item, priors)) for item in settings.constraints)
    return replace(settings, constraints=tuple(written))


def rows_of(table: PairPool, constraint: Constraint) -> Ints:
    rows = np.flatnonzero(table.source_types == constraint.source_type)
    return rows[np.flatnonzero(table.target_types[rows] == constraint.target_type)]


def pose(table: PairPool, labels: LabelSet, priors: Priors, settings: Settings) -> Problem:
    """Constraints with too few pairs, or with no prior, are left out."""
    quotas = []
    for constraint in settings.constraints:
        label, prior = labels.index(constraint.relation), prior_of(constraint, priors)
        rows = rows_of(table, constraint)
        if prior is not None and len(rows) >= MIN_PAIRS:
            quotas.append(bind(constraint, prior, label, rows, settings.theta))
    return Problem(labels, table.probabilities, tuple(quotas))


def bind(constraint: Constraint, prior: float, label: int, rows: Ints, theta: float) -> Quota:
    least = max(math.ceil((prior - theta - TOLERANCE) * len(rows)), 0)
    most = min(math.floor((prior + theta + TOLERANCE) * len(rows)), len(rows))
    return Quota(constraint, prior, label, rows, least, most)


def find_clashes(problem: Problem) -> dict[int, str]:
    """The quotas that no labelling can meet, by number, each with what stands in its way."""
    clashes = {}
    for group in problem.groups:
        quotas = [problem.quotas[number] for number in group]
        size = len(quotas[0].rows)
        possible = np.isfinite(problem.scores[quotas[0].rows])
        pinned = possible[possible.sum(axis=1) == 1].sum(axis=0).tolist()
        free = size - sum(pinned)
        for number, quota in zip(group, quotas, strict=True):
            held = pinned[quota.label]
            if quota.least > quota.most:
                clashes[number] = (
                    f"No whole number of {size:,} pairs is within θ of the prior. Raise θ."
                )
            elif held > quota.most or held + free < quota.least:
                clashes[number] = f"It clashes with {counted(sum(pinned), 'pinned label')}."
        if any(number in clashes for number in group):
            continue
        needed = sum(max(quota.least - pinned[quota.label], 0) for quota in quotas)
        room = sum(quota.most for quota in quotas)
        if needed > free:
            fault = f"they need {needed:,} of {free:,} {'unpinned ' * (free < size)}pairs"
        elif len(quotas) == len(problem.labels.labels) and room < size:
            fault = f"they cover every label and leave room for only {room:,} of {size:,} pairs"
        else:
            continue
        for number, quota in zip(group, quotas, strict=True):
            others = ", ".join(str(other.constraint) for other in quotas if other is not quota)
            clashes[number] = f"It clashes with {others}: together {fault}."
    return clashes
