"""Draw the axis that runs down the timeline: the dates beside it, and how each is known."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from timeloom.core.document import DCT
from timeloom.core.render.palette import ACCENT, INK, LINE, MUTED, PAPER
from timeloom.core.render.scene import Area, Mark, Path, Text, TextRun, rectangle, text_width
from timeloom.core.timeline.date_words import is_stated
from timeloom.core.timeline.phrases import shorten
from timeloom.core.timeline.timeline import Timeline

AXIS_X, KEY_HEIGHT, LINE_HEIGHT = 148, 30, 15
STATED, INFERRED, UNDATED = "stated date", "inferred date", "no date"
_SIZE, _LINE_CHARACTERS = 12.5, 21
_LINE_BREAK = re.compile(r"(?<=,) (?=before |by |after |from )| (?=to |and |or later)")


class Caption(NamedTuple):
    """What stands beside a run of rows: their date, or else what bounds them."""

    lines: tuple[str, ...]
    dated: bool


def caption_of(timeline: Timeline, node: str) -> Caption:
    """Word an event's date. One that nobody has judged may show its links' bounds instead."""
    when = timeline.bounds(node).when or UNDATED
    dated = standing(timeline, node) != UNDATED
    if node in timeline.judged:
        when = when if dated else UNDATED
    elif anchor := timeline.start_anchor(node):
        when = anchor.label
    words = re.sub(r"^(?:on|in|from) " if dated else "^starts ", "", when)
    lines = [words]
    if len(words) > _LINE_CHARACTERS:
        lines = _LINE_BREAK.split(words, maxsplit=1)
        lines = lines if len(lines) > 1 else re.split(r"(?<=,) | (?=[+−]\d)", words, maxsplit=1)
    return Caption(tuple(shorten(line, 28) for line in lines), dated)


def standing(timeline: Timeline, node: str) -> str:
    """Say how an event's date is known: STATED, INFERRED or UNDATED."""
    date = timeline.date(node)
    if is_stated(date):
        return STATED
    return INFERRED if date.basis or timeline.start_anchor(node) else UNDATED


def caption_marks(caption: Caption, y: float, *, stated: bool) -> list[Mark]:
    """A date is bold if the text states it for any of its rows, and otherwise in italics."""
    colour, style = (INK, "b" if stated else "i") if caption.dated else (MUTED, "")
    return [
        Text(
            AXIS_X - 11,
            y + LINE_HEIGHT * number,
            (TextRun(line, colour, style),),
            _SIZE if caption.dated else 12,
            "end",
            AXIS_X - 16,
        )
        for number, line in enumerate(caption.lines)
    ]


def axis_mark(kind: str, x: float, top: float, bottom: float) -> Path:
    """A stretch of the axis: solid for a stated date, hollow for an inferred one, or dotted."""
    if kind == UNDATED:
        return Path(f"M{x} {top:.1f}V{bottom:.1f}", stroke=LINE, width=1.4, dash=(0.1, 4))
    outline = rectangle(Area(x - 3, top, 6, bottom - top), 3)
    return Path(outline, ACCENT if kind == STATED else PAPER, ACCENT, 1.2)


def key(width: float) -> list[Mark]:
    """The strip that stays in view above the rows."""
    y = KEY_HEIGHT / 2
    marks: list[Mark] = [
        Path(rectangle(Area(0, -2, width, KEY_HEIGHT + 2)), PAPER),
        Path(f"M0 {KEY_HEIGHT}H{width}", stroke=LINE, opacity=0.5),
        Text(AXIS_X - 11, y, (TextRun("Time runs down", MUTED),), 12, "end"),
    ]
    x = float(AXIS_X)
    for kind in (STATED, INFERRED, UNDATED):
        marks += [axis_mark(kind, x, y - 7, y + 7), Text(x + 9, y, (TextRun(kind, MUTED),), 12)]
        x += text_width(kind, 12) + 28
    return marks


def writing_row(timeline: Timeline, nodes: Sequence[str]) -> int | None:
    """Find the row that the document's date stands above. An undated text has none."""
    if (day := timeline.axis.ranges.get(DCT)) is None:
        return None
    firsts = (timeline.windows(node)[0][0] for node in nodes)
    later = (row for row, first in enumerate(firsts) if first is not None and first >= day[0])
    return next(later, len(nodes))


def writing_marks(timeline: Timeline, y: float, width: float) -> list[Mark]:
    words = f"Document date: {timeline.axis.anchors[DCT].label}"
    room = text_width(words, 13) + 20
    return [
        Path(f"M8 {y:.1f}H{width}", stroke=ACCENT, width=1.2),
        Path(rectangle(Area(8, y - 9, room, 18), 9), ACCENT),
        Text(8 + room / 2, y, (TextRun(words, PAPER, "b"),), 12, "middle", room - 10),
    ]
