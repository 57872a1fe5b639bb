"""Lay out one document's scored pairs and pins as rows for the solvers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.type_matching import UNSCORED
from timeloom.core.document import DCT, Document, Provenance, Relation, node_type
from timeloom.core.files.messages import counted
from timeloom.core.relations.algebra import VAGUE, LabelSet
from timeloom.core.relations.closure import Link, close
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.scores import PairScores


@dataclass(frozen=True, eq=False)
class PairRows:
    """The scored pairs come first, then any pinned pair that was not scored."""

    document: Document
    labels: LabelSet
    pairs: tuple[tuple[str, str], ...]
    probabilities: Floats  # [scored pair, label]
    pinned: dict[int, int]  # row -> label
    exempt: frozenset[int]  # pinned rows that other pins contradict; consistency passes over them
    warnings: tuple[str, ...]

    @cached_property
    def baseline(self) -> tuple[Relation, ...]:
        """The scored pairs, each with its highest-scoring label."""
        names = self.labels.labels
        best, rounded = self.probabilities.argmax(axis=1), self.probabilities.round(6)
        rows = zip(self.pairs, best.tolist(), rounded.tolist(), strict=False)
        return tuple(
            Relation(
                *pair,
                names[label],
                baseline=names[label],
                scores=dict(zip(names, scores, strict=True)),
                provenance=Provenance.PERSON if row in self.pinned else None,
            )
            for row, (pair, label, scores) in enumerate(rows)
        )

    def table(self) -> PairPool:
        """Every row, with what a pin rules out at minus infinity."""
        scored = len(self.probabilities)
        scores = np.zeros((len(self.pairs), len(self.labels.labels)))
        scores[:scored] = self.probabilities
        for row, label in self.pinned.items():
            scores[row, np.arange(scores.shape[1]) != label] = -np.inf
        numbers = self._numbers()
        types = np.array([*(node_type(self.document, node) for node in numbers), UNSCORED])
        ends = np.full((len(self.pairs), 2), -1)
        ends.flat[: 2 * scored] = [numbers[end] for pair in self.pairs[:scored] for end in pair]
        return PairPool(types[ends[:, 0]], types[ends[:, 1]], scores)

    def network(self, first_row: int) -> PairGraph:
        numbers = self._numbers()
        rows = [row for row in range(len(self.pairs)) if row not in self.exempt]
        ends = [(numbers[self.pairs[row][0]], numbers[self.pairs[row][1]]) for row in rows]
        return PairGraph(len(numbers), ends, [first_row + row for row in rows])

    def _numbers(self) -> dict[str, int]:
        ordered = sorted(self.document.mentions, key=lambda mention: mention.start)
        return {node: n for n, node in enumerate([*(mention.id for mention in ordered), DCT])}


def pair_rows(
    document: Document, scored: PairScores, pins: Sequence[Relation], bias: Bias | None
) -> PairRows:
    """A pin may run either way, and may join mentions that are not a candidate pair."""
    labels, pairs = scored.labels, list(scored.pairs)
    rows = {pair: row for row, pair in enumerate(pairs)} if pins else {}
    links: dict[int, Link] = {}
    strays = 0
    for pin in pins:
        link = Link(pin.source, pin.label, pin.target)
        known = all(end == DCT or end in document.by_id for end in (pin.source, pin.target))
        if not known or pin.source == pin.target:
            strays += 1
        elif pin.label != VAGUE or VAGUE in labels.labels:
            if (pin.target, pin.source) in rows:
                link = Link(pin.target, labels.inverse(pin.label), pin.source)
            row = rows.setdefault((link.source, link.target), len(pairs))
            if row == len(pairs):
                pairs.append((link.source, link.target))
            links[row] = link
    exempt = _contradicted(links, labels)
    warnings = [
        f"The pinned label {' '.join(links[row])} disagrees with other pinned labels. It is kept, "
        "but nothing is inferred from it."
        for row in sorted(exempt)
    ]
    if strays:
        warnings.append(f"Left out {counted(strays, 'pinned label')} not on two of the mentions.")
    return PairRows(
        document,
        labels,
        tuple(pairs),
        bias.apply(scored.probabilities, labels) if bias else scored.probabilities,
        {row: labels.index(link.label) for row, link in links.items()},
        exempt,
        tuple(warnings),
    )


def _contradicted(links: dict[int, Link], labels: LabelSet) -> frozenset[int]:
    closure, refused = close(links.values(), labels)
    return frozenset(
        row
        for row, link in links.items()
        if link in refused
        or (not labels.meaning(link.label) and closure.label(link.source, link.target))
    )
