"""Score pairs of mentions with the merging head: first alone, then beside their partners."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from timeloom.core.arrays import Floats, Ints
from timeloom.core.chronology.bags import Bags, best_of_each, products, unit_bags
from timeloom.core.chronology.candidates import candidate_pairs
from timeloom.core.chronology.head import MergingHead
from timeloom.core.chronology.mention_table import MentionTable
from timeloom.core.chronology.pair_features import both, dots, pair_features
from timeloom.core.chronology.words import Vectors, unit_rows

# A pair whose first log-odds are below this gets no second look.
HOPELESS = -4.5
_PARTNERS = 8
_BATCH = 20_000


class Profiles:
    """Each mention blended with its likeliest partners, which say what its own sentence omits."""

    def __init__(self, table: MentionTable, first: Ints, second: Ints, chances: Floats) -> None:
        rows, others = np.concatenate([first, second]), np.concatenate([second, first])
        weights = np.tile(chances, 2).astype(np.float32)
        best = best_of_each(rows, weights, _PARTNERS)
        links = Bags((weights[best], (rows[best], others[best])), (len(table), len(table)))
        blend = Bags(links + sparse.eye_array(len(table), dtype=np.float32))
        self._strengths = np.column_stack([links.max(axis=1).toarray(), links.sum(axis=1)])
        self._triggers = unit_rows(blend @ table.trigger_vectors)
        self._own, self._near = unit_bags(blend @ table.own), unit_bags(blend @ table.near)
        parts = table.left, table.right, table.near_names, table.passage_names[table.passage]
        places = _one_hot(table.sentence), _one_hot(table.passage)
        self._bags = [unit_bags(blend), *(unit_bags(blend @ part) for part in (*parts, *places))]

    def features(self, first: Ints, second: Ints, alone: Vectors, logits: Floats) -> Vectors:
        """Add the second network's columns to the pairs' own features and first log-odds."""
        beside = both(
            products(self._near, first, second, self._own),
            products(self._near, second, first, self._own),
        )
        columns: list[NDArray[Any]] = [
            *(alone, logits, expit(logits), *beside, dots(self._triggers, first, second)),
            *both(self._strengths[first], self._strengths[second]),
            *(products(bags, first, second) for bags in (self._own, self._near, *self._bags)),
        ]
        return np.column_stack(columns).astype(np.float32)


class PairScorer:
    """The head's log-odds that two of these mentions name the same event.

    ``pairs`` are the candidates that are worth asking about.
    """

    def __init__(self, head: MergingHead, table: MentionTable, mentions: Ints) -> None:
        self._head, self._table = head, table
        first, second = candidate_pairs(table, mentions)
        logits = _in_batches(self._alone, first, second)
        self._profiles = Profiles(table, first, second, expit(logits))
        self.pairs = first[logits > HOPELESS], second[logits > HOPELESS]

    def logits(self, first: Ints, second: Ints) -> Floats:
        return _in_batches(self._together, first, second)

    def _alone(self, first: Ints, second: Ints) -> Floats:
        return self._head.first.logits(pair_features(self._table, first, second))

    def _together(self, first: Ints, second: Ints) -> Floats:
        alone = pair_features(self._table, first, second)
        logits = self._head.first.logits(alone)
        kept = logits > HOPELESS
        features = self._profiles.features(first[kept], second[kept], alone[kept], logits[kept])
        logits[kept] = self._head.second.logits(features)
        return logits


def _in_batches(score: Callable[[Ints, Ints], Floats], first: Ints, second: Ints) -> Floats:
    logits = np.empty(len(first))
    for start in range(0, len(first), _BATCH):
        part = slice(start, start + _BATCH)
        logits[part] = score(first[part], second[part])
    return logits


def _one_hot(values: Ints) -> Bags:
    return Bags((np.ones(len(values), np.float32), (np.arange(len(values)), values)))
