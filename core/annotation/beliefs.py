"""What each open pair's label probably is, given the model's scores and the answers so far.

Answers count twice. They show how this annotator, and each mention, departs from the model: an
event that proves VAGUE with two others is likely to be so with the rest. And they narrow the
triangles that they belong to. With no answers, the beliefs are the model's scores.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from timeloom.core.algebra import LabelSet
from timeloom.core.closure import Link, close
from timeloom.core.constraints.problem import Ints
from timeloom.core.scores import Floats

UNANSWERED = -1
# Prior standard deviations, in logits: of a label's shift for a kind of pair, of a label's shift
# for one mention, and of the weight of the model's own logits.
KIND_SPREAD, MENTION_SPREAD, TRUST_SPREAD = 0.5, 1.0, 0.3
# A pair's triangles share their evidence, so each counts for less than a whole witness.
TRIANGLE_WEIGHT = 0.5
_FLOOR = 1e-4
_BLOCK = 20_000


@dataclass(frozen=True, eq=False)
class Board:
    """A document's pairs. A source is numbered below its target."""

    labels: LabelSet
    ends: Ints  # [pair, 2]
    kinds: Ints  # [pair] event-event, event-time or event-date
    scores: Floats  # [pair, label]
    answers: Ints  # [pair] a label, or UNANSWERED

    @cached_property
    def triangles(self) -> Ints:
        """[triangle, 3]: the pairs ab, bc and ac of the nodes a < b < c."""
        later: dict[int, dict[int, int]] = {}
        for pair, (source, target) in enumerate(self.ends.tolist()):
            later.setdefault(source, {})[target] = pair
        found = (
            side
            for row in later.values()
            for b, ab in row.items()
            for c in later.get(b, {}).keys() & row.keys()
            for side in (ab, later[b][c], row[c])
        )
        return np.fromiter(found, dtype=np.intp).reshape(-1, 3)

    def with_answers(self, table: Floats) -> Floats:
        certain = np.eye(table.shape[1])[self.answers]
        return np.where(self.answers[:, None] == UNANSWERED, table, certain)


def beliefs(board: Board) -> Floats:
    """[pair, label]; certain where there is an answer."""
    if (board.answers == UNANSWERED).all():
        return board.scores
    logits = _recalibrated(board)
    before = softmax(logits, axis=1)
    after = board.with_answers(before)
    answered = board.answers[board.triangles] != UNANSWERED
    touched = board.triangles[answered.any(axis=1) & ~answered.all(axis=1)]
    for start in range(0, len(touched), _BLOCK):
        block = touched[start : start + _BLOCK]
        news = np.log(_messages(board.labels, after[block]) + _FLOOR)
        news -= np.log(_messages(board.labels, before[block]) + _FLOOR)
        np.add.at(logits, block, TRIANGLE_WEIGHT * news)
    return board.with_answers(softmax(logits, axis=1))


def triples(labels: LabelSet) -> Floats:
    """[ab, bc, ac]: 1 where the three labels agree, and none is VAGUE that the others entail."""
    return _triples(labels, labels.labels)


@cache
def _triples(labels: LabelSet, order: tuple[str, ...]) -> Floats:
    table = np.zeros((len(order),) * 3)
    for numbers in product(range(len(order)), repeat=3):
        ab, bc, ac = (order[number] for number in numbers)
        links = [Link("a", ab, "b"), Link("b", bc, "c"), Link("a", ac, "c")]
        closure, refused = close(links, labels)
        table[numbers] = not refused and all(
            closure.label(link.source, link.target) in (None, link.label) for link in links
        )
    return table


def _messages(labels: LabelSet, sides: Floats) -> Floats:
    """[triangle, side, label]: the chance that the other two sides allow a label."""
    table = triples(labels)
    size = len(table)
    messages = np.empty_like(sides)
    for side, (first, second) in enumerate(((1, 2), (0, 2), (0, 1))):
        others = (sides[:, first, :, None] * sides[:, second, None, :]).reshape(-1, size * size)
        messages[:, side] = others @ table.transpose(first, second, side).reshape(-1, size)
    return messages


def _recalibrated(board: Board) -> Floats:
    """The most probable logits under a multinomial mixed model of the answers."""
    count, width = board.scores.shape
    base = np.log(board.scores + _FLOOR)
    same = np.arange(width)
    inverse = np.array([board.labels.index(board.labels.inverse(n)) for n in board.labels.labels])
    first_mention = 1 + width * (board.kinds.max() + 1)
    effects = (
        (np.zeros((count, width), dtype=np.intp), TRUST_SPREAD * base),
        (1 + width * board.kinds[:, None] + same, KIND_SPREAD),
        (first_mention + width * board.ends[:, :1] + same, MENTION_SPREAD),
        (first_mention + width * board.ends[:, 1:] + inverse, MENTION_SPREAD),
    )
    columns = np.stack([column for column, _ in effects], axis=2).ravel()
    values = np.stack([np.broadcast_to(value, base.shape) for _, value in effects], axis=2).ravel()
    design = sparse.csr_array((values, columns, np.arange(0, len(values) + 1, len(effects))))
    answered = np.flatnonzero(board.answers != UNANSWERED)
    seen = design[(width * answered[:, None] + same).ravel()]
    truth = np.eye(width)[board.answers[answered]]
    offset, transposed = base[answered], seen.T.tocsr()

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = log_softmax(offset + (seen @ weights).reshape(-1, width), axis=1)
        slope = transposed @ (np.exp(chances) - truth).ravel() + weights
        return float(weights @ weights / 2 - (chances * truth).sum()), slope

    start = np.zeros(design.shape[1])
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    logits: Floats = base + (design @ fit.x).reshape(count, width)
    return logits
