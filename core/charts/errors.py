"""Specify the error study's charts. The page shows the very drawing that a user downloads."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from timeloom.core.charts.svg import Spec, xml_safe
from timeloom.core.evaluation.cases import CaseOutcome
from timeloom.core.evaluation.reports import percent
from timeloom.core.evaluation.scorecard import Score
from timeloom.core.evaluation.slices import Cell
from timeloom.core.render.palette import BLUE, GREEN, GREY, ORANGE, VERMILION

_OUTCOME_COLOURS = {
    CaseOutcome.FIXED: GREEN,
    CaseOutcome.BROKEN: VERMILION,
    CaseOutcome.STILL_WRONG: f"{ORANGE}8c",
    CaseOutcome.RIGHT: f"{GREY}40",
}
# An unseen box over each cell or bar, which takes the clicks and is outlined once chosen.
_FRAME = {
    "mark": {"type": "rect", "fill": "transparent", "stroke": "currentColor", "cornerRadius": 3},
    "transform": [{"filter": "datum.about"}],
    "encoding": {
        "description": {"field": "about"},
        "strokeWidth": {"condition": {"test": "datum.chosen", "value": 2}, "value": 0},
    },
}


@dataclass(frozen=True)
class Chart:
    """``picks`` holds what each part that can be chosen stands for, by its description."""

    title: str
    spec: Spec
    picks: Mapping[str, object] = field(default_factory=dict)


def matrix_chart(
    title: str,
    rows_name: str,
    axis: Sequence[str],
    cells: Counter[Cell],
    chosen: Cell | None = None,
) -> Chart:
    most, rows, picks = max(cells.values(), default=1), [], {}
    for (down, gold), (across, found) in product(enumerate(axis), repeat=2):
        cell = gold, found
        row: Spec = {"gold": down, "found": across, "colour": GREY, "shade": 0.07}
        if number := cells[cell]:
            row["colour"] = BLUE if gold == found else ORANGE
            row["shade"] = 0.1 + 0.65 * math.sqrt(number / most)
        if number or cell == chosen:
            about = xml_safe(f"{rows_name} {gold}, predicted {found}: {number:,}")
            row |= {"number": number, "about": about, "chosen": cell == chosen}
            picks[about] = cell
        rows.append(row)
    scale = {"paddingInner": 0.06}
    labels = {"labelExpr": "names[datum.value]"}
    above = {**labels, "orient": "top", "labelAngle": -45, "title": "Predicted"}
    paint = {
        "color": {"field": "colour", "scale": None},
        "opacity": {"field": "shade", "type": "quantitative", "scale": None},
    }
    spec = {
        "data": {"values": rows},
        "params": [{"name": "names", "value": [_short(name, 14) for name in axis]}],
        "width": {"step": min(max(260 / max(len(axis), 1), 32), 56)},
        "height": {"step": 30},
        "encoding": {
            "x": {"field": "found", "scale": scale, "axis": above},
            "y": {"field": "gold", "scale": scale, "axis": {**labels, "title": rows_name}},
        },
        "layer": [
            {"mark": {"type": "rect", "cornerRadius": 3, "aria": False}, "encoding": paint},
            {**_words("number"), "transform": _FRAME["transform"]},
            _FRAME,
        ],
    }
    return Chart(title, spec, picks)


def slice_chart(
    title: str,
    slices: Mapping[str, Counter[CaseOutcome]],
    model_labelled: bool,
    chosen: str | None = None,
    judged: str = "B",
) -> Chart:
    """Draw one bar a slice, split by outcome, with how often the ``judged`` system is at fault."""
    names = {outcome: outcome.worded(model_labelled) for outcome in _OUTCOME_COLOURS}
    verb, rows, parts, picks = "differs" if model_labelled else "errs", [], [], {}
    for line, (name, counts) in enumerate(slices.items()):
        split = ", ".join(f"{words.lower()} {counts[item]:,}" for item, words in names.items())
        picks[about := xml_safe(f"{name}: {split}")] = name
        wrong = counts[CaseOutcome.BROKEN] + counts[CaseOutcome.STILL_WRONG]
        tally = f"{judged} {verb} on {wrong:,} of {counts.total():,}"
        words = {"name": _short(name, 29), "tally": tally, "about": about}
        rows.append({"line": line, **words, "chosen": name == chosen})
        parts += [
            {"line": line, "outcome": said, "count": counts[item], "place": place}
            for place, (item, said) in enumerate(names.items())
        ]
    span = {"range": [250, 620], "nice": False}
    colours = {"domain": list(names.values()), "range": list(_OUTCOME_COLOURS.values())}
    bars = {
        "data": {"values": parts},
        "mark": {"type": "bar", "height": 12, "aria": False},
        "encoding": {
            "x": {"field": "count", "type": "quantitative", "axis": None, "scale": span},
            "color": {"field": "outcome", "scale": colours},
            "order": {"field": "place"},
        },
    }
    ends = _words("name", x=6, align="left"), _words("tally", x=784, align="right")
    spec = {
        "data": {"values": rows},
        "width": 790,
        "height": {"step": 24},
        "encoding": {"y": {"field": "line", "axis": None}},
        "layer": [bars, *ends, _FRAME],
    }
    return Chart(title, spec, picks)


def interval_chart(
    title: str, names: Sequence[str], rows: Mapping[str, Sequence[Score | None]]
) -> Chart:
    """Mark each system's score on its 95% interval: a hollow mark first, then a full one."""
    names = [_short(name, 44) for name in names]
    marks = [
        {"measure": measure, "system": name, "at": score.value, "low": low, "high": high}
        | {"shown": percent(score.value)}
        for measure, scores in rows.items()
        for name, score in zip(names, scores, strict=True)
        if score is not None
        for low, high in [score.interval or (score.value, score.value)]
    ]

    def along(name: str) -> Spec:
        axis = {"title": None, "tickCount": 5, "labelExpr": "round(100 * datum.value)"}
        return {"field": name, "type": "quantitative", "scale": {"domain": [0, 1]}, "axis": axis}

    def by_system(*colours: str) -> Spec:
        scale = {"domain": list(names), "range": colours}
        return {"field": "system", "scale": scale, "legend": {"direction": "vertical"}}

    stroke, fill = by_system(GREY, BLUE), by_system("white", BLUE)
    spec = {
        "data": {"values": marks},
        "width": 280,
        "height": {"step": 14},
        "encoding": {
            "y": {"field": "measure", "title": None, "scale": {"domain": list(rows)}},
            "yOffset": {"field": "system", "scale": {"domain": list(names)}},
        },
        "layer": [
            {
                "mark": {"type": "rule", "strokeWidth": 2},
                "encoding": {"x": along("low"), "x2": {"field": "high"}, "stroke": stroke},
            },
            {
                "mark": {"type": "point", "size": 50, "opacity": 1},
                "encoding": {"x": along("at"), "stroke": stroke, "fill": fill},
            },
            _words("shown", {"x": along("high")}, align="left", dx=8),
        ],
    }
    return Chart(title, spec)


def _words(name: str, place: Spec | None = None, **style: object) -> Spec:
    mark = {"type": "text", "aria": False, **style}
    return {"mark": mark, "encoding": {"text": {"field": name}, **(place or {})}}


def _short(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
