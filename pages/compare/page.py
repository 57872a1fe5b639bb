"""Compare: the baseline beside the constrained prediction, with the constraints open to editing."""

from __future__ import annotations

from functools import partial

import streamlit as st

from timeloom.core.bundle import Bundle
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Solver
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.corpora.samples import COMPARE_SAMPLE
from timeloom.core.document import DCT, ROOT
from timeloom.core.relations.algebra import TREE
from timeloom.core.trees.report import TreeReport
from timeloom.pages.compare.charts import show_shares, show_trace
from timeloom.pages.compare.constraint_table import ConstraintTable
from timeloom.pages.compare.pairs import show_pairs
from timeloom.pages.compare.trees import show_disagreements, show_trees
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved, show_notes, show_summary, solve
from timeloom.pages.state.link import MAX_BIAS
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.sample_picker import chosen_sample, pick_sample, sample_source


def show() -> None:
    with st.container(gap=None):
        st.header("Compare", anchor=False)
        st.caption("See what the constraints change, and why. Edit them below the graphs.")
    bundle = session.current_pipeline().bundle
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        source = _pick_source()
        bias = _pick_bias(bundle)
    solved = None
    # A constraint that the model refuses must leave the table that can remove it.
    with st.container(), messages.plain_errors():
        solved = solve("compare", source, bias=bias, timeline=False)
        show_notes(solved)
    pairs, trees = st.tabs(["Pairs", "Trees"], key="compare.tab", on_change="rerun")
    if trees.open:
        with trees:
            _show_trees(bundle, solved)
    else:
        with pairs:
            _show_pairs(bundle, solved)


def _pick_source() -> InputText:
    own = session.current_source()
    offered = own is not None and not own.sample and bool(own.document.text.strip())
    if pick_sample("compared", COMPARE_SAMPLE, own_text=offered) and own:
        return own
    return sample_source(chosen_sample("compared", COMPARE_SAMPLE))


def _pick_bias(bundle: Bundle) -> Bias | None:
    def switch(on: bool) -> None:
        if on:
            session.choose("bias", Bias().factor)
        else:
            session.forget("bias")

    factor = session.choice("bias", None)
    favoured = Bias().favoured(bundle.labels)
    st.toggle(
        "Simulate a biased model",
        help=f"For demonstrations. Constraints mainly repair a model that says {favoured} too "
        "often, so this makes one, on the text and the reference pool alike. It reaches no "
        "download, no other page and no reported figure.",
        **controlled("compare.biased", factor is not None, switch),
    )
    if factor is None:
        return None
    st.slider(
        f"Odds of {favoured} multiplied by",
        1.0,
        MAX_BIAS,
        step=0.5,
        format="×%g",
        width=260,
        **controlled("compare.bias", factor, partial(session.choose, "bias")),
    )
    return Bias(factor)


def _show_pairs(bundle: Bundle, solved: Solved | None) -> None:
    if solved:
        show_summary(solved)
        if solved.scores.pairs is None:
            return
        if solved.decoded.document.relations:
            show_pairs(solved)
    table = ConstraintTable("constraints", ("Source", "Target"), bundle.priors, bundle.vocabulary())
    _show_constraints(table, solved.decoded.report if solved else None)
    if solved and solved.decoded.report.pairs:
        _show_optimality(solved.decoded.report)


def _show_trees(bundle: Bundle, solved: Solved | None) -> None:
    if solved and solved.decoded.document.mentions:
        show_trees(solved)
    if solved and solved.scores.tree is None:
        return
    counted = (name for triplet in bundle.tree_priors.counts for name in triplet[:2])
    types = tuple(dict.fromkeys((*bundle.event_types, *counted, "TIME", DCT, ROOT)))
    table = ConstraintTable(
        "tree_constraints", ("Child", "Parent"), bundle.tree_priors, Vocabulary(TREE.labels, types)
    )
    _show_constraints(table, solved.decoded.tree_report if solved else None)
    if solved and solved.scores.pairs is not None:
        show_disagreements(solved)


def _show_constraints(table: ConstraintTable, report: Report | TreeReport | None) -> None:
    st.subheader("Constraints", anchor=False)
    table.show(report.outcomes if report else ())
    with st.container():
        if report and report.outcomes:
            theta = session.current_settings().theta
            st.subheader("Prior against predicted share", anchor=False)
            show_shares(report.outcomes, theta, f"{table.option}.shares")
            st.subheader("Iteration by iteration", anchor=False)
            show_trace(report.outcomes, report.trace, theta, f"{table.option}.trace")


def _show_optimality(report: Report) -> None:
    # Finding the optimum runs an exact solver, which a slider should not wait for unasked.
    panel = st.expander("How far is this from the optimum?", key="compare.gap", on_change="rerun")
    if not panel.open:
        return
    figures = {
        "Objective": report.objective,
        "Dual bound": report.dual_bound,
        "Optimum": report.optimum,
        "Gap": report.gap,
    }
    for column, (name, value) in zip(panel.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, "none" if value is None else f"{value:,.2f}")
    panel.caption(
        "The objective sums the scores of the chosen labels, the pool's included (Han et al. 2020, "
        "Eq. 2). No labelling that meets the constraints scores above the dual bound. The gap is "
        "negative only if a constraint is not met."
        + (" The optimum leaves out consistency." if report.solver is Solver.LAGRANGIAN else "")
    )
