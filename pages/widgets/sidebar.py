"""The model and its settings, the same on every page."""

from __future__ import annotations

from functools import partial
from typing import Any

import streamlit as st

from timeloom.core.bundle import Bundle, available_bundles
from timeloom.core.constraints.settings import Scope, Settings, Solver, TreeDecoder
from timeloom.core.constraints.settings_file import settings_from_json, settings_to_json
from timeloom.core.errors import TimeloomError
from timeloom.pages.state import session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_SCOPES = {Scope.REFERENCE: "Text and reference pool", Scope.INPUT: "Input alone"}
_SOLVERS = {
    Solver.LAGRANGIAN: "Lagrangian (Algorithm 1)",
    Solver.HIGHS: "Exact, on HiGHS",
    Solver.GUROBI: "Exact, on Gurobi",
}
_DECODERS = {TreeDecoder.EXACT: "Exact", TreeDecoder.INCREMENTAL: "Incremental (Ross et al.)"}


def show_sidebar() -> None:
    with st.sidebar:
        with st.container():
            for error in session.take_errors():
                messages.warning(error)
        st.selectbox(
            "Model",
            list(available_bundles()),
            help="**news** suits most prose, and **clinical** case histories. Those named **han** "
            "and **ross** are the two papers' own architectures, for comparison.",
            **controlled("sidebar.model", session.current_model(), session.choose_model),
        )
        bundle, settings = session.current_pipeline().bundle, session.current_settings()
        _constraint_set(bundle, settings)
        _steps(settings)
        _solving(settings)
        _more(settings)


def _setting(settings: Settings, name: str) -> dict[str, Any]:
    return controlled(f"sidebar.{name}", getattr(settings, name), partial(session.choose, name))


def _constraint_set(bundle: Bundle, settings: Settings) -> None:
    presets = {
        "Default": bundle.settings.constraints,
        "Paper": session.paper_constraints(bundle),
        "None": (),
    }
    # Two presets may hold the same constraints: keep showing the one that was clicked.
    order = [st.session_state.get("sidebar.preset"), *presets]
    wanted = set(settings.constraints)
    shown = next((name for name in order if name in presets and set(presets[name]) == wanted), None)

    def choose(name: str | None) -> None:
        if name:
            session.choose("constraints", presets[name])
            session.forget("constraints_off")

    title = f"Constraints: {len(settings.constraints)}{'' if shown else ' of your own'}"
    if settings.tree_constraints:
        title += f", {len(settings.tree_constraints)} on the tree"
    st.segmented_control(
        title,
        list(presets),
        width="stretch",
        help="A constraint holds one label's share, among pairs of two event types, near its "
        "share in the training data. **Default** is the model's own set, and **Paper** the four "
        "of Han et al. 2020. Edit them on Compare.",
        **controlled("sidebar.preset", shown, choose),
    )


def _steps(settings: Settings) -> None:
    exact = settings.solver is not Solver.LAGRANGIAN
    unused = " The exact solvers do not use it."
    for name, label, low, high, step, explanation in (
        ("alpha", "α, step size", 0.0, 10.0, 0.1, "How far a multiplier moves in one iteration."),
        ("gamma", "γ, step decay", 0.05, 1.0, 0.05, "What the step is multiplied by each time."),
        ("theta", "θ, tolerance", 0.0, 0.2, 0.005, "How far a share may lie from its prior."),
    ):
        value = float(getattr(settings, name))
        st.slider(
            label,
            # A link or a file may bring a value from beyond the usual range.
            min(low, value),
            max(high, value),
            step=step,
            format="%.3g",
            disabled=exact and name != "theta",
            help=explanation + (unused if name != "theta" else " Smaller is stricter."),
            **controlled(f"sidebar.{name}", value, partial(_choose_number, name)),
        )


def _choose_number(name: str, value: float) -> None:
    session.choose(name, round(value, 6))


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
