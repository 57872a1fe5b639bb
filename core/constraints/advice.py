"""Read from Algorithm 1's trace why it did not converge, and what to change."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from timeloom.core.constraints.subgradient import Iteration, within

# With this share of the first step left, further iterations would still move the multipliers.
_STEP_LEFT = 0.2


def advise(trace: Sequence[Iteration], theta: float) -> str:
    """Return one sentence, or nothing if every share ended within θ of its prior."""
    missed = [n for n, gap in enumerate(trace[-1].gaps) if not within(gap, theta)] if trace else []
    if not missed:
        return ""
    if not trace[0].step_size:
        return "With α at 0 no multiplier can move. Raise α."
    if len(trace) == 1:
        return "One iteration only measures the shares. Allow more iterations."
    crossings = max(_crossings([step.gaps[n] for step in trace], theta) for n in missed)
    if crossings > 1:
        return "A share swings from one side of its prior to the other. Try a smaller α."
    if crossings:
        return "A step overshot the prior, and the rest fell short. Try a smaller α and a larger γ."
    if trace[-1].step_size >= _STEP_LEFT * trace[0].step_size:
        return "A share was still moving towards its prior. Try a larger α or more iterations."
    return "The steps died away before a share reached its prior. Try a larger α or γ."


def _crossings(gaps: Sequence[float], theta: float) -> int:
    """Count how often a share passed right across its band."""
    sides = [gap > 0 for gap in gaps if not within(gap, theta)]
    return sum(first != second for first, second in pairwise(sides))
