"""Arrange the timeline's rows: which start together, which contain others, and the arrows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from timeloom.core.document import Mention
from timeloom.core.timeline.points import Window
from timeloom.core.timeline.sequence import in_sequence
from timeloom.core.timeline.timeline import Timeline


class Tie(Enum):
    BEFORE = auto()
    STARTS_BEFORE = auto()
    INCLUDES = auto()


@dataclass(eq=False)
class Stack:
    """Events that start together. ``nested`` counts the following stacks that it contains."""

    nodes: list[str]
    window: Window
    nested: int = 0


class Arrow(NamedTuple):
    source: Stack
    tie: Tie
    target: Stack


class Arrangement:
    """The stacks run from the top down in the order of the timeline's rows.

    There is an arrow for each order that neither the dates nor other arrows imply.
    """

    def __init__(self, timeline: Timeline, events: Sequence[Mention]) -> None:
        self._timeline = timeline
        points = timeline.points
        shown = {event.id for event in events}
        rows = [event.id for event in in_sequence(timeline) if event.id in shown]
        self._starts = {
            Stack(list(nodes), points.window(start)): start
            for start, nodes in groupby(rows, lambda node: points.moments(node)[0])
        }
        self.stacks = list(self._starts)
        self._bit = {stack: 1 << number for number, stack in enumerate(self.stacks)}
        self._after = self._stacks_after()
        containers = self._containers()
        boxed = self._nest(containers)
        self.arrows = [
            Arrow(stack, self._tie(stack, later, containers), later)
            for stack in self.stacks
            for later in self._nearest(stack)
            if (stack, later) not in boxed
        ]

    def _stacks_after(self) -> list[int]:
        """For each moment, the stacks that start after it, as bits."""
        successors = self._timeline.points.successors
        own = {start: self._bit[stack] for stack, start in self._starts.items()}
        after = [0] * len(successors)
        for moment in reversed(range(len(successors))):
            for successor in successors[moment]:
                after[moment] |= after[successor] | own.get(successor, 0)
        return after

    def _nearest(self, stack: Stack) -> Iterator[Stack]:
        """The later stacks that neither a third stack nor the axis already puts later."""
        remaining, last = self._after[self._starts[stack]], stack.window[1]
        while remaining:
            other = self.stacks[(remaining & -remaining).bit_length() - 1]
            remaining &= ~(self._after[self._starts[other]] | self._bit[other])
            if last is None or other.window[0] is None or other.window[0] < last:
                yield other

    def _containers(self) -> set[tuple[Stack, Stack]]:
        """Each (outer, inner) of which a link says that the one includes the other."""
        stack_of = {node: stack for stack in self.stacks for node in stack.nodes}
        links = self._timeline.links
        pairs = [(link.source, link.target) for link in links if link.label == "INCLUDES"]
        pairs += [(link.target, link.source) for link in links if link.label == "IS_INCLUDED"]
        return {(stack_of[a], stack_of[b]) for a, b in pairs if a in stack_of and b in stack_of}

    def _nest(self, containers: set[tuple[Stack, Stack]]) -> set[tuple[Stack, Stack]]:
        """Box each stack with those that it contains and that follow it directly."""
        boxed = set()
        outer = None
        for stack in self.stacks:
            if outer and (outer, stack) in containers:
                outer.nested += 1
                boxed.add((outer, stack))
            else:
                outer = stack
        return boxed

    def _tie(self, stack: Stack, later: Stack, containers: set[tuple[Stack, Stack]]) -> Tie:
        if (stack, later) in containers:
            return Tie.INCLUDES
        ends = [self._timeline.points.moments(node)[1] for node in stack.nodes]
        over = all(self._after[end] & self._bit[later] for end in ends)
        return Tie.BEFORE if over else Tie.STARTS_BEFORE
