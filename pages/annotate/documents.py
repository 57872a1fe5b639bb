"""List a project's documents with their progress, and download, delete or train on them."""

from __future__ import annotations

import shlex

import pandas as pd
import streamlit as st

from timeloom.core.annotation.draft import Part
from timeloom.core.annotation.pair_states import DATES, PairStates, ReviewProgress
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.pages.annotate.downloads import show_downloads
from timeloom.pages.annotate.pickers import document_titles
from timeloom.pages.annotate.priors import show_priors
from timeloom.pages.state import access
from timeloom.pages.widgets import messages

_COLUMNS = {Part.MENTION: "Mentions", DATES: "Dates", Part.LINK: "Pairs", Part.EDGE: "Tree"}


def status(entry: ProjectEntry, annotator: str) -> str:
    if annotator in entry.done:
        return "done"
    return "in progress" if annotator in entry.revisions else "not started"


def show_documents(
    project: Project, entries: list[ProjectEntry], entry: ProjectEntry, annotator: str
) -> None:
    titles = document_titles(entries)
    rows = [
        {
            "Document": titles[item.number],
            "Date": item.date or "",
            "Status": status(item, annotator),
            **_progress(project, item, annotator),
            "Annotators": ", ".join(item.revisions),
        }
        for item in entries
    ]
    bar = st.column_config.ProgressColumn(min_value=0, max_value=100, format="%d%%", width=95)
    config = dict.fromkeys(_COLUMNS.values(), bar)
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=config)
    files, corpus = st.columns([5, 4], gap="large")
    with files, messages.plain_errors():
        st.subheader("Download", anchor=False)
        show_downloads(project, entry, annotator)
        _delete(project, entry)
    with corpus:
        st.subheader("Use as a corpus", anchor=False)
        st.caption("What you have reviewed is gold on Errors and Tune.")
        if not access.is_shared():
            st.caption("To train on it, run this. The new model then appears in the sidebar.")
            labels = project.draft(entry.number, annotator).scheme.labels.name
            command = f"timeloom train --from {labels} --corpus {shlex.quote(str(project.path))}"
            st.code(command, language=None, wrap_lines=True)
        if st.toggle("Count priors from this project"):
            show_priors(project)


def _progress(project: Project, entry: ProjectEntry, annotator: str) -> dict[str, int]:
    if annotator not in entry.revisions:
        return dict.fromkeys(_COLUMNS.values(), 0)
    known: dict[object, tuple[int, dict[str, ReviewProgress]]] = st.session_state.setdefault(
        "annotate.progress", {}
    )
    key, revision = (project.path, entry.number, annotator), entry.revisions[annotator]
    if key not in known or known[key][0] != revision:
        known[key] = revision, PairStates(project.draft(entry.number, annotator)).progress()
    tallies = known[key][1]
    return {
        title: 100 * tallies[part].settled // max(tallies[part].total, 1)
        for part, title in _COLUMNS.items()
    }


def _delete(project: Project, entry: ProjectEntry) -> None:
    with st.popover(
        "Delete this document…", icon=":material/delete:", key=f"annotate.delete.{entry.number}"
    ):
        messages.warning(
            f"This erases the text of “{entry.id}”, everyone's work on it and its cached scores. "
            "It cannot be undone."
        )
        if st.button("Delete for good", type="primary", key=f"annotate.erase.{entry.number}"):
            project.delete(entry.number)
            st.rerun()
