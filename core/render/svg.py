"""Scenes as inline SVG. The palette's names become CSS variables, so one picture fits any theme."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape

from timeloom.core.render.scene import Mark, Path, Scene, Text, TextRun, rectangle

_UNWRITABLE = re.compile("[\0-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FACES = {
    "b": ' font-weight="650"',
    "i": ' font-style="italic"',
    "s": ' text-decoration="line-through"',
}


def literal(text: str) -> str:
    """Text for HTML, within an element or an attribute."""
    return escape(_UNWRITABLE.sub("\ufffd", text))


def css_colour(colour: str | None) -> str:
    return "none" if colour is None else re.sub(r"^\$(\w+)", r"var(--tl-\1)", colour)


def scene_svg(scene: Scene) -> str:
    parts = [marks_svg(scene.backdrop)]
    parts += [
        f'<g class="link" data-from="{literal(link.source)}" data-to="{literal(link.target)}">'
        f"{marks_svg(link.marks)}</g>"
        for link in scene.connections
    ]
    parts += [
        f'<g class="item" data-id="{literal(item.id)}"><title>{literal(item.tip)}</title>'
        f'{marks_svg(item.marks)}<path class="halo" d="{rectangle(item.area, 7)}"/></g>'
        for item in scene.items
    ]
    parts.append(f'<g class="header">{marks_svg(scene.header)}</g>')
    return (
        f'<svg viewBox="0 0 {scene.width:.0f} {scene.height:.0f}" role="img" '
        f'aria-label="{literal(scene.description)}" '
        f'style="width:{scene.width:.0f}px">{"".join(parts)}</svg>'
    )


def marks_svg(marks: Iterable[Mark]) -> str:
    return "".join(_text(mark) if isinstance(mark, Text) else _path(mark) for mark in marks)


def _path(path: Path) -> str:
    more = f' stroke-dasharray="{" ".join(map(str, path.dash))}"' if path.dash else ""
    more += f' opacity="{path.opacity}"' if path.opacity < 1 else ""
    if path.stroke:
        more += f' stroke="{css_colour(path.stroke)}" stroke-width="{path.width}"'
    return f'<path d="{path.outline}" fill="{css_colour(path.fill)}"{more}/>'


def _text(text: Text) -> str:
    room = f' data-room="{text.room:.0f}"' if text.room else ""
    return (
        f'<text x="{text.x:.1f}" y="{text.y + 0.33 * text.size:.1f}" font-size="{text.size}" '
        f'text-anchor="{text.align}"{room}>{"".join(map(_run, text.runs))}</text>'
    )


def _run(run: TextRun) -> str:
    face = "".join(_FACES[letter] for letter in run.style)
    return f'<tspan fill="{css_colour(run.colour)}"{face}>{literal(run.text)}</tspan>'
