"""Scored pairs aligned with gold once, so that any settings can be scored in a millisecond."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from timeloom.core.algebra import LabelSet
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.inference import join_tables
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.network import Network
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import MIN_PAIRS, Ints, Problem, bind, prior_of, rows_of
from timeloom.core.constraints.repair import repair_all
from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.constraints.sheet import Sheet, lay_out
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.document import DCT, Document, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.scores import Floats, Scores
from timeloom.core.scoring.alignment import AlignedPair, align_pairs
from timeloom.core.scoring.counts import Counts
from timeloom.core.scoring.labels import common_labels, convert_label, relabel
from timeloom.core.scoring.significance import Discordance

# A corpus, and the scores of each of its documents.
Part = tuple[Corpus, Sequence[Scores]]


@dataclass(frozen=True, eq=False)
class Trial:
    chosen: Ints  # [pair]
    counts: Counts
    converged: bool


class _Steering(NamedTuple):
    rows: Ints
    columns: Ints  # [constraint] its label
    multipliers: Floats  # [row, constraint]
    converged: bool


@dataclass(frozen=True, eq=False)
class LabelledPairs:
    """Only event-event pairs are scored, by micro F1 with VAGUE as a label, as in the paper.

    With a ``pool``, each document is solved with it, as scope ``reference`` does. Without one, the
    documents are solved together.
    """

    labels: LabelSet
    sheets: tuple[Sheet, ...]
    table: PairPool
    right: NDArray[np.bool_]  # [pair, label]
    predicted: int  # the pairs that count towards precision
    gold: int
    pool: PairPool | None = None
    fewest: int = MIN_PAIRS  # a constraint with fewer pairs is skipped
    _steered: dict[object, _Steering] = field(default_factory=dict, repr=False)
    _repaired: dict[object, Ints] = field(default_factory=dict, repr=False)

    @cached_property
    def between_events(self) -> NDArray[np.bool_]:
        ends = np.stack([self.table.source_types, self.table.target_types])
        found: NDArray[np.bool_] = np.logical_not(np.isin(ends, ["TIME", DCT]).any(axis=0))
        return found

    @cached_property
    def baseline(self) -> Trial:
        return self._trial(self.table.probabilities.argmax(axis=1), True)

    def run(self, priors: Priors, settings: Settings) -> Trial:
        """The labels that decoding with Algorithm 1 would give."""
        groups: dict[tuple[str, str], list[Constraint]] = {}
        for constraint in settings.constraints:
            groups.setdefault(constraint.triplet[:2], []).append(constraint)
        adjusted, converged = self.table.probabilities.copy(), True
        for group in groups.values():
            # Type pairs do not affect one another, so a search solves each once for each cell.
            key = (
                priors,
                *group,
                settings.alpha,
                settings.gamma,
                settings.theta,
                settings.iterations,
            )
            if key not in self._steered:
                self._steered[key] = self._steer(
                    priors, replace(settings, constraints=tuple(group))
                )
            rows, columns, multipliers, settled = self._steered[key]
            adjusted[rows[:, None], columns] += multipliers
            converged = converged and settled
        if not settings.consistent:
            return self._trial(adjusted.argmax(axis=1), converged)
        # Many cells of a grid end at the same multipliers, and the repair is the slow part.
        digest = hashlib.sha256(adjusted.tobytes()).digest()
        if digest not in self._repaired:
            self._repaired[digest] = repair_all(self._networks, adjusted, self.labels)[0]
        return self._trial(self._repaired[digest], converged)

    def documents(self, trial: Trial) -> list[Document]:
        """The predictions, for scores other than the micro average."""
        labels = (self.labels.labels[label] for label in trial.chosen.tolist())
        return [
            replace(
                sheet.document, relations=tuple(Relation(*p, next(labels)) for p in sheet.pairs)
            )
            for sheet in self.sheets
        ]

    def discordance(self, first: Trial, second: Trial) -> Discordance:
        before, after = self._verdicts(first.chosen), self._verdicts(second.chosen)
        return Discordance(int((after & ~before).sum()), int((before & ~after).sum()))

    def _steer(self, priors: Priors, settings: Settings) -> _Steering:
        """Algorithm 1 for the constraints of one type pair."""
        rows = rows_of(self.table, settings.constraints[0])
        wanted = [(item, prior_of(item, priors)) for item in settings.constraints]
        known = [
            (c, prior, self.labels.index(c.relation)) for c, prior in wanted if prior is not None
        ]
        multipliers, converged = np.zeros((len(rows), len(known))), True
        edges, pooled = [0, len(rows)], self.table.probabilities[:0]
        if self.pool:
            edges = np.searchsorted(rows, self._starts).tolist()
            pooled = self.pool.probabilities[rows_of(self.pool, settings.constraints[0])]
        for start, end in itertools.pairwise(edges):
            scores = np.concatenate([self.table.probabilities[rows[start:end]], pooled])
            if len(scores) >= self.fewest:
                quotas = tuple(
                    bind(*item, np.arange(len(scores)), settings.theta) for item in known
                )
                solution = relax(Problem(self.labels, scores, quotas), settings)
                multipliers[start:end] = solution.multipliers
                converged = converged and solution.converged
        columns = np.array([label for *_, label in known], dtype=np.intp)
        return _Steering(rows, columns, multipliers, converged)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(sheet.pairs) for sheet in self.sheets)]

    @cached_property
    def _networks(self) -> list[Network]:
        return [sheet.network(at) for sheet, at in zip(self.sheets, self._starts, strict=False)]

    def _verdicts(self, chosen: Ints) -> NDArray[np.bool_]:
        return self.right[np.arange(len(chosen)), chosen]

    def _trial(self, chosen: Ints, converged: bool) -> Trial:
        correct = int(self._verdicts(chosen).sum())
        return Trial(chosen, Counts(correct, self.predicted, self.gold), converged)


def label_pairs_with_gold(
    parts: Sequence[Part], bias: Bias | None = None, pool: PairPool | None = None
) -> LabelledPairs:
    sheets, rights, predicted, gold = [], [], 0, 0
    for corpus, collection in parts:
        for document, scores in zip(corpus.documents, collection, strict=True):
            if scores.pairs is None:
                raise TimeloomError("This model scores no pairs, so it has nothing to tune.")
            sheets.append(sheet := lay_out(scores.document, scores.pairs, (), bias))
            right, aligned = _mark(document, corpus, sheet)
            rights.append(right)
            predicted += sum(pair.predicted is not None for pair in aligned)
            gold += sum(pair.gold is not None for pair in aligned)
    if not gold or not predicted:
        names = ", ".join(dict.fromkeys(corpus.name for corpus, _ in parts))
        raise TimeloomError(
            f"{names} has no labelled pair of events that was also scored, so there is nothing to "
            "tune on."
        )
    table = join_tables([sheet.table() for sheet in sheets])
    labels = sheets[0].labels
    if pool and bias:
        pool = replace(pool, probabilities=bias.apply(pool.probabilities, labels))
    return LabelledPairs(
        labels, tuple(sheets), table, np.concatenate(rights), predicted, gold, pool
    )


def _mark(
    gold: Document, corpus: Corpus, sheet: Sheet
) -> tuple[NDArray[np.bool_], list[AlignedPair]]:
    """Which labels would be right on each row. The corpus may use another scheme."""
    common = common_labels(corpus.labels, sheet.labels)
    said = np.array([convert_label(label, sheet.labels, common) for label in sheet.labels.labels])
    links = tuple(Relation(source, target, common.labels[0]) for source, target in sheet.pairs)
    aligned = align_pairs(
        relabel(gold, corpus.labels, common),
        replace(sheet.document, relations=links),
        common,
        dense=corpus.dense,
    )
    rows = {pair: row for row, pair in enumerate(sheet.pairs)}
    right = np.zeros(sheet.probabilities.shape, dtype=bool)
    for pair in aligned:
        if pair.link and pair.gold:
            wanted = common.inverse(pair.gold) if pair.flipped else pair.gold
            right[rows[pair.link.source, pair.link.target]] = said == wanted
    return right, aligned
