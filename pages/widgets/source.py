"""Take the text from a sample, the clipboard or a file."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.bundle import text_digest
from timeloom.core.corpora.samples import Sample, samples
from timeloom.core.document import Document
from timeloom.core.formats.read import UPLOAD_TYPES
from timeloom.pages.state import session
from timeloom.pages.state.link import ORIGINS
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.state.uploads import UploadedFile, Uploads
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.document_date import NO_TEXT, pick_date
from timeloom.pages.widgets.sample_picker import chosen_sample, pick_sample, sample_source

_TEXT, _FILE = "explore.text", "explore.file"


def pick_source(row: DeltaGenerator, below: DeltaGenerator) -> InputText | None:
    """Draw the controls in ``row``, and what has more to say ``below``. None until a file comes."""
    origin = session.choice("origin", ORIGINS[0])
    row.segmented_control(
        "Text",
        ORIGINS,
        format_func=str.title,
        required=True,
        label_visibility="collapsed",
        **controlled("explore.origin", origin, _choose_origin),
    )
    offers = below.container(horizontal=True, vertical_alignment="center", key="workspace-offers")
    if origin == "sample":
        with row:
            pick_sample("sample", samples()[0].name)
        source, owner = sample_source(_sample()), f"sample/{_sample().name}"
    elif found := _pasted(row, below) if origin == "paste" else _uploaded(row, below, offers):
        source, owner = found
        _name_the_model(owner, offers)
    else:
        return None
    date = pick_date(source.document, owner, row, offers)
    return replace(source, document=replace(source.document, date=date))


def _sample() -> Sample:
    return chosen_sample("sample", samples()[0].name)


def _choose_origin(origin: str) -> None:
    """A model that came with a sample goes with it, and returns with it."""
    leaving, picked = session.choice("origin", ORIGINS[0]) == "sample", session.choice("sample", "")
    usual, own = next(iter(session.models())), _sample().model
    if picked and own != usual and own in session.models():
        if leaving and session.current_model() == own:
            session.choose_model(usual)
        elif origin == "sample":
            session.choose_model(own)
    session.choose("origin", origin)


def _name_the_model(owner: str, offers: DeltaGenerator) -> None:
    """Say so when a new text gets the last one's model, unless that is the usual one."""
    model, usual = session.current_model(), next(iter(session.models()))
    last_owner, last_model, inherited = st.session_state.get("explore.read", (None, None, False))
    inherited = model == last_model and (inherited or last_owner not in (owner, NO_TEXT))
    st.session_state["explore.read"] = owner, model, inherited
    if inherited and model != usual:
        with offers:
            messages.info(f"This text is read with the {model} model, as the last one was.")
            st.button(
                f"Use {messages.literal(usual)}",
                key="explore.usual",
                on_click=session.choose_model,
                args=(usual,),
            )


def _pasted(row: DeltaGenerator, below: DeltaGenerator) -> tuple[InputText, str]:
    """The box is large until it holds a text, and then moves up among the controls."""
    given = bool(st.session_state.get(_TEXT, "").strip())
    place = row if given else below
    text = place.text_area(
        "Your text",
        height=68 if given else 330,
        placeholder="Paste a news story, a report or a case history, in English.",
        label_visibility="collapsed",
        key=_TEXT,
        persist_state="session",
    ).removeprefix("\ufeff")
    # Leaving the box sends its text, so the button has nothing more to do.
    place.button("Analyse", type="primary", key="explore.analyse")
    if not given:
        below.caption("The text stays in the app's memory. It is not written to disk.")
    return InputText(Document(text, id="pasted")), NO_TEXT + (text_digest(text) if given else "")


def _uploaded(
    row: DeltaGenerator, below: DeltaGenerator, offers: DeltaGenerator
) -> tuple[InputText, str] | None:
    uploads: Uploads = st.session_state.setdefault("explore.uploads", Uploads())
    uploads.use_day_first(session.current_settings().day_first)
    documents = uploads.documents
    if documents:
        names = {
            key: f"{n}. {document.id}" for n, (key, document) in enumerate(documents.items(), 1)
        }
        row.selectbox(
            "Document",
            list(names),
            format_func=names.__getitem__,
            label_visibility="collapsed",
            **controlled("explore.document", uploads.chosen, partial(setattr, uploads, "chosen")),
        )
        below = row.popover("Files", icon=":material/upload_file:").container(width=420)
    listed = below.file_uploader(
        "Text, Word or PDF, or annotated files: Timeloom JSON, TimeML, brat, i2b2, TDT",
        type=UPLOAD_TYPES,
        accept_multiple_files=True,
        key=_FILE,
        on_change=partial(_follow, uploads),
    )
    if not listed:
        uploads.unlist()
    if documents and not uploads.is_listed():
        below.button("Remove this document’s file", on_click=uploads.remove_chosen)
    with offers:
        for error in uploads.errors:
            messages.error(error)
        for warning in uploads.warnings:
            messages.warning(warning)
    if uploads.chosen is None:
        return None
    document = documents[uploads.chosen]
    keep = bool(document.mentions) and offers.toggle(
        "Keep the file's mentions",
        help="Predict only the links between them.",
        key="explore.keep",
        persist_state="session",
    )
    return InputText(document, keep_mentions=keep), f"upload/{uploads.chosen}"


def _follow(uploads: Uploads) -> None:
    uploads.follow(UploadedFile(file.name, file.getvalue()) for file in st.session_state[_FILE])
