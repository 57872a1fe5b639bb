"""Where the text comes from: a sample, the clipboard or a file, and its date."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import streamlit as st

from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document, check_date
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import UPLOAD_TYPES, read_uploads
from timeloom.core.times.dateline import find_dateline
from timeloom.pages.state import session
from timeloom.pages.state.link import ORIGINS
from timeloom.pages.state.memo import remember
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.sample_picker import chosen_sample, pick_sample, sample_source


def pick_source() -> InputText | None:
    """Draw the controls. There is no source until a file has been uploaded."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    origin = session.choice("origin", ORIGINS[0])
    row.segmented_control(
        "Text",
        ORIGINS,
        format_func=str.title,
        required=True,
        **controlled("explore.origin", origin, partial(session.choose, "origin")),
    )
    source: InputText | None
    with st.container():
        if origin == "sample":
            with row:
                pick_sample("sample", samples()[0].name)
            source = sample_source(chosen_sample("sample", samples()[0].name))
        else:
            source = _pasted() if origin == "paste" else _uploaded()
        if source is None:
            return None
        # A date that was typed for one document must not pass to the next.
        owner = f"{origin}/{source.document.id}"
        dates: dict[str, str] = st.session_state.setdefault("explore.dates", {})
        set_date = partial(dates.__setitem__, owner)
        typed = row.text_input(
            "Date of the document",
            placeholder="YYYY-MM-DD",
            width=190,
            help="When it was written: what “yesterday” and “on Sunday” are counted from.",
            **controlled("explore.date", dates.get(owner, source.document.date or ""), set_date),
        ).strip()
        date, day_first = None, session.current_settings().day_first
        with messages.plain_errors():
            date = check_date(typed) if typed else None
        inputs = source.document.text, day_first
        found = remember("dateline", inputs, partial(find_dateline, *inputs))
        # In the box, a new text may have replaced the one that the date was typed for.
        if found and found != typed and (not typed or origin == "paste"):
            row.button(
                f"Use the date in the dateline, {found}",
                icon=":material/event:",
                key="explore.dateline",
                on_click=set_date,
                args=(found,),
            )
    return replace(source, document=replace(source.document, date=date))


def _pasted() -> InputText:
    text = st.text_area(
        "Your text",
        height=120,
        placeholder="Paste a news story, a report or a case history, in English.",
        label_visibility="collapsed",
        key="explore.text",
        persist_state="session",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # Leaving the box sends its text, so the button has nothing more to do.
        st.button("Analyse", type="primary", key="explore.analyse")
        st.caption("The text stays in the app's memory. It is not written to disk.")
    return InputText(Document(text.removeprefix("\ufeff"), id="pasted"))


def _uploaded() -> InputText | None:
    st.file_uploader(
        "Text, Word or PDF, or annotated files: Timeloom JSON, TimeML, brat, i2b2, TDT",
        type=UPLOAD_TYPES,
        accept_multiple_files=True,
        key="explore.file",
        on_change=_read_upload,
    )
    # Kept apart from the uploader, which forgets its file when the user visits another page.
    documents: list[Document] | str = st.session_state.get("explore.uploaded", [])
    if isinstance(documents, str):
        raise TimeloomError(documents)
    if not documents:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = st.selectbox(
            "Document",
            range(len(documents)),
            format_func=lambda index: f"{index + 1}. {documents[index].id}",
            key="explore.document",
            persist_state="session",
        )
        keep = bool(documents[index].mentions) and st.toggle(
            "Keep the file's mentions",
            help="Predict only the links between them.",
            key="explore.keep",
            persist_state="session",
        )
    return InputText(documents[index], keep_mentions=keep)


def _read_upload() -> None:
    files = {upload.name: upload.getvalue() for upload in st.session_state["explore.file"]}
    found: list[Document] | str = []
    try:
        if files:
            found = read_uploads(files, session.report_error)
    except TimeloomError as error:
        found = str(error)
    st.session_state["explore.uploaded"] = found
    st.session_state["explore.document"] = 0
    dates = st.session_state.get("explore.dates", {})
    for owner in [owner for owner in dates if owner.startswith("upload/")]:
        del dates[owner]
