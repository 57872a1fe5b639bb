"""Download a document or a whole project, in any format and version."""

from __future__ import annotations

from collections.abc import Iterator

import streamlit as st

from timeloom.core.annotation.store.archive import NOTES, json_lines, zip_archive
from timeloom.core.annotation.store.export import export_document
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.document import Document
from timeloom.core.formats.output import safe_stem
from timeloom.core.formats.registry import FORMATS, write_document
from timeloom.pages.annotate import place
from timeloom.pages.state import access
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.archive import as_one_file


def show_downloads(project: Project, entry: ProjectEntry, annotator: str) -> None:
    """A file is made when it is asked for, so a tab that was left open gives what is there now."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        format_ = st.selectbox(
            "Format",
            sorted(FORMATS, key=lambda name: name != "json"),
            format_func=lambda name: FORMATS[name].title,
            key="annotate.format",
            width=120,
        )
        version = st.segmented_control(
            "Version",
            ("Yours", "Settled"),
            default="Yours" if annotator in entry.revisions else "Settled",
            required=True,
            key="annotate.version",
            help="Settled is everyone's work together, without what is still to settle.",
        )
        suggestions = st.toggle("With suggestions", True, key="annotate.with-suggestions")

    def document(number: int) -> Document:
        whose = annotator if version == "Yours" else None
        return export_document(project, number, whose, reviewed_only=not suggestions)

    def one() -> bytes:
        return as_one_file(stem, write_document(document(entry.number), format_))[1]

    def documents() -> Iterator[Document]:
        return (document(item.number) for item in project.entries())

    def every() -> bytes:
        return json_lines(documents()) if format_ == "json" else zip_archive(documents(), format_)

    stem, name = safe_stem(entry.id), place.project_name()
    whole = "project" if access.is_private(name) else safe_stem(project.path.stem)
    whole += ".jsonl" if format_ == "json" else f"-{format_}.zip"
    buttons = st.container(horizontal=True)
    with messages.plain_errors():
        export = write_document(shown := document(entry.number), format_)
        buttons.download_button(
            "Download this document", one, as_one_file(stem, export)[0], on_click="ignore"
        )
        for remark in (*shown.notes, *export.warnings):
            messages.caption(remark)
    buttons.download_button(
        "Download the whole project",
        every,
        whole,
        on_click="ignore",
    )
    if format_ != "json":
        st.caption(f"For the whole project, `{NOTES}` in the archive says what was left out.")
