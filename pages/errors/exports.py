"""Offer downloads of a view's tables and charts, each with the settings behind it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import streamlit as st

from timeloom.core.charts.errors import Chart
from timeloom.core.charts.svg import svg_file
from timeloom.core.evaluation.tables import Table


class Exportable(NamedTuple):
    """Its parts are built only when asked for: a table of cases can have thousands of rows.

    ``selection`` names the choices that narrowed it, where there can be any.
    """

    table: Callable[[], Table]
    chart: Callable[[], Chart] | None = None
    selection: str | None = None


def show_exports(key: str, common: Mapping[str, str], views: Mapping[str, Exportable]) -> None:
    with st.popover("Export", icon=":material/download:", key=f"errors.export.{key}"):
        st.caption("Each file records the set, the systems and their settings.")
        for name, (table, chart, selection) in views.items():
            settings = {**common, "Selection": selection} if selection else common
            files = [
                ("CSV", "csv", "text/csv", partial(_csv, table, settings)),
                ("LaTeX", "tex", "application/x-tex", partial(_latex, table, settings)),
            ]
            if chart:
                files.append(("SVG", "svg", "image/svg+xml", partial(_svg, chart, settings)))
            stem = "-".join(name.lower().split())
            with st.container(horizontal=True, vertical_alignment="center", width=400):
                st.text(name, width=130)
                for label, suffix, mime, make in files:
                    st.download_button(
                        label,
                        make,
                        f"{stem}.{suffix}",
                        mime,
                        key=f"errors.download.{stem}.{suffix}",
                        on_click="ignore",
                    )


def _csv(table: Callable[[], Table], settings: Mapping[str, str]) -> bytes:
    # Without the byte-order mark, Excel misreads the Greek letters and the arrows.
    return table().to_csv(settings).encode("utf-8-sig", errors="replace")


def _latex(table: Callable[[], Table], settings: Mapping[str, str]) -> bytes:
    return table().to_latex(settings).encode(errors="replace")


def _svg(chart: Callable[[], Chart], settings: Mapping[str, str]) -> bytes:
    drawn = chart()
    return svg_file(drawn.spec, drawn.title, settings).encode()
