"""Run Lagrangian relaxation with no solver: for fixed multipliers, Eq. 4 separates by pair."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints.problem import Problem, Solution
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.constraints.subgradient import run_subgradient


def relax(problem: Problem, settings: Settings) -> Solution:
    """Han et al. 2020, Algorithm 1. An iteration is linear in the pairs whose multipliers moved."""
    bounds, width = problem.bounds, len(problem.labels.labels)
    blocks = [problem.scores.take(rows, axis=0) for _, rows in problem.cells]
    sizes = np.array([len(bound.rows) for bound in bounds])
    counts = np.zeros((len(blocks), len(bounds)))  # [cell, bound]
    decoded: dict[int, Ints] = {}
    applied: dict[int, list[float]] = {}

    def shares_at(multipliers: Floats) -> Floats:
        current = multipliers.tolist()
        for place, ((numbers, _), block) in enumerate(zip(problem.cells, blocks, strict=True)):
            bonus = [0.0] * width
            for number in numbers:
                bonus[bounds[number].label] += current[number]
            if bonus != applied.get(place):
                applied[place], decoded[place] = bonus, (block + bonus).argmax(axis=1)
                by_label = np.bincount(decoded[place], minlength=width)
                for number in numbers:
                    counts[place, number] = by_label[bounds[number].label]
        shares: Floats = counts.sum(axis=0) / sizes
        return shares

    run = run_subgradient([bound.prior for bound in bounds], shares_at, settings)
    chosen = problem.scores.argmax(axis=1)
    unconstrained = problem.objective(chosen)
    for place, (_, rows) in enumerate(problem.cells):
        chosen[rows] = decoded[place]
    return Solution(
        solver=Solver.LAGRANGIAN,
        chosen=chosen,
        multipliers=run.multipliers,
        iterations=len(run.trace),
        converged=run.converged,
        dual_bound=min(unconstrained, _dual(problem, chosen, run.multipliers)),
        trace=run.trace,
    )


def _dual(problem: Problem, chosen: Ints, multipliers: Sequence[float]) -> float:
    """Eq. 4 at its maximum, with each count measured from the edge of the band that its multiplier
    pushes towards. Measured from the prior itself, it would bound only the equality form of Eq. 2.
    """
    return problem.objective(chosen) + sum(
        multiplier * (bound.count(chosen) - (bound.least if multiplier > 0 else bound.most))
        for bound, multiplier in zip(problem.bounds, multipliers, strict=True)
        if multiplier
    )
