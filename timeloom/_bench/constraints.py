"""Algorithm 1 in NumPy against a solver call in each iteration, and its growth with the pairs."""

from __future__ import annotations

import timeit
from collections.abc import Callable

import numpy as np
from scipy import sparse

from timeloom._pipeline import Pipeline
from timeloom.core.arrays import Floats, Ints
from timeloom.core.bundle import Bundle, open_bundle
from timeloom.core.constraints.backends import Program, run_highs
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.pool import PairPool, pool_pairs
from timeloom.core.constraints.problem import Problem, pose
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Settings
from timeloom.core.constraints.subgradient import run_subgradient
from timeloom.core.corpora.load import load_corpus
from timeloom.core.corpora.samples import samples
from timeloom.core.document import DCT
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import NEWS

_SMALL, _LARGE = 10_000, 100_000
_SECONDS = 600.0


def run(model: str, quick: bool) -> dict[str, float]:
    """On the event pairs of TimeBank-Dense's test split, or with ``quick`` the reference pool's."""
    bundle = open_bundle(model)
    pipeline = Pipeline(model)
    settings = Settings(PAPER_CONSTRAINTS[bundle.labels.name])
    table = _event_pairs(bundle, pipeline, quick)
    repeats = 1 if quick else 5

    def problem_of(pairs: PairPool) -> Problem:
        return pose(pairs, bundle.labels, bundle.priors, settings)

    def whole_run(pairs: PairPool) -> float:
        return _best(lambda: relax(problem_of(pairs), settings), 4 * repeats)

    problem = problem_of(table)
    solution = relax(problem, settings)
    same = np.array_equal(solution.chosen, relax_with_solver(problem, settings))
    fast = _best(lambda: relax(problem, settings), 4 * repeats)
    slow = _best(lambda: relax_with_solver(problem, settings), repeats)
    small, large = (whole_run(_resampled(table, size)) for size in (_SMALL, _LARGE))
    longest = max(
        (sample.document for sample in samples() if sample.model == bundle.labels.name),
        key=lambda document: len(document.text),
    )
    scores = pipeline.score(longest, cache=True)
    return {
        "event pairs": len(table.probabilities),
        "iterations": solution.iterations,
        "Algorithm 1 (ms)": 1000 * fast,
        "with HiGHS in each iteration (ms)": 1000 * slow,
        "speed-up": slow / fast,
        "same labels (1 is yes)": float(same),
        "10,000 pairs (ms)": 1000 * small,
        "100,000 pairs (ms)": 1000 * large,
        "100,000 pairs over 10,000": large / small,
        "words in the longest sample": len(longest.text.split()),
        "whole decode of it (ms)": 1000 * _best(lambda: pipeline.solve(scores, settings), 3),
    }


def relax_with_solver(problem: Problem, settings: Settings) -> Ints:
    """Algorithm 1 as the paper runs it: Eq. 4 goes to an integer programming solver each time.

    The solver is given every advantage: one matrix for all iterations, and presolve.
    """
    size, width = problem.scores.shape
    one_label = sparse.csr_array(sparse.kron(sparse.eye_array(size), np.ones((1, width))))
    ones = np.ones(size * width)
    chosen = np.zeros(size, dtype=np.intp)

    def shares_at(multipliers: Floats) -> Floats:
        gains = problem.adjusted(multipliers.tolist())
        # Once every gain is positive, "at most one label" means exactly one.
        gains = (gains - gains.min() + 1).ravel()
        program = Program(gains, one_label, np.ones(size), ones, ones.astype(bool))
        if (values := run_highs(program, _SECONDS, presolve=True).values) is None:
            raise TimeloomError("HiGHS found no answer to Eq. 4.")
        chosen[:] = values.reshape(size, width).argmax(axis=1)
        return np.array([bound.count(chosen) / len(bound.rows) for bound in problem.bounds])

    run_subgradient([bound.prior for bound in problem.bounds], shares_at, settings)
    return chosen


def _event_pairs(bundle: Bundle, pipeline: Pipeline, quick: bool) -> PairPool:
    if quick:
        table = bundle.pool
    else:
        corpus = load_corpus("timebank-dense" if bundle.labels is NEWS else "maccrobat", "test")
        table = pool_pairs([pipeline.score(item, cache=True) for item in corpus.documents])
    if table is None:
        raise TimeloomError(f"{bundle.name} has no pair scores to time.")
    others = np.isin([table.source_types, table.target_types], ["TIME", DCT]).any(axis=0)
    return _take(table, np.flatnonzero(~others)[: 1_000 if quick else None])


def _resampled(table: PairPool, size: int) -> PairPool:
    """The table over and over, so that each size has the same shares and so the same iterations."""
    return _take(table, np.arange(size) % len(table.probabilities))


def _take(table: PairPool, rows: Ints) -> PairPool:
    return PairPool(table.source_types[rows], table.target_types[rows], table.probabilities[rows])


def _best(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))
