"""Han et al. 2020, section 4.1: which constraints to use."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import MIN_PAIRS, rows_of
from timeloom.core.constraints.settings import Constraint, Method, Settings
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import VAGUE
from timeloom.core.tuning.grid import WIDE_GRID, Cell, Grid, best_cell, search_grid
from timeloom.core.tuning.labelled_pairs import LabelledPairs

_FOLDS = 5


class SelectionVerdict(StrEnum):
    KEPT = "kept"
    HURTS = "lowers the score"
    DIVERGES = "does not converge"
    NO_PRIOR = "no prior"
    UNSTABLE = "unstable prior"
    SMALL_GAP = "gap too small"
    COVERED = "another label has a wider gap"


@dataclass(frozen=True)
class SelectionRules:
    """``careful`` adds three guards to the paper's rules, for settings that will be put to use.

    A constraint needs as many pairs as decoding asks for, Algorithm 1 must converge, and the
    result may not score below the baseline.
    """

    method: Method = Method.GREEDY
    threshold: float = 0.03  # the least share of the pairs that a type pair must have
    stability: float | None = None  # None is two standard errors of a fold's share
    gap: float = 0.1
    grid: Grid = WIDE_GRID
    careful: bool = True

    def __post_init__(self) -> None:
        for name in ("threshold", "stability", "gap"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise TimeloomError(f"The option {name} must be from 0 to 1, not {value!r}.")


@dataclass(frozen=True)
class Candidate:
    """A row of Table 1."""

    source_type: str
    target_type: str
    pairs: int
    share: float
    passes: bool


@dataclass(frozen=True)
class SelectionStep:
    constraint: Constraint
    verdict: SelectionVerdict
    prior: float | None = None
    predicted: float | None = None  # the baseline's share
    cell: Cell | None = None  # greedy: the grid's best with it added
    deviation: float | None = None  # stable: the folds' mean distance from the prior
    bound: float | None = None


@dataclass(frozen=True)
class Selection:
    rules: SelectionRules
    candidates: tuple[Candidate, ...]
    decisions: tuple[SelectionStep, ...]
    start: Cell  # with no constraints
    best: Cell
    cells: tuple[Cell, ...]  # the grid of the chosen constraints, or of the last that were tried


def select(dev: LabelledPairs, priors: Priors, base: Settings, rules: SelectionRules) -> Selection:
    """``base.consistent`` says whether labels are made consistent before they are scored."""
    candidates = rank_type_pairs(dev, rules)
    passing = [candidate for candidate in candidates if candidate.passes]
    bare = replace(base, constraints=())
    start = best = Cell(bare, dev.run(priors, bare).counts.f1, converged=True)
    if rules.method is Method.GREEDY:
        decisions = []
        for decision, best in add_greedily(dev, priors, start, passing, rules):  # noqa: B007
            decisions.append(decision)
        tried = [decision.cell for decision in decisions if decision.cell]
        shown = best.settings if best.settings.constraints or not tried else tried[0].settings
        cells = search_grid(dev, priors, shown, rules.grid) if shown.constraints else ()
    else:
        decisions = [item for pair in passing for item in _screen(dev, priors, pair, rules)]
        kept = tuple(item.constraint for item in decisions if item.verdict is SelectionVerdict.KEPT)
        cells = (
            search_grid(dev, priors, replace(bare, constraints=kept), rules.grid) if kept else ()
        )
        if cells:
            cell = best_cell(cells, must_converge=rules.careful)
            verdict = _judge(cell, start, rules) if rules.careful else SelectionVerdict.KEPT
            best = cell if verdict is SelectionVerdict.KEPT else start
            decisions = [
                replace(item, verdict=verdict) if item.constraint in kept else item
                for item in decisions
            ]
    return Selection(rules, candidates, tuple(decisions), start, best, cells)


def rank_type_pairs(pairs: LabelledPairs, rules: SelectionRules) -> tuple[Candidate, ...]:
    """The type pairs of the predicted event pairs, the commonest first."""
    ends = (pairs.table.source_types, pairs.table.target_types)
    counts = Counter(zip(*(types[pairs.between_events].tolist() for types in ends), strict=True))
    total, fewest = counts.total(), MIN_PAIRS if rules.careful else 1
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return tuple(
        Candidate(source, target, n, n / total, n / total >= rules.threshold and n >= fewest)
        for (source, target), n in ranked
    )


def add_greedily(
    dev: LabelledPairs,
    priors: Priors,
    best: Cell,
    candidates: Sequence[Candidate],
    rules: SelectionRules,
) -> Iterator[tuple[SelectionStep, Cell]]:
    """Section 4.1.1: keep each constraint that does not lower the grid's best F1.

    Yields each decision with the best settings after it.
    """
    label = _dominant_label(dev)
    for candidate in candidates:
        decision = _measure(dev, priors, candidate, label)
        if decision.prior is not None:
            constraints = (*best.settings.constraints, decision.constraint)
            cells = search_grid(
                dev, priors, replace(best.settings, constraints=constraints), rules.grid
            )
            cell = best_cell(cells, must_converge=rules.careful)
            decision = replace(decision, verdict=_judge(cell, best, rules), cell=cell)
            best = cell if decision.verdict is SelectionVerdict.KEPT else best
        yield decision, best


def fold_deviation(count: int, total: int) -> float:
    """The mean distance of five folds' shares from the whole's, in a seeded split of the pairs."""
    if total < _FOLDS:
        return 1.0
    marks = np.random.default_rng(0).permutation(np.arange(total) < count)
    return float(np.mean([abs(f.mean() - count / total) for f in np.array_split(marks, _FOLDS)]))


def _screen(
    dev: LabelledPairs, priors: Priors, candidate: Candidate, rules: SelectionRules
) -> Iterator[SelectionStep]:
    """Section 4.1.2's two rules. By Eq. 3 one label moves the others, so a type pair keeps one."""
    measured = [_measure(dev, priors, candidate, label) for label in dev.labels.labels]
    total = priors.total(candidate.source_type, candidate.target_type)
    taken = False
    for item in sorted(measured, key=lambda item: -_gap(item)):
        if item.prior is None:
            yield item
            return
        deviation = fold_deviation(priors.counts.get(item.constraint.triplet, 0), total)
        error = math.sqrt(item.prior * (1 - item.prior) * _FOLDS / total)
        bound = 2 * error if rules.stability is None else rules.stability
        if _gap(item) <= rules.gap:
            verdict = SelectionVerdict.SMALL_GAP
        elif deviation > bound:
            verdict = SelectionVerdict.UNSTABLE
        else:
            verdict, taken = SelectionVerdict.COVERED if taken else SelectionVerdict.KEPT, True
        yield replace(item, verdict=verdict, deviation=deviation, bound=bound)


def _measure(dev: LabelledPairs, priors: Priors, candidate: Candidate, label: str) -> SelectionStep:
    constraint = Constraint(candidate.source_type, candidate.target_type, label)
    chosen = dev.baseline.chosen[rows_of(dev.table, constraint)]
    predicted = float(np.mean(chosen == dev.labels.index(label)))
    return SelectionStep(
        constraint, SelectionVerdict.NO_PRIOR, priors.share(*constraint.triplet), predicted
    )


def _gap(decision: SelectionStep) -> float:
    return abs((decision.predicted or 0.0) - (decision.prior or 0.0))


def _judge(cell: Cell, best: Cell, rules: SelectionRules) -> SelectionVerdict:
    if rules.careful and not cell.converged:
        return SelectionVerdict.DIVERGES
    return SelectionVerdict.KEPT if cell.f1 >= best.f1 else SelectionVerdict.HURTS


def _dominant_label(pairs: LabelledPairs) -> str:
    """The paper constrains VAGUE. A scheme without it has its most predicted label constrained."""
    if VAGUE in pairs.labels.labels:
        return VAGUE
    return pairs.labels.labels[np.bincount(pairs.baseline.chosen[pairs.between_events]).argmax()]
