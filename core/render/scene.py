"""Describe a picture as paths and texts, which the app paints on a canvas and the page as SVG."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from timeloom.core.render.palette import INK

Point = tuple[float, float]
ENDLESS = 4000  # the x of a rule that crosses a frame of any width
_NARROW, _WIDE = frozenset(" .,:;'!|()ijlftrI-"), frozenset("mwMW%@")


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Path(NamedTuple):
    outline: str  # SVG path data
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    dash: tuple[float, ...] = ()
    opacity: float = 1


class TextRun(NamedTuple):
    """``style`` holds any of b (bold), i (italic) and s (struck through)."""

    text: str
    colour: str = INK
    style: str = ""


class Text(NamedTuple):
    """One line, centred on ``y``. It is condensed if the reader's font overfills ``room``."""

    x: float
    y: float
    runs: tuple[TextRun, ...]
    size: float = 14
    align: str = "start"  # or middle, or end
    room: float | None = None


Mark = Path | Text


@dataclass(frozen=True, slots=True)
class Item:
    """Something to click."""

    id: str
    area: Area
    marks: tuple[Mark, ...]
    tip: str = ""


@dataclass(frozen=True, slots=True)
class Connection:
    source: str
    target: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Scene:
    """Painted in the order backdrop, connections, items. The header stays in view on top."""

    width: float
    height: float
    items: tuple[Item, ...] = ()
    connections: tuple[Connection, ...] = ()
    backdrop: tuple[Mark, ...] = ()
    header: tuple[Mark, ...] = ()
    description: str = ""


def rectangle(area: Area, radius: float = 0) -> str:
    x, y, width, height = area
    r = min(radius, width / 2, height / 2)
    w, h, arc = width - 2 * r, height - 2 * r, f"a{r:g} {r:g} 0 0 1"
    return (
        f"M{x + r:.1f} {y:.1f}h{w:.1f}{arc} {r:g} {r:g}v{h:.1f}{arc} {-r:g} {r:g}"
        f"h{-w:.1f}{arc} {-r:g} {-r:g}v{-h:.1f}{arc} {r:g} {-r:g}z"
    )


def circle(x: float, y: float, r: float) -> str:
    return f"M{x - r:.1f} {y:.1f}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z"


def route(points: Sequence[Point], radius: float = 7) -> str:
    """A line through the points, with rounded corners."""
    stops = [points[0], *(b for a, b in pairwise(points) if a != b)]
    outline = "M{:.1f} {:.1f}".format(*stops[0])
    for before, corner, after in zip(stops, stops[1:], stops[2:], strict=False):
        entry, exit_ = _towards(corner, before, radius), _towards(corner, after, radius)
        outline += "L{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*entry, *corner, *exit_)
    return outline + "L{:.1f} {:.1f}".format(*stops[-1])


def arrowhead(x: float, y: float) -> str:
    """Pointing right, with its tip at the point."""
    return f"M{x:.1f} {y:.1f}l-6 -3.3v6.6z"


def text_width(text: str, size: float) -> float:
    """An estimate for a sans-serif font, which only the browser could measure."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in _NARROW:
        return 0.29
    if letter in _WIDE:
        return 0.82
    if not letter.isascii() and unicodedata.east_asian_width(letter) in "WF":
        return 1.1
    return 0.63 if letter.isupper() else 0.53


def _towards(corner: Point, other: Point, radius: float) -> Point:
    share = min(radius / math.dist(corner, other), 0.5)
    return corner[0] + (other[0] - corner[0]) * share, corner[1] + (other[1] - corner[1]) * share
