"""Judge a solution: how each constraint ended, and what the user must be told."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from timeloom.core.arrays import Ints
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import (
    MIN_PAIRS,
    Problem,
    Solution,
    find_clashes,
    prior_of,
    rows_of,
)
from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus, Report, Share
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.constraints.solvers import optimum
from timeloom.core.constraints.subgradient import within
from timeloom.core.files.messages import counted


def judge(
    table: PairPool,
    baseline: Ints,
    problem: Problem,
    solution: Solution,
    priors: Priors,
    settings: Settings,
) -> Report:
    text_rows = len(baseline) - problem.pooled
    numbers = {bound.constraint: number for number, bound in enumerate(problem.bounds)}
    clashes = find_clashes(problem)
    outcomes = []
    for constraint in settings.constraints:
        number, prior = numbers.get(constraint), prior_of(constraint, priors)
        rows = rows_of(table, constraint) if number is None else problem.bounds[number].rows
        if number is None:
            status, reason = ConstraintStatus.SKIPPED, _why_skipped(len(rows), prior)
        elif number in clashes:
            status, reason = ConstraintStatus.INFEASIBLE, clashes[number]
        else:
            status, reason = _verdict(problem, solution, number, settings)
        label = problem.labels.index(constraint.relation)
        shares = [
            Share(int(np.count_nonzero(labels[part] == label)), len(part))
            for part in (rows[rows < text_rows], rows[rows >= text_rows])
            for labels in (baseline, solution.chosen)
        ]
        multiplier = 0.0 if number is None else solution.multipliers[number]
        outcomes.append(ConstraintOutcome(constraint, prior, status, reason, multiplier, *shares))
    objective = problem.objective(solution.chosen)
    feasible = not any(outcome.status is ConstraintStatus.INFEASIBLE for outcome in outcomes)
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
        warnings=solution.warnings + outcome_warnings(solution, outcomes, settings),
        find_optimum=find_optimum,
    )


def _why_skipped(pairs: int, prior: float | None) -> str:
    if prior is None:
        return "There is no prior for these two types. Give one."
    return f"It has {counted(pairs, 'pair')}, and a share needs at least {MIN_PAIRS}."


def _verdict(
    problem: Problem, solution: Solution, number: int, settings: Settings
) -> tuple[ConstraintStatus, str]:
    bound = problem.bounds[number]
    if not bound.excess(solution.chosen):
        return ConstraintStatus.MET, ""
    share = bound.count(solution.chosen) / len(bound.rows)
    missed = f"The share is {share:.1%} and the prior {bound.prior:.1%}"
    if solution.timed_out:
        return ConstraintStatus.NOT_MET, f"{missed}: the solver ran out of time."
    if solution.solver is not Solver.LAGRANGIAN:
        # Proved, and not for want of pairs: hard constraints stand in the way, perhaps by way of
        # other constraints that are at their limit.
        tight = [
            str(other.constraint)
            for other in problem.bounds
            if other is not bound and not other.least < other.count(solution.chosen) < other.most
        ]
        pins = [] if np.isfinite(problem.scores).all() else ["the pinned labels"]
        rivals = [*["consistency"] * settings.consistent, *pins, *tight]
        return ConstraintStatus.INFEASIBLE, f"It clashes with {' and '.join(rivals)}."
    if within(solution.trace[-1].gaps[number], settings.theta):
        return (
            ConstraintStatus.NOT_MET,
            f"{missed}: it was within θ until the labels were made consistent.",
        )
    return ConstraintStatus.NOT_MET, f"{missed} after {counted(solution.iterations, 'iteration')}."


def outcome_warnings(
    solution: Solution, outcomes: Sequence[ConstraintOutcome], settings: Settings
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
        if outcome.status is not ConstraintStatus.MET
    ]
    return tuple(warnings)
