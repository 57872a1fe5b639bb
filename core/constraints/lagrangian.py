"""Lagrangian relaxation with no solver: for fixed multipliers, Eq. 4 separates by pair."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from timeloom.core.constraints.ascent import ascend
from timeloom.core.constraints.problem import Ints, Problem, Solution
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.scores import Floats


def relax(problem: Problem, settings: Settings) -> Solution:
    """Han et al. 2020, Algorithm 1. An iteration is linear in the pairs whose multipliers moved."""
    quotas, width = problem.quotas, len(problem.labels.labels)
    blocks = [problem.scores.take(quotas[group[0]].rows, axis=0) for group in problem.groups]
    decoded: dict[int, Ints] = {}
    applied: dict[int, list[float]] = {}
    shares = np.zeros(len(quotas))

    def shares_at(multipliers: Floats) -> Floats:
        current = multipliers.tolist()
        for place, (group, block) in enumerate(zip(problem.groups, blocks, strict=True)):
            bonus = [0.0] * width
            for number in group:
                bonus[quotas[number].label] = current[number]
            if bonus != applied.get(place):
                applied[place], decoded[place] = bonus, (block + bonus).argmax(axis=1)
                counts = np.bincount(decoded[place], minlength=width)
                for number in group:
                    shares[number] = counts[quotas[number].label] / len(block)
        return shares

    ascent = ascend([quota.prior for quota in quotas], shares_at, settings)
    chosen = problem.scores.argmax(axis=1)
    unconstrained = problem.objective(chosen)
    for place, group in enumerate(problem.groups):
        chosen[quotas[group[0]].rows] = decoded[place]
    return Solution(
        solver=Solver.LAGRANGIAN,
        chosen=chosen,
        multipliers=ascent.multipliers,
        iterations=len(ascent.trace),
        converged=ascent.converged,
        dual_bound=min(unconstrained, _dual(problem, chosen, ascent.multipliers)),
        trace=ascent.trace,
    )


def _dual(problem: Problem, chosen: Ints, multipliers: Sequence[float]) -> float:
    """Eq. 4 at its maximum, with each count measured from the edge of the band that its multiplier
    pushes towards. Measured from the prior itself, it would bound only the equality form of Eq. 2.
    """
    return problem.objective(chosen) + sum(
        multiplier * (quota.count(chosen) - (quota.least if multiplier > 0 else quota.most))
        for quota, multiplier in zip(problem.quotas, multipliers, strict=True)
        if multiplier
    )
