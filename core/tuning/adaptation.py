"""Fit a model to another labelling convention with constraints alone, from a few documents.

Each recipe turns the documents' label counts into priors over all pairs of events, since so few
documents cannot support a prior for each type pair. Cross-validation chooses the recipe.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import pose, rows_of
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.constraints.type_matching import ANY_EVENT
from timeloom.core.errors import TimeloomError
from timeloom.core.metrics.counts import Counts
from timeloom.core.tuning.labelled_pairs import LabelledPairs

_FOLDS = 5
_THETAS, _ALPHAS, _GAMMAS = (0.05, 0.02), (0.25, 0.5, 1.0, 2.0), (0.9, 0.8)
# Constraints on the same pairs disturb one another, and settle later than the paper's.
_ITERATIONS = 60
_NO_PRIORS = Priors()


class PriorRecipe(StrEnum):
    NONE = "No constraints"
    WIDEST = "Your share of one label"
    COUNTED = "Your shares of all labels"
    CORRECTED = "Shares after prior correction"


@dataclass(frozen=True)
class AdaptationTrial:
    """``settings`` are fitted on every document, and ``f1`` is cross-validated."""

    recipe: PriorRecipe
    settings: Settings
    f1: float
    converged: bool


@dataclass(frozen=True, eq=False)
class Adaptation:
    trials: tuple[AdaptationTrial, ...]
    best: AdaptationTrial
    shares: Floats  # [label] in the documents
    weights: Floats  # [label] by which plain prior correction multiplies a score
    corrected_f1: float  # prior correction's, cross-validated


def adapt(dev: LabelledPairs, priors: Priors, base: Settings) -> Adaptation:
    """``priors`` are those of the model's training data. Trials keep ``base``'s consistency."""
    count = len(dev.layouts)
    if count < 2:
        raise TimeloomError(
            "Adapting needs two labelled documents or more, to check on one what it learns from "
            "the others."
        )
    folds = [range(first, count, _FOLDS) for first in range(min(count, _FOLDS))]
    held = [dev.part(fold) for fold in folds]
    counts = np.array([part.label_counts for part in held])  # [fold, label]
    # Adding one keeps a label that the documents happen to lack from being ruled out.
    whole, *others = (
        n / n.sum() for n in (1 + counts.sum(axis=0), *(1 + counts.sum(axis=0) - counts))
    )
    fitter = _Fitter(dev, priors, replace(base, solver=Solver.LAGRANGIAN, constraints=()))

    def f1(correct: Sequence[int]) -> float:
        return Counts(sum(correct), dev.predicted, dev.gold).f1

    def trial(recipe: PriorRecipe, theta: float) -> AdaptationTrial:
        runs = [
            part.run(_NO_PRIORS, fitter.fit(recipe, shares, theta))
            for part, shares in zip(held, others, strict=True)
        ]
        settings = fitter.fit(recipe, whole, theta)
        converged = dev.run(_NO_PRIORS, replace(settings, consistent=False)).converged
        score = f1([run.counts.correct for run in runs])
        return AdaptationTrial(recipe, replace(settings, solver=base.solver), score, converged)

    none, *recipes = PriorRecipe
    trials = (
        trial(none, base.theta),
        *itertools.starmap(trial, itertools.product(recipes, _THETAS)),
    )
    corrected = [
        part.reweighted(shares / fitter.trained).run(_NO_PRIORS, fitter.base).counts.correct
        for part, shares in zip(held, others, strict=True)
    ]
    best = max(trials, key=lambda item: (item.converged, item.f1))  # of equals, the simplest
    return Adaptation(trials, best, whole, whole / fitter.trained, f1(corrected))


class _Fitter:
    """Turns label shares into settings, on the pairs that will decide the multipliers."""

    def __init__(self, dev: LabelledPairs, priors: Priors, base: Settings) -> None:
        self.base, self._labels = base, dev.labels
        table = dev.pool if dev.pool and len(dev.pool.probabilities) else dev.table
        rows = rows_of(table, Constraint(ANY_EVENT, ANY_EVENT, dev.labels.labels[0]))
        self._scores = table.probabilities[rows]
        self._table = PairPool(table.source_types[rows], table.target_types[rows], self._scores)
        counted = priors.by_label(ANY_EVENT, ANY_EVENT)
        trained = np.array([counted[label] for label in dev.labels.labels], dtype=float)
        # With no training counts, the model's own expected counts stand for them.
        trained = 1 + (trained if trained.any() else self._scores.sum(axis=0))
        self.trained: Floats = trained / trained.sum()

    def fit(self, recipe: PriorRecipe, shares: Floats, theta: float) -> Settings:
        if recipe is PriorRecipe.NONE:
            return self.base
        numbers: Sequence[int] = range(len(shares))
        if recipe is PriorRecipe.WIDEST:
            numbers = [int(np.abs(shares - self._predicted(self._scores)).argmax())]
        elif recipe is PriorRecipe.CORRECTED:
            shares = self._predicted(self._scores * shares / self.trained)
        constraints = tuple(
            Constraint(ANY_EVENT, ANY_EVENT, self._labels.labels[n], round(float(shares[n]), 3))
            for n in numbers
        )
        wanted = replace(self.base, constraints=constraints, theta=theta, iterations=_ITERATIONS)
        problem = pose(self._table, self._labels, _NO_PRIORS, wanted)
        steps = (replace(wanted, alpha=a, gamma=g) for a, g in itertools.product(_ALPHAS, _GAMMAS))
        return min(steps, key=lambda settings: relax(problem, settings).iterations)

    def _predicted(self, scores: Floats) -> Floats:
        counts = np.bincount(scores.argmax(axis=1), minlength=scores.shape[1])
        return counts / max(len(scores), 1)
