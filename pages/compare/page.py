"""Show Compare: the constraints and one view of what they change, on a single screen."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import streamlit as st

from timeloom.core.constraints.bias import Bias
from timeloom.core.corpora.samples import samples
from timeloom.pages.compare.changes import show_changes, show_iterations
from timeloom.pages.compare.constraint_table import ConstraintTable, table_for
from timeloom.pages.compare.pictures import show_conflicts, show_timelines, show_trees
from timeloom.pages.compare.place import ComparePlace, current_place
from timeloom.pages.compare.shares import show_shares
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved, show_notes, show_summary, solve
from timeloom.pages.state.link import MAX_BIAS
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.live import show_live
from timeloom.pages.widgets.source import pick_source
from timeloom.pages.widgets.workspace import workspace

_STYLE = Path(__file__).with_suffix(".css")
# By their names in the URL, in the switcher's order. The page opens on the first.
VIEWS: Mapping[str, Callable[[Solved, ComparePlace], None]] = {
    "changes": show_changes,
    "iterations": show_iterations,
    "shares": show_shares,
    "timelines": show_timelines,
    "trees": show_trees,
    "conflicts": show_conflicts,
}


def show() -> None:
    _follow_link()
    place = current_place(list(VIEWS))
    with workspace(_STYLE) as (bar, below):
        source = pick_source(bar, below)
        if source is None or not source.document.text.strip():
            return
        table = table_for(session.current_pipeline().bundle, on_tree=place.view == "trees")
        with st.container(horizontal=True, gap="xsmall", key="compare-tools"):
            st.segmented_control(
                "View",
                list(VIEWS),
                format_func=str.title,
                required=True,
                label_visibility="collapsed",
                **controlled("compare.view", place.view, partial(setattr, place, "view")),
            )
            table.show_tools()
            _pick_bias()
        table.show_fault()
        show_live(partial(_show_results, source, table, place))


def _show_results(source: InputText, table: ConstraintTable, place: ComparePlace) -> None:
    factor, solved = session.choice("bias", None), None
    # A constraint that the model refuses must leave the card that can remove it.
    with st.container(), messages.plain_errors():
        bias = Bias(factor) if factor else None
        solved = solve("compare", source, bias=bias, timeline=place.view == "timelines")
    table.show(solved.decoded if solved else None)
    if solved is None:
        return
    place.turn_to(solved)
    with st.container(gap="xsmall", key=f"workspace-view-{place.view}"):
        VIEWS[place.view](solved, place)
    show_notes(solved, on_dates=place.view in ("timelines", "trees"))
    if place.view not in ("trees", "conflicts"):
        show_summary(solved)
    if not session.is_dragging():
        place.write(first_view=next(iter(VIEWS)), with_selection=source.sample)


def _follow_link() -> None:
    """Open the sample that a link names as ``compared``."""
    name = session.choice("compared", None)
    session.forget("compared")
    if any(sample.name == name for sample in samples()):
        session.forget("origin")
        session.choose("sample", name)


def _pick_bias() -> None:
    def switch(on: bool) -> None:
        if on:
            session.choose("bias", Bias().factor)
        else:
            session.forget("bias")

    factor = session.choice("bias", None)
    favoured = Bias().favoured(session.current_pipeline().bundle.labels)
    with st.popover("Bias", key="compare.simulation"), st.container(width=300):
        st.toggle(
            "Simulate a biased model", **controlled("compare.biased", factor is not None, switch)
        )
        st.caption(
            f"For demonstrations: this makes a model that says {favoured} too often, on the text "
            "and the reference pool alike. It reaches no download, other page or reported figure."
        )
        if factor is not None:
            label = f"Odds of {favoured} multiplied by"
            st.slider(
                label,
                1.0,
                MAX_BIAS,
                step=0.5,
                format="×%g",
                **controlled("compare.bias", float(factor), partial(session.choose, "bias")),
            )
