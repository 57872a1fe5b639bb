"""Pose Han et al. 2020, Eq. 2, as arrays: the scores, and each constraint bound to its rows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.constraints.subgradient import TOLERANCE, Iteration
from timeloom.core.constraints.type_matching import matching
from timeloom.core.files.messages import counted
from timeloom.core.relations.algebra import LabelSet

# A share of fewer pairs is mostly noise (section 7.1).
MIN_PAIRS = 20


@dataclass(frozen=True, eq=False)
class CountBound:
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
    bounds: tuple[CountBound, ...]
    pooled: int = 0  # how many of the last rows are the reference pool's

    @cached_property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The bounds that share a type pair, by number."""
        found: dict[tuple[str, str], list[int]] = {}
        for number, bound in enumerate(self.bounds):
            found.setdefault(bound.constraint.triplet[:2], []).append(number)
        return tuple(tuple(numbers) for numbers in found.values())

    @cached_property
    def cells(self) -> tuple[tuple[tuple[int, ...], Ints], ...]:
        """Split the bounded rows by the bounds that cover them: (bound numbers, rows) for each.

        Without ``*`` no type pairs overlap, and the cells are the groups.
        """
        covering: list[tuple[int, ...]] = [()]
        places = np.zeros(len(self.scores), dtype=np.intp)
        for group in self.groups:
            rows = self.bounds[group[0]].rows
            split = np.bincount(places[rows], minlength=len(covering)) > 0
            places[rows] = (len(covering) - 1 + np.cumsum(split))[places[rows]]
            covering += [covering[place] + group for place in np.flatnonzero(split)]
        filled = np.flatnonzero(np.bincount(places)).tolist()
        return tuple((covering[at], np.flatnonzero(places == at)) for at in filled if at)

    def adjusted(self, multipliers: Sequence[float]) -> Floats:
        """The scores of Eq. 4, less a constant: each multiplier added to its label."""
        adjusted = self.scores.copy()
        for bound, multiplier in zip(self.bounds, multipliers, strict=True):
            if multiplier:
                adjusted[bound.rows, bound.label] += multiplier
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
    multipliers: tuple[float, ...]  # [bound]
    iterations: int
    converged: bool
    dual_bound: float | None
    trace: tuple[Iteration, ...] = ()
    timed_out: bool = False
    warnings: tuple[str, ...] = ()


def prior_of(constraint: Constraint, priors: Priors) -> float | None:
    return priors.share(*constraint.triplet) if constraint.prior is None else constraint.prior


def with_priors(settings: Settings, priors: Priors) -> Settings:
    """Each constraint with its prior written out, for scores that have no bundle."""
    written = (replace(item, prior=prior_of(item, priors)) for item in settings.constraints)
    return replace(settings, constraints=tuple(written))


def rows_of(table: PairPool, constraint: Constraint) -> Ints:
    if (types := constraint.triplet[:2]) not in table.rows:
        rows = np.flatnonzero(matching(types[0], table.source_types))
        table.rows[types] = rows[matching(types[1], table.target_types[rows])]
    return table.rows[types]


def adjust(table: PairPool, labels: LabelSet, multipliers: Mapping[Constraint, float]) -> Floats:
    """Add each multiplier to its label's score, on the pairs that its constraint covers."""
    scores = table.probabilities.copy()
    for constraint, multiplier in multipliers.items():
        scores[rows_of(table, constraint), labels.index(constraint.relation)] += multiplier
    return scores


def pose(
    table: PairPool, labels: LabelSet, priors: Priors, settings: Settings, fewest: int = MIN_PAIRS
) -> Problem:
    """Constraints with too few pairs, or with no prior, are left out."""
    bounds = []
    for constraint in settings.constraints:
        label, prior = labels.index(constraint.relation), prior_of(constraint, priors)
        rows = rows_of(table, constraint)
        if prior is not None and len(rows) >= fewest:
            bounds.append(bind(constraint, prior, label, rows, settings.theta))
    return Problem(labels, table.probabilities, tuple(bounds))


def bind(constraint: Constraint, prior: float, label: int, rows: Ints, theta: float) -> CountBound:
    least = max(math.ceil((prior - theta - TOLERANCE) * len(rows)), 0)
    most = min(math.floor((prior + theta + TOLERANCE) * len(rows)), len(rows))
    return CountBound(constraint, prior, label, rows, least, most)


def find_clashes(problem: Problem) -> dict[int, str]:
    """The bounds that no labelling can meet, by number, each with what stands in its way."""
    clashes = {}
    for group in problem.groups:
        bounds = [problem.bounds[number] for number in group]
        size = len(bounds[0].rows)
        possible = np.isfinite(problem.scores[bounds[0].rows])
        pinned = possible[possible.sum(axis=1) == 1].sum(axis=0).tolist()
        free = size - sum(pinned)
        for number, bound in zip(group, bounds, strict=True):
            held = pinned[bound.label]
            if bound.least > bound.most:
                clashes[number] = (
                    f"No whole number of {size:,} pairs is within θ of the prior. Raise θ."
                )
            elif held > bound.most or held + free < bound.least:
                clashes[number] = f"It clashes with {counted(sum(pinned), 'pinned label')}."
        if any(number in clashes for number in group):
            continue
        needed = sum(max(bound.least - pinned[bound.label], 0) for bound in bounds)
        room = sum(bound.most for bound in bounds)
        if needed > free:
            fault = f"they need {needed:,} of {free:,} {'unpinned ' * (free < size)}pairs"
        elif len(bounds) == len(problem.labels.labels) and room < size:
            fault = f"they cover every label and leave room for only {room:,} of {size:,} pairs"
        else:
            continue
        for number, bound in zip(group, bounds, strict=True):
            others = ", ".join(str(other.constraint) for other in bounds if other is not bound)
            clashes[number] = f"It clashes with {others}: together {fault}."
    return _overlap_clashes(problem) | clashes


def _overlap_clashes(problem: Problem) -> dict[int, str]:
    """Find two bounds of different type pairs that want more of their shared rows than there is."""
    shared: Counter[tuple[int, int]] = Counter()
    for numbers, rows in problem.cells:
        shared.update(dict.fromkeys(permutations(numbers, 2), len(rows)))
    clashes = {}
    for (one, other), size in shared.items():
        first, second = problem.bounds[one], problem.bounds[other]
        needed = first.least - (len(first.rows) - size)
        room = second.most if first.label == second.label else len(second.rows) - second.least
        if needed > room and first.constraint.triplet[:2] != second.constraint.triplet[:2]:
            for number, rival in ((one, second), (other, first)):
                clashes[number] = (
                    f"It clashes with {rival.constraint} over the {size:,} pairs that both cover."
                )
    return clashes
