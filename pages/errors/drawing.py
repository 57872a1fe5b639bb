"""A chart on the page, whose cells and bars can be chosen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from timeloom.core.charts.errors import Chart
from timeloom.core.charts.svg import inline_svg

_SCRIPT, _STYLE = (
    (Path(__file__).parent / f"chart.{suffix}").read_text(encoding="utf-8")
    for suffix in ("js", "css")
)


def draw(chart: Chart, key: str, picked: Callable[[Any], None] | None = None) -> None:
    def report() -> None:
        if picked and (value := st.session_state[key].get("picked")) is not None:
            picked(value)

    component = st.components.v2.component(
        "error_chart", html='<div class="chart"></div>', js=_SCRIPT, css=_STYLE
    )
    data = {"svg": inline_svg(chart.spec), "picks": chart.picks}
    component(data=data, key=key, on_picked_change=report)
