"""Which open pair is most worth asking about."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from timeloom.core.annotation.posteriors import UNANSWERED, PairTable
from timeloom.core.arrays import Floats, Ints
from timeloom.core.relations.composition import triples

_BLOCK = 20_000


def worth(pair_table: PairTable, believed: Floats, shown: Ints) -> Floats:
    """[pair]: how many wrong labels an answer is expected to put right.

    That is the chance that the pair's own label is wrong, plus what knowing it is expected to add
    to the best guess at each open pair with which it shares a triangle.
    """
    gains = 1 - believed[np.arange(len(shown)), shown]
    is_open = pair_table.answers == UNANSWERED
    useful = pair_table.triangles[is_open[pair_table.triangles].sum(axis=1) >= 2]
    for start in range(0, len(useful), _BLOCK):
        block = useful[start : start + _BLOCK]
        for asked, other, third in permutations(range(3)):
            table = triples(pair_table.labels).transpose(third, asked, other)
            joint = np.tensordot(believed[block[:, third]], table, axes=1)
            joint *= believed[block[:, asked], :, None] * believed[block[:, other], None, :]
            informed, blind = joint.max(axis=2).sum(axis=1), joint.sum(axis=1).max(axis=1)
            np.add.at(gains, block[:, asked], (informed - blind) / (joint.sum(axis=(1, 2)) + 1e-12))
    return np.where(is_open, gains, -np.inf)
