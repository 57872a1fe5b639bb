"""Explore: one text, with its events, their order, its tree and its relations."""

from __future__ import annotations

import streamlit as st

from timeloom.core.document import DCT, Document
from timeloom.core.render.palette import type_colour
from timeloom.core.timeline.phrases import in_words
from timeloom.pages.explore.downloads import show_downloads
from timeloom.pages.explore.facts import show_facts
from timeloom.pages.explore.relations import show_relations
from timeloom.pages.explore.source import pick_source
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved, show_notes, show_summary, solve
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.ask import show_ask
from timeloom.pages.widgets.mentions import show_legend
from timeloom.pages.widgets.text_panel import show_text
from timeloom.pages.widgets.timeline_view import show_timeline
from timeloom.pages.widgets.tree_view import show_tree

_SELECTION = "explore.selected"


def show() -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    with heading.container(gap=None):
        st.header("Explore", anchor=False)
        st.caption("What happened, and when? Pick a sample, or bring a text of your own.")
    session.set_source(None)  # in case the new text is refused
    source = pick_source()
    session.set_source(source)
    if source is None:
        return
    if not source.document.text.strip():
        messages.info("There is no text yet, so there is nothing to put in order.")
        return
    solved = solve("explore", source)
    document = solved.decoded.document
    with heading:
        _show_actions(solved)
    show_notes(solved)
    if document.mentions:
        _show_views(solved)


def _show_actions(solved: Solved) -> None:
    show_downloads(solved.decoded.document, solved.decoded.report)
    if st.button(
        "Correct in Annotate",
        icon=":material/edit_note:",
        help="This saves the text and the result in a project, on the disk of the app's machine.",
    ):
        st.session_state["annotate.incoming"] = solved.decoded.document
        session.go_to("annotate")


def _show_views(solved: Solved) -> None:
    document = solved.decoded.document
    timeline = document.timeline
    subject, selected = st.session_state.get(_SELECTION, (None, None))
    if subject != solved.subject:
        selected = None

    def select(node: str | None) -> None:
        known = node == DCT or node in document.by_id
        st.session_state[_SELECTION] = solved.subject, node if known and node != selected else None

    text, facts = st.columns([7, 3])
    with text, st.container(gap="xsmall"):
        show_text(document, "explore-text", selected, 335, select)
        show_legend(_colours(document))
    with facts:
        show_facts(document, timeline, selected)
    if not document.events:
        return
    show_summary(solved)

    st.subheader("Timeline", anchor=False)
    show_timeline(document, timeline, "explore-timeline", selected, on_click=select)
    st.subheader("Ask about two events", anchor=False)
    show_ask(document, timeline, "explore-ask", selected)
    st.subheader("Dependency tree", anchor=False)
    changed = solved.decoded.tree_report.changed if solved.decoded.tree_report else ()
    show_tree(document, "explore-tree", selected, solved.scores.tree, changed, on_click=select)
    if document.relations:
        st.subheader("Relations", anchor=False)
        show_relations(document, solved.decoded.report, selected, select)


def _colours(document: Document) -> dict[str, str]:
    types = sorted({event.type for event in document.events}) + ["TIME"] * bool(document.times)
    return {in_words(name): type_colour(name) for name in types}
