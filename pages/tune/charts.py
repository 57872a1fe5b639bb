"""Chart the grid as a heat map, and each constraint's gain."""

from __future__ import annotations

import altair as alt
import pandas as pd
import streamlit as st

from timeloom.core.render.palette import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PANEL,
    SKY,
    THEMES,
)
from timeloom.core.tuning.analysis import Effect
from timeloom.core.tuning.selection import Selection
from timeloom.core.tuning.tables import triplet_name

_LIGHT = THEMES["light"]
_SETS = alt.Scale(domain=["Dev", "Test"], range=[BLUE, ORANGE])
_LEGEND = alt.Legend(orient="top", title=None)


def show_grid(selection: Selection, measure: str) -> None:
    """One panel for each θ, on one colour scale that is centred on the baseline."""
    rows = pd.DataFrame(
        {
            "α": cell.settings.alpha,
            "γ": cell.settings.gamma,
            "θ": cell.settings.theta,
            measure: round(100 * cell.f1, 2),
            "gain": round(100 * (cell.f1 - selection.start.f1), 2),
            "converged": cell.converged,
            "shown": f"{100 * cell.f1:.1f}{'' if cell.converged else '*'}",
            "chosen": cell.settings == selection.best.settings,
        }
        for cell in selection.cells
    )
    reach = max(float(rows["gain"].abs().max()), 0.5)
    # Fixed light colours, so that dark figures read on them in either theme.
    scale = alt.Scale(
        domain=[-reach, 0, reach], range=[ORANGE, _LIGHT[PANEL], SKY], interpolate="rgb"
    )
    panels = rows.groupby("θ")
    for column, (theta, panel) in zip(st.columns(panels.ngroups), panels, strict=True):
        cells = alt.Chart(panel, title=f"θ = {theta}").encode(
            x=alt.X("α:O", axis=alt.Axis(labelAngle=0)),
            y=alt.Y("γ:O", axis=alt.Axis(titleAngle=0)),
            tooltip=["α", "γ", "θ", measure, "gain", "converged"],
        )
        tiles = cells.mark_rect().encode(color=alt.Color("gain:Q", scale=scale, legend=None))
        chosen = cells.transform_filter("datum.chosen").mark_rect(
            filled=False, stroke=_LIGHT[INK], strokeWidth=2.5
        )
        figures = cells.mark_text(color=_LIGHT[INK], fontSize=12).encode(text="shown")
        column.altair_chart(tiles + chosen + figures, height=210)


def show_gains(dev: Effect, test: Effect | None, measure: str) -> None:
    rows = pd.DataFrame(
        {"constraint": triplet_name(item.constraint), "set": name, "gain": 100 * item.gain}
        for name, effect in (("Dev", dev), ("Test", test))
        for item in (effect.contributions if effect else ())
    )
    bars = (
        alt.Chart(rows)
        .mark_bar()
        .encode(
            x=alt.X("gain:Q", title=f"Gain in {measure}, in points", axis=alt.Axis(tickCount=8)),
            y=alt.Y("constraint:N", title=None, sort=None, axis=alt.Axis(labelLimit=300)),
            yOffset="set:N",
            color=alt.Color("set:N", scale=_SETS, legend=_LEGEND),
            tooltip=["constraint", "set", alt.Tooltip("gain:Q", format="+.2f")],
        )
    )
    zero = alt.Chart().mark_rule(color=GREY).encode(x=alt.datum(0))
    st.altair_chart(bars + zero, height=110 + 38 * len(dev.contributions))
