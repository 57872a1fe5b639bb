"""Draw the error study's charts as SVG. The page shows the very drawing that a user downloads.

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
_MATRIX_WIDTH, _SLICES_WIDTH = 400, 800
_FONT_SIZE = 12
# The mean width of a character, in a wide sans-serif face.
_LETTER, _CAPITAL = 7, 8.4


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
            for line in textwrap.wrap(f"{name}: {value}", self.width // _LETTER)
        ]
        top = self.height + 44
        parts = [
            '<rect width="100%" height="100%" fill="#fff"/>',
            _text(4, 18, _short(self.title, self.width // 9), size=14, extra='font-weight="600"'),
            f'<g transform="translate(0 28)">{self.body}</g>',
            *(_text(4, top + 15 * row, line) for row, line in enumerate(lines)),
        ]
        return self._svg(top + 15 * len(lines), "".join(parts), 'color="#1c2430"')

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
    longest = max((_length(_short(name, 14)) for name in axis), default=0)
    left, top = round(max(longest, 84)) + 8, round(max(0.71 * longest + 14, 44))
    right = round(max(0.71 * longest - 24, 4))
    across = min(max((_MATRIX_WIDTH - left - right) / max(len(axis), 1), 32), 56)
    down = 30
    most = max(cells.values(), default=1)
    parts = [
        _text(left - 6, top - 22, "predicted →", "end", extra='opacity=".75"'),
        _text(left - 6, top - 6, f"{rows_name.lower()} ↓", "end", extra='opacity=".75"'),
    ]
    for row, gold in enumerate(axis):
        x, y = left + (row + 0.4) * across, top + row * down
        turn = f'transform="rotate(-45 {x:.1f} {top - 5})"'
        parts.append(_text(x, top - 5, _short(gold, 14), extra=turn))
        parts.append(_text(left - 6, y + down / 2 + 4, _short(gold, 14), "end"))
        for column, found in enumerate(axis):
            x, number = left + column * across, cells[gold, found]
            colour = GREY if not number else BLUE if gold == found else ORANGE
            shade = 0.1 + 0.65 * math.sqrt(number / most) if number else 0.07
            box = _box(x + 1, y + 1, across - 2, down - 2, colour, shade, (gold, found) == chosen)
            if number or (gold, found) == chosen:
                box += _text(x + across / 2, y + down / 2 + 4, str(number), "middle")
                about = f"{rows_name} {gold}, predicted {found}: {number:,}"
                box = _pick([gold, found], about, box, (gold, found) == chosen)
            parts.append(box)
    width = round(left + across * len(axis) + right)
    return Chart(
        title, max(width, _MATRIX_WIDTH), round(top + down * len(axis) + 4), "".join(parts)
    )


def slice_chart(
    title: str,
    slices: Mapping[str, Counter[CaseOutcome]],
    model_labelled: bool,
    chosen: str | None = None,
    judged: str = "B",
) -> Chart:
    """One bar a slice, split by outcome, with how often the ``judged`` system is at fault."""
    left, span, step = 250, 370, 24
    parts, x = [], float(left)
    for outcome, colour in OUTCOME_COLOURS.items():
        name = outcome.worded(model_labelled)
        parts += [_box(x, 3, 10, 10, colour, _shade(outcome)), _text(x + 14, 12, name)]
        x += 30 + _length(name)
    most = max((counts.total() for counts in slices.values()), default=1)
    for row, (name, counts) in enumerate(slices.items()):
        x, y = float(left), 22 + step * row
        bar = [_box(1, y, _SLICES_WIDTH - 2, step - 1, GREY, 0, name == chosen)]
        bar.append(_text(6, y + 16, _short(name, 29)))
        wrong = counts[CaseOutcome.BROKEN] + counts[CaseOutcome.STILL_WRONG]
        tally = (
            f"{judged} {'differs' if model_labelled else 'errs'} on {wrong:,} of {counts.total():,}"
        )
        bar.append(_text(_SLICES_WIDTH - 6, y + 16, tally, "end", extra='opacity=".75"'))
        for outcome, colour in OUTCOME_COLOURS.items():
            if length := span * counts[outcome] / most:
                bar.append(_box(x, y + 6, length, 12, colour, _shade(outcome), radius=0))
                x += length
        split = ", ".join(f"{o.worded(model_labelled).lower()} {counts[o]:,}" for o in CaseOutcome)
        parts.append(_pick(name, f"{name}: {split}", "".join(bar), name == chosen))
    return Chart(title, _SLICES_WIDTH, 26 + step * len(slices), "".join(parts))


def interval_chart(
    title: str, names: Sequence[str], rows: Mapping[str, Sequence[Score | None]]
) -> Chart:
    """Each system's score as a mark on its 95% interval: a hollow one first, then a full one."""
    width, left, span, step, top = 490, 170, 280, 34, 40
    bottom = top + step * len(rows)
    parts = []
    for tick in range(0, 101, 20):
        x = left + span * tick / 100
        parts.append(f'<path d="M{x} {top}V{bottom}" stroke="currentColor" opacity=".12"/>')
        parts.append(_text(x, bottom + 14, str(tick), "middle", extra='opacity=".75"'))
    for side, name in enumerate(names):
        y = 9 + 17 * side
        parts += [_dot(left, y, side), _text(left + 10, y + 4, _short(name, 44))]
    for row, (name, scores) in enumerate(rows.items()):
        parts.append(_text(left - 12, top + 21 + step * row, name, "end"))
        for side, score in enumerate(scores):
            if score is not None:
                y = top + 10 + step * row + 14 * side
                low, high = (left + span * end for end in score.interval or (score.value,) * 2)
                line = f'd="M{low:.1f} {y}H{high:.1f}" stroke="{BLUE if side else GREY}"'
                parts.append(f'<path {line} stroke-width="2"/>')
                parts.append(_dot(left + span * score.value, y, side))
                parts.append(_text(high + 8, y + 4, percent(score.value)))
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
    x: float, y: float, text: str, anchor: str = "start", size: int = _FONT_SIZE, extra: str = ""
) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place} {extra}>{_safe(text)}</text>"


def _pick(value: object, about: str, body: str, chosen: bool) -> str:
    return (
        f'<g data-pick="{_safe(json.dumps(value))}" role="button" tabindex="0" '
        f'aria-pressed="{str(chosen).lower()}"><title>{_safe(about)}</title>{body}</g>'
    )


def _length(text: str) -> float:
    return sum(_CAPITAL if letter.isupper() else _LETTER for letter in text)


def _short(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _safe(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text))
