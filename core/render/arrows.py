"""The lines between the timeline's dots: down from the earlier one, then right to the later."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from timeloom.core.render.arrangement import Arrow, Tie
from timeloom.core.render.lanes import Stack
from timeloom.core.render.palette import LINE, PAPER
from timeloom.core.render.scene import Area, Connection, Path, arrowhead, route

_CHANNELS, _FIRST_CHANNEL, _CHANNEL_GAP = 5, 12, 4
_LONGEST_ROWS = 75


def connections(
    arrows: Sequence[Arrow], areas: Mapping[Stack, Area], row: float
) -> Iterator[Connection]:
    """An area's x is that of its stack's dots. A line into another lane is fainter."""
    detours = _detours(arrows, areas)
    for source, tie, target in arrows:
        above, below = areas[source], areas[target]
        x, y = above.x, above.y + above.height - row / 2
        capsule = 3 * (len(target.nodes) > 1)
        end_x, end_y = below.x - 7 - capsule, below.y + row / 2 + capsule
        if offset := detours.get(source):
            stops = [(x - 6, y), (x - offset, y), (x - offset, end_y), (end_x - 5, end_y)]
        else:
            stops = [(x, y + 7), (x, end_y), (end_x - 5, end_y)]
        opacity = 0.9 if source.window == target.window else 0.45
        if end_y - y > _LONGEST_ROWS * row:
            opacity = 0  # until one of its ends is selected
        dash = (3, 3.5) if tie is Tie.INCLUDES else ()
        marks = [Path(route(stops), stroke=LINE, width=1.1, dash=dash, opacity=opacity)]
        if tie is not Tie.INCLUDES:
            marks.append(Path(arrowhead(end_x, end_y), LINE if tie is Tie.BEFORE else PAPER, LINE))
        yield Connection(source.nodes[-1], target.nodes[0], tuple(marks))


def _detours(arrows: Sequence[Arrow], areas: Mapping[Stack, Area]) -> dict[Stack, float]:
    """A line that would pass through the dots below its own steps left, into a free channel."""
    tops: dict[float, list[float]] = defaultdict(list)
    for area in areas.values():
        tops[area.x].append(area.y)
    reach: dict[Stack, float] = defaultdict(float)
    for source, _, target in arrows:
        reach[source] = max(reach[source], areas[target].y)
    busy_from: dict[float, list[float]] = defaultdict(lambda: [float("inf")] * _CHANNELS)
    detours: dict[Stack, float] = {}
    for stack in sorted(reach, key=lambda stack: -areas[stack].y):
        x, y = areas[stack][:2]
        if bisect_left(tops[x], reach[stack]) > bisect_right(tops[x], y):
            channels = busy_from[x]
            free = (number for number, top in enumerate(channels) if top > reach[stack])
            channel = next(free, _CHANNELS - 1)
            channels[channel] = y
            detours[stack] = _FIRST_CHANNEL + _CHANNEL_GAP * channel
    return detours
