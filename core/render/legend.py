"""Draw the legend beneath the timeline."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from timeloom.core.document import Assertion, Mention
from timeloom.core.render.labelling import symbol
from timeloom.core.render.palette import GREY, LINE, MUTED, PAPER, type_colour
from timeloom.core.render.scene import (
    Area,
    Mark,
    Path,
    Text,
    TextRun,
    arrowhead,
    rectangle,
    text_width,
)
from timeloom.core.timeline.phrases import in_words, shorten

_ROW, _SIZE, _MOST_TYPES = 20, 12, 10


class Sign(Enum):
    BEFORE = "is over before"
    STARTS_BEFORE = "starts before"
    TOGETHER = "start together"
    BOX = "includes what is inside"
    INCLUDES = "includes"


def legend(
    events: Sequence[Mention], signs: set[Sign], top: float, width: float
) -> tuple[list[Mark], float]:
    """Marks for the types, states and signs that are in use, and the y at which they end."""
    types = sorted({event.type for event in events})[:_MOST_TYPES]
    states = {event.status for event in events}
    entries: list[tuple[str, str | Assertion | Sign]] = [
        (shorten(in_words(t), 24), t) for t in types
    ]
    entries += [(state.value, state) for state in list(Assertion)[1:] if state in states]
    entries += [(sign.value, sign) for sign in Sign if sign in signs]
    marks: list[Mark] = []
    x, y = 14.0, top + _ROW / 2
    for words, kind in entries:
        lead = 30 if isinstance(kind, Sign) else 16
        needed = lead + text_width(words, _SIZE) + 14
        if x + needed > width:
            x, y = 14, y + _ROW
        if isinstance(kind, Assertion):
            marks += symbol(x + 6, y, GREY, kind)
        elif isinstance(kind, Sign):
            marks += _sign(kind, x, y)
        else:
            marks += symbol(x + 6, y, type_colour(kind))
        marks.append(Text(x + lead, y, (TextRun(words, MUTED),), _SIZE, room=needed - lead - 8))
        x += needed
    return marks, y + _ROW / 2


def _sign(sign: Sign, x: float, y: float) -> list[Mark]:
    line, box = f"M{x:.1f} {y}h19", rectangle(Area(x, y - 6, 24, 12), 4)
    if sign in (Sign.BEFORE, Sign.STARTS_BEFORE):
        head = Path(arrowhead(x + 24, y), LINE if sign is Sign.BEFORE else PAPER, LINE)
        return [Path(line, stroke=LINE, width=1.2), head]
    if sign is Sign.TOGETHER:
        return [Path(rectangle(Area(x + 12, y - 8, 11, 16), 6), PAPER, LINE, 1.2)]
    if sign is Sign.INCLUDES:
        return [Path(f"M{x:.1f} {y}h24", stroke=LINE, width=1.2, dash=(3, 3.5))]
    return [Path(box, stroke=GREY)]
