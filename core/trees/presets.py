"""Offer a ready set of tree constraints, with a step size at which it converges."""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.constraints.pool import TreePool
from timeloom.core.constraints.presets import SHORTER_STEPS
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.trees.constraints import Steered, common_constraints
from timeloom.core.trees.decode import constrain_edges


def commonest_preset(settings: Settings, priors: Priors, pool: TreePool | None) -> Settings:
    """Add the constraints on the commonest edges, and change α only if the pool needs that."""
    wanted = replace(settings, tree_constraints=common_constraints(priors))
    if pool is None:
        return wanted
    for alpha in (wanted.alpha, *SHORTER_STEPS):
        trial = replace(wanted, alpha=alpha)
        steered = Steered(pool, trial.tree_constraints, trial.tree_decoder)
        if constrain_edges([], [steered], priors, trial).converged:
            return trial
    return wanted
