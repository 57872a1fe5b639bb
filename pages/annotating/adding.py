"""Putting documents into a project, and asking the model for suggestions."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from timeloom.core.annotation.intake import (
    as_suggestions,
    bundle_scheme,
    import_sheet,
    suggest_again,
)
from timeloom.core.annotation.sheet import Sheet
from timeloom.core.decode import decode
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import UPLOAD_TYPES, read_uploads
from timeloom.core.scores import Scores
from timeloom.core.store.project import Project
from timeloom.pages.annotating import place
from timeloom.pages.widgets import messages, session
from timeloom.pages.widgets.scoring import Source, scores_of
from timeloom.sample_docs.catalogue import samples

_TITLE_WORDS = 6


def take(source: Source) -> None:
    """Open a document, adding it with the model's suggestions if it is not there yet."""
    scores = scores_of(session.current_scorer(), source)
    project = _project()
    if (number := project.find(scores.document)) is None:
        suggestions = _titled(_decoded(scores))
        sheet = Sheet(suggestions, bundle_scheme(session.current_scorer().bundle))
        ((number, _),) = project.add([sheet], place.annotator())
    _open(number)


def suggest(project: Project, document: int, annotator: str) -> None:
    scorer = session.current_scorer()

    def predict(given: Document, keep_mentions: bool) -> Document:
        # The text is in a project by now, so its scores may be kept on disk.
        return _decoded(scores_of(scorer, Source(given, sample=True, keep_mentions=keep_mentions)))

    sheet = project.sheet(document, annotator)
    renewed = replace(
        sheet, suggestions=suggest_again(sheet, predict), scheme=bundle_scheme(scorer.bundle)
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


def _sample() -> Source:
    domain = session.current_scorer().bundle.labels.name
    fitting = (sample for sample in samples() if sample.model == domain)
    return Source(next(fitting, samples()[0]).document, sample=True)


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
    sheet = Sheet(document, bundle_scheme(session.current_scorer().bundle))
    ((number, _),) = _project().add([sheet], place.annotator())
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
        if added := _project().add(map(import_sheet, documents), place.annotator()):
            _open(added[0][0])
            st.rerun()


def _decoded(scores: Scores) -> Document:
    bundle = session.current_scorer().bundle
    return as_suggestions(decode(scores, bundle, session.current_settings()).document, scores)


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
