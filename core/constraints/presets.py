"""Offer ready sets of constraints, each with the step sizes at which it converges."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import pose
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Settings
from timeloom.core.relations.algebra import LabelSet

# Han et al. 2020, section 4.2: α, γ and θ, by the name of the label set.
_PAPER_STEPS = {"news": (5.0, 0.7, 0.05), "clinical": (5.0, 0.8, 0.02)}
SHORTER_STEPS = (2.0, 1.0, 0.5, 0.25)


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
