"""List the changed labels, at the end or at any iteration, and show the reason for one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

import streamlit as st

from timeloom.core.constraints.pair_rows import pair_rows
from timeloom.core.constraints.replay import replay
from timeloom.core.constraints.report import Cause, Change
from timeloom.core.document import DCT, Document
from timeloom.core.files.messages import counted
from timeloom.core.relations.closure import Link
from timeloom.core.render.change_arcs import arcs_html
from timeloom.core.render.palette import label_colour
from timeloom.core.timeline.phrases import shorten
from timeloom.pages.compare.charts import show_trace
from timeloom.pages.compare.listing import ListedChange, show_list
from timeloom.pages.compare.offer import show_offer
from timeloom.pages.compare.place import ComparePlace, pair_id
from timeloom.pages.state.decoding import Solved
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.live import Slider, show_sliders
from timeloom.pages.widgets.mentions import show_sentences

_NONE_BY = {
    Cause.CONSTRAINT: "The constraints changed no label. Lower θ, or drag a prior above.",
    Cause.CONSISTENCY: "No label had to change to agree with the others.",
}


def show_changes(solved: Solved, place: ComparePlace) -> None:
    if solved.scores.pairs is None:
        return
    cause = Cause.CONSISTENCY if place.cause == Cause.CONSISTENCY else Cause.CONSTRAINT
    # Always there, so that an offer does not remount the list below it.
    with st.container(key="compare-above"):
        preview = show_offer(solved) if cause is Cause.CONSTRAINT else None
    decoded = preview or solved.decoded
    document = decoded.document
    # Between events first: they are what a reader of a timeline looks for.
    changes = sorted(decoded.report.changed_by(cause), key=lambda change: change.target == DCT)
    listed = {pair_id(item.source, item.target): item for item in changes}
    selected = place.selected if place.selected in listed else next(iter(listed), None)
    panes = st.container(horizontal=True, gap="xsmall", key="compare-panes")
    with panes.container(gap="xsmall"):
        st.segmented_control(
            "Changed by",
            [item.value for item in _NONE_BY],
            format_func=lambda name: (
                "By constraints" if name == Cause.CONSTRAINT else "By consistency"
            ),
            required=True,
            width="stretch",
            label_visibility="collapsed",
            **controlled("compare.cause", cause.value, partial(setattr, place, "cause")),
        )
        rows = (_row(document, item) for item in listed.values())
        show_list("compare-list", rows, len(listed), selected, place.select, empty=_NONE_BY[cause])
    with panes.container(gap="xsmall", key="compare-detail"):
        if selected:
            _show_change(document, listed[selected])


def show_iterations(solved: Solved, place: ComparePlace) -> None:
    document, report, scores = solved.decoded.document, solved.decoded.report, solved.scores
    if scores.pairs is None or not report.traced or not report.trace:
        messages.info("Algorithm 1 did not run. It needs a constraint and the Lagrangian solver.")
        return
    last = len(report.trace)
    number = min(place.iteration or last, last)
    layout = pair_rows(scores.document, scores.pairs, scores.document.relations, solved.bias)
    found = replay(layout, report, number)
    rows = [
        ListedChange(pair_id(*pair), pair_name(document, *pair), *labels, marked=True)
        for pair, labels in found.flips.items()
    ]
    rows += [
        _row(document, item)
        for item in found.changes
        if (item.source, item.target) not in found.flips
    ]
    panes = st.container(horizontal=True, gap="xsmall", key="compare-panes")
    with panes.container(gap="xsmall"):
        show_sliders(
            "compare-iteration",
            [Slider("iteration", "Iteration", number, 1, last, 1)],
            lambda _, value: setattr(place, "iteration", int(value)),
        )
        messages.caption(
            f"Iteration {number} of {last} flipped {counted(len(found.flips), 'label')} (tinted). "
            f"That makes {counted(len(found.changes), 'change')} in all, before consistency."
        )
        empty = "Every pair has its highest-scoring label."
        show_list("compare-flips", rows, len(rows), place.selected, place.select, empty=empty)
    with panes.container(gap="xsmall", key="compare-detail"):
        show_trace(report.traced, report.trace, report.theta, number)
        for pair in (*found.flips, *((item.source, item.target) for item in found.changes)):
            if pair_id(*pair) == place.selected:
                show_sentences(document, pair)
                break


def pair_name(document: Document, source: str, target: str) -> str:
    ends = (
        "date" if end == DCT else shorten(document.by_id[end].text, 24) for end in (source, target)
    )
    return " · ".join(ends)


def _row(document: Document, change: Change) -> ListedChange:
    ends = change.source, change.target
    return ListedChange(pair_id(*ends), pair_name(document, *ends), change.baseline, change.label)


def _show_change(document: Document, change: Change) -> None:
    ends = {change.source, change.target}
    legs = [
        link
        for link in (document.relations if change.through else ())
        if change.through in (link.source, link.target) and ends & {link.source, link.target}
    ]
    sides = {
        "Before": [Link(change.source, change.baseline, change.target)]
        + [Link(leg.source, leg.baseline or leg.label, leg.target) for leg in legs],
        "After": [Link(change.source, change.label, change.target)]
        + [Link(leg.source, leg.label, leg.target) for leg in legs],
    }
    drawn = "".join(f"<i>{side}</i>{arcs_html(document, links)}" for side, links in sides.items())
    scores = {"Score": change.before} | ({"With λ": change.after} if change.multipliers else {})
    st.html(
        f'<div class="tl-sides">{drawn}</div><p class="tl-reason">{escape(change.explanation)}</p>'
        + _score_table(scores, (change.baseline, change.label))
    )
    show_sentences(document, ends)


def _score_table(scores: Mapping[str, Mapping[str, float]], chosen: Sequence[str]) -> str:
    """Give one row of scores for each stage, with the label that it led to in bold."""
    labels = list(next(iter(scores.values())))
    rows = ["<th></th>" + "".join(f"<th>{escape(label)}</th>" for label in labels)]
    for (name, row), best in zip(scores.items(), chosen, strict=False):
        cells = "".join(
            f'<td class="{"tl-best" * (label == best)}" style="--colour:{label_colour(label)};'
            f'--share:{min(max(row[label], 0), 1):.0%}">{row[label]:.3f}</td>'
            for label in labels
        )
        rows.append(f"<th>{name}</th>{cells}")
    return f'<table class="tl-scores">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
