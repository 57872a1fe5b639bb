"""Lay out the timeline's picture: one row an event, down an axis with the dates beside it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from timeloom.core.document import Mention
from timeloom.core.render import arrows, date_axis
from timeloom.core.render.arrangement import Arrangement
from timeloom.core.render.date_axis import AXIS_X, STATED, Caption, axis_mark, standing
from timeloom.core.render.labelling import event_runs, node_symbol, runs_width, tooltip
from timeloom.core.render.legend import Sign, legend
from timeloom.core.render.palette import FAINT, LINE, PAPER, type_colour
from timeloom.core.render.scene import (
    ENDLESS,
    Area,
    Item,
    Mark,
    Path,
    Point,
    Scene,
    Text,
    TextRun,
    rectangle,
)
from timeloom.core.timeline.date_words import basis_words, is_minor
from timeloom.core.timeline.timeline import Timeline

MOST_EVENTS = 1_000
WIDTH = 590
_SHORT_STORY = 36
_ROW, _SIZE, _PAD, _CHARACTER = 25, 14, 3, 6.7
_DOT_X = AXIS_X + arrows.ROOM + 6
_CAPTION_ROWS = 12


# Each event's words and their width, by its id.
Wordings = dict[str, tuple[tuple[TextRun, ...], float]]


def timeline_scene(
    timeline: Timeline,
    events: Sequence[Mention],
    width: float = WIDTH,
    wordings: Wordings | None = None,
) -> Scene:
    """Draw some events. Their order rests on all the links, also those through hidden events.

    ``wordings`` is filled here, and saves work in a later picture of the same mentions and width.
    """
    return _Picture(timeline, events, width, {} if wordings is None else wordings).scene()


def in_parts(events: Sequence[Mention]) -> list[list[Mention]]:
    """Cut the text into stretches, each with no more events than one picture holds."""
    in_order = sorted(events, key=lambda event: event.start)
    return [in_order[at : at + MOST_EVENTS] for at in range(0, len(in_order), MOST_EVENTS)]


def opens_on_main_events(events: Sequence[Mention]) -> bool:
    """Whether to hide the minor events at first. A short story is shown whole."""
    return len(events) > _SHORT_STORY and 0 < sum(map(is_minor, events)) < len(events)


class _Picture:
    def __init__(
        self, timeline: Timeline, events: Sequence[Mention], width: float, wordings: Wordings
    ) -> None:
        self._timeline, self._document = timeline, timeline.document
        self._events, self._width, self._wordings = events, width, wordings
        self._plan = Arrangement(timeline, events)
        self._items: list[Item] = []
        self._marks: list[Mark] = []
        self._dots: dict[str, Point] = {}

    def scene(self) -> Scene:
        nodes = [node for stack in self._plan.stacks for node in stack.nodes]
        writing = date_axis.writing_row(self._timeline, nodes)
        y = self._add_rows(nodes[:writing], date_axis.KEY_HEIGHT)
        if writing is not None:
            self._marks += date_axis.writing_marks(self._timeline, y + 13, ENDLESS)
            y = self._add_rows(nodes[writing:], y + 24)
        self._enclose()
        key, bottom = legend(self._events, self._signs(), y + 6, self._width)
        return Scene(
            self._width,
            bottom + 6,
            tuple(self._items),
            tuple(arrows.connections(self._plan.arrows, self._dots)),
            (*self._marks, *key),
            tuple(date_axis.key(ENDLESS)),
            f"Timeline of {len(self._events):,} events",
        )

    def _signs(self) -> set[Sign]:
        used = {
            Sign.TOGETHER: any(len(stack.nodes) > 1 for stack in self._plan.stacks),
            Sign.BOX: any(stack.nested for stack in self._plan.stacks),
        }
        return {Sign[arrow.tie.name] for arrow in self._plan.arrows} | set(filter(used.get, used))

    def _add_rows(self, nodes: Sequence[str], top: float) -> float:
        for caption, run in groupby(nodes, lambda node: date_axis.caption_of(self._timeline, node)):
            top = self._add_lane(caption, list(run), top)
            self._marks.append(Path(f"M8 {top:.1f}H{ENDLESS}", stroke=FAINT, opacity=0.7))
        return top

    def _add_lane(self, caption: Caption, nodes: Sequence[str], top: float) -> float:
        """Add the rows that share a caption, and return where they end."""
        spare = max(date_axis.LINE_HEIGHT * len(caption.lines) + 2 - _ROW * len(nodes), 0)
        top += _PAD + spare / 2
        kinds = [standing(self._timeline, node) for node in nodes]
        for row, (node, kind) in enumerate(zip(nodes, kinds, strict=True)):
            y = top + (row + 0.5) * _ROW
            self._add_item(node, y)
            self._marks.append(axis_mark(kind, AXIS_X, y - 10, y + 10))
            # A tall lane repeats its caption, so that one is in sight wherever the reader scrolls.
            if row == 0 or (row % _CAPTION_ROWS == 0 and row < len(nodes) - 1):
                first = y - 7.5 * (spare > 0)
                self._marks += date_axis.caption_marks(caption, first, stated=STATED in kinds)
        return top + _ROW * len(nodes) + _PAD + spare / 2

    def _add_item(self, node: str, y: float) -> None:
        document, timeline = self._document, self._timeline
        if node not in self._wordings:
            most = self._width - _DOT_X - 22
            runs = event_runs(document, document.by_id[node], int(most / _CHARACTER))
            self._wordings[node] = runs, min(runs_width(runs, _SIZE) + 4, most)
        runs, room = self._wordings[node]
        label = Text(_DOT_X + 15, y, runs, room=room)
        marks: tuple[Mark, ...] = (*node_symbol(document, node, _DOT_X, y), label)
        area = Area(_DOT_X - 11, y - _ROW / 2, room + 30, _ROW)
        when = timeline.bounds(node).when, basis_words(document, timeline.date(node))
        self._items.append(Item(node, area, marks, tooltip(document, node, *when)))
        self._dots[node] = _DOT_X, y

    def _enclose(self) -> None:
        """Box what an event includes, and put a capsule round events that start together."""
        stacks = self._plan.stacks
        for number, stack in enumerate(stacks):
            top = self._dots[stack.nodes[0]][1]
            if stack.nested:
                bottom = self._dots[stacks[number + stack.nested].nodes[-1]][1]
                box = Area(_DOT_X - 12, top - 11, self._width - _DOT_X + 8, bottom - top + 22)
                colour = type_colour(self._document.by_id[stack.nodes[0]].type)
                self._marks += [
                    Path(rectangle(box, 10), colour, opacity=0.08),
                    Path(rectangle(box, 10), stroke=colour, opacity=0.6),
                ]
            if len(stack.nodes) > 1:
                capsule = Area(_DOT_X - 8, top - 8, 16, self._dots[stack.nodes[-1]][1] - top + 16)
                self._marks.append(Path(rectangle(capsule, 8), PAPER, LINE, 1.2))
