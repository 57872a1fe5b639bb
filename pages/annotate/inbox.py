"""Apply the edits that a browser sends, and keep the replies that it has yet to show."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from timeloom.core.annotation.draft import Part
from timeloom.core.annotation.edits import Describe, Judge, Mark
from timeloom.core.annotation.store.journal import Receipt, Request, apply
from timeloom.core.annotation.store.project import Project
from timeloom.core.constraints.settings import Settings
from timeloom.core.errors import TimeloomError
from timeloom.pages.annotate.payload import Json, focus_on

_KEPT_REFUSALS = 20
_REQUEST = TypeAdapter(Request)


@dataclass(frozen=True)
class _Refusal:
    """It stands until an edit of the same ``subjects``, in the same ``draft``, is saved."""

    draft: tuple[str, int, str] | None  # project, document and annotator
    subjects: frozenset[object]
    reply: Json


@dataclass
class Inbox:
    """``applied`` only ever names edits that are committed. ``error`` says why the next is not."""

    applied: dict[str, int] = field(default_factory=dict)
    refusals: list[_Refusal] = field(default_factory=list)
    remark: Json | None = None
    error: str | None = None

    def receive(
        self, project: Project, identity: str, sent: Iterable[Json], settings: Settings
    ) -> None:
        self.error = None
        for item in sent:
            if item["serial"] <= self.applied.get(item["writer"], 0):
                continue
            number = f"{item['writer']}.{item['serial']}"
            try:
                request = _REQUEST.validate_python(item)
                receipt = apply(project, request, settings)
                self._note(project, identity, number, request, receipt)
            except ValidationError:
                reply = {"number": number, "text": "An edit could not be read, and was not saved."}
                self.refusals.append(_Refusal(None, frozenset(), reply))
            except TimeloomError as error:
                self.error = str(error)
                return
            self.applied[item["writer"]] = item["serial"]
            del self.refusals[:-_KEPT_REFUSALS]

    def replies(self, identity: str, document: int, annotator: str) -> Json:
        """A refusal is shown even in another document, since its edit would be lost unseen."""
        here = identity, document, annotator
        refusals = [
            {**item.reply, "elsewhere": item.draft not in (None, here)} for item in self.refusals
        ]
        return {
            "applied": self.applied,
            "refusals": refusals,
            "remark": self.remark,
            "error": self.error,
        }

    def _note(
        self, project: Project, identity: str, number: str, request: Request, receipt: Receipt
    ) -> None:
        draft, subjects = (identity, request.document, request.annotator), _subjects(request)
        self.refusals = [
            item
            for item in self.refusals
            if item.draft != draft or not (item.subjects & subjects or _HISTORY in item.subjects)
        ]
        if receipt.refusal:
            anyway = request.edit.op if receipt.needs_any_tab else None
            reply = {"number": number, "text": receipt.refusal, "anyway": anyway}
            self.refusals.append(_Refusal(draft, subjects, reply))
        elif receipt.changed and request.edit.op in ("undo", "redo"):
            self.remark = {"number": number, **_retraced(project, request, receipt)}
        elif receipt.remark:
            self.remark = {"number": number, "text": receipt.remark}


_HISTORY = "history"  # nothing is lost by a refused undo, so any later edit clears it


def current_inbox() -> Inbox:
    inbox: Inbox = st.session_state.setdefault("annotate.inbox", Inbox())
    return inbox


def _subjects(request: Request) -> frozenset[object]:
    match request.edit:
        case Describe(mention=name, value=None, source=None):
            return frozenset([("mention", name)])
        case Describe(mention=name):
            return frozenset([("value", name)])
        case Mark():
            return frozenset(["mark"])
        case Judge() as edit:
            return frozenset(
                [
                    *(("mention", name) for name in edit.mentions),
                    *(("value", name) for name, _ in edit.dates),
                    *(frozenset((source, target)) for source, _, target in edit.links),
                    *(("parent", child) for child, _, _ in edit.edges),
                ]
            )
    return frozenset([_HISTORY])


def _retraced(project: Project, request: Request, receipt: Receipt) -> Json:
    """What to say and show after an undo or a redo."""
    draft = project.draft(request.document, request.annotator)
    links = [key for key in receipt.changed if key.part is not Part.MENTION]
    focus = focus_on(draft, (links or receipt.changed)[0]) if len(links) < 2 else None
    return {"text": "Undone." if request.edit.op == "undo" else "Redone.", "focus": focus}
