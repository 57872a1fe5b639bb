"""Show each share against its prior, and how far the answer is from the optimum."""

from __future__ import annotations

import streamlit as st

from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Solver
from timeloom.pages.compare.charts import show_share_chart
from timeloom.pages.compare.place import ComparePlace
from timeloom.pages.state.decoding import Solved
from timeloom.pages.widgets import messages


def show_shares(solved: Solved, place: ComparePlace) -> None:
    report = solved.decoded.report
    if not report.pairs:
        return
    with st.container(gap="xsmall", key="compare-detail"):
        show_share_chart(report.outcomes, report.theta)
        _show_optimality(report)


def _show_optimality(report: Report) -> None:
    # Finding the optimum runs an exact solver, which a slider should not wait for unasked.
    if not st.toggle("Measure the distance from the optimum", key="compare.gap"):
        return
    figures = {
        "Objective": report.objective,
        "dual bound": report.dual_bound,
        "optimum": report.optimum,
        "gap": report.gap,
    }
    told = (f"{name} {'none' if n is None else f'{n:,.2f}'}" for name, n in figures.items())
    messages.info(f"{', '.join(told)}.")
    messages.caption(
        "The objective sums the scores of the chosen labels, the pool's included (Han et al. 2020, "
        "Eq. 2). No labelling that meets the constraints scores above the dual bound. The gap is "
        "negative only if a constraint is not met."
        + (" The optimum leaves out consistency." if report.solver is Solver.LAGRANGIAN else "")
    )
