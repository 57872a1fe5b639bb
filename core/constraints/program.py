"""Write out Han et al. 2020, Eq. 2, for a solver."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints.backends import Program
from timeloom.core.constraints.cuts import Cut
from timeloom.core.constraints.problem import Problem


@dataclass(frozen=True, eq=False)
class Encoding:
    """A program with a variable only for the labels that some row names.

    Of a pair's other labels only the best can win, so it is the pair's ``default``, taken when
    none of its variables is. This keeps the program small enough for Gurobi's free licence far
    longer than one variable for every label would.
    """

    program: Program
    variables: Ints  # [column] row * labels + label
    defaults: Ints  # [pair]
    offset: float  # the defaults' score

    def values(self, solution: Floats, width: int) -> Floats:
        """[pair, label]"""
        values = np.zeros((len(self.defaults), width))
        values.flat[self.variables] = solution[: len(self.variables)]
        values[np.arange(len(values)), self.defaults] += 1 - values.sum(axis=1)
        return values


def settle_pool(problem: Problem) -> Problem:
    """An equivalent problem, without the pool's pairs whose label no text could change.

    Under a bound that overlaps no other, the pool gives the label to its pairs with the widest
    margins, and the text can shift how many by no more than its own number of pairs.
    """
    scores, bounds = problem.scores.copy(), list(problem.bounds)
    shared = {number for numbers, _ in problem.cells if len(numbers) > 1 for number in numbers}
    for number in sorted(set(range(len(bounds))) - shared):
        bound = bounds[number]
        in_pool = bound.rows >= len(scores) - problem.pooled
        text, pool = bound.rows[~in_pool], bound.rows[in_pool]
        others = np.arange(scores.shape[1]) != bound.label
        margins = scores[pool, bound.label] - scores[pool][:, others].max(axis=1)
        ranked, keen = pool[np.argsort(-margins, kind="stable")], int((margins > 0).sum())
        least, most = sorted((bound.least, bound.most))
        # One more is left open on each side, so that the dual price stays the same.
        sure = max(min(max(keen, least - len(text)), most - len(text), len(pool)) - 1, 0)
        possible = min(max(keen, least), most) + 1
        scores[np.ix_(ranked[:sure], others)] = -np.inf
        scores[ranked[possible:], bound.label] = -np.inf
        rows = np.concatenate([text, ranked[sure:possible]])
        bounds[number] = replace(bound, rows=rows, least=least - sure, most=most - sure)
    return Problem(problem.labels, scores, tuple(bounds))


def encode(problem: Problem, cuts: Sequence[Cut], whole: Ints, *, elastic: bool) -> Encoding:
    """Rows 2n and 2n + 1 hold bound n's upper and lower bound.

    Only the pairs in ``whole`` must take whole values. If ``elastic``, a bound may be missed, at a
    price for each pair that no score can repay.
    """
    size, width = problem.scores.shape
    matrix, limits = _rows(problem, cuts)
    possible = np.isfinite(problem.scores)
    named = np.zeros((size, width), dtype=bool)
    named.flat[matrix.indices] = True
    rest = np.where(named, -np.inf, problem.scores)
    defaults = rest.argmax(axis=1)
    has_default = np.isfinite(rest.max(axis=1))
    base = np.where(has_default, rest.max(axis=1), 0.0)

    variables = np.flatnonzero(named & possible)
    owners = variables // width
    owned = sparse.csr_array(
        (np.ones(len(variables)), (owners, np.arange(len(variables)))), (size, len(variables))
    )
    several = np.flatnonzero(np.bincount(owners, minlength=size) > 1)
    bound = np.flatnonzero(~has_default)
    matrix = sparse.vstack([matrix[:, variables], owned[several], -owned[bound]], format="csr")
    limits = np.concatenate([limits, np.ones(len(several)), -np.ones(len(bound))])
    gains = problem.scores.flat[variables] - base[owners]

    # There is always one slack, since a solver refuses a program with no variables.
    slacks = max(2 * len(problem.bounds) * elastic, 1)
    relief = -float(elastic) * sparse.eye_array(len(limits), slacks)
    program = Program(
        gains=np.concatenate([gains, np.full(slacks, -(size + 1.0))]),
        matrix=sparse.hstack([matrix, relief], format="csr"),
        limits=limits,
        ceilings=np.concatenate([np.ones(len(gains)), np.full(slacks, float(size * elastic))]),
        whole=np.concatenate([np.isin(owners, whole), np.zeros(slacks, dtype=bool)]),
    )
    return Encoding(program, variables, defaults, float(base.sum()))


def _rows(problem: Problem, cuts: Sequence[Cut]) -> tuple[sparse.csr_array[np.float64], Floats]:
    width = problem.scores.shape[1]
    columns: list[int] = []
    signs: list[float] = []
    starts, limits = [0], []

    def add(plus: Sequence[int], minus: Sequence[int], limit: int) -> None:
        columns.extend([*plus, *minus])
        signs.extend([1.0] * len(plus) + [-1.0] * len(minus))
        starts.append(len(columns))
        limits.append(limit)

    for bound in problem.bounds:
        variables = (bound.rows * width + bound.label).tolist()
        # A band that holds no whole count is widened to the two counts beside it.
        least, most = sorted((bound.least, bound.most))
        add(variables, (), most)
        add((), variables, -least)
    for cut in cuts:
        add(*cut)
    arrays = (np.array(signs), np.array(columns, dtype=np.intp), np.array(starts))
    return sparse.csr_array(arrays, (len(limits), problem.scores.size)), np.array(limits, float)
