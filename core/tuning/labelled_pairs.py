"""Align scored pairs with gold once, so that many settings can be tried on them quickly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Floats, Ints
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.inference import JointProblem, join_tables
from timeloom.core.constraints.pair_rows import PairRows, pair_rows
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import MIN_PAIRS
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.document import DCT, Document, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.metrics.alignment import AlignedPair, align_pairs
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.labels import common_labels, convert_label, relabel
from timeloom.core.metrics.significance import Discordance
from timeloom.core.relations.algebra import LabelSet


@dataclass(frozen=True, eq=False)
class Trial:
    chosen: Ints  # [pair]
    counts: Counts
    converged: bool


@dataclass(frozen=True, eq=False)
class LabelledPairs:
    """Only event-event pairs are scored, by micro F1 with VAGUE as a label, as in the paper.

    With a ``pool``, each document is solved with it, as scope ``reference`` does. Without one, the
    documents are solved together.
    """

    labels: LabelSet
    layouts: tuple[PairRows, ...]
    table: PairPool
    right: NDArray[np.bool_]  # [pair, label]
    predicted: int  # the pairs that count towards precision
    gold: int
    pool: PairPool | None = None
    fewest: int = MIN_PAIRS  # a constraint with fewer pairs is skipped
    _trials: dict[object, Trial] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def between_events(self) -> NDArray[np.bool_]:
        ends = np.stack([self.table.source_types, self.table.target_types])
        found: NDArray[np.bool_] = np.logical_not(np.isin(ends, ["TIME", DCT]).any(axis=0))
        return found

    @cached_property
    def baseline(self) -> Trial:
        return self._trial(self.table.probabilities.argmax(axis=1), True)

    @cached_property
    def label_counts(self) -> Floats:
        """Count gold's labels on the scored pairs. One that fits several labels is shared out."""
        right = self.right[self.right.any(axis=1)]
        counts: Floats = (right / right.sum(axis=1, keepdims=True)).sum(axis=0)
        return counts

    def part(self, documents: Sequence[int]) -> LabelledPairs:
        """Keep some documents. The totals stay the whole's, so only ``correct`` is the part's."""
        layouts = tuple(self.layouts[number] for number in documents)
        rights = np.split(self.right, np.cumsum([len(item.pairs) for item in self.layouts]))
        table = join_tables([layout.table() for layout in layouts])
        right = np.concatenate([rights[number] for number in documents])
        return replace(self, layouts=layouts, table=table, right=right)

    def reweighted(self, weights: Floats) -> LabelledPairs:
        """Multiply each label's score on the event pairs, as plain prior correction does."""
        scores = self.table.probabilities * np.where(self.between_events[:, None], weights, 1)
        scores /= scores.sum(axis=1, keepdims=True)
        parts = np.split(scores, np.cumsum([len(item.pairs) for item in self.layouts]))
        layouts = (replace(a, probabilities=b) for a, b in zip(self.layouts, parts, strict=False))
        return replace(
            self, layouts=tuple(layouts), table=replace(self.table, probabilities=scores)
        )

    def run(self, priors: Priors, settings: Settings) -> Trial:
        """Score the labels that decoding gives under these settings."""
        if (key := (priors, settings)) not in self._trials:
            solved = [joint.solve(priors, settings, self.fewest)[1] for joint in self._problems]
            chosen = [s.chosen[: j.starts[-1]] for s, j in zip(solved, self._problems, strict=True)]
            converged = all(solution.converged for solution in solved)
            self._trials[key] = self._trial(np.concatenate(chosen), converged)
        return self._trials[key]

    @cached_property
    def _problems(self) -> list[JointProblem]:
        groups = [[item] for item in self.layouts] if self.pool else [list(self.layouts)]
        return [JointProblem(group, self.pool) for group in groups]

    def documents(self, trial: Trial) -> list[Document]:
        """The predictions, for scores other than the micro average."""
        labels = (self.labels.labels[label] for label in trial.chosen.tolist())
        return [
            replace(
                layout.document, relations=tuple(Relation(*p, next(labels)) for p in layout.pairs)
            )
            for layout in self.layouts
        ]

    def discordance(self, first: Trial, second: Trial) -> Discordance:
        before, after = self._verdicts(first.chosen), self._verdicts(second.chosen)
        return Discordance(int((after & ~before).sum()), int((before & ~after).sum()))

    def _verdicts(self, chosen: Ints) -> NDArray[np.bool_]:
        return self.right[np.arange(len(chosen)), chosen]

    def _trial(self, chosen: Ints, converged: bool) -> Trial:
        correct = int(self._verdicts(chosen).sum())
        return Trial(chosen, Counts(correct, self.predicted, self.gold), converged)


def label_pairs_with_gold(
    parts: Sequence[ScoredCorpus], bias: Bias | None = None, pool: PairPool | None = None
) -> LabelledPairs:
    layouts, rights, predicted, gold = [], [], 0, 0
    for part in parts:
        for document, scores in zip(part.corpus.documents, part.scores, strict=True):
            if scores.pairs is None:
                raise TimeloomError("This model scores no pairs, so it has nothing to tune.")
            layouts.append(layout := pair_rows(scores.document, scores.pairs, (), bias))
            right, aligned = _mark(document, part.corpus, layout)
            rights.append(right)
            predicted += sum(pair.predicted is not None for pair in aligned)
            gold += sum(pair.gold is not None for pair in aligned)
    if not gold or not predicted:
        names = ", ".join(dict.fromkeys(part.corpus.name for part in parts))
        raise TimeloomError(
            f"{names} has no labelled pair of events that was also scored, so there is nothing to "
            "tune on."
        )
    table = join_tables([layout.table() for layout in layouts])
    labels = layouts[0].labels
    if pool and bias:
        pool = replace(pool, probabilities=bias.apply(pool.probabilities, labels))
    return LabelledPairs(
        labels, tuple(layouts), table, np.concatenate(rights), predicted, gold, pool
    )


def _mark(
    gold: Document, corpus: Corpus, layout: PairRows
) -> tuple[NDArray[np.bool_], list[AlignedPair]]:
    """Which labels would be right on each row. The corpus may use another scheme."""
    common = common_labels(corpus.labels, layout.labels)
    said = np.array([convert_label(label, layout.labels, common) for label in layout.labels.labels])
    links = tuple(Relation(source, target, common.labels[0]) for source, target in layout.pairs)
    aligned = align_pairs(
        relabel(gold, corpus.labels, common),
        replace(layout.document, relations=links),
        common,
        dense=corpus.dense,
    )
    rows = {pair: row for row, pair in enumerate(layout.pairs)}
    right = np.zeros(layout.probabilities.shape, dtype=bool)
    for pair in aligned:
        if pair.link and pair.gold:
            wanted = common.inverse(pair.gold) if pair.flipped else pair.gold
            right[rows[pair.link.source, pair.link.target]] = said == wanted
    return right, aligned
