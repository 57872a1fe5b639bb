"""Show what the search found, and the button that applies it."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from timeloom.core.charts.threshold import threshold_chart
from timeloom.core.constraints.settings_file import settings_to_json
from timeloom.core.evaluation.tables import Table
from timeloom.core.files.messages import counted
from timeloom.core.tuning import tables
from timeloom.core.tuning.adaptation import Adaptation
from timeloom.pages.state import session
from timeloom.pages.tune import charts
from timeloom.pages.tune.study import SelectionStudy, Study
from timeloom.pages.widgets import messages

_ROLES = {"Dev": "tuned on", "Test": "held out"}


def show_results(study: Study) -> None:
    _headline(study)
    left, right = st.columns([2, 3])
    with left:
        _table(tables.verdict_table(study.scores, study.measure))
        messages.caption(_remarks(study))
    with right:
        if isinstance(study.found, Adaptation):
            _show_adaptation(study.found, study.measure)
        elif study.found.tuning.selection.decisions:
            _table(tables.decisions_table(study.found.tuning.selection, study.measure))
        else:
            messages.info("No type pair has enough pairs. Lower the threshold, or add documents.")
    if isinstance(study.found, SelectionStudy):
        _show_selection(study.found, study)


def _show_adaptation(adaptation: Adaptation, measure: str) -> None:
    _table(tables.recipes_table(adaptation, measure))
    chosen = adaptation.best.settings.constraints
    priors = ", ".join(f"{item.relation} {item.prior:.0%}" for item in chosen)
    messages.caption(
        (f"The chosen priors, over all pairs of events: {priors}. " if chosen else "")
        + "Plain prior correction multiplies each score by your share of its label over the "
        "training data's. It is shown for comparison, and cannot be applied."
    )


def _show_selection(found: SelectionStudy, study: Study) -> None:
    selection, measure = found.tuning.selection, study.measure
    if not study.options.consistent and study.settings.consistent:
        messages.caption(
            "The search scores its trials before they are made consistent, so its steps and the "
            "charts below differ from the scores of the chosen settings."
        )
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
    with st.expander("Type pairs and the threshold"):
        _table(tables.candidates_table(selection))
    if study.settings.constraints:
        _gains(found, measure)
    if found.curve:
        st.subheader("Dev against test as the threshold is relaxed", anchor=False)
        st.vega_lite_chart(threshold_chart(found.curve, measure), width="stretch", height=320)
        st.caption(
            "Selection goes on past the dashed threshold, into rarer type pairs. Dev can only "
            "rise; where test stops following, the selection is fitting noise."
            + (
                ""
                if "Test" in study.scores
                else " There are too few documents here for a test set."
            )
        )


def _headline(study: Study) -> None:
    *scored, chosen, actions = st.columns([1, 1, 1.2, 1], vertical_alignment="center")
    for column, name in zip(scored, study.scores, strict=False):
        with column:
            _score(name, study)
    settings, options = study.settings, study.options
    chosen.metric(
        "Chosen",
        counted(len(settings.constraints), "constraint"),
        tables.step_sizes(settings) if settings.constraints else "none helps here",
        delta_color="off",
        delta_arrow="off",
        border=True,
    )
    simulated = "These settings suit the simulated bias, not the model." if options.bias else None
    refusal = simulated or (options.table and "These are for another model. Download them.")
    applied = not refusal and session.current_settings() == settings
    actions.button(
        "Applied" if applied else "Apply to all pages",
        type="primary" if study.scores["Dev"].gain > 0 else "secondary",
        icon=":material/check:" if applied else None,
        width="stretch",
        disabled=applied or bool(refusal),
        help=refusal or None,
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
        disabled=bool(simulated),
        help=simulated or "For `--settings` and the sidebar.",
        on_click="ignore",
    )
    if worse := [name.lower() for name, scores in study.scores.items() if scores.gain < 0]:
        messages.warning(f"Your current settings score higher on {' and '.join(worse)}.")


def _score(name: str, study: Study) -> None:
    scores, material = study.scores[name], study.material
    part = material.test if name == "Test" and material.test else material.dev
    moved = abs(scores.gain) >= 0.0005
    st.metric(
        f"{name} {study.measure}{' (simulated)' if study.options.bias else ''}",
        tables.percent(scores.chosen),
        f"{100 * scores.gain:+.1f}",
        delta_color="normal" if moved else "off",
        delta_arrow="auto" if moved else "off",
        delta_description=f"from {tables.percent(scores.current)} now",
        help=f"Micro F1 over the event pairs of {counted(len(part.scores), 'document')} "
        f"{_ROLES[name]}, with exactly the settings that Apply sets, against the sidebar's.",
        border=True,
    )


def _remarks(study: Study) -> str:
    name = list(study.scores)[-1]
    sentences = [study.scores[name].sentence(study.measure, _ROLES[name])]
    if study.material.dev.corpus.model_labelled:
        sentences.append("A model labelled these documents, so this is agreement, not accuracy.")
    return " ".join([*sentences, *study.material.notes])


def _gains(found: SelectionStudy, measure: str) -> None:
    st.subheader("Each constraint's share of the gain", anchor=False)
    charts.show_gains(found.tuning.effect, found.test_effect, measure)
    effects = {"Dev": found.tuning.effect, "Test": found.test_effect}
    shown = {name: effect for name, effect in effects.items() if effect}
    for tab, effect in zip(st.tabs(list(shown)), shown.values(), strict=True):
        with tab:
            _table(tables.effect_table(effect, measure))
    st.caption(
        "Before and after are the shares of the type pair that carry the label. A negative gap "
        "change means that the share moved towards its prior."
    )


def _table(table: Table) -> None:
    figures = {
        name: st.column_config.Column(alignment="right") for name in table.header[table.names :]
    }
    st.dataframe(
        pd.DataFrame(table.rows, columns=list(table.header)),
        hide_index=True,
        row_height=28,
        column_config=figures,
    )
