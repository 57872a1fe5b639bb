"""Baseline and constrained pair labels side by side, and the reason for each change."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from timeloom.core.constraints.report import Cause, Change
from timeloom.core.document import Document, Mention, Relation
from timeloom.core.render.palette import label_colour
from timeloom.core.timeline.phrases import in_words
from timeloom.pages.compare.pair_graph import (
    ROW_HEIGHT,
    Links,
    View,
    edge_id,
    pair_network,
    sentence_rows,
)
from timeloom.pages.state.decoding import Solved
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.graph import draw_graph
from timeloom.pages.widgets.mentions import node_name, show_legend, show_sentences

_ROWS_AT_ONCE = 16


def show_pairs(solved: Solved) -> None:
    document, report = solved.decoded.document, solved.decoded.report
    ids = {(link.source, link.target): edge_id(n) for n, link in enumerate(document.relations)}
    links = dict(zip(ids.values(), document.relations, strict=True))
    in_order = sorted(report.changes, key=lambda change: change.cause is not Cause.CONSTRAINT)
    changes = {ids[change.source, change.target]: change for change in in_order}
    steered = {edge for edge, change in changes.items() if change.cause is Cause.CONSTRAINT}
    state = st.session_state.get("compare.selection")
    if state is None or state["subject"] != solved.subject:
        state = st.session_state["compare.selection"] = {"subject": solved.subject}
    pair: str | None = state.get("pair") or next(iter(changes), None)

    def select(clicked: str | None) -> None:
        if clicked in links:
            state["pair"] = clicked
        else:
            fresh = clicked in document.by_id and clicked != state.get("focus")
            state["focus"] = clicked if fresh else None

    def select_listed(clicked: str) -> None:
        state.update(pair=clicked, focus=None, reveal=links[clicked].source)

    rows = sentence_rows(document, document.sentences)
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.segmented_control(
            "Links",
            [item.value for item in Links],
            default=Links.EVENTS.value,
            required=True,
            label_visibility="collapsed",
            key="compare.links",
            persist_state="session",
        )
        first = _first_row(rows, state.pop("reveal", None), solved.subject)
        show_legend({in_words(name): label_colour(name) for name in solved.bundle.labels.labels})
    view = View(
        rows[first : first + _ROWS_AT_ONCE], Links(shown), steered, pair, state.get("focus")
    )
    for column, side in zip(st.columns(2), ("Baseline", "Constrained"), strict=True):
        with column, st.container(gap="xsmall"):
            st.markdown(f"**{side}**")
            draw_graph(
                pair_network(document, view, baseline=side == "Baseline"),
                f"compare-{side.lower()}",
                [item for item in (pair, view.focus) if item],
                max(260, min(round(0.76 * ROW_HEIGHT * (len(view.rows) + 0.5)), 720)),
                on_click=select,
                subject=f"{solved.subject}-{first}",
                description=f"{side} labels of the pairs, with a row for each sentence",
            )
    st.caption(
        "Rows follow the sentences. A constraint changed the thickest links and consistency the "
        "other bold ones; faint links are unchanged. Click a link for its scores, or a word for "
        "its links alone."
    )
    listing, detail = st.columns(2)
    with listing:
        _show_changes(document, changes, select_listed)
    with detail, st.container(key="pair-detail"):
        if pair:
            _show_pair(document, links[pair], changes.get(pair))


def _first_row(rows: Sequence[Sequence[Mention]], reveal: str | None, subject: str) -> int:
    """A long document is drawn in parts, which overlap so that links between them show."""
    starts = range(0, max(len(rows) - _ROWS_AT_ONCE // 4, 1), _ROWS_AT_ONCE * 3 // 4)
    key = f"compare.part.{subject}"
    with st.container(width="content"):
        if len(starts) == 1:
            return 0
        for number, row in enumerate(rows if reveal else ()):
            if any(mention.id == reveal for mention in row):
                st.session_state[key] = max(start for start in starts if start <= number)
        return st.selectbox(
            "Part",
            starts,
            format_func=lambda start: f"Part {starts.index(start) + 1} of {len(starts)}",
            label_visibility="collapsed",
            width=160,
            key=key,
        )


def _show_changes(
    document: Document, changes: dict[str, Change], select: Callable[[str], None]
) -> None:
    def choose() -> None:
        for row, _ in st.session_state["compare.changes"].selection.cells:
            if row < len(changes):
                select(list(changes)[row])

    st.markdown(f"**Changed pairs: {len(changes):,}**")
    if changes:
        table = pd.DataFrame(
            {
                "Source": node_name(document, change.source),
                "Target": node_name(document, change.target),
                "Baseline": change.baseline,
                "Constrained": change.label,
                "By": change.cause.value,
            }
            for change in changes.values()
        )
        st.dataframe(
            table,
            hide_index=True,
            key="compare.changes",
            on_select=choose,
            selection_mode="single-cell",
        )
    else:
        st.caption("To see the constraints act, lower θ, move a prior or simulate a biased model.")


def _show_pair(document: Document, link: Relation, change: Change | None) -> None:
    source, target = node_name(document, link.source), node_name(document, link.target)
    labels = f"{link.baseline} → {link.label}" if change else link.label
    st.markdown(f"**{messages.literal(f'{source} and {target}: {labels}')}**")
    show_sentences(document, (link.source, link.target))
    messages.info(change.explanation if change else "It keeps its highest-scoring label.")
    scores = {"Score": change.before if change else link.scores}
    if change and change.multipliers:
        scores["With λ added"] = change.after
    bar = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=1, color="blue")
    st.dataframe(
        pd.DataFrame(scores).rename_axis("Label"),
        column_config=dict.fromkeys(scores, bar),
        row_height=26,
    )
