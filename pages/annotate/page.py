"""Annotate: correct the model on the text itself, and keep every decision in a project."""

from __future__ import annotations

from collections import Counter

import streamlit as st

from timeloom.core.annotation.store.export import export_draft
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.pages.annotate import adding, place
from timeloom.pages.annotate.adjudication import show_adjudication
from timeloom.pages.annotate.documents import show_documents
from timeloom.pages.annotate.workbench import show_workbench
from timeloom.pages.state import session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.timeline_view import show_timeline
from timeloom.pages.widgets.tree_view import show_tree

_VIEWS = ("Text", "Timeline", "Tree", "Agreement", "Documents", "Add")


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(gap=None):
            st.header("Annotate", anchor=False)
            st.caption("Correct the model. What follows from your decisions is filled in for you.")
        place.project_picker()
        place.annotator_input()
    # Always there, so that a message does not remount the workbench below it.
    controls = st.container(horizontal=True, vertical_alignment="center")
    notices = st.container()
    if notice := session.current_pipeline().bundle.notice:
        with notices:
            messages.warning(notice)
    if st.session_state.pop("annotate.incoming", None) and (source := session.current_source()):
        with notices:
            adding.take(source)
    project, annotator = place.open_project(), place.annotator()
    entries = project.entries() if project else []
    if not project or not entries:
        place.write_link()
        adding.show_adding()
        return
    with controls:
        entry = _pick_document(entries, annotator)
        view = _pick_view()
        again = st.button(
            "Suggest",
            icon=":material/auto_awesome:",
            help="Run the sidebar's model on this document. Your decisions stay as they are.",
        )
    place.write_link()
    if st.session_state.pop("annotate.suggest", False) or again:
        with notices, messages.plain_errors():
            adding.suggest(project, entry.number, annotator)
    if view == "Text":
        show_workbench(project, entry.number, annotator)
    elif view == "Agreement":
        show_adjudication(project, entries, entry, annotator)
    elif view == "Documents":
        show_documents(project, entries, entry, annotator)
    elif view == "Add":
        adding.show_adding()
    else:
        _show_picture(project, entry, annotator, view)


def _pick_document(entries: list[ProjectEntry], annotator: str) -> ProjectEntry:
    by_number = {str(entry.number): entry for entry in entries}
    unfinished = [entry for entry in entries if annotator not in entry.done] or entries
    entry = by_number.get(place.recall("document"), unfinished[0])
    place.go("document", entry.number)
    names = Counter(item.id for item in entries)

    def title(number: str) -> str:
        item = by_number[number]
        return item.id if names[item.id] == 1 else f"{item.id} ({number})"

    st.selectbox(
        "Document",
        list(by_number),
        format_func=title,
        label_visibility="collapsed",
        **controlled("annotate.document", str(entry.number), lambda new: place.go("document", new)),
    )
    return entry


def _pick_view() -> str:
    view = place.recall("view") if place.recall("view") in _VIEWS else _VIEWS[0]
    st.segmented_control(
        "View",
        _VIEWS,
        label_visibility="collapsed",
        **controlled("annotate.view", view, lambda new: place.go("view", new)),
    )
    return view


def _show_picture(project: Project, entry: ProjectEntry, annotator: str, view: str) -> None:
    document = export_draft(project.draft(entry.number, annotator))
    for note in document.notes:
        messages.warning(note)
    selected = st.session_state.get("annotate.selected")
    selected = selected if selected in document.by_id else None

    def select(node: str | None) -> None:
        st.session_state["annotate.selected"] = node

    if view == "Timeline":
        show_timeline(document, document.timeline, "annotate-timeline", selected, on_click=select)
    else:
        show_tree(document, "annotate-tree", selected, on_click=select)
