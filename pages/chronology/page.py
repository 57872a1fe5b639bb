"""Show Chronology: the events of many documents, each once, as a list beside a timeline."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from timeloom.core.chronology.build import merge_documents
from timeloom.core.chronology.decisions import DecisionKind, EntryDecision, typed_date
from timeloom.core.chronology.entries import Chronology
from timeloom.core.chronology.sources import MentionKey, reference_date
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.pages.chronology.actions import show_dates, show_downloads, show_saving
from timeloom.pages.chronology.collection import Collection
from timeloom.pages.chronology.entry_list import Action, paged, show_entries
from timeloom.pages.chronology.filters import show_filters
from timeloom.pages.chronology.origin import Desk, current_desk, pick_collection
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

_STYLE = Path(__file__).with_suffix(".css")
_FAULTS_SHOWN = 20


def show() -> None:
    st.html(_STYLE)
    desk = current_desk()
    with st.container(key="chronology-workspace", gap="xsmall"), messages.plain_errors():
        bar = st.container(horizontal=True, gap="xsmall", vertical_alignment="center")
        # Always there, so that a message does not remount the list below it.
        notes, working = st.container(gap="xsmall", key="chronology-notes"), st.container()
        with working:
            collection = pick_collection(desk, bar, st.container())
        if collection:
            with bar:
                show_dates(desk, collection)
            with working:
                chronology = _chronology(collection)
        with notes:
            _show_notes(desk, collection)
        if not collection:
            return
        if chronology.misdated:
            with notes:
                messages.caption(
                    f"Check the date of {_some(chronology.misdated)}. Other sources tell the same "
                    "events, but date them differently."
                )
        select, left_out = show_filters(chronology)
        shown = Chronology(chronology.documents, ())
        with messages.plain_errors(notes):
            shown = select()
        with bar:
            if desk.origin != "project":
                show_saving(desk, collection, chronology.documents)
            show_downloads(shown)
            undo = partial(_guarded, desk, collection.undo)
            st.button(
                "Undo", icon=":material/undo:", on_click=undo, disabled=not collection.decisions
            )
            entries = paged(shown.entries, "chronology.page")
            messages.caption(f"{len(shown):,} of {counted(len(chronology), 'event')}")
        act = partial(_decide, collection)
        show_entries(
            entries,
            "chronology-entries",
            lambda action: _guarded(desk, partial(act, action)),
            mode="left_out" if left_out else "edit",
        )


def _chronology(collection: Collection) -> Chronology:
    documents = collection.extracted()
    with st.spinner("Merging the mentions of each event"):
        merged = remember("chronology.merged", documents, partial(merge_documents, documents))
        decisions = tuple(collection.decisions)
        return remember("chronology", (merged, decisions), partial(merged.chronology, decisions))


def _show_notes(desk: Desk, collection: Collection | None) -> None:
    errors, desk.errors = desk.errors + (collection.errors if collection else []), []
    for fault in errors[:_FAULTS_SHOWN]:
        messages.warning(fault)
    if more := len(errors[_FAULTS_SHOWN:]):
        messages.warning(f"There are {more:,} more messages like these.")
    documents = collection.documents if collection else []
    if undated := [document.id for document in documents if not reference_date(document)]:
        messages.caption(
            f"No date for {_some(undated)}, so a word such as “Tuesday” there cannot be placed. "
            f"Give one under “{counted(len(documents), 'document')}”."
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")


def _decide(collection: Collection, action: Action) -> None:
    date = typed_date(action.get("date", ""), session.current_settings().day_first or None)
    mentions = tuple(MentionKey(*key) for key in action["mentions"])
    collection.decide(EntryDecision(DecisionKind(action["verdict"]), mentions, date))


def _guarded(desk: Desk, change: Callable[[], None]) -> None:
    try:
        change()
    except TimeloomError as error:
        desk.errors.append(str(error))
