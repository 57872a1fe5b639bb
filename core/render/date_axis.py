"""Draw the dates along the top of the timeline, and the guides below them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from timeloom.core.document import DCT
from timeloom.core.render.palette import ACCENT, FAINT, INK, LINE, MUTED, PANEL, PAPER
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
from timeloom.core.timeline.axis import NOW, Axis, origin_day
from timeloom.core.timeline.bounds import describe, widen
from timeloom.core.timeline.phrases import shorten
from timeloom.core.timeline.points import Window

_TOP, _LEVEL, _SIZE = 24, 23, 12.5
_LINE_BREAK = re.compile(r"(?<=,) (?=before |by |after |from )| (?=to )")


class Ruler:
    """Shows the anchors that bound a lane. One that lies within another goes beneath it."""

    def __init__(self, axis: Axis, windows: Iterable[Window]) -> None:
        self._axis = axis
        shown = {axis.ranges[node]: node for node in (DCT, NOW) if node in axis.anchors}
        if origin := axis.anchors.get(origin_day(axis.origin or "")):
            shown[axis.ranges[origin.node]] = origin.node
        for first, last in windows:
            exact = None if None in (first, last) else axis.covering(first, last)
            opening = axis.covering(None, first) or axis.covering(first, None)
            closing = axis.covering(last, None) or axis.covering(None, last)
            for anchor in filter(None, [exact] if exact else [opening, closing]):
                shown.setdefault(axis.ranges[anchor.node], anchor.node)
        dated = axis.anchors.get(DCT)
        self._year = f" {dated.value[:4]}" if dated and dated.value else None
        self._origin = origin.label if origin else None
        self._levels: dict[str, int] = {}
        self._labels: dict[str, str] = {}
        open_above: list[str] = []
        for first, last in sorted(shown, key=lambda ticks: (ticks[0], -ticks[1])):
            if (node := shown[first, last]) == NOW:
                continue
            free = (n for n, other in enumerate(open_above) if axis.ranges[other][1] <= first)
            level = self._levels[node] = next(free, len(open_above))
            open_above[level : level + 1] = [node]
            label = axis.anchors[node].label
            for outer in open_above[:level]:
                label = label.removeprefix(f"{axis.anchors[outer].label}, ")
            self._labels[node] = shorten(label if node == DCT else self.briefly(label), 26)
        self.widths = {node: text_width(text, _SIZE) + 12 for node, text in self._labels.items()}
        if NOW in axis.anchors:
            self.widths[NOW] = 0
        self.height = _TOP + _LEVEL * len(open_above) + 6

    def briefly(self, words: str) -> str:
        """Without the document's own year, or the origin of an offset."""
        if self._origin:
            return re.sub(rf"{re.escape(self._origin)} (?=[+−]\d)", "", words)
        if self._year is None:
            return words
        return re.sub(rf"(\d [A-Z][a-z][a-z]){self._year}", r"\1", words)

    def header(self, tick_x: Mapping[int, float], left: float, width: float) -> list[Mark]:
        base = self.height - 2
        marks: list[Mark] = [
            Path(rectangle(Area(0, -2, width, self.height + 2)), PAPER),
            Path(f"M{left:.1f} {base}H{width - 14:.1f}", stroke=LINE, width=1.3),
            Path(arrowhead(width - 10, base), LINE),
            Text(left - 12, base - 13, (TextRun("Time runs left to right", MUTED),), 12, "end"),
        ]
        for node, level in self._levels.items():
            start, end = (tick_x[tick] for tick in self._axis.ranges[node])
            area = Area(start + 1, _TOP + level * _LEVEL, end - start - 2, _LEVEL - 3)
            fill, ink = (ACCENT, PAPER) if node == DCT else (PANEL, INK)
            middle = (start + end) / 2
            label = TextRun(self._labels[node], ink, "b")
            marks += [
                Path(rectangle(area, 5), fill, None if node == DCT else FAINT),
                Text(middle, area.y + area.height / 2, (label,), _SIZE, "middle", area.width - 6),
            ]
            if node == DCT:
                marks.append(
                    Text(middle, 13, (TextRun("Document date", ACCENT, "b"),), 11.5, "middle")
                )
        return marks

    def guides(self, tick_x: Mapping[int, float], bottom: float) -> list[Mark]:
        ticks = sorted({tick for node in self._levels for tick in self._axis.ranges[node]})
        lines = "".join(f"M{tick_x[tick]:.1f} {self.height}V{bottom:.1f}" for tick in ticks)
        marks: list[Mark] = [Path(lines, stroke=FAINT, opacity=0.6)] if lines else []
        if DCT in self._levels:
            start, end = (tick_x[tick] for tick in self._axis.ranges[DCT])
            day = Area(start, self.height, end - start, bottom - self.height)
            marks.append(Path(rectangle(day), ACCENT, opacity=0.07))
        return marks

    def marker(self, tick_x: Mapping[int, float], bottom: float) -> list[Mark]:
        """The time of writing, where it lies on the axis."""
        if NOW not in self._axis.ranges:
            return []
        x = sum(tick_x[tick] for tick in self._axis.ranges[NOW]) / 2
        return [Path(f"M{x:.1f} {self.height}V{bottom:.1f}", stroke=ACCENT, opacity=0.4)]

    def caption(self, window: Window) -> list[str]:
        """A lane's bounds, in one line or two."""
        first, last = window
        opens, closes = self._axis.ranges.get(NOW, (-1, -1))
        if not self.is_exact(window) and (last == opens or first == closes):
            past = last == opens
            other = describe(self._axis, (first, None) if past else (None, last))[1]
            lines = [f"{other},", "before writing"] if past else ["after writing,", f"{other}"]
            lines = lines if other else ["before writing" if past else "after writing"]
        elif words := describe(self._axis, window)[1]:
            words = self.briefly(words.removeprefix("on ").removeprefix("in "))
            lines = _LINE_BREAK.split(words, maxsplit=1) if len(words) > 22 else [words]
        else:
            lines = ["no date,", "order only"]
        return [shorten(self.briefly(line), 30) for line in lines]

    def is_exact(self, window: Window) -> bool:
        """Whether the window is one anchor's."""
        return None not in window and self._axis.covering(*widen(self._axis, window)) is not None
