"""A project's documents: how far each has come, and exporting, dating and deleting them."""

from __future__ import annotations

import json
import shlex
from functools import partial

import pandas as pd
import streamlit as st

from timeloom.core.annotation.draft import Part
from timeloom.core.annotation.pair_states import DATES, PairStates, ReviewProgress
from timeloom.core.annotation.store.export import export_documents, export_draft
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.annotation.typed_values import typed_day
from timeloom.core.formats.output import safe_stem
from timeloom.core.formats.registry import FORMATS, write_document
from timeloom.pages.annotate.priors import show_priors
from timeloom.pages.explore.downloads import as_one_file
from timeloom.pages.widgets import messages

_COLUMNS = {Part.MENTION: "Mentions", DATES: "Dates", Part.LINK: "Pairs", Part.EDGE: "Tree"}


def status(entry: ProjectEntry, annotator: str) -> str:
    if annotator in entry.done:
        return "done"
    return "in progress" if annotator in entry.revisions else "not started"


def show_documents(
    project: Project, entries: list[ProjectEntry], entry: ProjectEntry, annotator: str
) -> None:
    rows = [
        {
            "Document": item.id,
            "Date": item.date or "",
            "Status": status(item, annotator),
            **_progress(project, item, annotator),
            "Annotators": ", ".join(item.revisions),
        }
        for item in entries
    ]
    bar = st.column_config.ProgressColumn(min_value=0, max_value=100, format="%d%%")
    config = dict.fromkeys(_COLUMNS.values(), bar)
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=config)
    this, whole = st.columns(2, gap="large")
    with this, messages.plain_errors():
        st.subheader(messages.literal(entry.id), anchor=False)
        _download(project, entry, annotator)
        _date(project, entry)
        _delete(project, entry)
    with whole:
        st.subheader("The whole project", anchor=False)
        lines = partial(_json_lines, project)
        name = f"{project.path.stem}.jsonl"
        st.download_button("Download JSON Lines", lines, name, icon=":material/download:")
        st.caption(
            "What you have reviewed is gold on Errors and Tune. To train on it, run this; the new "
            "model then appears in the sidebar."
        )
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
    return {
        _COLUMNS[part]: 100 * tally.settled // max(tally.total, 1)
        for part, tally in known[key][1].items()
    }


def _download(project: Project, entry: ProjectEntry, annotator: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox("Format", list(FORMATS), key="annotate.format", width=170)
        export = write_document(export_draft(project.draft(entry.number, annotator)), chosen)
        name, data = as_one_file(safe_stem(entry.id), export)
        st.download_button("Download your version", data, name, icon=":material/download:")
    for warning in export.warnings:
        messages.caption(warning)


def _date(project: Project, entry: ProjectEntry) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"annotate.date.{project.path}.{entry.number}.{entry.date}"
        date = st.text_input("Date", entry.date or "", placeholder="YYYY-MM-DD", key=key, width=170)
        wanted = st.button("Set the date", help="Then Suggest again, for new values of its times.")
    if wanted:
        project.set_date(entry.number, entry.date, typed_day(date) if date.strip() else None)
        st.rerun()


def _delete(project: Project, entry: ProjectEntry) -> None:
    with st.popover("Delete…", icon=":material/delete:", key=f"annotate.delete.{entry.number}"):
        messages.warning(
            f"This erases the text of “{entry.id}”, everyone's work on it and its cached scores. "
            "It cannot be undone."
        )
        if st.button("Delete for good", type="primary", key=f"annotate.erase.{entry.number}"):
            project.delete(entry.number)
            st.rerun()


def _json_lines(project: Project) -> bytes:
    documents = export_documents(project)
    return b"".join(json.dumps(item.to_dict()).encode() + b"\n" for item in documents)
