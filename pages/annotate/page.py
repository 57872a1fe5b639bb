"""Show Annotate: correct the model on the text itself, and keep every decision in a project."""

from __future__ import annotations

from functools import partial

import streamlit as st

from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate import adding, pickers, place, recent
from timeloom.pages.annotate.adjudication import show_adjudication
from timeloom.pages.annotate.assets import asset
from timeloom.pages.annotate.documents import show_documents
from timeloom.pages.annotate.pictures import show_editable_picture, show_settled
from timeloom.pages.annotate.suggesting import offer_suggestions
from timeloom.pages.annotate.workbench import show_workbench
from timeloom.pages.state import session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_VIEWS = ("Text", "Timeline", "Tree", "Agreement", "Settled", "Documents", "Add")


def show() -> None:
    with st.container(gap="xsmall"):
        top = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        top.header("Annotate", anchor=False, width="stretch")
        # Always there, so that a message does not remount the workbench below it.
        controls = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        notices, body = st.container(gap="xsmall"), st.container()
        with notices:
            if notice := session.current_pipeline().bundle.notice:
                messages.warning(notice)
            asking = adding.receive()
            project, entries = _open()
        with top:
            pickers.pick_project()
            pickers.pick_annotator(entries)
        if project and entries and not asking:
            annotator = place.annotator()
            with controls:
                entry = pickers.pick_document(entries, annotator)
                pickers.edit_details(project, entry)
                view = _pick_view(entry)
                place.write_link()
                offer_suggestions(project, entry.number, annotator, notices)
            with notices:
                pickers.show_outcome()
            with body, messages.plain_errors():
                _show_view(view, project, entries, entry, annotator)
        elif not asking:
            place.write_link()
            with body:
                adding.show_adding()
        browser = st.components.v2.component("timeloom_annotate_page", js=asset("browser.js"))
        browser(key="annotate-page", data={"cookies": recent.cookies()})


def _open() -> tuple[Project | None, list[ProjectEntry]]:
    """An error is shown here, so that the visitor can still choose another project."""
    try:
        project = place.open_project()
        return project, project.entries() if project else []
    except TimeloomError as error:
        messages.error(str(error))
        return None, []


def _pick_view(entry: ProjectEntry) -> str:
    views = [view for view in _VIEWS if view != "Settled" or len(entry.revisions) > 1]
    view = place.recall("view") if place.recall("view") in views else views[0]
    st.segmented_control(
        "View",
        views,
        required=True,
        label_visibility="collapsed",
        **controlled("annotate.view", view, partial(place.go, "view")),
    )
    return view


def _show_view(
    view: str, project: Project, entries: list[ProjectEntry], entry: ProjectEntry, annotator: str
) -> None:
    if view == "Text":
        show_workbench(project, entry.number, annotator)
    elif view == "Agreement":
        show_adjudication(project, entries, entry, annotator)
    elif view == "Settled":
        show_settled(project, entry)
    elif view == "Documents":
        show_documents(project, entries, entry, annotator)
    elif view == "Add":
        adding.show_adding()
    else:
        show_editable_picture(project, entry, annotator, view)
