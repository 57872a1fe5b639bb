"""Consistency as rows of an integer program. Only the rows that an answer breaks are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.relations.closure import Link, close
from timeloom.core.relations.composition import compositions, options_given
from timeloom.core.relations.pair_graph import PairGraph

_SLACK = 1e-4


class Cut(NamedTuple):
    """The ``premises`` less the ``conclusions`` sum to at most ``limit``.

    A variable is numbered ``row * labels + label``.
    """

    premises: tuple[int, ...]
    conclusions: tuple[int, ...]
    limit: int


class Separator:
    """Finds the cuts that an answer breaks."""

    def __init__(self, networks: Sequence[PairGraph], labels: LabelSet) -> None:
        self.networks, self.labels = networks, labels
        self._width = len(labels.labels)
        self._allowed = compositions(labels)
        self._lift = cache(self._lifted)
        self._triangles = np.concatenate(
            [np.zeros((0, 3), np.intp), *(graph.triangles for graph in networks)]
        )

    def triangles(self, values: Floats) -> list[Cut]:
        """Two links that limit a third pair. ``values`` is [row, label] and may be fractional."""
        first, second, apex = self._triangles.T
        best, weight = values.argmax(axis=1), values.max(axis=1)
        codes = [2 * best[leg >> 1] + (leg & 1) for leg in (first, second)]
        support = (values[apex] * self._allowed[codes[0], codes[1]]).sum(axis=1)
        broken = weight[first >> 1] + weight[second >> 1] - support > 1 + _SLACK
        cuts = []
        for row in np.column_stack([self._triangles, *codes])[broken].tolist():
            left, right, options = self._lift(row[3], row[4])
            premises = self._variables(row[0] >> 1, left) + self._variables(row[1] >> 1, right)
            cuts.append(Cut(premises, self._variables(row[2], options), 1))
        return cuts

    def chains(self, chosen: Ints) -> list[Cut]:
        """Cycles and entailments of any length. None is left only if the labels are consistent."""
        return [cut for network in self.networks for cut in self._chains(network, chosen)]

    def _chains(self, network: PairGraph, chosen: Ints) -> Iterator[Cut]:
        labels = self.labels
        rows = {
            Link(str(source), labels.labels[chosen[row]], str(target)): row
            for (source, target), row in zip(network.ends, network.rows, strict=True)
        }
        closure, refused = close((link for link in rows if labels.meaning(link.label)), labels)
        faults = [
            (link, closure.clash(link.source, labels.meaning(link.label), link.target))
            for link in refused
        ]
        for link in rows:
            if not labels.meaning(link.label) and (due := closure.label(link.source, link.target)):
                faults.append(
                    (link, closure.support(link.source, labels.meaning(due), link.target))
                )
        for link, chain in faults:
            premises = tuple(rows[step] * self._width + labels.index(step.label) for step in chain)
            options = options_given(chain, link.source, link.target, labels)
            yield Cut(premises, self._variables(rows[link], options), len(chain) - 1)

    def _lifted(self, first: int, second: int) -> tuple[list[int], list[int], list[int]]:
        """A pair has one label, so all the labels with the same consequence can share a row."""
        options = self._allowed[first, second]
        narrower = ~(self._allowed[first % 2 :: 2, second % 2 :: 2] & ~options).any(axis=2)
        right = np.flatnonzero(narrower[first // 2])
        left = np.flatnonzero(narrower[:, right].all(axis=1))
        return left.tolist(), right.tolist(), np.flatnonzero(options).tolist()

    def _variables(self, row: int, labels: Sequence[int]) -> tuple[int, ...]:
        return tuple(row * self._width + label for label in labels)
