"""Propose a bounded number of partners for each mention, so that no step compares all pairs."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from timeloom.core.arrays import Ints
from timeloom.core.chronology.bags import nearest_rows
from timeloom.core.chronology.mention_table import MentionTable

PARTNERS = 20
NEIGHBOURS = 16
# A passage can be a long list of events, so its mentions are compared a block at a time.
_BLOCK = 256


def candidate_pairs(table: MentionTable, mentions: Ints) -> tuple[Ints, Ints]:
    """Pair each of these mentions with the likeliest in the nearest passages."""
    passages = np.unique(table.passage[mentions])
    order = mentions[np.argsort(table.passage[mentions], kind="stable")]
    starts = np.searchsorted(table.passage[order], passages).tolist()
    members = [order[start:end] for start, end in pairwise([*starts, len(order)])]
    rows, nearest = nearest_rows(table.passages[passages], NEIGHBOURS)
    neighbours = np.split(nearest, np.searchsorted(rows, range(1, len(passages))))
    keys = []
    for own, near in zip(members, neighbours, strict=True):
        others = np.concatenate([own, *(members[passage] for passage in near)])
        for start in range(0, len(own), _BLOCK):
            keys.append(_best_partners(table, own[start : start + _BLOCK], others))
    found = np.unique(np.concatenate(keys))
    first, second = found >> 32, found & 0xFFFFFFFF
    return first[first != second], second[first != second]


def _best_partners(table: MentionTable, own: Ints, others: Ints) -> Ints:
    """Key each pair by its two rows, the lower first."""
    triggers = table.trigger_vectors[own] @ table.trigger_vectors[others].T
    likeness = np.maximum(triggers, table.head[own, None] == table.head[others])
    synonyms = (table.synonyms[own] @ table.synonyms[others].T).toarray() > 0
    likeness = np.maximum(likeness, 0.8 * synonyms)
    likeness += 0.6 * (table.near_vectors[own] @ table.near_vectors[others].T)
    wanted = min(PARTNERS + 1, len(others))
    partners = others[np.argpartition(-likeness, wanted - 1, axis=1)[:, :wanted]]
    low, high = np.minimum(own[:, None], partners), np.maximum(own[:, None], partners)
    return np.asarray(low << 32 | high).ravel()
