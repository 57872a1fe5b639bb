"""Route the arrows between the timeline's dots: straight down, or through a channel beside them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from timeloom.core.render.arrangement import Arrow, Stack, Tie
from timeloom.core.render.palette import LINE, PAPER
from timeloom.core.render.scene import Connection, Path, Point, arrowhead, route

_CHANNELS, _FIRST_CHANNEL, _CHANNEL_GAP = 4, 18, 5
_LONGEST_ROWS = 10
ROOM = _FIRST_CHANNEL + _CHANNELS * _CHANNEL_GAP  # left of the dots


def connections(arrows: Sequence[Arrow], dots: Mapping[str, Point]) -> Iterator[Connection]:
    """``dots`` are in the order of the rows. An arrow with no room shows on selection only."""
    rows = {node: number for number, node in enumerate(dots)}
    taken: dict[tuple[int, int], Stack] = {}  # (channel, row) to the stack whose arrows run there
    own: dict[Stack, list[int]] = defaultdict(list)
    spans = {arrow: range(rows[arrow[0].nodes[-1]], rows[arrow[2].nodes[0]]) for arrow in arrows}
    for arrow in sorted(arrows, key=lambda arrow: len(spans[arrow])):
        source, tie, target = arrow
        (x, top), (_, bottom) = dots[source.nodes[-1]], dots[target.nodes[0]]
        span, opacity = spans[arrow], 0.9
        if len(span) == 1:
            stops = [(x, top + 7), (x, bottom - 12)]
            head = f"M{x:.1f} {bottom - 7:.1f}l-3.3 -5.5h6.6z"
        else:
            tried = (*own[source], *range(_CHANNELS)) if len(span) <= _LONGEST_ROWS else ()
            free = (n for n in tried if all(taken.get((n, row), source) is source for row in span))
            if (channel := next(free, _CHANNELS)) < _CHANNELS:
                taken |= {(channel, row): source for row in span}
                own[source].append(channel)
            else:
                opacity = 0
            side = x - _FIRST_CHANNEL - _CHANNEL_GAP * channel
            stops = [(x - 7, top + 3), (side, top + 3), (side, bottom - 2), (x - 12, bottom - 2)]
            head = arrowhead(x - 7, bottom - 2)
        dash = (3, 3.5) if tie is Tie.INCLUDES else ()
        marks = [Path(route(stops, 5), stroke=LINE, width=1.1, dash=dash, opacity=opacity)]
        if tie is not Tie.INCLUDES:
            marks.append(Path(head, LINE if tie is Tie.BEFORE else PAPER, LINE, opacity=opacity))
        yield Connection(source.nodes[-1], target.nodes[0], tuple(marks))
