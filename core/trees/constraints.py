"""Apply Han et al.'s constraints to tree edges: (child type, parent type, label)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.pool import TreePool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import Share
from timeloom.core.constraints.settings import Constraint, TreeDecoder
from timeloom.core.constraints.type_matching import matching
from timeloom.core.document import ROOT
from timeloom.core.relations.algebra import TREE
from timeloom.core.trees.choices import Choice, Choices, grammatical

_COMMON = 0.03  # Han et al. 2020, section 4.1.1


class Steered:
    """A document's nodes, or the pool's, decoded again for each set of multipliers."""

    def __init__(
        self, table: Choices | TreePool, constraints: Sequence[Constraint], decoder: TreeDecoder
    ) -> None:
        self._table, self._decoder = table, decoder
        self._weights = table.weights if isinstance(table, Choices) else grammatical(table)
        self._labels = [TREE.index(constraint.relation) for constraint in constraints]
        self._slots = [  # [constraint][node, slot]
            matching(constraint.source_type, table.child_types)[:, None]
            & matching(constraint.target_type, table.parent_types)
            for constraint in constraints
        ]
        self.baseline = self.choice = self._choose(self._weights)

    def steer(self, multipliers: Floats, priors: Floats) -> None:
        """Eq. 4 with F(t) of Eq. 3 in full: λ(1 − p*) on the label, and −λp* on the others.

        Between pairs the second term is a constant. Here it is not, since a node can leave a type
        pair by taking another parent.
        """
        weights = self._weights.copy()
        for number in np.flatnonzero(multipliers):
            bonus = np.eye(len(TREE.labels))[self._labels[number]] - priors[number]
            weights[self._slots[number]] += multipliers[number] * bonus
        self.choice = self._choose(weights) if multipliers.any() else self.baseline

    def shares(self) -> list[Share]:
        slots, labels = self.choice
        found = []
        for covered, label in zip(self._slots, self._labels, strict=True):
            among = labels[covered[np.arange(len(slots)), slots]]
            found.append(Share(int(np.count_nonzero(among == label)), len(among)))
        return found

    def _choose(self, weights: Floats) -> Choice:
        if isinstance(self._table, Choices):
            return self._table.choose(weights, self._decoder)
        # The pool keeps the types of parents and not their places, so it knows of no cycles.
        slots, labels = np.divmod(
            weights.reshape(len(weights), -1).argmax(axis=1), len(TREE.labels)
        )
        return slots, labels


def common_constraints(priors: Priors) -> tuple[Constraint, ...]:
    """For each type pair with 3% of the ordered edges, commonest first, its commonest label."""
    ordered = {key: count for key, count in priors.counts.items() if key[1] != ROOT}
    totals: Counter[tuple[str, str]] = Counter()
    for (child, parent, _), count in ordered.items():
        totals[child, parent] += count
    return tuple(
        Constraint(*pair, max(TREE.labels, key=lambda label: ordered.get((*pair, label), 0)))
        for pair, count in totals.most_common()
        if count >= _COMMON * totals.total()
    )
