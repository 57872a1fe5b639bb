"""Turn pair scores into labelled relations, under distributional and hard constraints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from timeloom.core.arrays import Ints
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.changes import explain_changes
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.outcomes import judge
from timeloom.core.constraints.pair_rows import PairRows
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import MIN_PAIRS, Problem, Solution, adjust, pose
from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Scope, Settings, Solver
from timeloom.core.constraints.solvers import Repairs, make_consistent, solve
from timeloom.core.document import Relation
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.relations.pair_graph import PairGraph


@dataclass(frozen=True, eq=False)
class LabelledRelations:
    relations: tuple[Relation, ...]
    report: Report


class JointProblem:
    """One or more documents that are solved together, with the pool if there is one.

    Decoding and tuning both take their labels from ``solve``.
    """

    def __init__(
        self, layouts: Sequence[PairRows], pool: PairPool | None, bias: Bias | None = None
    ) -> None:
        """The documents have had ``bias`` applied already, and here the pool gets it too."""
        if pool and bias:
            pool = replace(pool, probabilities=bias.apply(pool.probabilities, layouts[0].labels))
        self.layouts, self._bias = layouts, bias
        self.starts: list[int] = np.cumsum([0, *(len(item.pairs) for item in layouts)]).tolist()
        self.table = join_tables([*(item.table() for item in layouts), *([pool] if pool else [])])
        self._repairs: Repairs = {}

    @cached_property
    def _graphs(self) -> list[PairGraph]:
        return [item.network(at) for item, at in zip(self.layouts, self.starts, strict=False)]

    def solve(
        self, priors: Priors, settings: Settings, fewest: int = MIN_PAIRS
    ) -> tuple[Problem, Solution]:
        """A constraint with under ``fewest`` pairs is skipped."""
        problem = pose(self.table, self.layouts[0].labels, priors, settings, fewest)
        problem = replace(problem, pooled=len(self.table.probabilities) - self.starts[-1])
        graphs = self._graphs if settings.consistent else []
        return problem, solve(problem, graphs, settings, self._repairs)

    def label(self, priors: Priors, settings: Settings, scope: Scope) -> list[LabelledRelations]:
        """Label each document, and report on it."""
        problem, solution = self.solve(priors, settings)
        report = judge(self.table, self._baseline, problem, solution, priors, settings)
        report = replace(report, bias=self._bias, scope=scope)
        return [
            _labelled(layout, solution.chosen[start:end], report)
            for layout, (start, end) in zip(self.layouts, pairwise(self.starts), strict=True)
        ]

    @cached_property
    def _baseline(self) -> Ints:
        baseline: Ints = self.table.probabilities.argmax(axis=1)
        for layout, start in zip(self.layouts, self.starts, strict=False):
            best = layout.probabilities.argmax(axis=1)
            baseline[start : start + len(best)] = best
        return baseline


def infer(
    layouts: Sequence[PairRows],
    priors: Priors,
    pool: PairPool | None,
    settings: Settings,
    bias: Bias | None = None,
) -> list[LabelledRelations]:
    """Label one or more documents together, and report on each."""
    joint = JointProblem(layouts, pool if settings.constraints else None, bias)
    return joint.label(priors, settings, Scope.REFERENCE if pool else Scope.INPUT)


def fit_multipliers(
    table: PairPool, labels: LabelSet, priors: Priors, settings: Settings
) -> Report:
    """Algorithm 1 over a whole collection's pairs, for ``infer_with`` to apply to each document.

    The report's shares are those before the documents are made consistent.
    """
    settings = replace(settings, solver=Solver.LAGRANGIAN, scope=Scope.INPUT)
    problem = pose(table, labels, priors, settings)
    baseline = table.probabilities.argmax(axis=1)
    solution = relax(problem, settings)
    report = judge(table, baseline, problem, solution, priors, settings)
    # Without the arrays it is small enough to send along with every document.
    return replace(report, find_optimum=None)


def infer_with(layout: PairRows, fitted: Report) -> LabelledRelations:
    """Label one document with its collection's multipliers held fixed."""
    multipliers = {outcome.constraint: outcome.multiplier for outcome in fitted.outcomes}
    scores = adjust(layout.table(), layout.labels, multipliers)
    solution = make_consistent(
        Problem(layout.labels, scores, ()),
        [layout.network(0)] if fitted.consistent else [],
        Solution(Solver.LAGRANGIAN, scores.argmax(axis=1), (), 0, fitted.converged, None),
    )
    report = replace(fitted, warnings=fitted.warnings + solution.warnings)
    return _labelled(layout, solution.chosen, report)


def join_tables(tables: Sequence[PairPool]) -> PairPool:
    return PairPool(
        np.concatenate([table.source_types for table in tables]),
        np.concatenate([table.target_types for table in tables]),
        np.concatenate([table.probabilities for table in tables]),
    )


def _labelled(layout: PairRows, chosen: Ints, report: Report) -> LabelledRelations:
    names = layout.labels.labels
    relations = tuple(
        link
        if link.label == (label := names[number])
        else Relation(link.source, link.target, label, link.label, link.scores, link.provenance)
        for link, number in zip(layout.baseline, chosen.tolist(), strict=False)
    )
    multipliers = {outcome.constraint: outcome.multiplier for outcome in report.outcomes}
    return LabelledRelations(
        relations,
        replace(
            report,
            pairs=len(relations),
            changes=explain_changes(layout, chosen, multipliers),
            warnings=report.warnings + layout.warnings,
        ),
    )
