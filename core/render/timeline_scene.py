"""The timeline's picture: time runs left to right, and the story reads from the top down."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from timeloom.core.document import DCT, Kind, Mention
from timeloom.core.render.arrangement import Arrangement
from timeloom.core.render.arrows import connections
from timeloom.core.render.date_axis import Ruler
from timeloom.core.render.labelling import event_runs, node_symbol, tooltip
from timeloom.core.render.lanes import Lane, Stack
from timeloom.core.render.legend import Sign, legend
from timeloom.core.render.palette import (
    ACCENT,
    FAINT,
    INK,
    LINE,
    MUTED,
    PAPER,
    type_colour,
)
from timeloom.core.render.scene import (
    Area,
    Item,
    Mark,
    Path,
    Scene,
    Text,
    TextRun,
    rectangle,
    text_width,
)
from timeloom.core.timeline.axis import NOW, relative_offset
from timeloom.core.timeline.phrases import PHRASE_CHARACTERS, shorten
from timeloom.core.timeline.timeline import Timeline

MOST_EVENTS = 1_000
_SHORT_STORY = 36
_GUTTER, _ROW, _SIZE, _LEAST_WIDTH = 158, 23, 14, 1060
_STEPS, _AXIS_WIDTH = (64, 48, 36, 28, 22), 640
_TALLEST_STACK, _COLUMN, _COLUMN_CHARACTERS = 12, 262, 36


def timeline_scene(timeline: Timeline, events: Sequence[Mention]) -> Scene:
    """The order among the events drawn rests on all the links, also those through hidden ones."""
    return _Picture(timeline, events).scene()


def in_parts(events: Sequence[Mention]) -> list[list[Mention]]:
    """Stretches of the text, each with no more events than one picture holds."""
    in_order = sorted(events, key=lambda event: event.start)
    return [in_order[at : at + MOST_EVENTS] for at in range(0, len(in_order), MOST_EVENTS)]


def opens_on_main_events(events: Sequence[Mention]) -> bool:
    """Whether to hide the minor events at first. A short story is shown whole."""
    main = sum(event.main is not False for event in events)
    return len(events) > _SHORT_STORY and 0 < main < len(events)


class _Picture:
    def __init__(self, timeline: Timeline, events: Sequence[Mention]) -> None:
        self._timeline, self._document = timeline, timeline.document
        self._events = events
        self._plan = plan = Arrangement(timeline, [*self._undated_times(), *(e.id for e in events)])
        self._ruler = Ruler(timeline.axis, (lane.window for lane in plan.lanes))
        for step in _STEPS:
            plan.space(self._ruler.widths, step)
            if plan.width <= _AXIS_WIDTH:
                break
        plan.settle()
        self._tick_x = {tick: _GUTTER + x for tick, x in plan.tick_x.items()}
        self._items: list[Item] = []
        self._marks: list[Mark] = []
        self._areas: dict[Stack, Area] = {}

    def scene(self) -> Scene:
        edges = [float(self._ruler.height)]
        for lane in self._plan.lanes:
            edges.append(self._fill(lane, edges[-1]))
        rightmost = max((item.area.x + item.area.width for item in self._items), default=0)
        width = max(rightmost + 12, _GUTTER + self._plan.width + 50, _LEAST_WIDTH)
        rules = "".join(f"M8 {y:.1f}H{width - 8:.1f}" for y in edges[1:])
        backdrop = self._ruler.guides(self._tick_x, edges[-1])
        backdrop += [Path(rules, stroke=FAINT, opacity=0.7)] if rules else []
        for lane, top, bottom in zip(self._plan.lanes, edges, edges[1:], strict=False):
            backdrop += self._frame(lane, top, bottom, width)
        backdrop += self._ruler.marker(self._tick_x, edges[-1])
        bottom = self._fill_unplaced(edges[-1], width)
        key, bottom = legend(self._document, self._events, self._signs(), bottom + 8, width)
        return Scene(
            width,
            bottom + 8,
            tuple(self._items),
            tuple(connections(self._plan.arrows, self._areas, _ROW)),
            (*backdrop, *self._marks, *key),
            tuple(self._ruler.header(self._tick_x, _GUTTER, width)),
            f"Timeline of {len(self._events):,} events",
        )

    def _signs(self) -> set[Sign]:
        stacks = self._areas
        used = {
            Sign.RANGE: any(lane.window != (None, None) for lane in self._plan.lanes),
            Sign.WRITING: NOW in self._timeline.axis.anchors,
            Sign.WHISKER: any(stack.whisker > stack.x for stack in stacks),
            Sign.TOGETHER: any(len(stack.nodes) > 1 for stack in stacks),
            Sign.BOX: any(stack.nested for stack in stacks),
        }
        return {Sign[arrow.tie.name] for arrow in self._plan.arrows} | set(filter(used.get, used))

    def _undated_times(self) -> list[str]:
        """Times that have no place on the axis get a row, as the events do."""
        timeline, events = self._timeline, self._events
        if not events:
            return []
        first, last = min(e.start for e in events) - 300, max(e.end for e in events) + 300
        times = [
            time.id
            for time in self._document.times
            if first <= time.start <= last
            and (relative_offset(time) or (time.type in ("DATE", "TIME") and not time.value))
            and (time.type != "DURATION" or DCT not in timeline.axis.anchors)
        ]
        nodes = [DCT, *times[:MOST_EVENTS]]
        return [n for n in nodes if n not in timeline.axis.anchors and timeline.is_placed(n)]

    def _fill(self, lane: Lane, top: float) -> float:
        y = top + 6
        closing: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for row, stack in enumerate(lane.stacks):
            if stack.nested:
                closing[row + stack.nested].append((row, y))
                y += 2
            area = self._areas[stack] = self._add_stack(stack, y)
            y += area.height
            for first, opened in reversed(closing.pop(row, [])):
                y += 4
                self._enclose(lane.stacks[first : row + 1], opened, y - 2)
        return max(y + 6, top + 8 + 15 * len(self._ruler.caption(lane.window)))

    def _add_stack(self, stack: Stack, top: float) -> Area:
        x, end = _GUTTER + stack.x, _GUTTER + stack.whisker
        count = len(stack.nodes)
        columns = 1 if count <= _TALLEST_STACK else 2 if count <= 2 * _TALLEST_STACK else 3
        rows, pad = -(-count // columns), 3 if count > 1 else 0
        first = len(self._items)
        for place, node in enumerate(stack.nodes):
            column, row = divmod(place, rows)
            y = top + pad + (row + 0.5) * _ROW
            if column:
                self._add_item(node, end + column * _COLUMN, y, 0, _COLUMN_CHARACTERS)
            else:
                limit = PHRASE_CHARACTERS if columns == 1 else _COLUMN_CHARACTERS
                self._add_item(node, x, y, end - x, limit)
        right = max(item.area.x + item.area.width for item in self._items[first:])
        area = Area(x, top, right - x, rows * _ROW + 2 * pad)
        if count > 1:
            capsule = Area(x - 9, top + 4, 18, area.height - 8)
            if columns > 1:
                capsule = Area(x - 11, top + 1, area.width + 13, area.height - 2)
            self._marks.append(Path(rectangle(capsule, 9), PAPER, LINE, 1.2))
        return area

    def _add_item(self, node: str, x: float, y: float, whisker: float, limit: int) -> None:
        document = self._document
        mention = document.by_id.get(node)
        bounds = self._timeline.bounds(node)
        runs: tuple[TextRun, ...]
        if mention is None or mention.kind is Kind.TIME:
            words = shorten(mention.text, limit) if mention else "Time of writing"
            runs = (TextRun(words, ACCENT, "b"),)
        else:
            runs = event_runs(document, mention, limit)
            if bounds.kind == "ongoing" and limit == PHRASE_CHARACTERS:
                runs += (TextRun(f"  \u00b7 {self._ruler.briefly(bounds.when or '')}", MUTED),)
        room = sum(text_width(text, _SIZE + ("b" in style)) for text, _, style in runs) + 4
        room = room if limit == PHRASE_CHARACTERS else min(room, _COLUMN - 26)
        marks: list[Mark] = []
        if whisker:
            colour = type_colour(mention.type) if mention else MUTED
            trail = f"M{x + 8:.1f} {y:.1f}H{x + whisker + 4:.1f}"
            marks += [
                Path(trail, stroke=colour, width=1.6, dash=(0.1, 4.5)),
                Path(f"M{x + whisker + 5:.1f} {y - 4:.1f}v8", stroke=colour, width=1.4),
            ]
        marks += [*node_symbol(document, node, x, y), Text(x + whisker + 14, y, runs, room=room)]
        area = Area(x - 11, y - _ROW / 2, whisker + room + 28, _ROW)
        self._items.append(Item(node, area, tuple(marks), tooltip(document, node, bounds.when)))

    def _enclose(self, stacks: Sequence[Stack], top: float, bottom: float) -> None:
        left = self._areas[stacks[0]].x - 12
        right = max(self._areas[stack].x + self._areas[stack].width for stack in stacks)
        outline = rectangle(Area(left, top + 1, right - left, bottom - top - 1), 10)
        mention = self._document.by_id.get(stacks[0].nodes[0])
        colour = type_colour(mention.type) if mention else MUTED
        self._marks += [
            Path(outline, colour, opacity=0.08),
            Path(outline, stroke=colour, opacity=0.7),
        ]

    def _frame(self, lane: Lane, top: float, bottom: float, width: float) -> list[Mark]:
        first, last = lane.window
        left = _GUTTER - 4 if first is None else self._tick_x[first]
        right = width - 8 if last is None else self._tick_x[last]
        exact = self._ruler.is_exact(lane.window)
        outline = rectangle(Area(left, top + 3, right - left, bottom - top - 6), 6)
        marks: list[Mark] = [Path(outline, PAPER)]
        marks.append(
            Path(outline, ACCENT, opacity=0.2) if exact else Path(outline, LINE, opacity=0.15)
        )
        lines = self._ruler.caption(lane.window)
        y = top + 6 + _ROW / 2 - 6 * (len(lines) - 1)
        # A tall lane repeats its caption, so that one is in sight wherever the reader scrolls.
        for start in range(int(y), int(max(bottom - 4 * _ROW, y + 1)), 24 * _ROW):
            for number, line in enumerate(lines):
                run = TextRun(line, INK, "b") if exact else TextRun(line, MUTED)
                marks.append(
                    Text(_GUTTER - 12, start + 15 * number, (run,), 13, "end", _GUTTER - 20)
                )
        return marks

    def _fill_unplaced(self, top: float, width: float) -> float:
        known = self._document.by_id
        events = [n for n in self._plan.unplaced if n in known and known[n].kind is Kind.EVENT]
        if not events:
            return top
        columns = int(width - _GUTTER - 16) // _COLUMN
        rows = -(-len(events) // columns)
        for place, node in enumerate(sorted(events, key=lambda node: known[node].start)):
            column, row = divmod(place, rows)
            y = top + 16 + (row + 0.5) * _ROW
            self._add_item(node, _GUTTER + 15 + column * _COLUMN, y, 0, _COLUMN_CHARACTERS)
        area = Area(_GUTTER - 4, top + 10, width - _GUTTER - 4, rows * _ROW + 12)
        self._marks += [
            Path(rectangle(area, 8), stroke=LINE, dash=(4, 4)),
            Text(_GUTTER - 12, top + 21, (TextRun("Not placed", INK, "b"),), 13, "end"),
            Text(_GUTTER - 12, top + 36, (TextRun("order unknown", MUTED),), 13, "end"),
        ]
        return area.y + area.height
