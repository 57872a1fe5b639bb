"""Score chosen settings exactly as they will be used, beside those that they would replace."""

from __future__ import annotations

from dataclasses import dataclass, replace

from timeloom.core.arrays import Floats
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.files.messages import counted
from timeloom.core.metrics.significance import Discordance
from timeloom.core.tuning.labelled_pairs import LabelledPairs


@dataclass(frozen=True)
class SettingsScores:
    """Micro F1 on one labelled set. Each has the solver and the consistency of its settings."""

    unconstrained: float
    current: float
    chosen: float
    corrected: float | None  # with plain prior correction in place of constraints
    changes: Discordance  # from the current settings to the chosen
    converged: bool

    @property
    def gain(self) -> float:
        return self.chosen - self.current

    def sentence(self, measure: str, documents: str) -> str:
        return (
            f"On the documents {documents}, {measure} goes from {100 * self.current:.1f} with the "
            f"current settings to {100 * self.chosen:.1f} ({counted(self.changes.fixed, 'pair')} "
            f"fixed, {self.changes.broken:,} broken, McNemar p = {self.changes.p_value:.2g})"
            + ("." if self.converged else ", and Algorithm 1 does not always converge.")
        )


def score_settings(
    pairs: LabelledPairs,
    priors: Priors,
    current: Settings,
    chosen: Settings,
    weights: Floats | None = None,
) -> SettingsScores:
    """``priors`` are those that decoding will have, and ``weights`` prior correction's."""
    bare = replace(chosen, constraints=())
    before, after = pairs.run(priors, current), pairs.run(priors, chosen)
    return SettingsScores(
        pairs.run(priors, bare).counts.f1,
        before.counts.f1,
        after.counts.f1,
        None if weights is None else pairs.reweighted(weights).run(priors, bare).counts.f1,
        pairs.discordance(before, after),
        after.converged,
    )
