"""The browser component in which a person annotates, and the receiving end of its edits."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from timeloom.core.annotation.draft import Part
from timeloom.core.annotation.passages import passages
from timeloom.core.annotation.store.journal import Receipt, Request, apply, steps
from timeloom.core.annotation.store.project import Project
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate.payload import Json, draft_payload, focus_on
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

KEY = "annotate-bench"
_SCRIPTS = ("dom", "outbox", "model", "text", "actions", "cards", "bulk", "bench")
_KEPT_REFUSALS = 20
_REQUEST = TypeAdapter(Request)


@dataclass
class _Mailbox:
    """What the browser is told of its edits. ``applied`` only ever names committed ones."""

    applied: dict[str, int] = field(default_factory=dict)
    refusals: list[Json] = field(default_factory=list)
    retraced: Json | None = None
    fault: str | None = None


@st.fragment
def show_workbench(project: Project, document: int, annotator: str) -> None:
    above = st.container()
    with messages.plain_errors(above):
        draft = project.draft(document, annotator)
        spans, number = passages(draft), 1
        if len(spans) > 1:
            label = f"Passage, of {len(spans)}"
            key = f"annotate.passage.{document}"
            number = above.number_input(label, 1, len(spans), key=key, width=200)
        identity, passage, mailbox = project.identity(), spans[number - 1], _mailbox()
        state = (
            identity,
            document,
            annotator,
            draft.revision,
            draft.scheme,
            draft.suggestions.date,
            passage,
        )
        undo, redo = steps(project, document, annotator)
        data = remember("annotate.payload", state, lambda: draft_payload(draft, passage)) | {
            "project": identity,
            "document": document,
            "annotator": annotator,
            "undo": undo,
            "redo": redo,
            **vars(mailbox),
        }
        component = st.components.v2.component(
            "timeloom_workbench",
            html=_source("bench.html"),
            css=_source("bench.css"),
            js=_source(*(f"{name}.js" for name in _SCRIPTS)),
            isolate_styles=False,  # a selection cannot be read in a shadow DOM
        )
        day_first = session.current_settings().day_first
        receive = partial(_receive, project, identity, day_first)
        component(key=KEY, data=data, on_outbox_change=receive)


def _receive(project: Project, identity: str, day_first: bool) -> None:
    """As a callback this runs even when the same click leaves the workbench for another view."""
    outbox, mailbox = st.session_state[KEY].get("outbox") or {}, _mailbox()
    mailbox.fault = None
    if outbox.get("project") != identity:
        return
    for sent in outbox["requests"]:
        if sent["serial"] <= mailbox.applied.get(sent["writer"], 0):
            continue
        number = f"{sent['writer']}.{sent['serial']}"
        try:
            request = _REQUEST.validate_python(sent)
            receipt = apply(project, request, day_first=day_first)
            if receipt.changed and request.edit.op in ("undo", "redo"):
                mailbox.retraced = {"number": number, **_retraced(project, request, receipt)}
        except ValidationError:
            receipt = Receipt(refusal="An edit could not be read, and was not saved.")
        except TimeloomError as fault:
            mailbox.fault = str(fault)
            return
        mailbox.applied[sent["writer"]] = sent["serial"]
        if receipt.refusal:
            mailbox.refusals.append({"number": number, "text": receipt.refusal})
            del mailbox.refusals[:-_KEPT_REFUSALS]


def _retraced(project: Project, request: Request, receipt: Receipt) -> Json:
    """What to say and show after an undo or a redo."""
    draft = project.draft(request.document, request.annotator)
    links = [key for key in receipt.changed if key.part is not Part.MENTION]
    focus = focus_on(draft, (links or receipt.changed)[0]) if len(links) < 2 else None
    return {"text": "Undone." if request.edit.op == "undo" else "Redone.", "focus": focus}


def _mailbox() -> _Mailbox:
    mailbox: _Mailbox = st.session_state.setdefault("annotate.mailbox", _Mailbox())
    return mailbox


@cache
def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
