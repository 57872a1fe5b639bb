"""Draw the menus above the chronology: the documents' dates, saving and downloads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from timeloom.core.chronology.entries import Chronology
from timeloom.core.chronology.exports.registry import EXPORTS, omission
from timeloom.core.chronology.sources import reference_date
from timeloom.core.chronology.store import ChronologyStore
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.files.messages import counted
from timeloom.pages.chronology.collection import Collection
from timeloom.pages.chronology.origin import Desk
from timeloom.pages.state import access, session
from timeloom.pages.widgets import messages


def show_dates(desk: Desk, collection: Collection) -> None:
    documents, day_first = collection.documents, session.current_settings().day_first or None
    # A new key empties the editor's own record of changes, once they have been applied.
    key = f"chronology.dates-{st.session_state.setdefault('chronology.redated', 0)}"

    def redate() -> None:
        st.session_state["chronology.redated"] += 1
        for place, row in st.session_state[key]["edited_rows"].items():
            try:
                typed = (row.get("Date") or "").strip()
                collection.redate(int(place), parse_date(typed, day_first) if typed else None)
            except TimeloomError as error:
                desk.errors.append(f"{documents[int(place)].id}: {error}")

    title = counted(len(documents), "document")
    with st.popover(title, icon=":material/description:", key="chronology.documents"):
        st.caption(
            "“Tuesday” is counted from a document's date. Double-click a date to correct it."
        )
        rows = [
            (it.id, reference_date(it, bool(day_first)) or "", _opening(it)) for it in documents
        ]
        st.data_editor(
            pd.DataFrame(rows, columns=["Document", "Date", "Begins"], dtype=str),
            hide_index=True,
            disabled=["Document", "Begins"],
            width=640,
            key=key,
            on_change=redate,
        )


def _opening(document: Document) -> str:
    return " ".join(document.structure.cleaned.text[:160].split())


def show_saving(desk: Desk, collection: Collection, documents: Sequence[Document]) -> None:
    def save() -> None:
        name = st.session_state["chronology.name"].strip() or access.starting_project()
        try:
            ChronologyStore(access.path_of(name), create=True).add(documents, collection.decisions)
            desk.open_project(name)
        except TimeloomError as error:
            desk.errors.append(str(error))

    with st.popover("Save", icon=":material/save:"), st.form("chronology.save", border=False):
        st.caption(
            "A project keeps the texts and your decisions, on the disk of the app's machine."
        )
        if access.is_shared():
            st.caption("With no name it goes in your own. Every visitor can open a named project.")
        st.text_input("Project name", key="chronology.name")
        st.form_submit_button("Save in this project", type="primary", on_click=save)


def show_downloads(shown: Chronology) -> None:
    """A file is made when it is asked for, of the entries that the filters leave."""
    with st.popover("Download", icon=":material/download:"), st.container(width=320, gap="xsmall"):
        messages.caption(f"What is shown: {shown.description}.")
        for name, export in EXPORTS.items():
            st.download_button(
                export.title,
                partial(_content, shown, name),
                f"chronology{export.suffix}",
                help=omission(shown, name),
                on_click="ignore",
                width="stretch",
            )


def _content(chronology: Chronology, name: str) -> bytes:
    # Without the byte-order mark, Excel misreads everything beyond ASCII.
    return chronology.export(name).encode("utf-8-sig" if name == "csv" else "utf-8", "replace")
