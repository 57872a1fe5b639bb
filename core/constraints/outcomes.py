"""Judging a solution: how each constraint ended, and what the user must be told."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from timeloom.core.constraints.ascent import within
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import (
    MIN_PAIRS,
    Ints,
    Problem,
    Solution,
    find_clashes,
    prior_of,
    rows_of,
)
from timeloom.core.constraints.report import Outcome, Report, Share, Status, counted
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.constraints.solvers import optimum


def judge(
    table: PairPool,
    baseline: Ints,
    problem: Problem,
    solution: Solution,
    priors: Priors,
    settings: Settings,
) -> Report:
    text_rows = len(baseline) - problem.pooled
    numbers = {quota.constraint: number for number, quota in enumerate(problem.quotas)}
    clashes = find_clashes(problem)
    outcomes = []
    for constraint in settings.constraints:
        number, prior = numbers.get(constraint), prior_of(constraint, priors)
        rows = rows_of(table, constraint) if number is None else problem.quotas[number].rows
        if number is None:
            status, reason = Status.SKIPPED, _why_skipped(len(rows), prior)
        elif number in clashes:
            status, reason = Status.INFEASIBLE, clashes[number]
        else:
            status, reason = _verdict(problem, solution, number, settings.theta)
        label = problem.labels.index(constraint.relation)
        shares = [
            Share(int(np.count_nonzero(labels[part] == label)), len(part))
            for part in (rows[rows < text_rows], rows[rows >= text_rows])
            for labels in (baseline, solution.chosen)
        ]
        multiplier = 0.0 if number is None else solution.multipliers[number]
        outcomes.append(Outcome(constraint, prior, status, reason, multiplier, *shares))
    objective = problem.objective(solution.chosen)
    feasible = not any(outcome.status is Status.INFEASIBLE for outcome in outcomes)
    find_optimum: Callable[[], float | None] | None
    if solution.solver is Solver.LAGRANGIAN:
        find_optimum = partial(optimum, problem, settings.time_limit)
    else:
        find_optimum = partial(float, objective) if solution.converged and feasible else None
    return Report(
        solver=solution.solver,
        scope=settings.scope,
        theta=settings.theta,
        consistent=settings.consistent,
        outcomes=tuple(outcomes),
        trace=solution.trace,
        iterations=solution.iterations,
        converged=solution.converged,
        timed_out=solution.timed_out,
        objective=objective,
        dual_bound=solution.dual_bound if feasible else None,
        warnings=solution.warnings + _warnings(solution, outcomes, settings),
        find_optimum=find_optimum,
    )


def _why_skipped(pairs: int, prior: float | None) -> str:
    if prior is None:
        return "There is no prior for these two types. Give one."
    return f"It has {counted(pairs, 'pair')}, and a share needs at least {MIN_PAIRS}."


def _verdict(problem: Problem, solution: Solution, number: int, theta: float) -> tuple[Status, str]:
    quota = problem.quotas[number]
    if not quota.excess(solution.chosen):
        return Status.MET, ""
    share = quota.count(solution.chosen) / len(quota.rows)
    missed = f"The share is {share:.1%} and the prior {quota.prior:.1%}"
    if solution.timed_out:
        return Status.NOT_MET, f"{missed}: the solver ran out of time."
    if solution.solver is not Solver.LAGRANGIAN:
        # Proved, and not for want of pairs: hard constraints stand in the way, perhaps by way of
        # other constraints that are at their limit.
        tight = [
            str(other.constraint)
            for other in problem.quotas
            if other is not quota and not other.least < other.count(solution.chosen) < other.most
        ]
        pins = [] if np.isfinite(problem.scores).all() else ["the pinned labels"]
        return Status.INFEASIBLE, f"It clashes with {' and '.join(['consistency', *pins, *tight])}."
    if within(solution.trace[-1].gaps[number], theta):
        return Status.NOT_MET, f"{missed}: it was within θ until the labels were made consistent."
    return Status.NOT_MET, f"{missed} after {counted(solution.iterations, 'iteration')}."


def _warnings(
    solution: Solution, outcomes: Sequence[Outcome], settings: Settings
) -> tuple[str, ...]:
    warnings = []
    if solution.timed_out:
        warnings.append(
            f"The solver reached its time limit of {settings.time_limit:g} s. This is the best "
            f"{'consistent ' * settings.consistent}answer found, not a proved optimum."
        )
    elif not solution.converged:
        warnings.append(
            f"The constraints did not converge in {counted(solution.iterations, 'iteration')}."
        )
    warnings += [
        f"The constraint {outcome.constraint} is {outcome.status}. {outcome.reason}"
        for outcome in outcomes
        if outcome.status is not Status.MET
    ]
    return tuple(warnings)
