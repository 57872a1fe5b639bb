"""The error study's charts as SVG. The page shows the very drawing that a user downloads.

Text and lines take ``currentColor`` and fills are translucent, so one drawing suits any theme.
A part that can be chosen carries ``data-pick``, the JSON of what it stands for.
"""

from __future__ import annotations

import json
import math
import re
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from timeloom.core.evaluation.cases import CaseOutcome
from timeloom.core.evaluation.reports import percent
from timeloom.core.evaluation.scorecard import Score
from timeloom.core.evaluation.slices import Cell
from timeloom.core.render.palette import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    VERMILION,
)

OUTCOME_COLOURS = {
    CaseOutcome.FIXED: GREEN,
    CaseOutcome.BROKEN: VERMILION,
    CaseOutcome.STILL_WRONG: ORANGE,
    CaseOutcome.RIGHT: GREY,
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDTH = 340


@dataclass(frozen=True)
class Chart:
    title: str
    width: int
    height: int
    body: str

    def inline(self) -> str:
        return self._svg(self.height, self.body)

    def to_svg(self, settings: Mapping[str, str]) -> str:
        """A file that stands alone: a white ground, the title above and the settings below."""
        lines = [
            line
            for name, value in settings.items()
            for line in textwrap.wrap(f"{name}: {value}", int(self.width / 4.9))
        ]
        top = self.height + 44
        parts = [
            '<rect width="100%" height="100%" fill="#fff"/>',
            _text(4, 18, _short(self.title, self.width // 8), size=13, extra='font-weight="600"'),
            f'<g transform="translate(0 28)">{self.body}</g>',
            *(_text(4, top + 11 * row, line, size=8) for row, line in enumerate(lines)),
        ]
        return self._svg(top + 11 * len(lines), "".join(parts), 'color="#1c2430"')

    def _svg(self, height: int, body: str, extra: str = "") -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{height}" '
            f'viewBox="0 0 {self.width} {height}" font-family="sans-serif" fill="currentColor" '
            f'aria-label="{_safe(self.title)}" {extra}>{body}</svg>'
        )


def matrix_chart(
    title: str,
    rows_name: str,
    axis: Sequence[str],
    cells: Counter[Cell],
    chosen: Cell | None = None,
) -> Chart:
    left, top = 96, 62
    across = max((_WIDTH - left - 22) / max(len(axis), 1), 28)
    down = min(across, 36)
    most = max(cells.values(), default=1)
    parts = [
        _text(left - 6, top - 20, "predicted →", "end", 10, 'opacity=".6"'),
        _text(left - 6, top - 6, f"{rows_name.lower()} ↓", "end", 10, 'opacity=".6"'),
    ]
    for row, gold in enumerate(axis):
        x, y = left + (row + 0.4) * across, top + row * down
        turn = f'transform="rotate(-38 {x:.1f} {top - 5})"'
        parts.append(_text(x, top - 5, _short(gold, 13), size=10, extra=turn))
        parts.append(_text(left - 6, y + down / 2 + 3, _short(gold, 13), "end", 10))
        for column, found in enumerate(axis):
            x, number = left + column * across, cells[gold, found]
            colour = GREY if not number else BLUE if gold == found else ORANGE
            shade = 0.1 + 0.65 * math.sqrt(number / most) if number else 0.07
            box = _box(x + 1, y + 1, across - 2, down - 2, colour, shade, (gold, found) == chosen)
            if number or (gold, found) == chosen:
                box += _text(x + across / 2, y + down / 2 + 4, str(number), "middle", 11)
                about = f"{rows_name} {gold}, predicted {found}: {number:,}"
                box = _pick([gold, found], about, box, (gold, found) == chosen)
            parts.append(box)
    width = round(left + across * len(axis) + 22)
    return Chart(title, max(width, _WIDTH), round(top + down * len(axis) + 4), "".join(parts))


def slice_chart(
    title: str,
    slices: Mapping[str, Counter[CaseOutcome]],
    model_labelled: bool,
    chosen: str | None = None,
) -> Chart:
    """One bar a slice, split by outcome."""
    parts, x = [], 4.0
    for outcome, colour in OUTCOME_COLOURS.items():
        name = outcome.worded(model_labelled)
        parts += [_box(x, 3, 9, 9, colour, _shade(outcome)), _text(x + 13, 11, name, size=10)]
        x += 26 + 5.4 * len(name)
    most = max((counts.total() for counts in slices.values()), default=1)
    for row, (name, counts) in enumerate(slices.items()):
        x, y = 6.0, 22 + 32 * row
        bar = [_box(1, y, _WIDTH - 2, 31, GREY, 0, name == chosen)]
        bar.append(_text(x, y + 13, _short(name, 36), size=10.5))
        wrong = counts[CaseOutcome.BROKEN] + counts[CaseOutcome.STILL_WRONG]
        tally = f"B {'differs' if model_labelled else 'errs'} on {wrong:,} of {counts.total():,}"
        bar.append(_text(_WIDTH - 6, y + 13, tally, "end", 10, 'opacity=".7"'))
        for outcome, colour in OUTCOME_COLOURS.items():
            if length := (_WIDTH - 12) * counts[outcome] / most:
                bar.append(_box(x, y + 18, length, 8, colour, _shade(outcome), radius=0))
                x += length
        split = ", ".join(f"{o.worded(model_labelled).lower()} {counts[o]:,}" for o in CaseOutcome)
        parts.append(_pick(name, f"{name}: {split}", "".join(bar), name == chosen))
    return Chart(title, _WIDTH, 26 + 32 * len(slices), "".join(parts))


def interval_chart(
    title: str, names: Sequence[str], rows: Mapping[str, Sequence[Score | None]]
) -> Chart:
    """Each system's score as a mark on its 95% interval: a hollow one first, then a full one."""
    width, left, span, step = 620, 170, 400, 34
    bottom = 24 + step * len(rows)
    parts = []
    for tick in range(0, 101, 20):
        x = left + span * tick / 100
        parts.append(f'<path d="M{x} 24V{bottom}" stroke="currentColor" opacity=".12"/>')
        parts.append(_text(x, bottom + 13, str(tick), "middle", 10, 'opacity=".6"'))
    for side, name in enumerate(names):
        x = left + 210 * side
        parts += [_dot(x, 9, side), _text(x + 9, 13, _short(name, 34), size=11)]
    for row, (name, scores) in enumerate(rows.items()):
        parts.append(_text(left - 12, 45 + step * row, name, "end", 12))
        for side, score in enumerate(scores):
            if score is not None:
                y = 35 + step * row + 12 * side
                low, high = (left + span * end for end in score.interval or (score.value,) * 2)
                line = f'd="M{low:.1f} {y}H{high:.1f}" stroke="{BLUE if side else GREY}"'
                parts.append(f'<path {line} stroke-width="2"/>')
                parts.append(_dot(left + span * score.value, y, side))
                parts.append(_text(high + 8, y + 3.5, percent(score.value), size=10))
    return Chart(title, width, bottom + 18, "".join(parts))


def _shade(outcome: CaseOutcome) -> float:
    return {CaseOutcome.RIGHT: 0.25, CaseOutcome.STILL_WRONG: 0.55}.get(outcome, 1)


def _dot(x: float, y: float, side: int) -> str:
    paint = f'fill="{BLUE}"' if side else f'fill="#fff" stroke="{GREY}" stroke-width="2"'
    return f'<circle cx="{x:.1f}" cy="{y}" r="{4.5 if side else 3.5}" {paint}/>'


def _box(
    x: float,
    y: float,
    width: float,
    height: float,
    colour: str,
    shade: float,
    chosen: bool = False,
    radius: int = 3,
) -> str:
    outline = ' stroke="currentColor" stroke-width="2"' if chosen else ""
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius}" '
        f'fill="{colour}" fill-opacity="{shade:.2f}"{outline}/>'
    )


def _text(
    x: float, y: float, text: str, anchor: str = "start", size: float = 11, extra: str = ""
) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place} {extra}>{_safe(text)}</text>"


def _pick(value: object, about: str, body: str, chosen: bool) -> str:
    return (
        f'<g data-pick="{_safe(json.dumps(value))}" role="button" tabindex="0" '
        f'aria-pressed="{str(chosen).lower()}"><title>{_safe(about)}</title>{body}</g>'
    )


def _short(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _safe(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text))
