"""Han et al. 2020, Figure 3, as an SVG file. Altair would need a browser or a converter for it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from html import escape

from timeloom.core.render.palette import (
    BLUE,
    FAINT,
    INK,
    THEMES,
    VERMILION,
)
from timeloom.core.tuning.analysis import Point

_WIDTH, _HEIGHT = 640, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 590, 56, 300
_INK, _RULE = THEMES["light"][INK], THEMES["light"][FAINT]


def threshold_figure(points: Sequence[Point], title: str) -> str:
    series = {
        ("Dev", BLUE): [100 * point.dev for point in points],
        ("Test", VERMILION): [100 * point.test for point in points if point.test is not None],
    }
    values = [value for line in series.values() for value in line]
    step = next(size for size in (0.5, 1, 2, 5, 10, 20) if max(values) - min(values) <= 6 * size)
    ticks = range(math.ceil(min(values) / step) - 1, math.floor(max(values) / step) + 2)

    def x(top: float) -> float:
        return round(_LEFT + (top + 0.5) * (_RIGHT - _LEFT) / len(points), 1)

    def y(value: float) -> float:
        return round(_BOTTOM - (value / step - ticks[0]) * (_BOTTOM - _TOP) / (len(ticks) - 1), 1)

    parts = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
        _text(_LEFT, 24, title, "start", size=14),
        _text(_LEFT - 8, _TOP - 12, "F1", "end"),
        _text((_LEFT + _RIGHT) / 2, 344, "Type pairs offered to greedy selection"),
    ]
    for tick in ticks:
        parts.append(f'<path d="M{_LEFT} {y(tick * step)}H{_RIGHT}" stroke="{_RULE}"/>')
        parts.append(_text(_LEFT - 8, y(tick * step) + 4, f"{tick * step:g}", "end"))
    parts += [_text(x(point.top), _BOTTOM + 18, str(point.top or "none")) for point in points]
    edge = x(sum(bool(point.candidate and point.candidate.passes) for point in points) + 0.5)
    parts.append(f'<path d="M{edge} {_TOP}V{_BOTTOM}" stroke="{_INK}" stroke-dasharray="4 4"/>')
    parts.append(_text(edge, _TOP - 6, "threshold"))
    for (name, colour), line in series.items():
        if line:
            places = [(x(top), y(value)) for top, value in enumerate(line)]
            path = " ".join(f"{across},{down}" for across, down in places)
            parts.append(
                f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
            )
            parts += [f'<circle cx="{a}" cy="{d}" r="3.5" fill="{colour}"/>' for a, d in places]
            parts.append(_text(_RIGHT + 6, places[-1][1] + 4, name, "start", colour=colour))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'width="{_WIDTH}" height="{_HEIGHT}" font-family="sans-serif" role="img">'
    )
    return "\n".join([head, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])


def _text(
    x: float, y: float, words: str, anchor: str = "middle", size: int = 12, colour: str = _INK
) -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}" fill="{colour}">'
        f"{escape(words)}</text>"
    )
