"""Remember the last project and annotator from one visit to the next.

On loopback they are kept in the data folder. On a shared server each browser keeps its own, in a
cookie.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import streamlit as st

from timeloom.core.files.paths import home_folder
from timeloom.pages.state import access

_COOKIE, _STATE = "timeloom-recent", "annotate.recent"
_KEPT_PROJECTS = 8


@dataclass(frozen=True)
class RecentWork:
    projects: tuple[str, ...] = ()  # the latest first
    annotator: str = ""


def recent_work() -> RecentWork:
    if _STATE not in st.session_state:
        st.session_state[_STATE] = _read()
    recent: RecentWork = st.session_state[_STATE]
    return recent


def keep(project: str, annotator: str) -> None:
    """Call this for what a person does, and never for a link that they only follow."""
    projects = tuple(dict.fromkeys([project, *recent_work().projects]))[:_KEPT_PROJECTS]
    if (recent := RecentWork(projects, annotator)) == recent_work():
        return
    st.session_state[_STATE] = recent
    if not access.is_shared():
        with suppress(OSError):  # a convenience must not stop an edit
            home_folder().mkdir(parents=True, exist_ok=True)
            _file().write_text(json.dumps(asdict(recent)), encoding="utf-8")


def cookies() -> dict[str, str]:
    """What the browser should keep."""
    if not access.is_shared():
        return {}
    own = (name for name in access.own_projects() if access.path_of(name).exists())
    kept = {access.OWN_COOKIE + name: "1" for name in own}
    if recent_work() != _read():
        kept[_COOKIE] = quote(json.dumps(asdict(recent_work())), safe="")
    return kept


def _read() -> RecentWork:
    with suppress(OSError, ValueError):
        stored = (
            unquote(str(st.context.cookies.get(_COOKIE, "")))
            if access.is_shared()
            else _file().read_text(encoding="utf-8")
        )
        match json.loads(stored):
            case {"projects": list(projects), "annotator": str(annotator)}:
                return RecentWork(tuple(map(str, projects)), annotator)
    return RecentWork()


def _file() -> Path:
    return home_folder() / "recent-annotation.json"
