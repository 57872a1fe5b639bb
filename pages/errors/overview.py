"""Show the two systems' scores, with intervals and significance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

import streamlit as st

from timeloom.core.charts.errors import interval_chart
from timeloom.core.evaluation.reports import date_table, headlines, score_table, verdict
from timeloom.core.evaluation.scorecard import Scorecard
from timeloom.core.evaluation.tables import Table
from timeloom.pages.errors.drawing import draw
from timeloom.pages.errors.exports import Exportable, show_exports
from timeloom.pages.widgets import messages

_FEW_DOCUMENTS = 10


def show_overview(card: Scorecard, settings: Mapping[str, str]) -> None:
    agreement = card.corpus.model_labelled
    title = "Agreement with the annotation" if agreement else "Scores"
    names = [f"{letter}: {name}" for letter, name in zip("AB", card.names, strict=True)]
    chart = interval_chart(f"{title} and 95% intervals", names, headlines(card))
    table, dates = score_table(card), date_table(card)
    views = {"Scores": Exportable(lambda: table, lambda: chart)}
    if dates:
        views["Dates"] = Exportable(lambda: dates)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False)
        show_exports("scores", settings, views)
    drawn, said = st.columns([3, 2], gap="medium")
    with drawn:
        draw(chart, "errors_scores")
    with said:
        for sentence in verdict(card):
            messages.info(sentence)
        count = len(card.corpus.documents)
        rough = f" With only {count}, it may well be too narrow." * (count < _FEW_DOCUMENTS)
        shares = dates or card.row("timeline.rows_in_order")
        unit = "In per cent: a share for dates and order, else F1." if shares else "F1 in per cent."
        st.caption(
            f"{unit} A line is its 95% interval, from resampling whole documents.{rough}"
            if count > 1
            else f"{unit} An interval needs at least two documents."
        )
    if dates:
        st.html(
            _html([_row("th", dates.header), *(_row("td", row) for row in dates.rows)], "tl-dates")
        )
        st.caption(
            "A vague date is too coarse or absent, and a missed event was not found. The last "
            "columns are two rules: always the document's date, and the nearest date in the "
            "sentence, else the document's."
        )
    with st.expander("Every measure"):
        st.html(_grouped(table))


def _grouped(table: Table) -> str:
    """The first column becomes headings. A data grid would cut the longer cells short."""
    rows = [_row("th", table.header[1:])]
    for task, members in groupby(table.rows, key=lambda cells: cells[0]):
        rows.append(f'<tr><th colspan="{len(table.header) - 1}">{escape(str(task))}</th></tr>')
        rows += [_row("td", cells[1:]) for cells in members]
    return _html(rows, "tl-scores")


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _html(rows: Sequence[str], style: str) -> str:
    return f'<div class="tl-measures {style}"><table>{"".join(rows)}</table></div>'
