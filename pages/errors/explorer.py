"""Show linked confusion matrices and slices, and the cases that they leave."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from timeloom.core.charts.errors import matrix_chart, slice_chart
from timeloom.core.evaluation import reports
from timeloom.core.evaluation.case_finding import attempts, categories, find_cases, topics
from timeloom.core.evaluation.cases import CaseOutcome, Topic
from timeloom.core.evaluation.scorecard import Scorecard
from timeloom.core.evaluation.slices import CaseFilter, Slicer
from timeloom.core.evaluation.tags import Address, TagStore
from timeloom.pages.errors.drawing import draw
from timeloom.pages.errors.exports import Exportable, show_exports
from timeloom.pages.errors.sentences import show_cases
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_BARS = 8
_SELECTION = "errors.selection"
_GROUP, _ALL = "errors.group", "All"
_PAIRS = "A label reads from the first marked mention to the second; *none* is a missing pair."
_GUIDES = {
    Topic.DATES: "The matrices compare kinds of date, so a wrong one can lie on the diagonal. "
    "*Same day* is the document's, and the words that give a date are dotted.",
    Topic.PAIRS: _PAIRS,
    Topic.TIME_PAIRS: _PAIRS,
    Topic.EVENTS: "The column *none* holds missed events, and the row *none* spurious ones.",
    Topic.TIMES: "The matrices compare types, so another value can lie on the diagonal.",
    Topic.TREE: "The matrices compare kinds of parent, so another parent or label can lie on the "
    "diagonal. Parents are dotted.",
}


def show_explorer(card: Scorecard, settings: Mapping[str, str]) -> None:
    first, second = card.results
    if not (offered := topics(first, second)):
        messages.info("These systems predict nothing that this set labels.")
        return
    st.subheader("Where they differ" if card.corpus.model_labelled else "The errors", anchor=False)
    bar = st.container(horizontal=True, horizontal_alignment="distribute")
    linked = Topic.__members__.get(st.query_params.get("topic", "").upper())
    wanted = st.session_state.setdefault("errors.wanted_topic", linked)
    topic = wanted if wanted in offered else offered[0]
    session.write_place(topic=None if topic == offered[0] else topic.name.lower())
    bar.segmented_control(
        "What to study",
        offered,
        required=True,
        label_visibility="collapsed",
        **controlled("errors.topic", topic, partial(_set, "errors.wanted_topic")),
    )
    cases = remember("cases", (first, second, topic), lambda: find_cases(first, second, topic))
    tags: Mapping[Address, Sequence[str]] = {}
    with messages.plain_errors():
        tags = TagStore().tags()
    if st.session_state.get("errors.subject") != (card.corpus, topic):
        st.session_state["errors.subject"] = card.corpus, topic
        _select(CaseFilter())
    slicer, selection = Slicer(cases, tags), _selection()
    st.caption(f"Click a cell or a bar to read its sentences. {_GUIDES[topic]}")
    views: dict[str, Exportable] = {}
    axis, tried = categories(first, topic, cases), [attempts(side, topic) for side in card.results]
    for side, column in enumerate(st.columns(2, gap="medium")):
        with column:
            title = f"{'AB'[side]}: {card.names[side]}"
            st.markdown(f"**{messages.literal(title)}**")
            if tried[side]:
                views[f"Confusion {'AB'[side]}"] = _matrix(card, slicer, axis, side, title)
            else:
                st.caption("This system does not attempt them.")
    views["Slices"] = _slices(card, slicer, tried)
    head = st.container(horizontal=True, vertical_alignment="center")
    with head:
        listed = replace(selection, outcome=_outcome(card, slicer))
    for name, narrowed in (("Listed cases", listed), ("Cases", selection)):
        table = partial(reports.case_table, card.corpus, slicer.select(narrowed), tags)
        views[name] = Exportable(table, selection=_described(card, narrowed))
    with bar:
        show_exports("study", {**settings, "Items": topic}, views)
    show_cases(card.corpus, slicer.select(listed), tags, (topic, listed), head)


def _described(card: Scorecard, selection: CaseFilter) -> str:
    return "; ".join(reports.describe_selection(selection, card.corpus)) or "all"


def _matrix(card: Scorecard, slicer: Slicer, axis: list[str], side: int, title: str) -> Exportable:
    selection, reference = _selection(), reports.reference_name(card.corpus)
    cells = slicer.matrix(selection, side)
    chart = matrix_chart(title, reference, axis, cells, selection.cells[side])

    def picked(cell: list[str]) -> None:
        now, new = _selection(), (cell[0], cell[1])
        _select(now.with_cell(side, None if now.cells[side] == new else new))

    draw(chart, f"errors_matrix_{side}", picked)
    table = partial(reports.matrix_table, title, reference, axis, cells)
    return Exportable(table, lambda: chart, _described(card, selection.with_cell(side, None)))


def _slices(card: Scorecard, slicer: Slicer, tried: Sequence[bool]) -> Exportable:
    selection, agreement = _selection(), card.corpus.model_labelled
    wanted = st.session_state.get("errors.wanted_facet")
    facet = wanted if wanted in slicer.facets else slicer.facets[0]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox(
        "Slice by",
        slicer.facets,
        width=240,
        help="Confidence is system A's, for its own answer. Slices of several kinds combine.",
        **controlled("errors.facet", facet, partial(_set, "errors.wanted_facet")),
    )
    slices, chosen = slicer.slices(selection, facet), selection.slices.get(facet)
    table = reports.slice_table(card.corpus, facet, slices, tried)

    def picked(value: str | None) -> None:
        now = _selection()
        _select(now.with_slice(facet, None if now.slices.get(facet) == value else value))

    shown = {name: slices[name] for name in slices if name in [*list(slices)[:_BARS], chosen]}
    chart = partial(
        slice_chart,
        table.title,
        model_labelled=agreement,
        chosen=chosen,
        judged="B" if tried[1] else "A",
    )
    draw(chart(shown), "errors_slices", picked)
    with row.popover(f"All slices ({len(slices)})", type="tertiary", key="errors.all_slices"):
        st.selectbox(
            "Open a slice",
            list(slices),
            index=None,
            **controlled("errors.slice", chosen if chosen in slices else None, picked),
        )
        frame = pd.DataFrame(table.rows, columns=list(table.header))
        st.dataframe(frame, hide_index=True, width=680)
    others = _described(card, selection.with_slice(facet, None))
    return Exportable(lambda: table, partial(chart, slices), others)


def _outcome(card: Scorecard, slicer: Slicer) -> CaseOutcome | None:
    """The group to list. Until one is chosen: all of a cell, or else the first that has cases."""
    selection = _selection()
    counts = slicer.outcomes(selection)
    names = {
        item.value: f"{item.worded(card.corpus.model_labelled)} {counts[item]:,}"
        for item in CaseOutcome
    }
    names[_ALL] = f"{_ALL} {counts.total():,}"
    first = next((item.value for item in CaseOutcome if counts[item]), _ALL)
    group = st.session_state[_GROUP] or (_ALL if any(selection.cells) else first)
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.segmented_control(
            "From A to B",
            list(names),
            format_func=names.__getitem__,
            required=True,
            label_visibility="collapsed",
            # The counts are part of the options, so each set of counts is a widget of its own.
            **controlled(f"errors.outcome.{list(names.values())}", group, partial(_set, _GROUP)),
        )
        if filters := reports.describe_selection(selection, card.corpus):
            st.button(
                "Clear",
                icon=":material/close:",
                on_click=_select,
                args=(CaseFilter(),),
                key="errors.clear",
            )
            st.text("; ".join(filters))
    return None if group == _ALL else CaseOutcome(group)


def _selection() -> CaseFilter:
    selection: CaseFilter = st.session_state[_SELECTION]
    return selection


def _select(selection: CaseFilter) -> None:
    st.session_state[_SELECTION] = selection
    st.session_state[_GROUP] = None


def _set(key: str, value: object) -> None:
    st.session_state[key] = value
