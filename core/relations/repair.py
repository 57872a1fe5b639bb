"""Make one document's labels consistent, at little cost in score and in linear time.

Links are committed from the most certain down. Each is first tried: its consequences are followed
through the order of endpoints, and it gives way to another label if they would cost the other pairs
more than it gains. A further pass demotes the links that turned out to be dear.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.relations.pair_graph import LabelTable, PairGraph, rules_for

_PASSES = 2
# The price of leaving a pair no label at all, which only a scheme without VAGUE can do.
_DEAD_END = 1.0


@dataclass(frozen=True, eq=False)
class Repair:
    chosen: Ints  # [pair]
    loss: float  # the score given up
    dead_ends: int  # pairs that no label of the scheme fits


def repair_all(networks: Sequence[PairGraph], scores: Floats, labels: LabelSet) -> tuple[Ints, int]:
    """A label for every row, and the dead ends. Rows outside the networks take their best."""
    chosen, dead_ends = scores.argmax(axis=1), 0
    for network in networks:
        repaired = repair(network, scores[network.rows], labels)
        chosen[network.rows] = repaired.chosen
        dead_ends += repaired.dead_ends
    return chosen, dead_ends


def repair(network: PairGraph, scores: Floats, labels: LabelSet) -> Repair:
    """``scores`` is [pair of the network, label]. Pins must agree with one another.

    In the result nothing contradicts, and each pair whose label the others entail carries it.
    """
    if not network.ends:
        return Repair(np.zeros(0, dtype=np.intp), 0.0, 0)
    ranked = np.sort(scores, axis=1)
    margins = ranked[:, -1] - ranked[:, -min(2, scores.shape[1])]
    rules, table, preferred = rules_for(labels), scores.tolist(), scores.argmax(axis=1).tolist()
    attempts: list[Repair] = []
    for _ in range(_PASSES):
        search = _Search(network, rules, table, preferred)
        search.run(margins.tolist())
        chosen = np.array(search.chosen, dtype=np.intp)
        loss = float((ranked[:, -1] - scores[np.arange(len(chosen)), chosen]).sum())
        attempts.append(Repair(chosen, loss, search.dead_ends()))
        if not loss:
            break
        margins = margins - search.blame
    return min(attempts, key=lambda attempt: (attempt.dead_ends, attempt.loss))


class _Displaced(NamedTuple):
    """A pair that had to leave ``label``, because of its links with the node ``middle``."""

    pair: int
    label: int
    loss: float
    middle: int


class _Search:
    """Point 2n starts node n and point 2n + 1 ends it."""

    def __init__(
        self, network: PairGraph, rules: LabelTable, scores: list[list[float]], preferred: list[int]
    ) -> None:
        self.network, self.rules, self.scores = network, rules, scores
        self.chosen = preferred.copy()
        self.blame = [0.0] * len(scores)
        self._states = [0] * len(scores)
        self._earlier: list[set[int]] = [set() for _ in range(2 * network.size)]
        self._later: list[set[int]] = [set() for _ in range(2 * network.size)]
        self._near = network.near_ends if rules.intervals else network.near_starts
        if rules.intervals:
            for node in range(network.size):
                self._later[2 * node].add(2 * node + 1)
                self._earlier[2 * node + 1].add(2 * node)
        # What the latest trial did, so that it can be taken back.
        self._edges: list[tuple[int, int]] = []
        self._displaced: list[_Displaced] = []
        self._loss = 0.0

    def run(self, priorities: list[float]) -> None:
        facts, chosen, entailed = self.rules.facts, self.chosen, self.rules.entailed
        states = self._states
        queue = [(-priorities[pair], pair) for pair, label in enumerate(chosen) if facts[label]]
        heapq.heapify(queue)
        while queue:
            _, pair = heapq.heappop(queue)
            if facts[chosen[pair]] and not entailed[states[pair]]:
                self._settle(pair)
                if self._displaced:
                    self._lay_blame(1.0)
                    for item in self._displaced:
                        if facts[chosen[item.pair]] and not entailed[states[item.pair]]:
                            heapq.heappush(queue, (0.0, item.pair))

    def dead_ends(self) -> int:
        return sum(not self.rules.options[state] for state in self._states)

    def _settle(self, pair: int) -> None:
        """Give a pair the label that costs least in all. Its trial is the last one made."""
        scores, facts = self.scores[pair], self.rules.facts
        options = sorted(
            self.rules.options[self._states[pair]], key=scores.__getitem__, reverse=True
        )
        if not options:
            self._displaced = []
            return
        best = first = options[0]
        top, least = scores[first], math.inf
        for label in options:
            if not facts[label]:
                least, best = top - scores[label], label
                break
        for place, label in enumerate(options, 1):
            cost = top - scores[label]
            if cost > least or not facts[label]:
                break
            total = cost + self._try(pair, label, least - cost)
            if total <= least and (place == len(options) or total <= top - scores[options[place]]):
                return
            if label == first:
                self._lay_blame(min(least, total) / self._loss)
            self._undo()
            if total < least:
                least, best = total, label
        self._try(pair, best, math.inf)

    def _try(self, pair: int, label: int, budget: float) -> float:
        """Assert a label and return what other pairs lose. Stops once that passes the budget."""
        self.chosen[pair] = label
        self._edges, self._displaced, self._loss = [], [], 0.0
        edges, earlier, later, near = self._edges, self._earlier, self._later, self._near
        source, target = self.network.ends[pair]
        points = (2 * source, 2 * source + 1, 2 * target, 2 * target + 1)
        done, order = 0, self._order
        for first, second, strict in self.rules.facts[label]:
            if points[second] not in later[points[first]]:
                order(points[first], points[second], not strict, source)
            while done < len(edges):
                if self._loss > budget:
                    return math.inf
                left, right = edges[done]
                done += 1
                equal = left in later[right]
                # Intersect first: the date's own sets are as long as the text.
                if not (reach := earlier[left] & near[right >> 1]) <= earlier[right]:
                    for point in reach - earlier[right]:
                        order(point, right, equal and point in later[left], left >> 1)
                if not (reach := later[right] & near[left >> 1]) <= later[left]:
                    for point in reach - later[left]:
                        order(left, point, equal and point in earlier[right], right >> 1)
        return self._loss

    def _order(self, left: int, right: int, equal: bool, middle: int) -> None:
        """Record that one point is before another, or equal to it."""
        self._later[left].add(right)
        self._earlier[right].add(left)
        self._edges.append((left, right))
        if equal:
            self._later[right].add(left)
            self._earlier[left].add(right)
            self._edges.append((right, left))
        slot = self.network.slots[left >> 1].get(right >> 1)
        if slot is None:
            return
        # This is ``state_bit``, written out because it runs several times for every pair.
        pair, reverse = slot >> 1, slot & 1
        state = self._states[pair] | 1 << (4 * reverse + 2 * (left & 1) + (right & 1))
        if equal:
            state |= 1 << (4 - 4 * reverse + 2 * (right & 1) + (left & 1))
        self._states[pair] = state
        options, label = self.rules.options[state], self.chosen[pair]
        if label not in options:
            scores = self.scores[pair]
            self.chosen[pair] = other = max(options, key=scores.__getitem__, default=label)
            loss = scores[label] - scores[other] if options else _DEAD_END
            self._loss += loss
            self._displaced.append(_Displaced(pair, label, loss, middle))

    def _undo(self) -> None:
        for left, right in self._edges:
            self._later[left].discard(right)
            self._earlier[right].discard(left)
            if (slot := self.network.slots[left >> 1].get(right >> 1)) is not None:
                bit = 1 << (4 * (slot & 1) + 2 * (left & 1) + (right & 1))
                self._states[slot >> 1] &= ~bit
        for item in reversed(self._displaced):
            self.chosen[item.pair] = item.label

    def _lay_blame(self, weight: float) -> None:
        """Charge each displacement to the two links that caused it."""
        for item in self._displaced:
            if math.isfinite(charge := weight * item.loss):
                for end in self.network.ends[item.pair]:
                    if (slot := self.network.slots[end].get(item.middle)) is not None:
                        self.blame[slot >> 1] += charge
