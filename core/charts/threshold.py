"""Chart dev and test scores as the threshold is relaxed: Han et al. 2020, Figure 3."""

from __future__ import annotations

from collections.abc import Sequence

from timeloom.core.charts.svg import Spec
from timeloom.core.render.palette import BLUE, GREY, ORANGE
from timeloom.core.tuning.analysis import Point


def threshold_chart(points: Sequence[Point], measure: str = "F1") -> Spec:
    """A dashed line follows the last type pair that passes the threshold."""
    rows = [
        {
            "top": point.top,
            "last": f"{item.source_type}, {item.target_type}" if item else "no constraints",
            "kept": point.kept,
            "set": name,
            "score": round(100 * score, 2),
        }
        for point in points
        for item in [point.candidate]
        for name, score in (("Dev", point.dev), ("Test", point.test))
        if score is not None
    ]
    across = {
        "field": "top",
        "type": "quantitative",
        "title": "Type pairs offered to greedy selection",
        "axis": {"values": [point.top for point in points], "format": "d"},
        "scale": {"domain": [0, max(len(points) - 1, 1)], "nice": False},
    }
    scale = {"zero": False, "padding": 12}
    sets = {"domain": ["Dev", "Test"], "range": [BLUE, ORANGE]}
    lines = {
        "mark": {"type": "line", "point": True, "tooltip": {"content": "data"}},
        "encoding": {
            "y": {"field": "score", "type": "quantitative", "title": measure, "scale": scale},
            "color": {"field": "set", "scale": sets, "legend": {"orient": "top", "title": None}},
        },
    }
    passing = sum(bool(point.candidate and point.candidate.passes) for point in points)
    edge = {"values": [{"top": min(passing + 0.5, len(points) - 1)}]}
    rule = {"type": "rule", "color": GREY, "strokeDash": [4, 4]}
    word = {"type": "text", "color": GREY, "text": "threshold", "y": -8}
    layers = [lines, {"data": edge, "mark": rule}, {"data": edge, "mark": word}]
    size = {"width": 560, "height": 260}
    return {**size, "data": {"values": rows}, "encoding": {"x": across}, "layer": layers}
