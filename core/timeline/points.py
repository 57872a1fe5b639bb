"""Hold consistent links as a graph of interval endpoints, with the axis's ticks among them."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from timeloom.core.relations.algebra import Meaning
from timeloom.core.relations.disjoint_sets import DisjointSets
from timeloom.core.timeline.axis import Axis
from timeloom.core.timeline.evidence import FACTS, Basis, Evidence

Window = tuple[int | None, int | None]  # the nearest tick at or before a point, and at or after it


def _price(link: Evidence | None) -> float:
    """Cost a step so that a chain rests on a person's links and on dates wherever they suffice."""
    if link is None:
        return 0.001
    if link.is_firm:
        return 0.01
    return (2 - min(link.confidence, 1)) * (0.1 if link.is_date else 1)


class PointGraph:
    """Point 2n starts node n and point 2n + 1 ends it. The ticks follow the last node's points.

    Equal points are merged into moments, which are numbered so that every edge leads upwards.
    """

    def __init__(self, nodes: Iterable[str], axis: Axis, links: Sequence[Evidence]) -> None:
        ends = (node for link in links for node in (link.source, link.target))
        self._names = list(dict.fromkeys((*nodes, *axis.anchors, *ends)))
        self._starts = {node: 2 * number for number, node in enumerate(self._names)}
        self._first_tick = first_tick = 2 * len(self._names)
        ticks = range(first_tick, first_tick + len(axis.ticks))
        self._edges: list[tuple[int, int, bool, Evidence | None]] = [
            *((start, start + 1, True, None) for start in range(0, first_tick, 2)),
            *((left, right, True, None) for left, right in pairwise(ticks)),
            *(
                (self._starts[node] + side, ticks[tick], False, None)
                for node, pair in axis.ranges.items()
                for side, tick in enumerate(pair)
            ),
        ]
        for link in links:
            first, second = self._starts[link.source], self._starts[link.target]
            points = (first, first + 1, second, second + 1)
            for left, right, strict in FACTS[link.label]:
                self._edges.append((points[left], points[right], strict, link))
        self._moment, self.successors = self._moments(ticks.stop)
        self._floor, self._ceiling = self._windows([self._moment[tick] for tick in ticks])
        self._tick_count = len(ticks)

    def __contains__(self, node: str) -> bool:
        return node in self._starts

    def moments(self, node: str) -> tuple[int, int]:
        """The moments at which a node starts and ends."""
        start = self._starts[node]
        return self._moment[start], self._moment[start + 1]

    def window(self, moment: int) -> Window:
        floor, ceiling = self._floor[moment], self._ceiling[moment]
        return floor if floor >= 0 else None, ceiling if ceiling < self._tick_count else None

    def windows(self, node: str) -> tuple[Window, Window]:
        """Between which ticks a node starts, and between which it ends."""
        start, end = self.moments(node)
        return self.window(start), self.window(end)

    def entails(self, source: str, meaning: Meaning, target: str) -> bool:
        return all(
            self.precedes(self._moment[left], self._moment[right])
            if strict
            else self._moment[left] == self._moment[right]
            for left, right, strict in self._facts(source, meaning, target)
        )

    def support(self, source: str, meaning: Meaning, target: str) -> list[Evidence]:
        """Short and confident chains of links for facts that are entailed."""
        facts = self._facts(source, meaning, target)
        return list(dict.fromkeys(link for a, b, _ in facts for link in self._chain(a, b)))

    def _facts(self, source: str, meaning: Meaning, target: str) -> list[tuple[int, int, bool]]:
        first, second = self._starts[source], self._starts[target]
        points = (first, first + 1, second, second + 1)
        return [(points[left], points[right], strict) for left, right, strict in sorted(meaning)]

    def _moments(self, count: int) -> tuple[list[int], list[list[int]]]:
        equal = DisjointSets(count)

        for left, right, strict, _ in self._edges:
            if not strict:
                equal.join(right, left)
        group = [equal.find(point) for point in range(count)]
        later: dict[int, set[int]] = {point: set() for point in group}
        waiting = [0] * count
        for left, right, strict, _ in self._edges:
            if strict and group[right] not in (found := later[group[left]]):
                found.add(group[right])
                waiting[group[right]] += 1
        # Taking the lowest point first keeps to text order wherever the links allow it.
        ready = sorted(point for point in later if not waiting[point])
        number: dict[int, int] = {}
        while ready:
            number[point := heapq.heappop(ready)] = len(number)
            for successor in later[point]:
                waiting[successor] -= 1
                if not waiting[successor]:
                    heapq.heappush(ready, successor)
        successors = [[number[successor] for successor in later[point]] for point in number]
        return [number[point] for point in group], successors

    def _windows(self, ticks: Sequence[int]) -> tuple[list[int], list[int]]:
        floor, ceiling = [-1] * len(self.successors), [len(ticks)] * len(self.successors)
        for tick, moment in enumerate(ticks):
            floor[moment] = ceiling[moment] = tick
        for moment, successors in enumerate(self.successors):
            for successor in successors:
                if floor[successor] < floor[moment]:
                    floor[successor] = floor[moment]
        for moment in reversed(range(len(self.successors))):
            for successor in self.successors[moment]:
                if ceiling[moment] > ceiling[successor]:
                    ceiling[moment] = ceiling[successor]
        return floor, ceiling

    def precedes(self, first: int, second: int) -> bool:
        """Whether one moment is known to be before another."""
        if first >= second:
            return False
        if self._ceiling[first] <= self._floor[second]:
            return True
        seen, stack = {first}, [first]
        while stack:
            for moment in self.successors[stack.pop()]:
                if moment == second:
                    return True
                if moment < second and moment not in seen:
                    seen.add(moment)
                    stack.append(moment)
        return False

    @cached_property
    def _steps(self) -> list[list[tuple[int, Evidence | None]]]:
        steps: list[list[tuple[int, Evidence | None]]] = [[] for _ in self._moment]
        for left, right, strict, link in self._edges:
            steps[left].append((right, link))
            if not strict:
                steps[right].append((left, link))
        return steps

    def _chain(self, first: int, last: int) -> Iterator[Evidence]:
        came: dict[int, tuple[int, Evidence | None]] = {}
        queue: list[tuple[float, int, int, int, Evidence | None]] = [(0, 0, first, first, None)]
        pushed = 0
        while last not in came:
            cost, _, point, previous, link = heapq.heappop(queue)
            if point in came:
                continue
            came[point] = previous, link
            for successor, step in self._steps[point]:
                pushed += 1
                heapq.heappush(queue, (cost + _price(step), pushed, successor, point, step))
        path = [last]
        while path[-1] != first:
            path.append(came[path[-1]][0])
        stops = [point for point in reversed(path) if point < self._first_tick]
        for left, right in pairwise(stops):
            previous, link = came[right]
            if link:
                yield link
            elif previous >= self._first_tick and left // 2 != right // 2:
                source, target = self._names[left // 2], self._names[right // 2]
                label = self._by_the_axis(source, target)
                yield Evidence(source, label, target, 1.0, Basis.CALENDAR)

    def _by_the_axis(self, source: str, target: str) -> str:
        (start, end), (other_start, other_end) = self.moments(source), self.moments(target)
        if end <= other_start:
            return "BEFORE"
        if (start, end) == (other_start, other_end):
            return "SIMULTANEOUS"
        if start <= other_start and other_end <= end:
            return "INCLUDES"
        return "IS_INCLUDED" if other_start <= start and end <= other_end else "OVERLAP"
