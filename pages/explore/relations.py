"""Show the table of scored pairs, with their baseline and constrained labels."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
import streamlit as st

from timeloom.core.constraints.report import Report
from timeloom.core.document import Document
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.mentions import node_name

_KEY = "explore.relations"
_COLUMNS = ("Source", "Target", "Baseline", "Constrained", "Score", "Changed by", "Why")


def relation_table(document: Document, report: Report, selected: str | None) -> pd.DataFrame:
    """The selected mention's pairs, or all. Changed ones come first. The index holds the ids."""
    changes = {(change.source, change.target): change for change in report.changes}
    links = [link for link in document.relations if selected in (None, link.source, link.target)]
    links.sort(key=lambda link: (link.source, link.target) not in changes)
    rows = []
    for link in links:
        change = changes.get((link.source, link.target))
        rows.append(
            (
                node_name(document, link.source),
                node_name(document, link.target),
                link.baseline,
                link.label,
                (link.scores or {}).get(link.label),
                change.cause.value if change else "",
                change.explanation if change else "",
            )
        )
    index = pd.MultiIndex.from_arrays([[k.source for k in links], [k.target for k in links]])
    return pd.DataFrame(rows, columns=_COLUMNS, index=index)


def show_relations(
    document: Document, report: Report, selected: str | None, select: Callable[[str], None]
) -> None:
    if not document.relations:
        messages.info(
            "There are no scored pairs: the model builds a tree only, or found too few events."
        )
        return
    table = relation_table(document, report, selected)

    def choose() -> None:
        for row, column in st.session_state[_KEY].selection.cells:
            if column in _COLUMNS[:2] and row < len(table):
                select(table.index[row][_COLUMNS.index(column)])

    scope = f"the pairs of {node_name(document, selected)}" if selected else "every scored pair"
    messages.caption(
        f"Showing {scope}, changed ones first. Click a source or a target to select it."
    )
    st.dataframe(
        table.reset_index(drop=True),
        hide_index=True,
        height="stretch",
        row_height=28,
        column_order=("Source", "Constrained", "Target", "Baseline", "Changed by", "Why", "Score"),
        column_config={
            "Score": st.column_config.ProgressColumn(
                format="%.2f",
                min_value=0,
                max_value=1,
                color="blue",
                help="The model's probability for the constrained label",
            ),
            "Source": st.column_config.TextColumn(width=125),
            "Target": st.column_config.TextColumn(width=125),
            "Why": st.column_config.TextColumn(width="large"),
        },
        key=_KEY,
        on_select=choose,
        selection_mode="single-cell",
    )
