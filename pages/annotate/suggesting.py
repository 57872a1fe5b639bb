"""Ask the model for suggestions on a project's document."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import (
    as_suggestions,
    bundle_scheme,
    holds_imported_labels,
    suggest_again,
)
from timeloom.core.document import Document
from timeloom.core.scores import Scores
from timeloom.pages.annotate import place
from timeloom.pages.state import session
from timeloom.pages.state.model_runs import InputText, scores_of
from timeloom.pages.widgets import messages

# Both outlast a run of the page, since any edit or change of tab starts another.
_WANTED, _ASKING = "annotate.suggest", "annotate.suggest-asking"


def want_suggestions(document: int, *, replacing: bool = False) -> None:
    """Unless ``replacing``, the visitor is asked first if labels from a file would be lost."""
    st.session_state.pop(_ASKING, None)
    st.session_state[_WANTED if replacing else _ASKING] = place.project_name(), document


def offer_suggestions(
    project: Project, document: int, annotator: str, notices: DeltaGenerator
) -> None:
    """Draw the button, and run the model once it is wanted."""
    state, here = st.session_state, (place.project_name(), document)
    if st.button(
        "Suggest",
        help="Run the sidebar's model on this document. Your decisions stay as they are.",
    ):
        want_suggestions(document)
    if state.get(_ASKING) == here and not holds_imported_labels(project.draft(document, annotator)):
        want_suggestions(document, replacing=True)
    if state.get(_ASKING) == here:
        with notices.container(horizontal=True, vertical_alignment="center"):
            messages.warning(
                "The unreviewed labels here may have come from a file. The model's would replace "
                "them, and that cannot be undone. Your decisions stay."
            )
            st.button("Replace them", on_click=lambda: want_suggestions(document, replacing=True))
            st.button("Keep them", type="primary", on_click=state.pop, args=(_ASKING, None))
    if state.get(_WANTED) == here:
        with notices, messages.plain_errors():
            _suggest(project, document, annotator)
        del state[_WANTED]


def decoded(scores: Scores) -> Document:
    solved = session.current_pipeline().solve(scores, session.current_settings())
    return as_suggestions(solved.document, scores)


def _suggest(project: Project, document: int, annotator: str) -> None:
    pipeline = session.current_pipeline()

    def predict(given: Document, keep_mentions: bool) -> Document:
        # The text is in a project by now, so its scores may be kept on disk.
        source = InputText(given, sample=True, keep_mentions=keep_mentions)
        return decoded(scores_of(pipeline, source))

    draft = project.draft(document, annotator)
    renewed = replace(
        draft, suggestions=suggest_again(draft, predict), scheme=bundle_scheme(pipeline.bundle)
    )
    project.suggest(document, annotator, renewed)
