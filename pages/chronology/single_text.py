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
    document: Document, tools: DeltaGenerator, selected: str | None, on_open: Callable[[str], None]
) -> None:
    """Open the entry of the ``selected`` event. ``on_open`` gets the event of a clicked entry."""
    whole = remember(
        "explore.chronology", document, lambda: merge_documents([document]).chronology()
    )
    found = whole.without_repeats()
    main = found.main(_TOP)
    if len(main) < len(found) and not tools.toggle(f"All {len(found):,}", key="explore.entries"):
        found = main
    chosen = next((it for it in whole if selected in [own.event.id for own in it.mentions]), None)
    shown = {*found, chosen}
    entries = paged(whole.where(shown.__contains__).entries, "explore.entries-page", chosen)
    with st.container(gap=None):
        show_entries(
            entries,
            "explore-entries",
            lambda action: on_open(action["event"]),
            mode="read",
            selected=chosen,
        )
