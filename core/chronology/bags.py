"""Hold weighted bags of words as sparse rows, and find the rows that are most alike."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from timeloom.core.arrays import Ints
from timeloom.core.chronology.words import Vectors

Bags = sparse.csr_array  # (row, stem)
_KEY_WORDS = 40
_POSTING_REACH = 24


def unit_bags(bags: Bags) -> Bags:
    scaled = Bags(bags).astype(np.float32)
    scaled.sum_duplicates()
    lengths = np.sqrt(scaled.power(2).sum(axis=1))
    scaled.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(scaled.indptr))
    return scaled


def products(bags: Bags, first: Ints, second: Ints, others: Bags | None = None) -> Vectors:
    """Give the dot product of each pair of rows. The second rows come from ``others``, if given."""
    keys, back = np.unique(first << 32 | second, return_inverse=True)
    right = bags if others is None else others
    sums = bags[keys >> 32].multiply(right[keys & 0xFFFFFFFF]).sum(axis=1)
    return np.asarray(sums, dtype=np.float32)[back]


def cells(bags: Bags, rows: Ints, columns: Ints) -> Vectors:
    return np.asarray(bags[rows, columns] if len(rows) else [], dtype=np.float32)


def nearest_rows(bags: Bags, wanted: int) -> tuple[Ints, Ints]:
    """Pair each row, in order, with those that share most rare words, through an inverted index.

    A row meets only the next few in a word's posting list, so the work is linear.
    """
    count = bags.shape[0]
    listed = bags.tocoo()
    rows, words = listed.row.astype(np.intp), listed.col
    spread = np.bincount(words)[words]
    weights = listed.data * np.log1p(count / spread) * (spread > 1)
    kept = best_of_each(rows, weights, _KEY_WORDS)
    kept = kept[np.lexsort((rows[kept], words[kept]))]
    rows, words, weights = rows[kept], words[kept], weights[kept]
    ones, others, overlaps = [], [], []
    for step in range(1, _POSTING_REACH + 1):
        same = np.flatnonzero(words[step:] == words[:-step])
        ones += [rows[same], rows[same + step]]
        others += [rows[same + step], rows[same]]
        overlaps += [weights[same] * weights[same + step]] * 2
    ends = np.concatenate(ones), np.concatenate(others)
    shared = Bags((np.concatenate(overlaps), ends), (count, count)).tocoo()
    best = best_of_each(shared.row.astype(np.intp), shared.data, wanted)
    return shared.row[best].astype(np.intp), shared.col[best].astype(np.intp)


def strongest(bags: Bags, count: int) -> Bags:
    """Keep only each row's highest weights."""
    listed = bags.tocoo()
    best = best_of_each(listed.row.astype(np.intp), listed.data, count)
    return Bags((listed.data[best], (listed.row[best], listed.col[best])), bags.shape)


def best_of_each(rows: Ints, weights: NDArray[np.floating], count: int) -> Ints:
    """Give the places of each row's highest weights, by row."""
    order = np.lexsort((-weights, rows))
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    return order[ranks < count]
