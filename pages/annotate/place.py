"""Hold the project, document, annotator and view that the page shows. The URL holds them too."""

from __future__ import annotations

from contextlib import suppress

import streamlit as st

from timeloom.core.annotation.store.project import Project, annotator_name, default_annotator
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate import recent
from timeloom.pages.state import access
from timeloom.pages.state.memo import remember

_NAMES = ("project", "document", "annotator", "view")


def recall(name: str) -> str:
    return _place().get(name, "").strip()


def go(name: str, value: object) -> None:
    if value is not None:
        _place()[name] = str(value)


def write_link() -> None:
    name = project_name()
    place = {**_place(), "project": name}
    # Until it holds a text, a private project's link would lead nowhere after a refresh.
    if name in access.own_projects() and not access.path_of(name).exists():
        del place["project"]
        st.query_params.pop("project", None)
    if any(st.query_params.get(key) != value for key, value in place.items()):
        st.query_params.update(place)


def annotator() -> str:
    return annotator_name(recall("annotator") or default_annotator())


def project_name() -> str:
    return recall("project") or access.starting_project()


def change_project(name: str) -> None:
    if name != project_name():
        go("project", name)
        go("document", "")


def keep() -> None:
    """Remember this project and annotator for the next visit."""
    recent.keep(project_name(), recall("annotator"))


def open_project() -> Project | None:
    """None if it does not exist yet. The file is checked through once for each visitor."""
    path = access.path_of(project_name())
    if not path.exists() or not path.stat().st_size:
        return None
    return remember("annotate.project", path, lambda: Project(path))


def project_to_add_to() -> Project:
    keep()
    return open_project() or Project(access.path_of(project_name()), create=True)


def recent_projects() -> list[str]:
    """Those that still exist, and may still be opened."""
    found = []
    for name in recent.recent_work().projects:
        with suppress(TimeloomError):
            found += [name] if access.path_of(name).exists() else []
    return found


def _place() -> dict[str, str]:
    if "annotate.place" not in st.session_state:
        place = {name: st.query_params[name] for name in _NAMES if name in st.query_params}
        if name := recent.recent_work().annotator:
            place.setdefault("annotator", name)
        # A link to a document that names no project is to the default one.
        if "document" not in place and (names := recent_projects()):
            place.setdefault("project", names[0])
        st.session_state["annotate.place"] = place
    found: dict[str, str] = st.session_state["annotate.place"]
    return found
