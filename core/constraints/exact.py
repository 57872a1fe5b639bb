"""Solve Han et al. 2020, Eq. 2, exactly, together with consistency.

The bounds alone are a transportation problem, whose linear relaxation is already whole unless
``*`` makes type pairs cross, as (A, *) and (*, B) do. Split pairs are then made whole.
Consistency is added by cutting planes: on the relaxation while that finds any, then on the
integer program.
"""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints import backends
from timeloom.core.constraints.cuts import Cut, Separator
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.problem import Problem, Solution
from timeloom.core.constraints.program import encode, settle_pool
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.relations.repair import repair_all

_WHOLE = 1e-5


def solve_exactly(problem: Problem, networks: Sequence[PairGraph], settings: Settings) -> Solution:
    """If the bounds cannot all be met, the answer misses them by as few pairs as it can."""
    run = _CuttingPlanes(settle_pool(problem), networks, settings)
    proved = run.search()
    chosen = run.values.argmax(axis=1) if proved else run.best_so_far(problem)
    return Solution(
        solver=run.solver,
        chosen=chosen,
        multipliers=run.multipliers,
        iterations=run.programs,
        converged=proved,
        dual_bound=None if run.elastic or np.isinf(run.bound) else run.bound,
        timed_out=not proved,
        warnings=tuple(run.warnings),
    )


class _CuttingPlanes:
    def __init__(self, problem: Problem, networks: Sequence[PairGraph], settings: Settings) -> None:
        self.problem, self.networks, self.settings = problem, networks, settings
        self.solver = settings.solver
        self.values: Floats = np.eye(problem.scores.shape[1])[problem.scores.argmax(axis=1)]
        self.multipliers = (0.0,) * len(problem.bounds)
        self.bound = problem.objective(problem.scores.argmax(axis=1))
        self.elastic = False
        self.programs = 0
        self.warnings: list[str] = []

    def search(self) -> bool:
        """Whether ``values`` was proved to be the optimum in time."""
        deadline = time.monotonic() + self.settings.time_limit
        separator = Separator(self.networks, self.problem.labels)
        cuts = dict.fromkeys(separator.triangles(self.values))
        whole = np.zeros(0, dtype=np.intp)
        while (seconds := deadline - time.monotonic()) > 0:
            if cuts or self.problem.bounds:
                answer = self._solve(list(cuts), whole, seconds)
                if answer.infeasible and self.problem.bounds and not self.elastic:
                    self.elastic = True
                    continue
                if not answer.optimal:
                    return False
            split = np.flatnonzero(self.values.max(axis=1) < 1 - _WHOLE)
            broken = separator.triangles(self.values)
            if not len(split) and not broken:
                broken = separator.chains(self.values.argmax(axis=1))
                if not broken:
                    return True
            if not broken or len(whole):
                # Once the pairs in cuts are whole, the rest are a transportation problem again.
                width = self.values.shape[1]
                tied = [variable // width for cut in cuts for variable in cut.premises]
                whole = np.unique(np.concatenate([whole, split, np.array(tied, dtype=np.intp)]))
            cuts.update(dict.fromkeys(broken))
        return False

    def best_so_far(self, problem: Problem) -> Ints:
        """The better of the last answer and Algorithm 1's, each made consistent."""
        relaxed = relax(problem, Settings(theta=self.settings.theta))
        guides = (
            problem.adjusted(self.multipliers) + self.values,
            problem.adjusted(self.multipliers),
            problem.adjusted(relaxed.multipliers),
        )
        return min(
            (repair_all(self.networks, scores, problem.labels)[0] for scores in guides),
            key=lambda chosen: (
                sum(bound.excess(chosen) for bound in problem.bounds),
                -problem.objective(chosen),
            ),
        )

    def _solve(self, cuts: Sequence[Cut], whole: Ints, seconds: float) -> backends.SolverResult:
        encoding = encode(self.problem, cuts, whole, elastic=self.elastic)
        answer = self._call(encoding.program, seconds)
        self.programs += 1
        if np.isfinite(answer.bound):
            self.bound = min(self.bound, encoding.offset + answer.bound)
        if answer.values is not None:
            self.values = encoding.values(answer.values, self.problem.scores.shape[1])
        if answer.prices is not None:
            upper, lower = answer.prices[: 2 * len(self.problem.bounds)].reshape(-1, 2).T
            # A missed bound is priced at its penalty, though 1 already outweighs any probability.
            limit = 1.0 if self.elastic else np.inf
            self.multipliers = tuple(np.clip(lower - upper, -limit, limit).round(9).tolist())
        return answer

    def _call(self, program: backends.Program, seconds: float) -> backends.SolverResult:
        if self.solver is Solver.GUROBI:
            try:
                return backends.run_gurobi(program, seconds)
            except backends.GurobiUnavailableError as error:
                self.solver = Solver.HIGHS
                self.warnings.append(f"Finished on HiGHS, not Gurobi: {error}.")
        return backends.run_highs(program, seconds)
