"""Show a document's timeline and tree: the annotator's own, to edit, or the settled version."""

from __future__ import annotations

from functools import partial

import streamlit as st

from timeloom.core.annotation.store.export import export_draft
from timeloom.core.annotation.store.gold import agreed_draft
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.document import Document
from timeloom.pages.annotate import workbench
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.graph import OnClick
from timeloom.pages.widgets.text_panel import show_text
from timeloom.pages.widgets.timeline_view import show_timeline
from timeloom.pages.widgets.tree_view import show_tree

_HEIGHT, _WIDTH, _CARD_WIDTH = 440, 540, 345
_SELECTED = "annotate.settled-selected"


def show_editable_picture(project: Project, entry: ProjectEntry, annotator: str, view: str) -> None:
    """A click in the picture puts its mention on the workbench's card, beside it."""
    panes = st.container(horizontal=True, wrap=False)
    picture = panes.container(gap="xsmall")
    with panes.container(width=_CARD_WIDTH):
        workbench.show_workbench(project, entry.number, annotator, beside=view.lower())
    draft = project.draft(entry.number, annotator)
    state = project.path, entry.number, entry.id, annotator, draft.revision, entry.date
    document = remember("annotate.picture", state, partial(export_draft, draft))
    with picture:
        _draw(document, view, "annotate", workbench.focused(), workbench.pick)


def show_settled(project: Project, entry: ProjectEntry) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    view = row.segmented_control(
        "Picture",
        ("Timeline", "Tree"),
        default="Timeline",
        required=True,
        label_visibility="collapsed",
        key="annotate.settled-view",
    )
    suggestions = row.toggle("With suggestions", key="annotate.settled-suggestions")
    document = export_draft(*agreed_draft(project, entry.number), reviewed_only=not suggestions)
    with row:
        said = "What the annotators agree on or have settled. Download it under Documents."
        messages.caption(" ".join([said, *document.notes]))
    selected, select = (
        st.session_state.get(_SELECTED),
        partial(st.session_state.__setitem__, _SELECTED),
    )
    text, picture = st.columns([2, 3])
    with text:
        show_text(document, "annotate-settled-text", selected, _HEIGHT, select)
    with picture:
        _draw(document, view, "annotate-settled", selected, select)


def _draw(document: Document, view: str, key: str, selected: str | None, click: OnClick) -> None:
    selected = selected if selected in document.by_id else None
    if view == "Timeline":
        timeline = document.timeline
        show_timeline(
            document, timeline, f"{key}-timeline", selected, on_click=click, height=_HEIGHT
        )
    else:
        show_tree(document, f"{key}-tree", selected, on_click=click, width=_WIDTH, height=_HEIGHT)
