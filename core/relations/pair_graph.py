"""Represent a document's pairs as a graph, and tabulate the labels that an edge may take."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from timeloom.core.arrays import Ints
from timeloom.core.relations.algebra import (
    BEFORE,
    MATRES,
    SAME,
    UNKNOWN,
    Fact,
    LabelSet,
    Meaning,
    converse,
)

_AS_POINTS = {
    BEFORE: MATRES.meanings["BEFORE"],
    converse(BEFORE): MATRES.meanings["AFTER"],
    SAME: MATRES.meanings["EQUAL"],
    UNKNOWN: UNKNOWN,
}
# Allen's thirteen relations, as positions of the four endpoints.
_WORLDS = [
    world
    for world in itertools.product(range(4), repeat=4)
    if world[0] < world[1] and world[2] < world[3] and set(world) == set(range(max(world) + 1))
]


@dataclass(frozen=True, eq=False)
class PairGraph:
    """Nodes are numbered in text order, with the document's date last."""

    size: int
    ends: list[tuple[int, int]]  # [pair] source and target
    rows: list[int]  # [pair] its row in the problem

    @cached_property
    def neighbours(self) -> list[set[int]]:
        """The graph made chordal, by eliminating nodes in order.

        On a chordal graph, closing every triangle gives each edge all that any chain entails
        (partial path consistency). Pairs within a few sentences are nearly chordal as they stand,
        so the graph stays linear in the text.
        """
        later: list[set[int]] = [set() for _ in range(self.size)]
        for source, target in self.ends:
            later[min(source, target)].add(max(source, target))
        neighbours: list[set[int]] = [set() for _ in later]
        for node, others in enumerate(later):
            if others:
                first = min(others)
                later[first] |= others - {first}
            neighbours[node] |= others
            for other in others:
                neighbours[other].add(node)
        return neighbours

    @cached_property
    def near_starts(self) -> list[set[int]]:
        """[node] the start points of its neighbours. Point 2n starts node n."""
        return [{2 * other for other in others} for others in self.neighbours]

    @cached_property
    def near_ends(self) -> list[set[int]]:
        """[node] the start and end points of its neighbours. Point 2n + 1 ends node n."""
        near = [{2 * other for other in others} for others in self.neighbours]
        for points in near:
            points.update([point + 1 for point in points])
        return near

    @cached_property
    def slots(self) -> list[dict[int, int]]:
        """``slots[a][b]`` is twice the number of the pair, plus one if it runs from b to a."""
        slots: list[dict[int, int]] = [{} for _ in range(self.size)]
        for pair, (source, target) in enumerate(self.ends):
            slots[source][target], slots[target][source] = 2 * pair, 2 * pair + 1
        return slots

    @cached_property
    def triangles(self) -> Ints:
        """[triangle, 3]: two legs, each twice its row plus one if it is read backwards, then the
        row of the pair that they span."""
        slots, rows = self.slots, np.array(self.rows, dtype=np.intp)
        found = np.fromiter(
            (
                number
                for pair, (source, target) in enumerate(self.ends)
                for middle in slots[source].keys() & slots[target].keys()
                for number in (slots[source][middle], slots[middle][target], pair)
            ),
            dtype=np.intp,
        ).reshape(-1, 3)
        legs = found[:, :2]
        return np.column_stack([2 * rows[legs >> 1] + (legs & 1), rows[found[:, 2]]])


@dataclass(frozen=True, eq=False)
class LabelTable:
    """A label set, tabulated by what is known of a pair's endpoints.

    A state has one bit for each "x is not after y" between an endpoint of the source and one of
    the target: see ``state_bit``. With the opposite bit it means equal, and alone it means before.
    """

    facts: tuple[tuple[Fact, ...], ...]  # [label]; empty for one that says nothing, like VAGUE
    intervals: bool  # False if the order of the starts decides every label
    options: tuple[tuple[int, ...], ...]  # [state] the labels that the pair may take
    entailed: tuple[bool, ...]  # [state] whether those labels already hold


def state_bit(reverse: int, left: int, right: int) -> int:
    """``left`` and ``right`` are 0 for a start and 1 for an end; ``left`` is the source's unless
    ``reverse`` is 1."""
    return 1 << (4 * reverse + 2 * left + right)


def rules_for(labels: LabelSet) -> LabelTable:
    return _rules(tuple(labels.meanings.values()))


@cache
def _rules(meanings: tuple[Meaning, ...]) -> LabelTable:
    if set(meanings) <= _AS_POINTS.keys():
        meanings = tuple(_AS_POINTS[meaning] for meaning in meanings)
    truth = [[_holds(meaning, world) for world in _WORLDS] for meaning in meanings]
    options, entailed = [], []
    for state in range(256):
        known = _known(state)
        worlds = [number for number, world in enumerate(_WORLDS) if _holds(known, world)]
        possible = [label for label, row in enumerate(truth) if any(row[w] for w in worlds)]
        certain = [n for n in possible if meanings[n] and all(truth[n][w] for w in worlds)]
        options.append(tuple(certain or possible))
        entailed.append(bool(certain))
    return LabelTable(
        facts=tuple(tuple(sorted(meaning)) for meaning in meanings),
        intervals=any(fact.left % 2 or fact.right % 2 for meaning in meanings for fact in meaning),
        options=tuple(options),
        entailed=tuple(entailed),
    )


def _known(state: int) -> list[tuple[int, int, bool]]:
    facts = []
    for own, other in itertools.product((0, 1), repeat=2):
        early, late = state & state_bit(0, own, other), state & state_bit(1, other, own)
        if early:
            facts.append((own, 2 + other, not late))
        elif late:
            facts.append((2 + other, own, True))
    return facts


def _holds(facts: Meaning | list[tuple[int, int, bool]], world: tuple[int, ...]) -> bool:
    return all(
        world[left] < world[right] if strict else world[left] == world[right]
        for left, right, strict in facts
    )
