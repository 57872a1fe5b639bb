"""Put documents into a project: pasted, uploaded, or brought from Explore."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.suggestions import bundle_scheme, import_draft
from timeloom.core.annotation.typed_values import typed_day
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.formats.read import UPLOAD_TYPES, read_uploads
from timeloom.pages.annotate import place
from timeloom.pages.annotate.handover import INCOMING
from timeloom.pages.annotate.suggesting import decoded, want_suggestions
from timeloom.pages.state import access, session
from timeloom.pages.state.model_runs import InputText, scores_of
from timeloom.pages.widgets import messages

_TITLE_WORDS = 6
_UNTITLED = (Document.id, "pasted")
_OFFERED = "annotate.offered"


def receive() -> bool:
    """Add the text that Explore or the Add view has sent. True while it awaits an answer."""
    state = st.session_state
    if state.pop(INCOMING, None) is not None and (source := session.current_source()):
        if access.is_shared():
            place.change_project(access.starting_project())
        state[_OFFERED] = source
    if (offered := state.get(_OFFERED)) is None:
        return False
    keep: bool | None = False
    if offered.document.mentions and not offered.sample:
        question = st.empty()
        with question.container():
            keep = _ask(offered.document)
        if keep is None:
            return _OFFERED in state
        question.empty()
    with messages.plain_errors():
        if keep:
            _add([import_draft(offered.document)])
        else:
            _add_prediction(offered)
    # Only now, since a click while the model runs starts this run again.
    del state[_OFFERED]
    return False


def show_adding() -> None:
    name = place.project_name()
    if access.is_private(name):
        seen = "Only someone with this project's link can open it."
    else:
        seen = "Every visitor to this server can open this project." * access.is_shared()
    st.caption(f"A text is written to the project's file once you add it, and not before. {seen}")
    pasted, uploaded = st.columns([3, 2], gap="large")
    with pasted, messages.plain_errors():
        _paste()
    with uploaded, messages.plain_errors():
        source = session.current_source()
        st.caption("From Explore" if source else "A sample")
        source = source or _sample()
        messages.quote(_opening(source.document.text, 30) + " …")
        st.button(
            "Annotate this document",
            icon=":material/edit_note:",
            on_click=st.session_state.__setitem__,
            args=(_OFFERED, source),
        )
        _upload()


def _ask(document: Document) -> bool | None:
    """Whether to keep a file's annotation. None until the visitor says."""
    messages.info(
        f"“{document.id}” came with an annotation of its own: "
        f"{counted(len(document.mentions), 'mention')} and "
        f"{counted(len(document.relations) + len(document.tree), 'link')}. Explore showed the "
        "model's. Which do you want to correct?"
    )
    with st.container(horizontal=True):
        if st.button("The file's annotation", type="primary"):
            return True
        if st.button("The model's"):
            return False
        st.button("Cancel", on_click=st.session_state.pop, args=(_OFFERED, None))
    return None


def _add_prediction(source: InputText) -> None:
    """Open a document, adding it with the model's suggestions if it is not there yet."""
    pipeline, project = session.current_pipeline(), place.open_project()
    # The copy that is there may be the file's annotation, which was just turned down.
    annotated = source.document.mentions and not source.sample
    if project and not annotated and (number := project.find(source.document)):
        _open(number)
    else:
        suggestions = _titled(decoded(scores_of(pipeline, source)))
        _add([Draft(suggestions, bundle_scheme(pipeline.bundle))])


def _add(drafts: list[Draft]) -> int:
    added = place.project_to_add_to().add(drafts, place.annotator(), distinct_ids=True)
    _open(number := added[0][0])
    return number


def _sample() -> InputText:
    domain = session.current_pipeline().bundle.labels.name
    fitting = (sample for sample in samples() if sample.model == domain)
    return InputText(next(fitting, samples()[0]).document, sample=True)


def _paste() -> None:
    with st.form("annotate.paste", border=False):
        text = st.text_area("Paste a text", height=240)
        with st.container(horizontal=True):
            title = st.text_input("Title", placeholder="Its first words")
            date = st.text_input("Date", placeholder="14 May 2024")
        with st.container(horizontal=True):
            helped = st.form_submit_button("Add with suggestions", type="primary")
            blank = st.form_submit_button("Add blank")
    if not (helped or blank):
        return
    if not text.strip():
        raise TimeloomError("Paste a text first.")
    day = typed_day(date, session.current_settings().day_first) if date.strip() else None
    document = (
        Document(text, title.strip(), day) if title.strip() else _titled(Document(text, date=day))
    )
    number = _add([Draft(document, bundle_scheme(session.current_pipeline().bundle))])
    if helped:
        want_suggestions(number)
    st.rerun()


def _upload() -> None:
    files = st.file_uploader(
        "Add files",
        type=UPLOAD_TYPES,
        accept_multiple_files=True,
        help="Labels in a file become your decisions, "
        "and a model's predictions become suggestions.",
    )
    if files and st.button("Add to the project"):
        contents = {file.name: file.getvalue() for file in files}
        if len(contents) < len(files):
            raise TimeloomError("Two of the files have the same name. Add them one at a time.")
        documents = read_uploads(contents, day_first=session.current_settings().day_first or None)
        if documents:
            _add([import_draft(document) for document in documents])
            st.rerun()


def _open(document: int) -> None:
    place.go("document", document)
    place.go("view", "Text")


def _titled(document: Document) -> Document:
    if document.id not in _UNTITLED:
        return document
    return replace(document, id=_opening(document.text, _TITLE_WORDS) or document.id)


def _opening(text: str, words: int) -> str:
    return " ".join(text[: 12 * words].split()[:words])
