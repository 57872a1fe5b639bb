"""Estimate each open pair's label from the model's scores and the answers so far.

Answers count twice. They show how this annotator, and each mention, departs from the model: an
event that proves VAGUE with two others is likely to be so with the rest. And they narrow the
triangles that they belong to. With no answers, the posteriors are the model's scores.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from timeloom.core.arrays import Floats, Ints
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.relations.composition import triples
from timeloom.core.relations.pair_graph import PairGraph

UNANSWERED = -1
# Prior standard deviations, in logits: of a label's shift for a kind of pair, of a label's shift
# for one mention, and of the weight of the model's own logits.
KIND_SPREAD, MENTION_SPREAD, TRUST_SPREAD = 0.5, 1.0, 0.3
# A pair's triangles share their evidence, so each counts for less than a whole witness.
TRIANGLE_WEIGHT = 0.5
_FLOOR = 1e-4
_BLOCK = 20_000


@dataclass(frozen=True, eq=False)
class PairTable:
    """A document's pairs. A source is numbered below its target."""

    labels: LabelSet
    ends: Ints  # [pair, 2]
    kinds: Ints  # [pair] event-event, event-time or event-date
    scores: Floats  # [pair, label]
    answers: Ints  # [pair] a label, or UNANSWERED

    @cached_property
    def triangles(self) -> Ints:
        """[triangle, 3]: the pairs ab, bc and ac of the nodes a < b < c."""
        ends = [(source, target) for source, target in self.ends.tolist()]
        found = PairGraph(self.ends.max(initial=0) + 1, ends, list(range(len(ends)))).triangles
        forwards: Ints = found[~(found[:, :2] & 1).any(axis=1)] >> np.array([1, 1, 0])
        return forwards

    def with_answers(self, table: Floats) -> Floats:
        certain = np.eye(table.shape[1])[self.answers]
        return np.where(self.answers[:, None] == UNANSWERED, table, certain)


def posteriors(pair_table: PairTable) -> Floats:
    """[pair, label]; certain where there is an answer."""
    if (pair_table.answers == UNANSWERED).all():
        return pair_table.scores
    logits = _recalibrated(pair_table)
    before = softmax(logits, axis=1)
    after = pair_table.with_answers(before)
    answered = pair_table.answers[pair_table.triangles] != UNANSWERED
    touched = pair_table.triangles[answered.any(axis=1) & ~answered.all(axis=1)]
    for start in range(0, len(touched), _BLOCK):
        block = touched[start : start + _BLOCK]
        news = np.log(_messages(pair_table.labels, after[block]) + _FLOOR)
        news -= np.log(_messages(pair_table.labels, before[block]) + _FLOOR)
        np.add.at(logits, block, TRIANGLE_WEIGHT * news)
    return pair_table.with_answers(softmax(logits, axis=1))


def _messages(labels: LabelSet, sides: Floats) -> Floats:
    """[triangle, side, label]: the chance that the other two sides allow a label."""
    table = triples(labels)
    size = len(table)
    messages = np.empty_like(sides)
    for side, (first, second) in enumerate(((1, 2), (0, 2), (0, 1))):
        others = (sides[:, first, :, None] * sides[:, second, None, :]).reshape(-1, size * size)
        messages[:, side] = others @ table.transpose(first, second, side).reshape(-1, size)
    return messages


def _recalibrated(pair_table: PairTable) -> Floats:
    """The most probable logits under a multinomial mixed model of the answers."""
    count, width = pair_table.scores.shape
    base = np.log(pair_table.scores + _FLOOR)
    same = np.arange(width)
    inverse = np.array(
        [pair_table.labels.index(pair_table.labels.inverse(n)) for n in pair_table.labels.labels]
    )
    first_mention = 1 + width * (pair_table.kinds.max() + 1)
    effects = (
        (np.zeros((count, width), dtype=np.intp), TRUST_SPREAD * base),
        (1 + width * pair_table.kinds[:, None] + same, KIND_SPREAD),
        (first_mention + width * pair_table.ends[:, :1] + same, MENTION_SPREAD),
        (first_mention + width * pair_table.ends[:, 1:] + inverse, MENTION_SPREAD),
    )
    columns = np.stack([column for column, _ in effects], axis=2).ravel()
    values = np.stack([np.broadcast_to(value, base.shape) for _, value in effects], axis=2).ravel()
    design = sparse.csr_array((values, columns, np.arange(0, len(values) + 1, len(effects))))
    answered = np.flatnonzero(pair_table.answers != UNANSWERED)
    seen = design[(width * answered[:, None] + same).ravel()]
    truth = np.eye(width)[pair_table.answers[answered]]
    offset, transposed = base[answered], seen.T.tocsr()

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = log_softmax(offset + (seen @ weights).reshape(-1, width), axis=1)
        slope = transposed @ (np.exp(chances) - truth).ravel() + weights
        return float(weights @ weights / 2 - (chances * truth).sum()), slope

    start = np.zeros(design.shape[1])
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    logits: Floats = base + (design @ fit.x).reshape(count, width)
    return logits
