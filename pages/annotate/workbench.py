"""Show the browser component in which a person annotates, and answer what it asks."""

from __future__ import annotations

from functools import partial

import streamlit as st

from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.passages import passage_of, passage_with_open, passages
from timeloom.core.annotation.store.journal import steps
from timeloom.core.annotation.store.project import Project
from timeloom.core.constraints.settings import Settings
from timeloom.core.text.sentences import Span
from timeloom.pages.annotate import place
from timeloom.pages.annotate.assets import asset
from timeloom.pages.annotate.inbox import current_inbox
from timeloom.pages.annotate.payload import Json, draft_payload, mention_json
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember

KEY = "annotate-bench"
_SCRIPTS = ("dom", "outbox", "model", "text", "actions", "cards", "value", "bulk", "bench")
_PICKED, _TRAVEL, _ARRIVED = "annotate.picked", "annotate.travel", "annotate.arrived"


def show_workbench(project: Project, document: int, annotator: str, beside: str = "") -> None:
    """``beside`` names the picture that stands in for the text, if one does.

    This is no fragment: after a restart of the server, a fragment's component can no longer save.
    """
    draft, identity = project.draft(document, annotator), project.identity()
    spans = passages(draft)
    number = _passage(draft, spans, f"annotate.passage.{identity}.{document}")
    suggestions = draft.suggestions
    state = identity, document, annotator, draft.revision, draft.scheme, suggestions.date, number
    undo, redo = steps(project, document, annotator)
    serial, name = st.session_state.get(_PICKED, (0, None))
    picked = mention_json(draft, draft.mentions[name]) if name in draft.mentions else None
    data = remember("annotate.payload", state, lambda: draft_payload(draft, spans[number])) | {
        "project": identity,
        "document": document,
        "annotator": annotator,
        "undo": undo,
        "redo": redo,
        "passage": number,
        "passages": len(spans),
        "arrived": st.session_state.get(_ARRIVED),
        "beside": beside,
        "picked": {"serial": serial, "mention": picked},
        **current_inbox().replies(identity, document, annotator),
    }
    component = st.components.v2.component(
        "timeloom_workbench",
        html=asset("bench.html"),
        css=asset("bench.css"),
        js=asset(*(f"{name}.js" for name in _SCRIPTS)),
        isolate_styles=False,  # a selection cannot be read in a shadow DOM
    )
    component(
        key=KEY,
        data=data,
        on_outbox_change=partial(_receive, project, identity, session.current_settings()),
        on_travel_change=_note_travel,
        on_focused_change=lambda: None,
    )


def pick(mention: str | None) -> None:
    """Pass on a click in the picture."""
    serial, _ = st.session_state.get(_PICKED, (0, None))
    st.session_state[_PICKED] = serial + 1, mention


def focused() -> str | None:
    """The mention on the card, for the picture to show."""
    name: str | None = (st.session_state.get(KEY) or {}).get("focused")
    return name


def _receive(project: Project, identity: str, settings: Settings) -> None:
    """As a callback this runs even when the same click leaves the workbench for another view."""
    outbox = st.session_state[KEY].get("outbox") or {}
    if outbox.get("project") == identity:
        current_inbox().receive(project, identity, outbox["requests"], settings)
        if outbox["requests"]:
            place.keep()


def _note_travel() -> None:
    st.session_state[_TRAVEL] = st.session_state[KEY].get("travel")


def _passage(draft: Draft, spans: list[Span], key: str) -> int:
    """Go where the browser asks: to a passage, a mention, or the next thing left to review."""
    number: int | None = min(st.session_state.get(key, 0), len(spans) - 1)
    assert number is not None
    travel: Json = st.session_state.pop(_TRAVEL, None) or {}
    shown = number
    match travel:
        case {"passage": int(wanted)}:
            number = wanted % len(spans)
        case {"mentions": list(names)}:
            number = passage_of(spans, [draft.mentions[n] for n in names if n in draft.mentions])
        case {"part": str(part)}:
            number = passage_with_open(draft, spans, part, shown)
    if travel:
        st.session_state[_ARRIVED] = {"nonce": travel.get("nonce"), "found": number is not None}
    st.session_state[key] = shown = shown if number is None else number
    return shown
