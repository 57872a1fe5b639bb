"""Render a Vega-Lite specification as SVG, with no browser and no network."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from timeloom.core.render.palette import INK, PAPER, THEMES

Spec = dict[str, Any]

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INK = "currentColor"  # so that one drawing suits any theme
# No label is cut to a width: Vega can cut an emoji in two, which the renderer refuses.
_GUIDE = {"labelColor": _INK, "titleColor": _INK, "labelFontSize": 12, "labelLimit": 0}
_CONFIG = {
    "view": {"stroke": None},
    "text": {"color": _INK, "fontSize": 12},
    "title": {"color": _INK, "subtitleColor": _INK, "anchor": "start", "fontSize": 14},
    "legend": {**_GUIDE, "orient": "top", "title": None},
    "axis": {**_GUIDE, "domain": False, "ticks": False, "labelPadding": 6},
    "axisQuantitative": {"gridColor": _INK, "gridOpacity": 0.12},
}


def inline_svg(spec: Spec) -> str:
    """Draw on no ground, in the colour of the surrounding text."""
    whole = {"background": None, "config": _CONFIG, **spec}
    return _rendered(json.dumps(_safe(whole)))


def svg_file(spec: Spec, title: str, settings: Mapping[str, str] | None = None) -> str:
    """Draw a file that stands alone: on white, under its title and the settings behind it."""
    said = (settings or {}).items()
    lines = [line for name, value in said for line in textwrap.wrap(f"{name}: {value}", 80)]
    heading = {"text": title, "subtitle": lines, "frame": "bounds", "offset": 12}
    light = THEMES["light"]
    svg = inline_svg({**spec, "title": heading, "background": light[PAPER]})
    return svg.replace(f'="{_INK}"', f'="{light[INK]}"')


def xml_safe(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _safe(part: object) -> object:
    """Clean every string. The renderer aborts the process on a character that XML forbids."""
    if isinstance(part, dict):
        return {key: _safe(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_safe(item) for item in part]
    return xml_safe(part) if isinstance(part, str) else part


@lru_cache(maxsize=32)
def _rendered(spec: str) -> str:
    import vl_convert

    svg: str = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return svg
