"""Show Explore: one text beside one view of it, on a single screen."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import streamlit as st

from timeloom.pages.annotate.handover import correct_button, show_corrected
from timeloom.pages.explore.downloads import show_downloads
from timeloom.pages.explore.facts import show_facts
from timeloom.pages.explore.place import Place, current_place
from timeloom.pages.explore.views import VIEWS, Workspace
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved, show_notes, show_summary, solve
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.state.previews import Draw
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.live import show_live
from timeloom.pages.widgets.source import pick_source
from timeloom.pages.widgets.text_panel import show_text
from timeloom.pages.widgets.workspace import workspace

_STYLE = Path(__file__).with_suffix(".css")


def show() -> None:
    place = current_place()
    with workspace(_STYLE) as (bar, below):
        session.set_source(None)  # in case the new text is refused
        source = pick_source(bar, below)
        session.set_source(source)
        if source is None:
            return
        if not source.document.text.strip():
            messages.info("There is no text yet, so there is nothing to put in order.")
            return
        solved = solve("explore", source)
        with bar:
            _show_actions(solved)
        # Always there, so that the notice does not remount the pictures below it.
        with st.container():
            show_corrected(source.document)
        show_live(partial(_show_results, source, place))


def _show_results(source: InputText, place: Place) -> Draw | None:
    solved = solve("explore", source)
    show_notes(solved)
    place.turn_to(solved)
    preview = _show_panes(solved, place)
    if solved.decoded.document.events:
        show_summary(solved)
    return preview


def _show_actions(solved: Solved) -> None:
    show_downloads(solved.decoded.document, solved.decoded.report)
    correct_button()


def _show_panes(solved: Solved, place: Place) -> Draw | None:
    document, first = solved.decoded.document, next(iter(VIEWS))
    view = place.view if place.view in VIEWS else first
    session.write_place(
        view=view if view != first else None,
        selected=place.selected if solved.source.sample else None,
    )
    panes = st.container(horizontal=True, gap="xsmall", key="explore-panes")
    with panes.container(gap="xsmall", key="explore-left"):
        show_text(
            document, "explore-reading", place.selected, None, partial(place.select, document)
        )
        show_facts(solved, place)
    with panes.container(gap="xsmall", key="explore-right"):
        if not document.events:
            return None
        tools = st.container(horizontal=True, vertical_alignment="center", key="explore-tools")
        tools.segmented_control(
            "View",
            list(VIEWS),
            format_func=str.title,
            required=True,
            label_visibility="collapsed",
            **controlled("explore.view", view, partial(setattr, place, "view")),
        )
        with st.container(gap="xsmall", key=f"workspace-view-{view}"):
            return VIEWS[view](Workspace(solved, place, tools))
