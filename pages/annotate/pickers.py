"""Choose the project, the annotator and the document, and change a document's name or date."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from timeloom.core.annotation.store.project import Project, ProjectEntry, default_annotator
from timeloom.core.annotation.typed_values import typed_day
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate import place
from timeloom.pages.state import access, session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_OUTCOME = "annotate.details-outcome"


def pick_project() -> None:
    """A list and a box, since a list that takes new names turns "notes" into "notes 2024"."""
    current = place.project_name()
    listed = map(access.name_of, access.listed_projects())
    names = dict.fromkeys([current, access.starting_project(), *place.recent_projects(), *listed])
    title = messages.literal(f"Project: {access.title_of(current)[:30]}")
    icon = ":material/lock:" if access.is_private(current) else ":material/folder:"
    # The key changes with the project, which closes the menu.
    menu = st.popover(title, icon=icon, key=f"annotate.projects.{hash(current)}")
    with menu, st.container(width=340, gap="xsmall"):
        for number, name in enumerate(names):
            st.button(
                messages.literal(access.title_of(name)),
                key=f"annotate.project.{number}",
                type="primary" if name == current else "secondary",
                width="stretch",
                on_click=_change_project,
                args=(name,),
            )
        shared = access.is_shared()
        st.text_input(
            "Start a project that every visitor can open" if shared else "Start or open another",
            placeholder="A name" if shared else "A name, or the path of a project's file",
            **controlled("annotate.new-project", "", _change_project),
        )
        if access.is_private(current):
            st.caption("To share this project, send its link. Whoever has it can read and erase.")
            link = f"{st.context.url or ''}?{urlencode({'project': current})}"
            st.code(link, language=None, wrap_lines=True)


def pick_annotator(entries: list[ProjectEntry]) -> None:
    current = place.recall("annotator") or default_annotator()
    st.text_input(
        "Annotator",
        max_chars=80,
        icon=":material/person:",
        label_visibility="collapsed",
        placeholder="Annotator",
        width=170,
        **controlled("annotate.annotator", current, _change_annotator),
    )
    begun = Counter(name for entry in entries for name in entry.revisions if name != current)
    if not begun:
        return
    with st.popover(f"Others ({len(begun)})", key=f"annotate.others.{hash(current)}"):
        st.caption("Each name has decisions of its own. Go on as:")
        for number, (name, documents) in enumerate(begun.items()):
            label = messages.literal(f"{name} ({documents} begun)")
            st.button(label, key=f"annotate.as.{number}", on_click=_change_annotator, args=(name,))


def pick_document(entries: list[ProjectEntry], annotator: str) -> ProjectEntry:
    by_number = {str(entry.number): entry for entry in entries}
    unfinished = [entry for entry in entries if annotator not in entry.done] or entries
    entry = by_number.get(place.recall("document"), unfinished[0])
    place.go("document", entry.number)
    titles = document_titles(entries)
    st.selectbox(
        "Document",
        list(by_number),
        format_func=lambda number: titles[int(number)],
        label_visibility="collapsed",
        **controlled(
            # A list does not show a new title for the option that it has chosen.
            f"annotate.document.{hash(titles[entry.number])}",
            str(entry.number),
            partial(place.go, "document"),
        ),
    )
    return entry


def document_titles(entries: list[ProjectEntry]) -> dict[int, str]:
    """Tell apart the documents that came with the same id."""
    names = Counter(entry.id for entry in entries)
    return {e.number: e.id if names[e.id] == 1 else f"{e.id} (no. {e.number})" for e in entries}


def edit_details(project: Project, entry: ProjectEntry) -> None:
    """Each box saves when it is left, so there is no button to forget."""
    settings = session.current_settings()

    def rename(name: str) -> str | None:
        project.rename(entry.number, name)
        return None

    def redate(typed: str) -> str | None:
        date = typed_day(typed, settings.day_first) if typed.strip() else None
        project.set_date(entry.number, entry.date, date, settings)
        return (
            f"{f'The date is now {date}' if date else 'The document now has no date'}. Times and "
            "event dates were counted again, except those that someone typed."
        )

    with st.popover("Name and date", key="annotate.details"), st.container(width=320):
        st.text_input("Name", **controlled("annotate.name", entry.id, partial(_save, rename)))
        st.text_input(
            "Date of the document",
            placeholder="14 May 2024",
            **controlled("annotate.date", entry.date or "", partial(_save, redate)),
        )


def show_outcome() -> None:
    """Say what became of the last change of a name or a date, until it is dismissed."""
    where, saved, text = st.session_state.get(_OUTCOME) or (None, True, None)
    if text and where == (place.project_name(), place.recall("document")):
        with st.container(horizontal=True, vertical_alignment="center"):
            (messages.success if saved else messages.error)(text)
            st.button("Dismiss", on_click=st.session_state.pop, args=(_OUTCOME, None))


def _save(change: Callable[[str], str | None], typed: str) -> None:
    where = place.project_name(), place.recall("document")
    try:
        st.session_state[_OUTCOME] = where, True, change(typed)
    except TimeloomError as error:
        st.session_state[_OUTCOME] = where, False, f"Not saved. {error}"


def _change_project(name: str) -> None:
    if name.strip():
        place.change_project(name.strip())
        place.keep()


def _change_annotator(name: str) -> None:
    place.go("annotator", name)
    place.keep()
