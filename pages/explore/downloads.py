"""Offer the result as a file, in any format that Timeloom writes."""

from __future__ import annotations

from functools import partial

import streamlit as st

from timeloom.core.constraints.report import Report
from timeloom.core.document import Document
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.formats.output import safe_stem
from timeloom.core.formats.registry import FORMATS, write_document
from timeloom.pages.explore.relations import relation_table
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.archive import as_one_file

_DIRECT = {
    "json": "JSON: everything",
    "csv": "CSV: one row an event",
    "html": "HTML: a page that works offline",
}
# These cannot hold everything, so the user first sees what would be left out.
_LOSSY = {name: entry.title for name, entry in FORMATS.items() if name not in _DIRECT}


def show_downloads(document: Document, report: Report) -> None:
    """A file is made when it is asked for, not on every move of a slider."""
    stem = safe_stem(document.id)
    button = partial(st.download_button, on_click="ignore", width="stretch")
    menu = st.popover("Download", key="explore.downloads")
    with menu, st.container(width=320, gap="xsmall"):
        for format_, title in _DIRECT.items():
            button(title, partial(_content, document, format_), stem + FORMATS[format_].written[0])
        if document.relations:
            relations = partial(_relations_csv, document, report)
            button("CSV: one row a pair", relations, f"{stem}-relations.csv")
        other = st.segmented_control(
            "For other tools", list(_LOSSY), format_func=_LOSSY.__getitem__, key="explore.format"
        )
        with messages.plain_errors():
            if other:
                export = write_document(document, other)
                name, content = as_one_file(stem, export)
                button(f"Download {_LOSSY[other]}", content, name, type="primary")
                for warning in export.warnings:
                    messages.caption(warning)


def _content(document: Document, format_: str) -> bytes:
    return as_one_file("", write_document(document, format_))[1]


def _relations_csv(document: Document, report: Report) -> bytes:
    table = relation_table(document, report, None)
    rows = table.itertuples(index=False, name=None)
    # Without the byte-order mark, Excel misreads everything beyond ASCII.
    return table_to_csv(list(table.columns), rows).encode("utf-8-sig", errors="replace")
