"""A simulated bias, for demonstrations. It is no setting: nothing stores it or reports on it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import VAGUE, LabelSet


@dataclass(frozen=True)
class Bias:
    """Multiplies one label's odds. With no label it takes VAGUE, or else the scheme's last."""

    factor: float = 8.0
    label: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.factor < math.inf:
            raise TimeloomError(f"A simulated bias must be above 0, not {self.factor!r}.")

    def favoured(self, labels: LabelSet) -> str:
        return self.label or (VAGUE if VAGUE in labels.labels else labels.labels[-1])

    def apply(self, probabilities: Floats, labels: LabelSet) -> Floats:
        """``probabilities`` is [pair, label]."""
        weights = np.ones(len(labels.labels))
        weights[labels.index(self.favoured(labels))] = self.factor
        weighted = probabilities * weights
        biased: Floats = weighted / weighted.sum(axis=1, keepdims=True)
        return biased

    def notice(self, labels: LabelSet) -> str:
        return (
            f"Simulated bias: the odds of {self.favoured(labels)} were multiplied by "
            f"{self.factor:g}. These are not the model's own scores."
        )
