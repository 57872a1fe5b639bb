"""Show how far two annotators agree, and let a person settle their differences."""

from __future__ import annotations

import math
from collections.abc import Mapping

import pandas as pd
import streamlit as st

from timeloom.core.annotation.agreement import Agreement, agreement, cohen_kappa, observed
from timeloom.core.annotation.differences import NOBODY, Comparison, Opinions
from timeloom.core.annotation.draft import Item
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.document import DCT, ROOT, Kind, Mention, Relation
from timeloom.core.metrics.alignment import Match
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

_PAGE = 10
_CONTEXT = 70


def show_adjudication(
    project: Project, entries: list[ProjectEntry], entry: ProjectEntry, annotator: str
) -> None:
    drafts = project.drafts(entry.number)
    if len(drafts) < 2:
        messages.info(
            "Agreement needs two annotators on this document. The second types another name under "
            "Annotator, or adds their file with `timeloom project add --annotator NAME`."
        )
        return
    names = list(drafts)
    if len(names) > 2:
        names = st.multiselect("Compare", names, names[:2], max_selections=2, width=400)
    if len(names) == 2:
        _show_agreement(project, entries, entry, *names)
    _show_differences(project, entry.number, Comparison(drafts), annotator)


def _show_agreement(
    project: Project, entries: list[ProjectEntry], entry: ProjectEntry, first: str, second: str
) -> None:
    def measure(wanted: list[ProjectEntry]) -> dict[str, str]:
        found = (project.drafts(item.number) for item in wanted)
        pairs = ((s[first], s[second]) for s in found if first in s and second in s)
        return _figures(agreement(pairs))

    shared = [item for item in entries if {first, second} <= item.revisions.keys()]
    rows = {"This document": measure([entry])}
    if len(shared) > 1:
        state = project.path, shared, first, second
        rows[f"All {len(shared)} shared"] = remember("agreement", state, lambda: measure(shared))
    st.dataframe(pd.DataFrame(rows).T)
    st.caption(
        "Span F1 is over reviewed mentions: exact, with overlap in brackets. Cohen's κ and the "
        "share of equal parents are over the items that both have decided."
    )


def _figures(found: Agreement) -> dict[str, str]:
    figures = {}
    for kind in Kind:
        exact, loose = found.spans[kind, Match.STRICT], found.spans[kind, Match.OVERLAP]
        figure = f"{exact.f1:.2f} ({loose.f1:.2f})" if exact.gold or exact.predicted else "–"
        figures[f"{kind.title()} span F1"] = figure
    for name, table in (("Event type κ", found.event_types), ("Relation κ", found.relations)):
        kappa, same = cohen_kappa(table), observed(table)
        figure = "undefined" if kappa is None else f"{kappa:.2f}"
        figures[name] = "–" if same is None else f"{figure} ({same:.0%} of {table.total()} equal)"
    edges = found.edges
    figures["Equal parents"] = f"{edges.recall:.0%} of {edges.gold}" if edges.gold else "–"
    return figures


def _show_differences(project: Project, document: int, comparison: Comparison, who: str) -> None:
    rulings = project.rulings(document)
    unsettled = comparison.unsettled(rulings)
    settled = [item for item in comparison.differences if item.topic in rulings]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{len(unsettled)} to settle", anchor=False, width="content")
        listed = (
            settled
            if st.toggle(f"Show the {len(settled)} settled", key="annotate.settled")
            else unsettled
        )
        page = 1
        if (pages := math.ceil(len(listed) / _PAGE)) > 1:
            page = st.selectbox(
                "Page",
                range(1, pages + 1),
                format_func=lambda number: f"Page {number} of {pages}",
                label_visibility="collapsed",
                width=160,
            )
        if unsettled:
            with st.popover("Settle all", key="annotate.settle-all"):
                for name in comparison.drafts:
                    if st.button(f"Keep {messages.literal(name)}'s", key=f"annotate.all.{name}"):
                        held = (item for item in unsettled if name in item.held)
                        project.rule(document, {item.topic: name for item in held}, who)
                        st.rerun()
    st.caption("A difference stays out of the gold and of the export until it is settled.")
    for item in listed[(page - 1) * _PAGE : page * _PAGE]:
        choice = _show_difference(comparison, item, rulings)
        if choice is not None:
            if choice == rulings.get(item.topic):
                project.reopen(document, item.topic)
            else:
                project.rule(document, {item.topic: choice}, who)
            st.rerun()


def _show_difference(
    comparison: Comparison, item: Opinions, rulings: Mapping[str, str]
) -> str | None:
    """Returns the side that was clicked."""
    ruled, clicked = rulings.get(item.topic), None
    with st.container(border=True):
        context, *sides = st.columns([5, *[2] * len(item.held), 1.3], vertical_alignment="center")
        with context:
            messages.caption(_title(comparison, item))
            _quote(next(iter(comparison.drafts.values())).suggestions.text, item)
        for number, (side, name) in enumerate(zip(sides, [*item.held, NOBODY], strict=True)):
            with side:
                messages.caption(name or "\u00a0")
                label = _reading(comparison, item.held[name]) if name else "Neither"
                if st.button(
                    messages.literal(label),
                    key=f"annotate.rule.{item.topic}.{item.key}.{number}",
                    type="primary" if ruled == name else "secondary",
                    disabled=ruled not in (None, name),
                    help="Click to reopen." if ruled == name else None,
                    width="stretch",
                    wrap=True,
                ):
                    clicked = name
    return clicked


def _quote(text: str, item: Opinions) -> None:
    """The marked mentions with the words around them, and a gap where they are far apart."""
    marks: list[tuple[int, int]] = []
    passage, done = "", 0
    for start, end in item.spans:
        gap = text[done:start]
        if len(gap) > 3 * _CONTEXT:
            gap = f"{_first_words(gap) if marks else ''} … {gap[-_CONTEXT:].partition(' ')[2]}"
        passage += gap
        words = text[max(start, done) : end]
        marks.append((len(passage), len(passage) + len(words)))
        passage, done = passage + words, max(end, done)
    rest = text[done : done + 2 * _CONTEXT]
    messages.quote(passage + (f"{_first_words(rest)} …" if len(rest) > _CONTEXT else rest), marks)


def _first_words(text: str) -> str:
    return text[:_CONTEXT].rpartition(" ")[0]


def _title(comparison: Comparison, item: Opinions) -> str:
    said = next(held for held in item.held.values() if held)
    if isinstance(said, Relation):
        return f"Relation: {_name(comparison, said.source)} → {_name(comparison, said.target)}"
    return "Mention" if isinstance(said, Mention) else f"Parent of {_name(comparison, said.child)}"


def _reading(comparison: Comparison, item: Item | None) -> str:
    if item is None:
        return "Nothing here"
    if isinstance(item, Mention):
        negated = "negated" if item.polarity == "NEG" else None
        return " · ".join(filter(None, [f"“{item.text}”", item.type, item.value, negated]))
    if isinstance(item, Relation):
        return item.label
    return f"{item.label} {_name(comparison, item.parent)}"


def _name(comparison: Comparison, node: str) -> str:
    return {DCT: "the date", ROOT: "the root"}.get(node) or f"“{comparison.nodes[node].text}”"
