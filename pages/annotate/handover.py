"""Lead from a result on another page to Annotate, and say when a corrected version exists."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import streamlit as st

from timeloom.core.annotation.store.project import Project
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate import place
from timeloom.pages.state import access, session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

INCOMING = "annotate.incoming"


def correct_button() -> None:
    """Offer to take the visitor's current text to Annotate."""
    where = (
        "a project of your own on the server, which opens only with its link"
        if access.is_shared()
        else "a project, on this machine's disk"
    )
    if st.button("Correct in Annotate", help=f"This saves the text and the result in {where}."):
        st.session_state[INCOMING] = True
        session.go_to("annotate")


def show_corrected(document: Document) -> None:
    """Say so if one of the visitor's projects holds corrections of this text."""
    if (found := find_corrected(document)) is None:
        return
    name, number = found
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.info(
            f"This is the model's version. A corrected one is in the project "
            f"“{access.title_of(name)}”."
        )
        if st.button("Open the corrected version"):
            place.change_project(name)
            place.go("document", number)
            place.go("view", "Timeline")
            session.go_to("annotate")


def find_corrected(document: Document) -> tuple[str, int] | None:
    """The name of a project that this visitor may open, and the document's number in it."""
    listed = map(access.name_of, access.listed_projects())
    for name in dict.fromkeys([place.project_name(), *place.recent_projects(), *listed]):
        # A project that cannot be read is reported when it is opened.
        with suppress(TimeloomError, OSError):
            path = access.path_of(name)
            state = path, path.stat().st_mtime_ns, document.text, document.date
            project = remember("annotate.searched", path, partial(Project, path), keep=50)
            search = partial(project.find_corrected, document)
            if number := remember("annotate.corrected", state, search, keep=50):
                return name, number
    return None
