"""What the chosen constraints do: the paper's ablation, and its relaxed threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import prior_of, rows_of
from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.significance import Discordance
from timeloom.core.tuning.grid import Cell
from timeloom.core.tuning.labelled_pairs import LabelledPairs
from timeloom.core.tuning.selection import (
    Candidate,
    Selection,
    SelectionVerdict,
    add_greedily,
)

# As many as the paper's Figure 3 goes past its threshold.
_RELAXED = 3


@dataclass(frozen=True)
class Contribution:
    """A row of Tables 3 and 9. The shares are None if the documents have no such pair."""

    constraint: Constraint
    prior: float | None
    before: float | None
    after: float | None
    gain: float  # in F1, with this constraint alone

    @property
    def gap_change(self) -> float | None:
        if self.prior is None or self.before is None or self.after is None:
            return None
        return abs(self.after - self.prior) - abs(self.before - self.prior)


@dataclass(frozen=True)
class Effect:
    before: Counts
    after: Counts
    converged: bool
    discordance: Discordance
    contributions: tuple[Contribution, ...]

    @property
    def gain(self) -> float:
        return self.after.f1 - self.before.f1


@dataclass(frozen=True)
class Point:
    """A point of Figure 3: greedy selection among the ``top`` commonest type pairs."""

    top: int
    candidate: Candidate | None
    kept: bool
    dev: float
    test: float | None


def measure_effect(pairs: LabelledPairs, priors: Priors, settings: Settings) -> Effect:
    """Without consistency, the gains of constraints on different type pairs add up to the whole."""
    before = pairs.run(priors, replace(settings, constraints=()))
    after = pairs.run(priors, settings)
    contributions = []
    for constraint in settings.constraints:
        rows, label = rows_of(pairs.table, constraint), pairs.labels.index(constraint.relation)
        first, last = (
            float(np.mean(trial.chosen[rows] == label)) if len(rows) else None
            for trial in (before, after)
        )
        alone = pairs.run(priors, replace(settings, constraints=(constraint,)))
        gain = alone.counts.f1 - before.counts.f1
        contributions.append(
            Contribution(constraint, prior_of(constraint, priors), first, last, gain)
        )
    discordance = pairs.discordance(before, after)
    return Effect(before.counts, after.counts, after.converged, discordance, tuple(contributions))


def relax_threshold(
    dev: LabelledPairs, test: LabelledPairs | None, priors: Priors, selection: Selection
) -> tuple[Point, ...]:
    """Greedy selection, carried on past the threshold. ``test`` is only scored, never consulted."""

    def point(top: int, candidate: Candidate | None, kept: bool, cell: Cell) -> Point:
        unseen = test.run(priors, cell.settings).counts.f1 if test else None
        return Point(top, candidate, kept, cell.f1, unseen)

    passing = sum(candidate.passes for candidate in selection.candidates)
    candidates = selection.candidates[: passing + _RELAXED]
    steps = add_greedily(dev, priors, selection.start, candidates, selection.rules)
    return (
        point(0, None, False, selection.start),
        *(
            point(top, candidates[top - 1], decision.verdict is SelectionVerdict.KEPT, best)
            for top, (decision, best) in enumerate(steps, 1)
        ),
    )
