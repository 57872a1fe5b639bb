"""What the selection found, and the button that applies it."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from timeloom.core.constraints.settings_file import settings_to_json
from timeloom.core.evaluation.tables import Table
from timeloom.core.files.messages import counted
from timeloom.core.tuning import tables
from timeloom.core.tuning.analysis import Effect
from timeloom.core.tuning.procedure import verdict_sentence
from timeloom.pages.state import session
from timeloom.pages.tune import charts
from timeloom.pages.tune.study import Study
from timeloom.pages.widgets import messages


def show_results(study: Study) -> None:
    _headline(study)
    selection, measure = study.tuning.selection, study.measure
    if selection.cells:
        st.subheader("The α × γ × θ grid", anchor=False)
        charts.show_grid(selection, measure)
        tried = selection.cells[0].settings.constraints
        st.caption(
            f"Dev {measure} with "
            + ("the selected" if study.settings.constraints else "the rejected")
            + f" constraint{'s' * (len(tried) > 1)}. Blue is above the baseline's "
            f"{tables.percent(selection.start.f1)} and orange below it. A frame marks the choice, "
            "and a star a run that did not converge, which is never chosen."
        )
    st.subheader("Selection steps", anchor=False)
    if selection.decisions:
        _table(tables.decisions_table(selection, measure))
    else:
        messages.info("No type pair has enough pairs. Lower the threshold, or add documents.")
    with st.expander("Type pairs and the threshold"):
        _table(tables.candidates_table(selection))
    if study.settings.constraints:
        _gains(study)
    if study.curve:
        st.subheader("Dev against test as the threshold is relaxed", anchor=False)
        charts.show_curve(study.curve, measure)
        st.caption(
            "Selection goes on past the dashed threshold, into rarer type pairs. Dev can only "
            "rise; where test stops following, the selection is fitting noise."
            + ("" if study.test else " There are too few documents here for a test set.")
        )


def _headline(study: Study) -> None:
    dev, test, chosen, actions = st.columns([1, 1, 1.3, 1.1], vertical_alignment="center")
    with dev:
        _score("Dev", study, study.tuning.effect, len(study.dev.documents), "tuned on")
    if study.test and study.test_effect:
        with test:
            _score("Test", study, study.test_effect, len(study.test.documents), "held out")
    settings = study.settings
    chosen.metric(
        "Selected",
        counted(len(settings.constraints), "constraint"),
        tables.step_sizes(settings) if settings.constraints else "none helps here",
        delta_color="off",
        delta_arrow="off",
        border=True,
    )
    applied = session.current_settings() == settings
    actions.button(
        "Applied" if applied else "Apply to all pages",
        type="primary",
        icon=":material/check:" if applied else None,
        width="stretch",
        disabled=applied or study.imported,
        help="These settings are for another model. Download them." if study.imported else None,
        on_click=session.apply_settings,
        args=(settings,),
        key="tune.apply",
    )
    actions.download_button(
        "Download settings",
        settings_to_json(settings),
        "settings.json",
        "application/json",
        width="stretch",
        disabled=study.bias is not None,
        help="Not while a bias is simulated."
        if study.bias
        else "For `--settings` and the sidebar.",
        on_click="ignore",
    )
    sentences = [verdict_sentence(study.tuning, study.measure)]
    if effect := study.test_effect if settings.constraints else None:
        changes = effect.discordance
        sentences.append(
            f"On the held-out ones: {changes.fixed:,} fixed, {changes.broken:,} broken "
            f"(McNemar p = {changes.p_value:.2g})"
            + ("." if effect.converged else ", and Algorithm 1 did not converge.")
        )
    if study.dev.model_labelled:
        sentences.append("A model labelled these documents, so this is agreement, not accuracy.")
    messages.caption(" ".join(sentences))


def _score(name: str, study: Study, effect: Effect, documents: int, role: str) -> None:
    st.metric(
        f"{name} {study.measure}{' (simulated)' if study.bias else ''}",
        tables.percent(effect.after.f1),
        f"{100 * effect.gain:+.1f}",
        delta_color="normal" if abs(effect.gain) >= 0.0005 else "off",
        delta_arrow="auto" if abs(effect.gain) >= 0.0005 else "off",
        delta_description=f"from {tables.percent(effect.before.f1)}",
        help=f"Micro F1 over the event pairs of {counted(documents, 'document')} {role}, in the "
        "sidebar's scope. The labels are made consistent only if you ask for that under More.",
        border=True,
    )


def _gains(study: Study) -> None:
    st.subheader("Each constraint's share of the gain", anchor=False)
    charts.show_gains(study.tuning.effect, study.test_effect, study.measure)
    effects = {"Dev": study.tuning.effect, "Test": study.test_effect}
    shown = {name: effect for name, effect in effects.items() if effect}
    for tab, effect in zip(st.tabs(list(shown)), shown.values(), strict=True):
        with tab:
            _table(tables.effect_table(effect, study.measure))
    st.caption(
        "Before and after are the shares of the type pair that carry the label. A negative gap "
        "change means that the share moved towards its prior."
    )


def _table(table: Table) -> None:
    figures = {
        name: st.column_config.Column(alignment="right") for name in table.header[table.names :]
    }
    st.dataframe(
        pd.DataFrame(table.rows, columns=list(table.header)), hide_index=True, column_config=figures
    )
