"""What a set of links entails, by search over the graph of their interval endpoints.

Memory is linear in the links. A query searches from both ends and stops when either side runs
out, so it costs the smaller of the two neighbourhoods, never a table of all pairs.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from timeloom.core.relations.algebra import LabelSet, Meaning
from timeloom.core.relations.disjoint_sets import DisjointSets


class Link(NamedTuple):
    source: str
    label: str
    target: str


# Point 2n starts node n and point 2n + 1 ends it. An edge carries the link that asserts it, or
# None between the two ends of one interval.
_Edges = list[dict[int, Link | None]]


class Closure:
    """A consistent set of links that grows one link at a time."""

    def __init__(self, labels: LabelSet) -> None:
        self.labels = labels
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self._later: _Edges = []
        self._earlier: _Edges = []
        self._equal = DisjointSets()
        self._class = self._equal.find

    def add(self, link: Link, meaning: Meaning | None = None) -> bool:
        """Add a link unless it contradicts those here. ``meaning`` overrides the label's."""
        meaning = self.labels.meaning(link.label) if meaning is None else meaning
        if not self.allows(link.source, meaning, link.target):
            return False
        for left, right, strict in self._points(link.source, meaning, link.target):
            self._join(left, right, link)
            if not strict:
                self._join(right, left, link)
                self._equal.join(left, right)
        return True

    def allows(self, source: str, meaning: Meaning, target: str) -> bool:
        """Whether the facts can hold together with the links here."""
        facts = list(self._points(source, meaning, target))
        trial: list[tuple[int, int]] = []
        try:
            for left, right, strict in facts:
                if strict and self._reaches(right, left):
                    return False
                if not strict and (self._precedes(left, right) or self._precedes(right, left)):
                    return False
                # One fact of a label can rule out the next, so each is tried in turn.
                for edge in [(left, right)] if strict else [(left, right), (right, left)]:
                    if len(facts) > 1 and edge[1] not in self._later[edge[0]]:
                        self._join(*edge, None)
                        trial.append(edge)
            return True
        finally:
            for left, right in trial:
                del self._later[left][right], self._earlier[right][left]

    def entails(self, source: str, meaning: Meaning, target: str) -> bool:
        """Whether the facts hold in every order that the links allow. False for no facts."""
        return bool(meaning) and all(
            self._precedes(left, right) if strict else self._class(left) == self._class(right)
            for left, right, strict in self._points(source, meaning, target)
        )

    def label(self, source: str, target: str) -> str | None:
        """The first label of the scheme that the links entail, if any."""
        for label, meaning in self.labels.meanings.items():
            if self.entails(source, meaning, target):
                return label
        return None

    def support(self, source: str, meaning: Meaning, target: str) -> list[Link]:
        """Shortest chains of links that entail the facts, or nothing if they are not entailed."""
        if not self.entails(source, meaning, target):
            return []
        facts = self._points(source, meaning, target)
        return list(dict.fromkeys(link for a, b, _ in facts for link in self._chain(a, b)))

    def clash(self, source: str, meaning: Meaning, target: str) -> list[Link]:
        """The shortest chain of links that the facts contradict, or nothing if there is none."""
        chains = []
        for left, right, strict in self._points(source, meaning, target):
            if self._reaches(right, left) if strict else self._precedes(right, left):
                chains.append(self._chain(right, left))
            elif not strict and self._precedes(left, right):
                chains.append(self._chain(left, right))
        return min(chains, key=len, default=[])

    def _node(self, name: str) -> int:
        if name not in self._numbers:
            start = 2 * len(self._names)
            self._numbers[name] = len(self._names)
            self._names.append(name)
            self._later += [{start + 1: None}, {}]
            self._earlier += [{}, {start: None}]
            self._equal.grow(2)
        return self._numbers[name]

    def _points(
        self, source: str, meaning: Meaning, target: str
    ) -> Iterator[tuple[int, int, bool]]:
        first, second = 2 * self._node(source), 2 * self._node(target)
        points = (first, first + 1, second, second + 1)
        return ((points[left], points[right], strict) for left, right, strict in sorted(meaning))

    def _join(self, left: int, right: int, link: Link | None) -> None:
        self._later[left].setdefault(right, link)
        self._earlier[right].setdefault(left, link)

    def _precedes(self, left: int, right: int) -> bool:
        return self._class(left) != self._class(right) and self._reaches(left, right)

    def _reaches(self, left: int, right: int) -> bool:
        if left == right or right in self._later[left]:
            return True
        ahead, behind = {left}, {right}
        forward, backward = deque([left]), deque([right])
        spent_ahead = spent_behind = 0
        while forward and backward:
            next_ahead, next_behind = self._later[forward[0]], self._earlier[backward[0]]
            if spent_ahead + len(next_ahead) <= spent_behind + len(next_behind):
                spent_ahead += len(next_ahead) + 1
                queue, seen, goal, found = forward, ahead, behind, next_ahead
            else:
                spent_behind += len(next_behind) + 1
                queue, seen, goal, found = backward, behind, ahead, next_behind
            queue.popleft()
            if not goal.isdisjoint(found):
                return True
            fresh = found.keys() - seen
            seen |= fresh
            queue.extend(fresh)
        return False

    def _chain(self, left: int, right: int) -> list[Link]:
        """The path with the fewest links, by 0-1 breadth-first search."""
        came: dict[int, tuple[int, Link | None]] = {}
        queue: deque[tuple[int, int, Link | None]] = deque([(left, left, None)])
        while right not in came:
            point, previous, link = queue.popleft()
            if point not in came:
                came[point] = previous, link
                for successor, step in self._later[point].items():
                    (queue.append if step else queue.appendleft)((successor, point, step))
        chain = []
        while right != left:
            right, link = came[right]
            if link:
                chain.append(link)
        return list(dict.fromkeys(reversed(chain)))


def close(links: Iterable[Link], labels: LabelSet) -> tuple[Closure, list[Link]]:
    """Add links in order. Returns the closure, and the links that contradicted earlier ones."""
    closure = Closure(labels)
    return closure, [link for link in links if not closure.add(link)]
