"""Chart shares against their priors, and Algorithm 1's course.

Each specification is built once and holds no figures. A slider then sends only new data, and the
browser keeps the chart that it has.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from timeloom.core.constraints.report import ConstraintOutcome
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.subgradient import Iteration
from timeloom.core.render.palette import BLUE, GREEN, GREY, OLIVE, ORANGE, PINK, SKY, VERMILION
from timeloom.pages.widgets import messages

_PARTS = {"Together": GREEN, "Pool": BLUE, "Text": ORANGE}
_LINES = [BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, OLIVE, GREY]


def types_name(constraint: Constraint) -> str:
    return " → ".join(name.lower().replace("*", "any event") for name in constraint.triplet[:2])


def constraint_name(constraint: Constraint) -> str:
    return f"{types_name(constraint)}: {constraint.relation}"


def share_rows(outcomes: Sequence[ConstraintOutcome], theta: float) -> pd.DataFrame:
    """Give one row for each constraint and each body of pairs that it was counted over."""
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


def show_share_chart(outcomes: Sequence[ConstraintOutcome], theta: float) -> None:
    rows = share_rows(outcomes, theta)
    if rows.empty:
        messages.caption("No constraint has pairs to count.")
        return
    height = 100 + 42 * rows["constraint"].nunique()
    st.vega_lite_chart(rows, _share_chart(), height=height, key="compare.shares")
    messages.caption(
        "The grey line is the prior, and the band is ±θ. Rings are the baseline's shares, and dots "
        "the constrained ones. A constraint is judged on the text and the pool together."
    )


def show_trace(
    constraints: Sequence[Constraint], trace: Sequence[Iteration], theta: float, shown: int
) -> None:
    """Draw λ and the gap at each iteration, with a rule at the one that is ``shown``."""
    rows = pd.DataFrame(
        {"iteration": number, "constraint": constraint_name(item), "λ": multiplier, "gap": gap}
        for number, step in enumerate(trace, 1)
        for item, multiplier, gap in zip(constraints, step.multipliers, step.gaps, strict=True)
    ).assign(low=-theta, high=theta, shown=shown)
    legend = 18 * -(-len(constraints) // 2)
    st.vega_lite_chart(rows, _trace_chart("λ"), height=135, key="compare.multipliers")
    st.vega_lite_chart(rows, _trace_chart("gap"), height=185 + legend, key="compare.gaps")


@cache
def _share_chart() -> dict[str, Any]:
    def share(field: str) -> alt.X:
        axis = alt.Axis(format="%", grid=True, tickCount=6)
        return alt.X(
            f"{field}:Q", title="Share", axis=axis, scale=alt.Scale(zero=False, padding=20)
        )

    chart = alt.Chart().encode(
        y=alt.Y("constraint:N", title=None, sort=None, axis=alt.Axis(labelLimit=300))
    )
    once = chart.transform_aggregate(groupby=["constraint", "prior", "low", "high"])
    parts = chart.encode(
        yOffset=alt.YOffset("over:N", sort=list(_PARTS)),
        color=alt.Color(
            "over:N",
            scale=alt.Scale(domain=list(_PARTS), range=list(_PARTS.values())),
            legend=alt.Legend(orient="top", title=None),
        ),
        tooltip=[
            "over:N",
            "pairs:Q",
            *(alt.Tooltip(f"{n}:Q", format=".1%") for n in ("prior", "baseline", "constrained")),
        ],
    )
    return _without_data(
        once.mark_bar(color=GREY, opacity=0.22).encode(x=share("low"), x2="high:Q"),
        once.mark_tick(color=GREY, thickness=2, size=34).encode(x=share("prior")),
        parts.mark_rule(strokeWidth=2).encode(x=share("baseline"), x2="constrained:Q"),
        parts.mark_point(size=70, opacity=1).encode(x=share("baseline")),
        parts.mark_point(size=70, opacity=1, filled=True).encode(x=share("constrained")),
    )


@cache
def _trace_chart(field: str) -> dict[str, Any]:
    lower = field == "gap"
    axis = alt.Axis(labelAngle=0, labelOverlap=True, title="Iteration" if lower else None)
    legend = alt.Legend(orient="bottom", title=None, labelLimit=280, columns=2, offset=4)
    title = "Prior − share" if lower else "Multiplier λ"
    chart = alt.Chart()
    lines = chart.mark_line(point=True).encode(
        x=alt.X("iteration:O", axis=axis),
        y=alt.Y(f"{field}:Q", title=title, axis=alt.Axis(minExtent=38, tickCount=5)),
        color=alt.Color(
            "constraint:N",
            sort=None,
            scale=alt.Scale(range=_LINES),
            legend=legend if lower else None,
        ),
        tooltip=["constraint:N", "iteration:O", alt.Tooltip(f"{field}:Q", format="+.3f")],
    )
    once = chart.transform_aggregate(groupby=["low", "high", "shown"])
    band = once.mark_rect(color=GREY, opacity=0.22).encode(
        y=alt.Y("low:Q", title=title), y2="high:Q"
    )
    rule = once.mark_rule(color=GREY, strokeWidth=2).encode(x=alt.X("shown:O", axis=axis))
    return _without_data(*[band] * lower, rule, lines)


def _without_data(*layers: alt.Chart) -> dict[str, Any]:
    specification: dict[str, Any] = alt.layer(*layers, data=alt.NamedData("rows")).to_dict()
    return {key: part for key, part in specification.items() if key not in ("data", "config")}
