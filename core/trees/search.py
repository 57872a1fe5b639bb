"""The two ways to pick one parent a node with no cycle. They see weights, never a document.

Both take ``parents`` and ``weights`` as [node, slot] and return the chosen slot of each node.
A parent is a node's row, or ``TOP`` for ROOT and the DCT. A weight of -inf forbids its slot.
"""

from __future__ import annotations

import heapq
from dataclasses import dataclass

import numpy as np

from timeloom.core.arrays import Floats, Ints
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.disjoint_sets import DisjointSets

TOP = -1
_NO_TREE = "No tree fits: the edges that are left to choose from form a cycle."


class Groups(DisjointSets):
    """Disjoint sets of 0 to n - 1, and ``TOP``, which Python's indexing puts last."""

    def __init__(self, size: int) -> None:
        self._leader = [*range(size), TOP]


def incremental(parents: Ints, weights: Floats) -> Ints:
    """Ross et al. 2020, section 3: in text order, the best parent that closes no cycle.

    Nodes with a single choice go first, so that no earlier choice can rule out a pinned edge.
    """
    choices = np.isfinite(weights).sum(axis=1)
    ranked = np.argsort(-weights, axis=1, kind="stable")
    targets = np.take_along_axis(parents, ranked, axis=1).tolist()
    chosen = np.zeros(len(parents), dtype=np.intp)
    connected = Groups(len(parents))
    for node in np.argsort(choices > 1, kind="stable").tolist():
        for rank in range(choices[node]):
            if connected.join(node, targets[node][rank]):
                chosen[node] = ranked[node, rank]
                break
        else:
            raise TimeloomError(_NO_TREE)
    return chosen


@dataclass(slots=True)
class _Entries:
    """The edges into a contracted cycle, as a heap of (cost - shift, node, slot)."""

    heap: list[tuple[float, int, int]]
    shift: float


def arborescence(parents: Ints, weights: Floats) -> Ints:
    """The tree of greatest total weight: Chu-Liu-Edmonds as Tarjan (1977) arranged it.

    Cycles are contracted into new nodes and their heaps merged, the smaller into the larger, for
    O(m log^2 m) time in the m slots. A node on no cycle costs only its argmax.
    """
    size = len(parents)
    if not size:
        return np.zeros(0, dtype=np.intp)
    if not np.isfinite(weights).any(axis=1).all():
        raise TimeloomError(_NO_TREE)
    best = weights.argmax(axis=1)
    entering = list(enumerate(best.tolist()))  # (node, slot) for each node, then for each cycle
    above = parents[np.arange(size), best].tolist()
    holder: dict[int, int] = {}  # the cycle into which a node or a smaller cycle was contracted
    entries: dict[int, _Entries] = {}
    connected, contracted = Groups(2 * size), Groups(2 * size)

    def entries_of(member: int) -> _Entries:
        if member >= size:
            return entries.pop(member)
        row = weights[member].tolist()
        heap = [(-weight, member, slot) for slot, weight in enumerate(row) if weight > -np.inf]
        heapq.heapify(heap)
        return _Entries(heap, max(row))

    for start in range(size):
        current = start
        while not connected.join(current, above[current]):
            cycle = [current]
            while (member := contracted.find(above[cycle[-1]])) != current:
                cycle.append(member)
            current = len(entering)
            merged = entries[current] = _merge([entries_of(member) for member in cycle])
            connected.join(current, cycle[0])
            for member in cycle:
                holder[member] = current
                contracted.join(member, current)
            while True:
                if not merged.heap:
                    raise TimeloomError(_NO_TREE)
                cost, node, slot = heapq.heappop(merged.heap)
                if contracted.find(parent := int(parents[node, slot])) != current:
                    break
            merged.shift = -cost
            entering.append((node, slot))
            above.append(parent)
    return _expand(size, entering, holder)


def _merge(parts: list[_Entries]) -> _Entries:
    largest = max(parts, key=lambda part: len(part.heap))
    for part in parts:
        if part is not largest:
            for cost, node, slot in part.heap:
                heapq.heappush(largest.heap, (cost + part.shift - largest.shift, node, slot))
    return largest


def _expand(size: int, entering: list[tuple[int, int]], holder: dict[int, int]) -> Ints:
    """From the outermost cycle inwards: an edge into a cycle displaces the one where it lands."""
    chosen = np.zeros(size, dtype=np.intp)
    displaced: set[int] = set()
    for current in reversed(range(len(entering))):
        if current not in displaced:
            member, slot = entering[current]
            chosen[member] = slot
            while member != current:
                displaced.add(member)
                member = holder[member]
    return chosen
