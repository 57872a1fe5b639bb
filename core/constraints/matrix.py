"""Constrain the labels of any model's probability matrix. No text or gold is needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from timeloom.core.arrays import Floats
from timeloom.core.constraints.outcomes import judge, outcome_warnings
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import pose
from timeloom.core.constraints.report import ConstraintOutcome
from timeloom.core.constraints.settings import Constraint, Scope, Settings
from timeloom.core.constraints.solvers import solve
from timeloom.core.constraints.subgradient import Iteration
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import label_set_for

_ROUNDING = 0.03  # room for probabilities that were rounded to two places
_NO_ROWS = "No row has these two types. Check their spelling."


@dataclass(frozen=True, eq=False)
class Constrained:
    """The result of ``constrain``. ``baseline`` holds each row's highest-scoring label."""

    labels: list[str] = field(repr=False)  # [pair]
    baseline: list[str] = field(repr=False)
    multipliers: dict[Constraint, float]
    converged: bool
    trace: tuple[Iteration, ...] = field(repr=False)  # empty for an exact solver
    outcomes: tuple[ConstraintOutcome, ...] = field(repr=False)
    notes: tuple[str, ...] = ()


def constrain(
    probabilities: ArrayLike,
    labels: Sequence[str],
    source_types: Sequence[str],
    target_types: Sequence[str],
    constraints: Iterable[Constraint],
    *,
    alpha: float = Settings.alpha,
    gamma: float = Settings.gamma,
    theta: float = Settings.theta,
    solver: str = "lagrangian",
    iterations: int = Settings.iterations,
    time_limit: float = Settings.time_limit,
    **unknown: object,
) -> Constrained:
    """Label each row so that every constraint's share is within θ of its prior (Han et al. 2020).

    ``probabilities`` is [pair, label], and ``labels`` names its columns. Every constraint needs a
    prior, and applies however few pairs it has.
    """
    if unknown:
        raise TimeloomError(
            f"Unknown option {next(iter(unknown))!r}; use alpha, gamma, theta, solver, iterations "
            "or time_limit."
        )
    names = _names(labels, "labels").tolist()
    if len(set(names)) < max(len(names), 2):
        raise TimeloomError(f"labels must name two or more columns, each once, not {names}.")
    scores = _matrix(probabilities, names)
    table = PairPool(
        _names(source_types, "source_types", len(scores)),
        _names(target_types, "target_types", len(scores)),
        scores,
    )
    settings = Settings(
        constraints,  # type: ignore[arg-type]  # Settings checks these two, and converts them
        solver=solver,  # type: ignore[arg-type]
        alpha=alpha,
        gamma=gamma,
        theta=theta,
        iterations=iterations,
        time_limit=time_limit,
        scope=Scope.INPUT,
        consistent=False,
    )
    for constraint in settings.constraints:
        Vocabulary(tuple(names)).check(constraint)
        if constraint.prior is None:
            raise TimeloomError(f"The constraint {constraint} needs a prior, from 0 to 1.")
    problem = pose(table, label_set_for(names), Priors(), settings, fewest=1)
    solution, baseline = solve(problem, (), settings), scores.argmax(axis=1)
    report = judge(table, baseline, problem, solution, Priors(), settings)
    outcomes = tuple(
        item if item.after.pairs else replace(item, reason=_NO_ROWS) for item in report.outcomes
    )
    notes = solution.warnings + outcome_warnings(solution, outcomes, settings)
    return Constrained(
        [names[label] for label in solution.chosen],
        [names[label] for label in baseline],
        {item.constraint: float(item.multiplier) for item in report.outcomes},
        report.converged,
        report.trace,
        outcomes,
        notes,
    )


def _names(given: Sequence[str], what: str, rows: int | None = None) -> NDArray[np.str_]:
    # A set has no order, and a dictionary such as label2id need not be in that of its values.
    if isinstance(given, str | set | frozenset | Mapping) or not np.iterable(given):
        raise TimeloomError(f"{what} must be a list of names, in order, not {given!r:.60}.")
    names = list(given)
    if odd := [name for name in names if not isinstance(name, str)]:
        raise TimeloomError(f"{what} must hold names, and it holds {odd[0]!r:.60}.")
    if rows not in (None, len(names)):
        raise TimeloomError(f"{what} has {len(names):,} entries, and there are {rows:,} rows.")
    return np.array(names, dtype=np.str_)


def _matrix(probabilities: ArrayLike, labels: Sequence[str]) -> Floats:
    try:
        scores = np.asarray(probabilities, dtype=np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TimeloomError(f"probabilities must be a matrix of numbers: {error}") from None
    if scores.shape == (0,):
        scores = scores.reshape(0, len(labels))
    if scores.ndim != 2 or scores.shape[1] != len(labels):
        raise TimeloomError(
            f"probabilities has the shape {scores.shape}. It needs one row a pair, and one column "
            f"for each of the {len(labels)} labels."
        )
    header = list(getattr(probabilities, "columns", ()))
    if set(header) == set(labels):
        scores = scores[:, [header.index(label) for label in labels]]
    proper = (scores >= 0).all(axis=1) & (np.abs(scores.sum(axis=1) - 1) <= _ROUNDING)
    if not proper.all():
        row = int(proper.argmin())
        raise TimeloomError(
            f"Row {row} of probabilities is {scores[row].round(3).tolist()}. A row must be 0 or "
            "more and sum to 1, so pass logits through a softmax first."
        )
    return scores
