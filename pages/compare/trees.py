"""Baseline and constrained trees side by side, and where the tree and the pairs disagree."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd
import streamlit as st

from timeloom.core.decode import unconstrained
from timeloom.core.document import Document, TreeEdge
from timeloom.core.trees.constraints import common_constraints
from timeloom.core.trees.disagreement import disagreements
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.mentions import node_name, show_sentences
from timeloom.pages.widgets.tree_view import show_tree


def show_trees(solved: Solved) -> None:
    document, report = solved.decoded.document, solved.decoded.tree_report
    settings = unconstrained(solved.settings)
    baseline = session.current_pipeline().solve(
        solved.scores, settings, timeline=False, bias=solved.bias
    )
    old = {edge.child: edge for edge in baseline.document.tree}
    changed = [edge for edge in document.tree if _says(old.get(edge.child)) != _says(edge)]
    with st.container(key="summary", horizontal=True, vertical_alignment="center"):
        if report is None:
            messages.info(f"This model has no parser. Derived edges that differ: {len(changed):,}.")
        else:
            (messages.info if report.converged else messages.warning)(report.summary)
        if (
            report
            and not report.outcomes
            and (usual := common_constraints(solved.bundle.tree_priors))
        ):
            st.button(
                "Constrain the commonest edges",
                key="compare.commonest",
                on_click=session.choose,
                args=("tree_constraints", usual),
            )
    subject, selected = st.session_state.get("compare.node", (None, None))
    if subject != solved.subject:
        selected = None

    def select(node: str | None) -> None:
        st.session_state["compare.node"] = solved.subject, node

    sides = {"Baseline": replace(document, tree=baseline.document.tree), "Constrained": document}
    for column, (side, shown) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.markdown(f"**{side}**")
            show_tree(
                shown,
                f"compare-{side.lower()}-tree",
                selected,
                solved.scores.tree,
                [edge.child for edge in changed],
                on_click=select,
                width=620,
            )
    with st.container():
        show_sentences(document, [selected] if selected else [])
        if changed:
            st.markdown(f"**Changed edges: {len(changed):,}**")
            rows = (
                {
                    "Child": node_name(document, edge.child),
                    "Baseline": _hangs(document, old.get(edge.child)),
                    "Constrained": _hangs(document, edge),
                }
                for edge in changed
            )
            st.dataframe(pd.DataFrame(rows), hide_index=True)


def show_disagreements(solved: Solved) -> None:
    document = solved.decoded.document
    found = disagreements(document, solved.bundle.labels)
    st.subheader(f"Where the tree and the pairs disagree: {len(found):,}", anchor=False)
    if not found:
        st.caption("The tree rules out none of the pair labels.")
        return
    st.caption("The tree and the pair labels are predicted apart. Click a row for its sentences.")
    table = pd.DataFrame(
        {
            "Source": node_name(document, item.relation.source),
            "Target": node_name(document, item.relation.target),
            "The pair says": item.relation.label,
            "The tree says": item.tree_label or f"not {item.relation.label}",
            "Through": "; ".join(
                f"{node_name(document, edge.child)} {_hangs(document, edge)}" for edge in item.path
            ),
        }
        for item in found
    )
    cells = st.dataframe(
        table,
        hide_index=True,
        key="compare.disagreements",
        on_select="rerun",
        selection_mode="single-cell",
    ).selection.cells
    with st.container():
        for row, _ in cells:
            if row < len(found):
                show_sentences(document, (found[row].relation.source, found[row].relation.target))


def _says(edge: TreeEdge | None) -> tuple[str, str] | None:
    return (edge.label, edge.parent) if edge else None


def _hangs(document: Document, edge: TreeEdge | None) -> str:
    return f"{edge.label} {node_name(document, edge.parent)}" if edge else ""
