"""Update multipliers by subgradient steps (Han et al. 2020, Algorithm 1), for any decoder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.settings import Settings

# A share of exactly p* + θ is inside the band, whatever rounding makes of the sum.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Iteration:
    """One iteration: the multipliers that it decoded with, and what came of them."""

    multipliers: tuple[float, ...]  # [constraint]
    shares: tuple[float, ...]  # [constraint]
    gaps: tuple[float, ...]  # [constraint]; Δ, the prior less the share
    step_size: float


@dataclass(frozen=True)
class Trace:
    trace: tuple[Iteration, ...]
    converged: bool

    @property
    def multipliers(self) -> tuple[float, ...]:
        """Those of the last decoding, which is the answer."""
        return self.trace[-1].multipliers


def within(gap: float, theta: float) -> bool:
    return abs(gap) <= theta + TOLERANCE


def run_subgradient(
    priors: Sequence[float], shares_at: Callable[[Floats], Floats], settings: Settings
) -> Trace:
    """Move each multiplier until its share is within θ of its prior.

    ``shares_at`` decodes with one multiplier added to the score of each constraint's label, and
    returns each constraint's predicted share. Its last call is made with the final multipliers.
    """
    multipliers = (0.0,) * len(priors)
    step_size = float(settings.alpha)
    trace = []
    for _ in range(settings.iterations):
        shares = tuple(shares_at(np.array(multipliers)).tolist())
        gaps = tuple(prior - share for prior, share in zip(priors, shares, strict=True))
        trace.append(Iteration(multipliers, shares, gaps, step_size))
        moves = [0.0 if within(gap, settings.theta) else gap for gap in gaps]
        if not any(moves):
            return Trace(tuple(trace), converged=True)
        multipliers = tuple(
            m + step_size * move for m, move in zip(multipliers, moves, strict=True)
        )
        step_size *= settings.gamma
    return Trace(tuple(trace), converged=False)
