"""Show the model and its settings, the same on every page."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from timeloom.core.bundle import Bundle
from timeloom.core.constraints.presets import paper_preset
from timeloom.core.constraints.settings import Reference, Scope, Settings, Solver, TreeDecoder
from timeloom.core.constraints.settings_file import settings_from_json, settings_to_json
from timeloom.core.errors import TimeloomError
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.live import Slider, show_sliders

_SCOPES = {Scope.REFERENCE: "Text and reference pool", Scope.INPUT: "Input alone"}
_SOLVERS = {
    Solver.LAGRANGIAN: "Lagrangian (Algorithm 1)",
    Solver.HIGHS: "Exact, on HiGHS",
    Solver.GUROBI: "Exact, on Gurobi",
}
_REFERENCES = {
    Reference.AUTO: "Let each sentence decide",
    Reference.NEWS: "The document’s date (news)",
    Reference.HISTORY: "The last date told (history)",
}
_UNUSED = "The exact solvers do not use it."
# The label, the least and greatest value, the step and the help.
_STEPS = {
    "alpha": ("α, step size", 0.0, 10.0, 0.05, f"How far a multiplier moves at once. {_UNUSED}"),
    "gamma": (
        "γ, step decay",
        0.05,
        1.0,
        0.05,
        f"The factor by which each step shrinks. {_UNUSED}",
    ),
    "theta": ("θ, tolerance", 0.0, 0.2, 0.005, "How far a share may lie from its prior."),
}
_DECODERS = {TreeDecoder.EXACT: "Exact", TreeDecoder.INCREMENTAL: "Incremental (Ross et al.)"}


def show_sidebar() -> None:
    with st.sidebar:
        with st.container():
            for error in session.take_errors():
                messages.warning(error)
        st.selectbox(
            "Model",
            list(session.models()),
            help="**news** suits most prose, and **clinical** case histories. Those named **han** "
            "and **ross** are the two papers' own architectures, for comparison.",
            **controlled("sidebar.model", session.current_model(), session.choose_model),
        )
        bundle, settings = session.current_pipeline().bundle, session.current_settings()
        _constraint_set(bundle, settings)
        _steps()
        _solving(settings)
        _more(settings)


def _setting(settings: Settings, name: str) -> dict[str, Any]:
    return controlled(f"sidebar.{name}", getattr(settings, name), partial(session.choose, name))


def _constraint_set(bundle: Bundle, settings: Settings) -> None:
    presets = {
        "Default": bundle.settings,
        "Paper": remember(
            "paper", bundle, lambda: paper_preset(bundle.labels, bundle.priors, bundle.pool)
        ),
        "None": replace(settings, constraints=()),
    }
    # Two presets may hold the same constraints: keep showing the one that was clicked.
    order = [st.session_state.get("sidebar.preset"), *presets]
    wanted = set(settings.constraints)
    shown = next((n for n in order if n in presets and set(presets[n].constraints) == wanted), None)

    def choose(clicked: str | None) -> None:
        # A click on the chosen preset unselects it, and is taken to ask for it afresh.
        if name := clicked or shown:
            session.forget("constraints", "constraints_off", *_STEPS)
            for option in ("constraints", *_STEPS):
                if (value := getattr(presets[name], option)) != getattr(bundle.settings, option):
                    session.choose(option, value)

    title = f"Constraints: {len(settings.constraints)}{'' if shown else ' of your own'}"
    if settings.tree_constraints:
        title += f", {len(settings.tree_constraints)} on the tree"
    st.segmented_control(
        title,
        list(presets),
        width="stretch",
        help="A constraint holds one label's share, among pairs of two event types, near its "
        "share in the training data. **Default** is the model's own set, and **Paper** the four "
        "of Han et al. 2020. Each brings its own α, γ and θ. Edit them on Compare.",
        **controlled("sidebar.preset", shown, choose),
    )


@st.fragment
def _steps() -> None:
    settings = session.current_settings()
    sliders = []
    for name, (label, low, high, step, explanation) in _STEPS.items():
        value = float(getattr(settings, name))
        unused = settings.solver is not Solver.LAGRANGIAN and name != "theta"
        # A link or a file may bring a value from beyond the usual range.
        limits = min(low, value), max(high, value)
        sliders.append(Slider(name, label, value, *limits, step, explanation, unused))
    show_sliders("sidebar-steps", sliders, session.choose)


def _solving(settings: Settings) -> None:
    st.selectbox(
        "Scope",
        list(_SCOPES),
        format_func=_SCOPES.__getitem__,
        help="Where shares are counted. A ratio over a short text means little, so by default the "
        "text joins the model's reference pool. Alone, a constraint needs 20 pairs.",
        **_setting(settings, "scope"),
    )
    st.selectbox(
        "Solver", list(_SOLVERS), format_func=_SOLVERS.__getitem__, **_setting(settings, "solver")
    )
    st.toggle(
        "Consistent labels",
        help="No label contradicts another, and a pair takes the label that the others entail. "
        "Off gives the setting of Han et al. 2020.",
        **_setting(settings, "consistent"),
    )


def _more(settings: Settings) -> None:
    with st.expander("More settings"):
        st.toggle(
            "Day-first dates",
            help="Read 03/04/2020 as 3 April, not 4 March.",
            **_setting(settings, "day_first"),
        )
        st.selectbox(
            "Count dates from",
            list(_REFERENCES),
            format_func=_REFERENCES.__getitem__,
            help="What gives the year of “on 4 May”, or the week of “on Tuesday”.",
            **_setting(settings, "reference"),
        )
        st.selectbox(
            "Tree decoder",
            list(_DECODERS),
            format_func=_DECODERS.__getitem__,
            **_setting(settings, "tree_decoder"),
        )
        st.number_input(
            "Most iterations", 1, max(200, settings.iterations), **_setting(settings, "iterations")
        )
        st.file_uploader(
            "Load a settings file",
            type="json",
            key="sidebar.file",
            on_change=_load_settings,
            help="As `timeloom tune` writes it, or the button below.",
        )
        st.download_button(
            "Save settings",
            settings_to_json(settings),
            "settings.json",
            "application/json",
            on_click="ignore",
            width="stretch",
        )
    st.button("Reset settings", on_click=session.reset_settings, type="tertiary")


def _load_settings() -> None:
    if upload := st.session_state["sidebar.file"]:
        defaults = session.current_pipeline().bundle.settings
        try:
            session.apply_settings(settings_from_json(upload.getvalue(), upload.name, defaults))
        except TimeloomError as error:
            session.report_error(str(error))
