"""From pair scores to labelled relations, under distributional and hard constraints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from timeloom.core.algebra import LabelSet
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.changes import explain_changes
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.outcomes import judge
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import Ints, Problem, Solution, pose, rows_of
from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Scope, Settings, Solver
from timeloom.core.constraints.sheet import Sheet
from timeloom.core.constraints.solvers import make_consistent, solve
from timeloom.core.document import Provenance, Relation


@dataclass(frozen=True, eq=False)
class Labelled:
    relations: tuple[Relation, ...]
    report: Report


def infer(
    sheets: Sequence[Sheet],
    priors: Priors,
    pool: PairPool | None,
    settings: Settings,
    bias: Bias | None = None,
) -> list[Labelled]:
    """Solve one or more documents together with the pool, if there is one.

    The sheets have had ``bias`` applied already, and here the pool gets it too.
    """
    labels = sheets[0].labels
    starts = np.cumsum([0, *(len(sheet.pairs) for sheet in sheets)]).tolist()
    if pool and bias:
        pool = replace(pool, probabilities=bias.apply(pool.probabilities, labels))
    pools = [pool] if pool and settings.constraints else []
    table = join_tables([*(sheet.table() for sheet in sheets), *pools])
    pooled = len(table.probabilities) - starts[-1]
    problem = replace(pose(table, labels, priors, settings), pooled=pooled)
    networks = [s.network(at) for s, at in zip(sheets, starts, strict=False) if settings.consistent]
    solution = solve(problem, networks, settings)

    baseline = table.probabilities.argmax(axis=1)
    for sheet, start in zip(sheets, starts, strict=False):
        baseline[start : start + len(sheet.probabilities)] = sheet.probabilities.argmax(axis=1)
    report = judge(table, baseline, problem, solution, priors, settings)
    report = replace(report, bias=bias, scope=Scope.REFERENCE if pool else Scope.INPUT)
    return [
        _labelled(sheet, solution.chosen[start:end], report)
        for sheet, start, end in zip(sheets, starts, starts[1:], strict=False)
    ]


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


def infer_with(sheet: Sheet, fitted: Report) -> Labelled:
    """Label one document with its collection's multipliers held fixed."""
    table = sheet.table()
    scores = table.probabilities
    for outcome in fitted.outcomes:
        label = sheet.labels.index(outcome.constraint.relation)
        scores[rows_of(table, outcome.constraint), label] += outcome.multiplier
    solution = make_consistent(
        Problem(sheet.labels, scores, ()),
        [sheet.network(0)] if fitted.consistent else [],
        Solution(Solver.LAGRANGIAN, scores.argmax(axis=1), (), 0, fitted.converged, None),
    )
    report = replace(fitted, warnings=fitted.warnings + solution.warnings)
    return _labelled(sheet, solution.chosen, report)


def join_tables(tables: Sequence[PairPool]) -> PairPool:
    return PairPool(
        np.concatenate([table.source_types for table in tables]),
        np.concatenate([table.target_types for table in tables]),
        np.concatenate([table.probabilities for table in tables]),
    )


def _labelled(sheet: Sheet, chosen: Ints, report: Report) -> Labelled:
    names = sheet.labels.labels
    rows = zip(
        sheet.pairs,
        chosen.tolist(),
        sheet.probabilities.argmax(axis=1).tolist(),
        sheet.probabilities.round(6).tolist(),
        strict=False,
    )
    relations = tuple(
        Relation(
            source,
            target,
            names[label],
            baseline=names[baseline],
            scores=dict(zip(names, scores, strict=True)),
            provenance=Provenance.PERSON if row in sheet.pinned else None,
        )
        for row, ((source, target), label, baseline, scores) in enumerate(rows)
    )
    multipliers = {outcome.constraint: outcome.multiplier for outcome in report.outcomes}
    return Labelled(
        relations,
        replace(
            report,
            pairs=len(relations),
            changes=explain_changes(sheet, chosen, multipliers),
            warnings=report.warnings + sheet.warnings,
        ),
    )
