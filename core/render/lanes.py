"""The timeline's lanes, and the order in which they run down the page."""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from statistics import median_low

from timeloom.core.document import DCT
from timeloom.core.timeline.axis import NOW, Axis
from timeloom.core.timeline.points import Window

_SHORT_LANE = 5
_RECENT = 32 * 86_400  # seconds


@dataclass(eq=False)
class Stack:
    """Nodes that start together. ``nested`` counts the following stacks that it contains."""

    nodes: list[str]
    window: Window
    offset: int  # in the text
    x: float = 0
    whisker: float = 0
    nested: int = 0


@dataclass(eq=False)
class Lane:
    """The stacks that start between the same two ticks."""

    window: Window
    stacks: list[Stack] = field(default_factory=list)
    beside: int | None = None  # the tick of the date that the text gave last before it


def in_reading_order(
    axis: Axis, lanes: Sequence[Lane], following: Mapping[Stack, Sequence[Stack]]
) -> list[Lane]:
    """The order of rows claims nothing, so it is chosen to read well.

    A short lane goes with the date that the text last gave. A long one goes at its earliest
    date if that is recent, and otherwise at its latest.
    """
    _note_neighbours(axis, lanes)
    number = {lane.window: place for place, lane in enumerate(lanes)}
    sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(number.values(), ()))
    for stack, successors in following.items():
        for successor in successors:
            if successor.window != stack.window:
                sorter.add(number[successor.window], number[stack.window])

    def priority(place: int) -> tuple[float, int]:
        first, last = lanes[place].window
        if NOW in axis.ranges and last == axis.ranges[NOW][0]:
            last = axis.ranges[DCT][0] if first is None or first < axis.ranges[DCT][0] else last
        if (beside := lanes[place].beside) is not None:
            low, high = (
                -1 if first is None else first,
                len(axis.ticks) if last is None else last,
            )
            return max(min(beside + 0.6, high - 0.25), low + 0.25), place
        if first is None:
            return len(axis.ticks) if last is None else last - 0.25, place
        if last is not None and axis.ticks[last] - axis.ticks[first] > _RECENT:
            return first + 0.5 if axis.covering(first, last) else last - 0.25, place
        return first + (0.5 if first != last else 0), place

    sorter.prepare()
    ready: list[tuple[float, int]] = []
    ordered = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heapq.heappush(ready, priority(place))
        sorter.done(place := heapq.heappop(ready)[1])
        ordered.append(lanes[place])
    return ordered


def _note_neighbours(axis: Axis, lanes: Sequence[Lane]) -> None:
    exact = [lane for lane in lanes if None not in lane.window and axis.covering(*lane.window)]
    dated = sorted((s.offset, lane.window[0] or 0) for lane in exact for s in lane.stacks)
    for lane in set(lanes).difference(exact):
        if dated and len(lane.stacks) <= _SHORT_LANE:
            offset = median_low(stack.offset for stack in lane.stacks)
            lane.beside = dated[max(bisect_left(dated, (offset, 0)) - 1, 0)][1]
