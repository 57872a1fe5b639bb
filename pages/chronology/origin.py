"""Choose where the documents come from: the sample, dropped files or a project."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.annotation.store.database import (
    SUFFIX,
)
from timeloom.core.chronology.sample import sample_collection
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import UPLOAD_TYPES
from timeloom.pages.chronology.collection import Collection, ProjectCollection
from timeloom.pages.chronology.uploads import keep_project, read_files
from timeloom.pages.state import access, session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_ORIGINS = ("sample", "files", "project")


@dataclass
class Desk:
    """What the visitor has open. Each origin keeps its collection while another is shown."""

    origin: str
    project: str
    collections: dict[object, Collection] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # of callbacks, which have nowhere to show one
    uploads: int = 0

    def open_project(self, name: str) -> None:
        self.origin, self.project = "project", name


def current_desk() -> Desk:
    if "chronology.desk" not in st.session_state:
        project = st.query_params.get("project", "")
        st.session_state["chronology.desk"] = Desk("project" if project else "sample", project)
    desk: Desk = st.session_state["chronology.desk"]
    return desk


def pick_collection(desk: Desk, bar: DeltaGenerator, below: DeltaGenerator) -> Collection | None:
    """Draw the controls. There is no collection until there are documents."""
    bar.segmented_control(
        "Documents",
        _ORIGINS,
        format_func=str.title,
        required=True,
        label_visibility="collapsed",
        **controlled("chronology.origin", desk.origin, partial(setattr, desk, "origin")),
    )
    if desk.origin == "project":
        return _project(desk, bar)
    st.query_params.pop("project", None)
    if desk.origin == "files":
        return _files(desk, bar, below)
    if "sample" not in desk.collections:
        desk.collections["sample"] = Collection(sample_collection(), sample=True)
    return desk.collections["sample"]


def _files(desk: Desk, bar: DeltaGenerator, below: DeltaGenerator) -> Collection | None:
    collection = desk.collections.get("files")
    with bar.popover("Add files", icon=":material/upload:") if collection else below:
        st.file_uploader(
            "Drop in texts, Word or PDF files, mail, extracted JSON, a zip or a project",
            type=[*UPLOAD_TYPES, SUFFIX[1:]],
            accept_multiple_files=True,
            key=f"chronology.files-{desk.uploads}",
            on_change=partial(_add_files, desk),
        )
        st.caption(
            "Texts stay in the app's memory until you save them. A project is copied to disk."
        )
        if collection:
            st.button("Remove all the files", on_click=partial(_remove_files, desk))
    return collection


def _remove_files(desk: Desk) -> None:
    desk.collections.pop("files", None)


def _add_files(desk: Desk) -> None:
    """Take the files out of the uploader, which would forget them on another page."""
    files = {
        item.name: item.getvalue() for item in st.session_state[f"chronology.files-{desk.uploads}"]
    }
    desk.uploads += 1
    for name in [name for name in files if name.endswith(SUFFIX)]:
        try:
            desk.open_project(keep_project(name, files.pop(name)))
        except TimeloomError as error:
            desk.errors.append(str(error))
    found = read_files(files, session.current_settings().day_first or None)
    desk.errors += found.errors
    if found.documents:
        desk.collections.setdefault("files", Collection([])).add(found.documents)


def _project(desk: Desk, bar: DeltaGenerator) -> Collection | None:
    names = dict.fromkeys(
        filter(None, [*map(access.name_of, access.listed_projects()), desk.project])
    )
    bar.selectbox(
        "Project",
        list(names),
        format_func=access.title_of,
        accept_new_options=True,
        placeholder="A project, or its path",
        label_visibility="collapsed",
        width=190,
        **controlled("chronology.project", desk.project or None, partial(setattr, desk, "project")),
    )
    if not desk.project:
        messages.info("Choose a project. To make one, open some files and save them.")
        return None
    if st.query_params.get("project") != desk.project:
        st.query_params["project"] = desk.project
    known = desk.collections.get(path := access.path_of(desk.project.strip()))
    if not (isinstance(known, ProjectCollection) and known.is_current()):
        with st.spinner("Opening the project"):
            desk.collections[path] = ProjectCollection(path)
    return desk.collections[path]
