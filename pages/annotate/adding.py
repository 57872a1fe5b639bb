"""Putting documents into a project, and asking the model for suggestions."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from timeloom.core.annotation.draft import Draft
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import (
    as_suggestions,
    bundle_scheme,
    import_draft,
    suggest_again,
)
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import UPLOAD_TYPES, read_uploads
from timeloom.core.scores import Scores
from timeloom.pages.annotate import place
from timeloom.pages.state import session
from timeloom.pages.state.model_runs import InputText, scores_of
from timeloom.pages.widgets import messages

_TITLE_WORDS = 6


def take(source: InputText) -> None:
    """Open a document, adding it with the model's suggestions if it is not there yet."""
    scores = scores_of(session.current_pipeline(), source)
    project = _project()
    if (number := project.find(scores.document)) is None:
        suggestions = _titled(_decoded(scores))
        draft = Draft(suggestions, bundle_scheme(session.current_pipeline().bundle))
        ((number, _),) = project.add([draft], place.annotator())
    _open(number)


def suggest(project: Project, document: int, annotator: str) -> None:
    pipeline = session.current_pipeline()

    def predict(given: Document, keep_mentions: bool) -> Document:
        # The text is in a project by now, so its scores may be kept on disk.
        return _decoded(
            scores_of(pipeline, InputText(given, sample=True, keep_mentions=keep_mentions))
        )

    draft = project.draft(document, annotator)
    renewed = replace(
        draft, suggestions=suggest_again(draft, predict), scheme=bundle_scheme(pipeline.bundle)
    )
    project.suggest(document, annotator, renewed)


def show_adding() -> None:
    st.caption("A text is written to the project's file once you add it, and not before.")
    pasted, uploaded = st.columns([3, 2], gap="large")
    with pasted, messages.plain_errors():
        _paste()
    with uploaded, messages.plain_errors():
        source = session.current_source()
        st.caption("From Explore" if source else "A sample")
        source = source or _sample()
        messages.quote(_opening(source.document.text, 30) + " …")
        if st.button("Annotate this document", icon=":material/edit_note:"):
            take(source)
            st.rerun()
        _upload()


def _sample() -> InputText:
    domain = session.current_pipeline().bundle.labels.name
    fitting = (sample for sample in samples() if sample.model == domain)
    return InputText(next(fitting, samples()[0]).document, sample=True)


def _paste() -> None:
    with st.form("annotate.paste", border=False):
        text = st.text_area("Paste a text", height=260)
        with st.container(horizontal=True):
            title = st.text_input("Title", placeholder="Its first words")
            date = st.text_input("Date", placeholder="YYYY-MM-DD")
        with st.container(horizontal=True):
            helped = st.form_submit_button("Add with suggestions", type="primary")
            blank = st.form_submit_button("Add blank")
    if not (helped or blank):
        return
    if not text.strip():
        raise TimeloomError("Paste a text first.")
    document = _titled(Document(text, title.strip() or Document.id, date.strip() or None))
    draft = Draft(document, bundle_scheme(session.current_pipeline().bundle))
    ((number, _),) = _project().add([draft], place.annotator())
    _open(number)
    st.session_state["annotate.suggest"] = helped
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
        documents = read_uploads({file.name: file.getvalue() for file in files})
        if added := _project().add(map(import_draft, documents), place.annotator()):
            _open(added[0][0])
            st.rerun()


def _decoded(scores: Scores) -> Document:
    decoded = session.current_pipeline().solve(scores, session.current_settings())
    return as_suggestions(decoded.document, scores)


def _project() -> Project:
    project = place.open_project(create=True)
    assert project is not None
    return project


def _open(document: int) -> None:
    place.go("document", document)
    place.go("view", "Text")


def _titled(document: Document) -> Document:
    if document.id != Document.id:
        return document
    return replace(document, id=_opening(document.text, _TITLE_WORDS) or document.id)


def _opening(text: str, words: int) -> str:
    return " ".join(text[: 12 * words].split()[:words])
