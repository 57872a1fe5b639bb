"""Pick the method and its rules, the simulated bias, and whose scores are tuned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.settings import Method
from timeloom.core.score_tables.table import ScoreTable, score_table_from_bytes
from timeloom.core.tuning.selection import SelectionRules
from timeloom.pages.state import session
from timeloom.pages.state.link import MAX_BIAS
from timeloom.pages.state.memo import remember

_ADAPT = "adapt"
_METHODS = {
    _ADAPT: "Adapt to my labels",
    Method.GREEDY.value: "Greedy selection",
    Method.STABLE.value: "Stability and gap",
}


@dataclass(frozen=True)
class Options:
    rules: SelectionRules | None  # None adapts the model to the labels
    consistent: bool
    own_priors: bool
    bias: Bias | None
    table: ScoreTable | None


def pick_options(columns: Sequence[DeltaGenerator]) -> Options:
    linked = st.query_params.get("method")
    st.session_state.setdefault("tune.method", linked if linked in _METHODS else _ADAPT)
    method = columns[0].selectbox(
        "Method",
        list(_METHODS),
        format_func=_METHODS.__getitem__,
        key="tune.method",
        persist_state="session",
        help="**Adapt** fits the model to the convention of these labels, with priors counted from "
        "them. The others are Han et al.'s, and keep the model's priors. **Greedy** adds the "
        "commonest type pairs one by one, and keeps each that does not lower the score. "
        "**Stability** takes every stable prior that the model misses by more than 0.1.",
    )
    session.write_place(method=None if method == _ADAPT else method)
    adapting = method == _ADAPT
    threshold = columns[1].number_input(
        "Threshold (%)",
        0.0,
        100.0,
        3.0,
        step=0.5,
        format="%.1f",
        disabled=adapting,
        key="tune.threshold",
        persist_state="session",
        help="A type pair is a candidate if it has at least this share of all event pairs.",
    )
    with columns[2].popover("More", width="stretch"):
        stability = st.number_input(
            "Stability bound",
            0.0,
            1.0,
            None,
            step=0.001,
            format="%.3f",
            placeholder="Two standard errors",
            disabled=method != Method.STABLE,
            key="tune.stability",
            persist_state="session",
            help="How far five folds of the training pairs may stray from a prior, on average.",
        )
        consistent = st.toggle(
            "Make each trial consistent (slow)",
            disabled=adapting,
            key="tune.consistent",
            persist_state="session",
        )
        own_priors = st.toggle(
            "Count the priors from this labelled set",
            disabled=adapting,
            key="tune.own_priors",
            persist_state="session",
            help="In place of the model's: from its train split, or else the documents tuned on.",
        )
        file = st.file_uploader(
            "Tune another model's scores",
            ["csv", "tsv", "json", "jsonl"],
            key="tune.scores",
            help="One row a pair: document, source, target, and p_LABEL or logit_LABEL for each "
            "label. With gold, source_type and target_type columns it needs no labelled set.",
        )
        bias = _pick_bias()
    table = None
    if file:
        table = remember(
            "tune.table", file.file_id, lambda: score_table_from_bytes(file.name, file.getvalue())
        )
    if adapting:
        return Options(None, False, False, bias, table)
    rules = SelectionRules(Method(method), threshold / 100, stability)
    return Options(rules, consistent, own_priors, bias, table)


def _pick_bias() -> Bias | None:
    if not st.toggle(
        "Simulate a biased model",
        key="tune.biased",
        help="For demonstrations. Constraints mainly repair a model that favours one label, so "
        "this multiplies that label's odds. It reaches no other page.",
    ):
        return None
    factor = st.slider(
        "Odds multiplied by",
        1.0,
        MAX_BIAS,
        Bias().factor,
        step=0.5,
        format="×%g",
        label_visibility="collapsed",
        key="tune.bias",
    )
    return Bias(factor)
