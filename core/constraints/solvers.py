"""Solve a problem with any of the three solvers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.problem import Problem, Solution, find_clashes
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.constraints.subgradient import within
from timeloom.core.files.messages import counted
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.relations.repair import repair_all

# Consistent labels, by the multipliers that adjusted their scores.
Repairs = dict[tuple[tuple[tuple[str, str, str], float], ...], Solution]


def solve(
    problem: Problem,
    networks: Sequence[PairGraph],
    settings: Settings,
    repairs: Repairs | None = None,
) -> Solution:
    """``networks`` are the documents whose labels must be consistent.

    ``repairs`` holds those of the last call on the same scores, and is left holding this one's.
    """
    if settings.solver is Solver.LAGRANGIAN:
        kept = repairs if networks and repairs is not None else {}
        return _relax_and_repair(problem, networks, settings, kept)
    # SciPy and the solvers take longer to import than a whole default run.
    from timeloom.core.constraints.exact import solve_exactly

    return solve_exactly(problem, networks, settings)


def _relax_and_repair(
    problem: Problem, networks: Sequence[PairGraph], settings: Settings, repairs: Repairs
) -> Solution:
    """Algorithm 1 stops at the band's edge, so the repair can nudge a share back out.

    A text that is smaller than its pool nudges it only a little, and one more run, aimed at the
    inner half of the band, then leaves room. Its result stands only if it meets every constraint.
    """

    def met(solution: Solution) -> bool:
        return solution.converged and not any(q.excess(solution.chosen) for q in problem.bounds)

    def repaired(relaxed: Solution) -> Solution:
        pulls = zip(problem.bounds, relaxed.multipliers, strict=True)
        key = tuple((bound.constraint.triplet, pull) for bound, pull in pulls if pull)
        found = repairs.get(key) or earlier.get(key) or make_consistent(problem, networks, relaxed)
        repairs[key] = found
        return replace(relaxed, chosen=found.chosen, warnings=found.warnings)

    earlier = repairs.copy()
    repairs.clear()
    first = repaired(relax(problem, settings))
    if met(first) or not first.converged or 2 * problem.pooled < len(problem.scores):
        return first
    inner = relax(problem, replace(settings, theta=settings.theta / 2))
    inside = all(within(gap, settings.theta) for gap in inner.trace[-1].gaps)
    second = repaired(replace(inner, converged=inside))
    return second if met(second) else first


def make_consistent(problem: Problem, networks: Sequence[PairGraph], relaxed: Solution) -> Solution:
    """Repair each document on the scores that the multipliers have adjusted."""
    if not networks:
        return relaxed
    chosen, dead_ends = repair_all(networks, problem.adjusted(relaxed.multipliers), problem.labels)
    warning = (
        f"No label of this scheme is consistent for {counted(dead_ends, 'pair')}. A scheme needs "
        "a label such as VAGUE for pairs that its other labels do not fit."
    )
    return replace(relaxed, chosen=chosen, warnings=(warning,) if dead_ends else ())


def optimum(problem: Problem, time_limit: float) -> float | None:
    """Of Eq. 2 without consistency. None if it is infeasible or takes too long."""
    if not problem.bounds:
        return problem.objective(problem.scores.argmax(axis=1))
    if find_clashes(problem):
        return None
    solution = solve(problem, (), Settings(solver=Solver.HIGHS, time_limit=time_limit))
    met = solution.converged and not any(q.excess(solution.chosen) for q in problem.bounds)
    return problem.objective(solution.chosen) if met else None
