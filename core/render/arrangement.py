"""Where each event goes in the picture, so that no position claims more than is known.

An event is a dot at its start. Events whose starts lie between the same two ticks share a lane,
which spans that part of the axis. Within a lane, a dot trails a whisker as far as the last dot that
it is not known to precede. So whatever lies wholly left of something else does start before it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from timeloom.core.document import DCT
from timeloom.core.render.lanes import Lane, Stack, in_reading_order
from timeloom.core.timeline.axis import NOW
from timeloom.core.timeline.link_selection import bits
from timeloom.core.timeline.rows import window_rank
from timeloom.core.timeline.timeline import Timeline

_MARGIN = 15  # between a dot and a tick
_LEAST_GAP = 9  # between two ticks


class Tie(Enum):
    BEFORE = auto()
    STARTS_BEFORE = auto()
    INCLUDES = auto()


class Arrow(NamedTuple):
    source: Stack
    tie: Tie
    target: Stack


class Arrangement:
    """Lanes and their stacks run from the top down, never against a known order."""

    def __init__(self, timeline: Timeline, nodes: Sequence[str]) -> None:
        self._timeline = timeline
        points = timeline.points
        together: dict[int, list[str]] = defaultdict(list)
        for node in nodes:
            together[points.moments(node)[0]].append(node)
        self._moments = sorted(together)
        offsets = {mention.id: mention.start for mention in timeline.document.mentions}
        self._stacks = [
            Stack(together[start], points.window(start), offsets.get(together[start][-1], 0))
            for start in self._moments
        ]
        self._bit = {stack: 1 << number for number, stack in enumerate(self._stacks)}
        self._after = self._stacks_after()
        self._later = {s: self._after[m] for s, m in zip(self._stacks, self._moments, strict=True)}
        self._next = {stack: list(self._nearest(stack)) for stack in self._stacks}
        self._container = self._containers()
        linked = {end for stack, found in self._next.items() for end in found and (stack, *found)}
        self.unplaced: list[str] = []
        lanes: dict[tuple[int, int], Lane] = {}
        for stack, start in zip(self._stacks, self._moments, strict=True):
            if stack in linked or stack.window != (None, None) or len(stack.nodes) > 1:
                lanes.setdefault(window_rank(timeline, start), Lane(stack.window)).stacks += [stack]
            else:
                self.unplaced += stack.nodes
        self.lanes = in_reading_order(
            timeline.axis, [lanes[rank] for rank in sorted(lanes)], self._next
        )
        self.tick_x: dict[int, float] = {}
        self._limit: dict[Stack, int | None] = {}
        self.width = 0.0
        self.arrows: list[Arrow] = []

    def space(self, anchor_widths: Mapping[str, float], step: float) -> None:
        """Set every x: dots in sequence ``step`` apart, and each anchor at least its width."""
        axis = self._timeline.axis
        ticks = sorted({tick for node in anchor_widths for tick in axis.ranges[node]})
        opening: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for node, width in anchor_widths.items():
            opening[axis.ranges[node][0]].append((axis.ranges[node][1], width))
        if NOW in anchor_widths:
            opening[axis.ranges[DCT][0]].append((axis.ranges[NOW][0], anchor_widths[DCT] / 2))
        self._limit = self._limits(anchor_widths)
        due: dict[int | None, list[Stack]] = defaultdict(list)
        for stack, limit in self._limit.items():
            due[limit].append(stack)
        least: dict[Stack | int | None, float] = defaultdict(float)
        self.tick_x, edge = {}, float(_LEAST_GAP)
        for tick in (*ticks, None):
            for stack in due[tick]:
                first = stack.window[0]
                floor = _MARGIN if first is None else self.tick_x.get(first, edge)
                stack.x = max(least[stack], floor + _MARGIN)
                least[tick] = max(least[tick], stack.x + _MARGIN)
                for successor in self._next[stack]:
                    least[successor] = max(least[successor], stack.x + step)
            if tick is not None:
                edge = self.tick_x[tick] = max(least[tick], edge + _LEAST_GAP)
                for closing, width in opening[tick]:
                    least[closing] = max(least[closing], edge + width)
                for stack in due[tick]:
                    stack.x = edge if stack.window[0] == tick else stack.x
        self.width = max(edge + _LEAST_GAP, least[None])
        for lane in reversed(self.lanes):
            self._shift(lane, step)

    def settle(self) -> None:
        """Once spaced: the whiskers, the order of the rows, and the arrows that are needed."""
        boxed: set[Stack] = set()
        for lane in self.lanes:
            self._add_whiskers(lane)
            boxed |= self._order_rows(lane)
        during = {(outer, inner) for inner, outer in self._container.items()}
        self.arrows = [
            Arrow(stack, self._tie(stack, successor), successor)
            for stack, successors in self._next.items()
            for successor in successors
            if (stack, successor) not in during
        ]
        self.arrows += [
            Arrow(outer, Tie.INCLUDES, inner)
            for inner, outer in self._container.items()
            if inner not in boxed and (inner in self._next[outer] or not self._is_ongoing(outer))
        ]

    def _limits(self, anchors: Iterable[str]) -> dict[Stack, int | None]:
        """The tick that each dot is kept left of. One that only may be in a day stays out of it."""
        axis = self._timeline.axis
        opens = {axis.ranges[node][1]: axis.ranges[node][0] for node in anchors}
        if NOW in axis.ranges:
            opens[axis.ranges[NOW][0]] = axis.ranges[DCT][0]
        placed = {stack for lane in self.lanes for stack in lane.stacks}
        limits: dict[Stack, int | None] = {}
        held: dict[Stack, int] = defaultdict(int)
        for stack in filter(placed.__contains__, self._stacks):
            first, last = stack.window
            if last is not None:
                if last in opens and (first is None or first < opens[last]):
                    last = max(opens[last], held[stack])
                for successor in self._next[stack]:
                    held[successor] = max(held[successor], last)
            limits[stack] = last
        return limits

    def _stacks_after(self) -> list[int]:
        """For each moment, the stacks that start after it, as bits."""
        successors = self._timeline.points.successors
        own = dict(zip(self._moments, self._bit.values(), strict=True))
        after = [0] * len(successors)
        for moment in reversed(range(len(successors))):
            for successor in successors[moment]:
                after[moment] |= after[successor] | own.get(successor, 0)
        return after

    def _nearest(self, stack: Stack) -> Iterator[Stack]:
        """The later stacks that neither a third stack nor the axis already puts later."""
        remaining, last = self._later[stack], stack.window[1]
        while remaining:
            other = self._stacks[(remaining & -remaining).bit_length() - 1]
            remaining &= ~(self._later[other] | self._bit[other])
            if last is None or other.window[0] is None or other.window[0] < last:
                yield other

    def _containers(self) -> dict[Stack, Stack]:
        """For each stack, the last to start of those that a link says include it."""
        stack_of = {node: stack for stack in self._stacks for node in stack.nodes}
        found: dict[Stack, Stack] = {}
        for link in self._timeline.links:
            ends = {
                "INCLUDES": (link.source, link.target),
                "IS_INCLUDED": (link.target, link.source),
            }
            if (pair := ends.get(link.label)) and pair[0] in stack_of and pair[1] in stack_of:
                outer, inner = stack_of[pair[0]], stack_of[pair[1]]
                if inner not in found or self._bit[outer] > self._bit[found[inner]]:
                    found[inner] = outer
        return found

    def _is_ongoing(self, stack: Stack) -> bool:
        """Such an event says so beside its name, which spares a line to all that it includes."""
        return self._timeline.bounds(stack.nodes[0]).kind == "ongoing"

    def _tie(self, stack: Stack, successor: Stack) -> Tie:
        ends = [self._timeline.points.moments(node)[1] for node in stack.nodes]
        over = all(self._after[end] & self._bit[successor] for end in ends)
        return Tie.BEFORE if over else Tie.STARTS_BEFORE

    def _shift(self, lane: Lane, step: float) -> None:
        """Move a lane with no earliest date up to its latest, so that it does not look ancient."""
        first, last = lane.window
        if first is not None or last is None:
            return
        limits = ((stack, self._limit[stack]) for stack in lane.stacks)
        room = [self.tick_x[tick] - _MARGIN - stack.x for stack, tick in limits if tick is not None]
        room += [
            successor.x - step - stack.x
            for stack in lane.stacks
            for successor in self._next[stack]
            if successor.window != lane.window
        ]
        if lane.beside in self.tick_x:
            room.append(self.tick_x[lane.beside] + _MARGIN - min(s.x for s in lane.stacks))
        shift = max(min(room), 0)
        for stack in lane.stacks:
            stack.x += shift

    def _add_whiskers(self, lane: Lane) -> None:
        columns: dict[float, int] = defaultdict(int)
        for stack in lane.stacks:
            columns[stack.x] |= self._bit[stack]
        leftwards = sorted(columns.items(), reverse=True)
        for stack in lane.stacks:
            unknown = ~self._later[stack]
            stack.whisker = next(x for x, members in leftwards if members & unknown)

    def _order_rows(self, lane: Lane) -> set[Stack]:
        """As the text has them, each after what precedes it and straight after its container.

        Returns the stacks that could be put under their container.
        """
        earlier: dict[Stack, int] = defaultdict(int)
        for stack in lane.stacks:
            for successor in self._next[stack]:
                earlier[successor] |= self._bit[stack]
        ranked = self._as_told(lane, earlier)
        inside = defaultdict(list)
        for stack in ranked:
            inside[self._container.get(stack)].append(stack)
        waiting = sum(self._bit[stack] for stack in ranked)
        rows: list[Stack] = []
        boxed = set()
        # An entry with a row number closes the box that was opened at that row.
        todo: list[tuple[Stack, bool, int | None]] = [(s, False, None) for s in reversed(ranked)]
        while todo:
            stack, within, opened = todo.pop()
            if opened is not None:
                stack.nested = len(rows) - opened
            elif waiting & self._bit[stack] and not waiting & earlier[stack]:
                waiting ^= self._bit[stack]
                rows.append(stack)
                boxed |= {stack} if within else set()
                todo.append((stack, False, len(rows)))
                todo += [(inner, True, None) for inner in reversed(inside[stack])]
        lane.stacks = rows
        return boxed

    def _as_told(self, lane: Lane, earlier: Mapping[Stack, int]) -> list[Stack]:
        told: list[Stack] = []
        done = 0
        todo = sorted(lane.stacks, key=lambda stack: -stack.offset)
        while todo:
            if due := [self._stacks[number] for number in bits(earlier[todo[-1]] & ~done)]:
                todo += sorted(due, key=lambda stack: -stack.offset)
            elif not done & self._bit[stack := todo.pop()]:
                done |= self._bit[stack]
                told.append(stack)
        return told
