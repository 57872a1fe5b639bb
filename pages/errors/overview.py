"""The two systems' scores, with intervals and significance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

import streamlit as st

from timeloom.core.charts.errors import interval_chart
from timeloom.core.evaluation.reports import headlines, score_table, verdict
from timeloom.core.evaluation.scorecard import Scorecard
from timeloom.core.evaluation.tables import Table
from timeloom.pages.errors.drawing import draw
from timeloom.pages.errors.exports import show_exports
from timeloom.pages.widgets import messages

_FEW_DOCUMENTS = 10


def show_overview(card: Scorecard, settings: Mapping[str, str]) -> None:
    agreement = card.corpus.model_labelled
    title = "Agreement with the annotation" if agreement else "Scores"
    names = [f"{letter}: {name}" for letter, name in zip("AB", card.names, strict=True)]
    chart = interval_chart(f"{title}, F1 and 95% interval", names, headlines(card))
    table = score_table(card)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        show_exports("scores", settings, {"Scores": (lambda: table, lambda: chart)})
    drawn, said = st.columns([3, 2], gap="medium")
    with drawn:
        draw(chart, "errors_scores")
    with said:
        for sentence in verdict(card):
            messages.info(sentence)
        count = len(card.corpus.documents)
        rough = f" With only {count}, it may well be too narrow." * (count < _FEW_DOCUMENTS)
        st.caption(
            f"F1 in per cent. A line is its 95% interval, from resampling whole documents.{rough}"
            if count > 1
            else "F1 in per cent. An interval needs at least two documents."
        )
    with st.expander("Every measure"):
        st.html(_grouped(table))


def _grouped(table: Table) -> str:
    """The first column becomes headings. A data grid would cut the longer cells short."""

    def row(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    rows = [row("th", table.header[1:])]
    for task, members in groupby(table.rows, key=lambda cells: cells[0]):
        rows.append(f'<tr><th colspan="{len(table.header) - 1}">{escape(str(task))}</th></tr>')
        rows += [row("td", cells[1:]) for cells in members]
    return f'<div class="tl-measures"><table>{"".join(rows)}</table></div>'
