"""Show Tune: choose priors, constraints and α, γ and θ on a labelled set."""

from __future__ import annotations

import streamlit as st

from timeloom.pages.state import session
from timeloom.pages.tune.controls import pick_options
from timeloom.pages.tune.results import show_results
from timeloom.pages.tune.study import run_study
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.labelled_set import pick_labelled_set


def show() -> None:
    first, *others = st.columns([3.4, 2.4, 1.8, 1.2], vertical_alignment="bottom")
    notices, corpus = st.container(), None
    with first, messages.plain_errors(notices):
        corpus = pick_labelled_set("tune", allow_test=False)
    options = pick_options(others)
    with notices:
        if notice := session.current_pipeline().bundle.notice:
            messages.warning(notice)
        study = run_study(corpus, options) if corpus else None
    if study:
        show_results(study)
