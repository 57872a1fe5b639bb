"""Show the chronology of one text, for Explore."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.chronology.build import merge_documents
from timeloom.core.document import Document
from timeloom.pages.chronology.entry_list import paged, show_entries
from timeloom.pages.state.memo import remember

_TOP = 20


def show_chronology(
    document: Document, tools: DeltaGenerator, on_open: Callable[[str], None]
) -> None:
    """``on_open`` gets the id of the event whose entry was opened."""
    found = remember(
        "explore.chronology",
        document,
        lambda: merge_documents([document]).chronology().without_repeats(),
    )
    main = found.main(_TOP)
    if len(main) < len(found) and not tools.toggle(f"All {len(found):,}", key="explore.entries"):
        found = main
    entries = paged(found.entries, "explore.entries-page")
    with st.container(gap=None):
        show_entries(
            entries, "explore-entries", lambda action: on_open(action["event"]), mode="read"
        )
