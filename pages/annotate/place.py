"""Which project, document and annotator the page shows. The URL holds them, so a refresh does."""

from __future__ import annotations

import re
from pathlib import Path

import streamlit as st

from timeloom.core.annotation.store.database import (
    SUFFIX,
    default_project,
    is_project,
    known_projects,
)
from timeloom.core.annotation.store.project import Project, annotator_name, default_annotator
from timeloom.core.errors import TimeloomError
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets.controlled import controlled

_NAMES = ("project", "document", "annotator", "view")
_PROJECT_NAME = re.compile(r"\w[\w -]{0,59}")


def recall(name: str, default: str = "") -> str:
    return _place().get(name) or default


def go(name: str, value: object) -> None:
    if value is not None:
        _place()[name] = str(value)


def write_link() -> None:
    if any(st.query_params.get(name) != value for name, value in _place().items()):
        st.query_params.update(_place())


def annotator() -> str:
    return annotator_name(recall("annotator").strip() or default_annotator())


def project_path() -> Path:
    """A name is a file in the data folder. A path must hold a project already."""
    name = recall("project", default_project().stem).strip()
    if _PROJECT_NAME.fullmatch(name):
        return default_project().with_name(name + SUFFIX)
    if is_project(name):
        return Path(name)
    raise TimeloomError(
        f"{name!r} is neither a project's file nor a name for a new one, which takes letters, "
        "digits, spaces and hyphens."
    )


def open_project(*, create: bool = False) -> Project | None:
    """None if it does not exist yet. The file is checked through once for each visitor."""
    path = project_path()
    if not path.exists():
        return Project(path, create=True) if create else None
    return remember("annotate.project", path, lambda: Project(path, create=True))


def project_picker() -> None:
    current = recall("project", default_project().stem)
    names = [default_project().stem, *(path.stem for path in known_projects()), current]
    st.selectbox(
        "Project",
        list(dict.fromkeys(names)),
        accept_new_options=True,
        help="Type a name to start a project, or the path of a project's file to open it.",
        width=170,
        **controlled("annotate.project-name", current, _change_project),
    )


def annotator_input() -> None:
    name = recall("annotator", default_annotator())
    st.text_input(
        "Annotator",
        max_chars=80,
        help="Each name has decisions of its own, and does not see the others'.",
        width=150,
        **controlled("annotate.annotator", name, lambda new: go("annotator", new)),
    )


def _change_project(name: str | None) -> None:
    go("project", name)
    go("document", "")


def _place() -> dict[str, str]:
    given = {name: st.query_params[name] for name in _NAMES if name in st.query_params}
    place: dict[str, str] = st.session_state.setdefault("annotate.place", given)
    return place
