"""Errors: two systems on a labelled set, from their scores down to the sentences."""

from __future__ import annotations

from pathlib import Path

import streamlit as st

from timeloom.pages.errors.explorer import show_explorer
from timeloom.pages.errors.overview import show_overview
from timeloom.pages.errors.systems import pick_systems, study
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.labelled_set import pick_labelled_set


def show() -> None:
    st.html(Path(__file__).parent / "study.css")
    st.header("Errors", anchor=False)
    st.caption("Score two systems on labelled text, then read the sentences behind any number.")
    first, *others = st.columns([3, 2.4, 2.4, 2])
    notices, corpus = st.container(), None
    with first, messages.plain_errors(notices):
        corpus = pick_labelled_set("errors")
    choices, gold_mentions = pick_systems(others)
    with notices:
        found = study(corpus, choices, gold_mentions)
    if found:
        show_overview(*found)
        show_explorer(*found)
