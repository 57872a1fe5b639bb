"""Offer ready sets of constraints, each with the step sizes at which it converges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import pose, rows_of
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Constraint, Settings
from timeloom.core.constraints.type_matching import ANY_EVENT
from timeloom.core.relations.algebra import VAGUE, LabelSet

# Han et al. 2020, section 4.2: α, γ and θ, by the name of the label set.
_PAPER_STEPS = {"news": (5.0, 0.7, 0.05), "clinical": (5.0, 0.8, 0.02)}
SHORTER_STEPS = (2.0, 1.0, 0.5, 0.25)
# Of the pairs of events in NarrativeTime's dev documents (Rogers et al.), 106 of 603 are VAGUE.
NARRATIVETIME = Constraint(ANY_EVENT, ANY_EVENT, VAGUE, 0.18)
_FEWER = 0.15


def paper_preset(labels: LabelSet, priors: Priors, pool: PairPool | None) -> Settings:
    """Give the paper's constraints and step sizes, with a smaller α if the pool needs one.

    The run on the pool must converge in half the iterations, to leave room for a text's own pairs.
    """
    if labels.name not in PAPER_CONSTRAINTS:
        return Settings()
    alpha, gamma, theta = _PAPER_STEPS[labels.name]
    paper = Settings(PAPER_CONSTRAINTS[labels.name], alpha=alpha, gamma=gamma, theta=theta)
    if pool is None:
        return paper
    problem = pose(pool, labels, priors, paper)
    tried = [paper, *(replace(paper, alpha=shorter) for shorter in SHORTER_STEPS)]
    quick = (item for item in tried if 2 * relax(problem, item).iterations <= item.iterations)
    return next(quick, paper)


def shifted_presets(labels: LabelSet, table: PairPool) -> Iterator[Settings]:
    """Yield constraints on all pairs of events that ask for another convention than the model's.

    The first is NarrativeTime's, if the scheme has VAGUE. The other takes 15 points from the label
    that is commonest in ``table``.
    """
    rows = rows_of(table, NARRATIVETIME)
    if not len(rows):
        return
    shares = np.bincount(table.probabilities[rows].argmax(axis=1)) / len(rows)
    prior = round(max(float(shares.max()) - _FEWER, 0), 2)
    fewer = Constraint(ANY_EVENT, ANY_EVENT, labels.labels[shares.argmax()], prior)
    for constraint in (NARRATIVETIME, fewer) if VAGUE in labels.labels else (fewer,):
        tried = [Settings((constraint,), alpha=a, gamma=0.9, theta=0.05) for a in SHORTER_STEPS]
        problem = pose(table, labels, Priors(), tried[0])
        iterations = [relax(problem, settings).iterations for settings in tried]
        yield tried[iterations.index(min(iterations))]
