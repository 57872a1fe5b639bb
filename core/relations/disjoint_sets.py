"""Track which points, nodes or mentions have been merged (union-find)."""

from __future__ import annotations


class DisjointSets:
    """Sets of the numbers 0 to n - 1. Each set is named by one member, its leader."""

    def __init__(self, size: int = 0) -> None:
        self._leader = list(range(size))

    def grow(self, count: int) -> None:
        self._leader += range(len(self._leader), len(self._leader) + count)

    def find(self, member: int) -> int:
        leader = self._leader
        while leader[member] != member:
            leader[member] = leader[leader[member]]
            member = leader[member]
        return member

    def join(self, member: int, other: int) -> bool:
        """Put the first set under the second's leader. False if they were one already."""
        first, second = self.find(member), self.find(other)
        self._leader[first] = second
        return first != second
