"""Shares against their priors, and Algorithm 1's course.

These are Vega-Lite specifications written out: Altair's validation would cost more than the
whole of a re-solve on every move of a slider.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.subgradient import Iteration
from timeloom.core.render.palette import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    SKY,
    VERMILION,
)

_BAND = {"color": GREY, "opacity": 0.22}
_PARTS = {"Together": GREEN, "Pool": BLUE, "Text": ORANGE}
_LINES = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, GREY)
_LEGEND = {"orient": "bottom", "title": None, "labelLimit": 300}


def constraint_name(constraint: Constraint) -> str:
    source, target, relation = constraint.triplet
    return f"{source.lower()} → {target.lower()}: {relation}"


def share_rows(outcomes: Sequence[ConstraintOutcome], theta: float) -> pd.DataFrame:
    """One row for each constraint and each body of pairs that it was counted over."""
    rows = []
    for item in sorted(outcomes, key=lambda item: item.constraint.triplet):
        parts = {"Text": (item.text_before, item.text_after)}
        if item.pool_after.pairs:
            parts["Pool"] = item.pool_before, item.pool_after
            parts["Together"] = item.before, item.after
        rows += [
            {
                "constraint": constraint_name(item.constraint),
                "over": part,
                "pairs": after.pairs,
                "baseline": before.value,
                "constrained": after.value,
                "prior": item.prior,
                "low": max(item.prior - theta, 0.0),
                "high": min(item.prior + theta, 1.0),
            }
            for part, (before, after) in parts.items()
            if after.pairs and item.prior is not None
        ]
    return pd.DataFrame(rows)


def show_shares(outcomes: Sequence[ConstraintOutcome], theta: float, key: str) -> None:
    rows = share_rows(outcomes, theta)
    if rows.empty:
        st.caption("No constraint has pairs to count.")
        return

    def share(field: str) -> dict[str, Any]:
        axis = {"format": "%", "grid": True, "tickCount": 6}
        scaled = {"type": "quantitative", "scale": {"zero": False, "padding": 20}}
        return {"field": field, "title": "Share", "axis": axis, **scaled}

    part = {
        "yOffset": {"field": "over", "sort": list(_PARTS)},
        "color": {
            "field": "over",
            "scale": {"domain": list(_PARTS), "range": list(_PARTS.values())},
            "legend": _LEGEND,
        },
        "tooltip": [
            {"field": "over"},
            {"field": "pairs"},
            *({"field": name, "format": ".1%"} for name in ("prior", "baseline", "constrained")),
        ],
    }
    once = _once("constraint", "prior", "low", "high")
    height = {"height": {"band": 0.9}}
    layers = [
        {
            "transform": once,
            "mark": {"type": "bar", **_BAND, **height},
            "encoding": {"x": share("low"), "x2": {"field": "high"}},
        },
        {
            "transform": once,
            "mark": {"type": "tick", "color": _BAND["color"], "thickness": 2, "size": 42},
            "encoding": {"x": share("prior")},
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2},
            "encoding": {"x": share("baseline"), "x2": {"field": "constrained"}, **part},
        },
        *(
            {
                "mark": {"type": "point", "size": 80, "filled": filled, "opacity": 1},
                "encoding": {"x": share(field), **part},
            }
            for field, filled in (("baseline", False), ("constrained", True))
        ),
    ]
    row = {"field": "constraint", "title": None, "sort": None, "axis": {"labelLimit": 300}}
    st.vega_lite_chart(
        rows,
        {"encoding": {"y": row}, "layer": layers},
        height=130 + 54 * rows["constraint"].nunique(),
        key=key,
    )
    st.caption(
        "The grey line is the prior, and the band is ±θ. Rings are the baseline's shares, and dots "
        "the constrained ones. A constraint is judged on the text and the pool together."
    )


def show_trace(
    outcomes: Sequence[ConstraintOutcome], trace: Sequence[Iteration], theta: float, key: str
) -> None:
    names = [
        constraint_name(o.constraint) for o in outcomes if o.status is not ConstraintStatus.SKIPPED
    ]
    rows = pd.DataFrame(
        {"iteration": number, "constraint": name, "λ": multiplier, "gap": gap}
        for number, step in enumerate(trace, 1)
        for name, multiplier, gap in zip(names, step.multipliers, step.gaps, strict=True)
    )
    if rows.empty:
        st.caption("Algorithm 1 did not run, so there are no iterations to show.")
        return
    band = {
        "transform": _once("low", "high"),
        "mark": {"type": "rect", **_BAND},
        "encoding": {"y": {"field": "low", "type": "quantitative"}, "y2": {"field": "high"}},
    }
    left, right = st.columns(2)
    left.vega_lite_chart(rows, _lines("λ", "Multiplier λ"), height=340, key=f"{key}.multipliers")
    gaps = {"layer": [band, _lines("gap", "Gap: prior − share")]}
    # θ travels in the data: the browser rebuilds a chart whose specification has changed.
    right.vega_lite_chart(rows.assign(low=-theta, high=theta), gaps, height=340, key=f"{key}.gaps")


def _once(*fields: str) -> list[dict[str, Any]]:
    return [{"aggregate": [], "groupby": list(fields)}]


def _lines(field: str, title: str) -> dict[str, Any]:
    return {
        "mark": {"type": "line", "point": True},
        "encoding": {
            "x": {
                "field": "iteration",
                "type": "ordinal",
                "title": "Iteration",
                "axis": {"labelAngle": 0, "labelOverlap": True},
            },
            "y": {"field": field, "type": "quantitative", "title": title},
            "color": {
                "field": "constraint",
                "sort": None,
                "scale": {"range": _LINES},
                "legend": {**_LEGEND, "columns": 2},
            },
            "tooltip": [
                {"field": "constraint"},
                {"field": "iteration"},
                {"field": field, "format": "+.3f"},
            ],
        },
    }
