"""Show how far two annotators agree, and let a person settle their differences."""

from __future__ import annotations

import math
from collections.abc import Mapping

import pandas as pd
import streamlit as st

from timeloom.core.annotation.agreement import Agreement, agreement, cohen_kappa, observed
from timeloom.core.annotation.differences import (
    NOBODY,
    Comparison,
    Contradiction,
    Opinions,
    reading,
)
from timeloom.core.annotation.facts import value_text
from timeloom.core.annotation.store.project import Project, ProjectEntry
from timeloom.core.document import DCT, ROOT, Kind, Mention, Provenance, Relation
from timeloom.core.files.messages import counted
from timeloom.core.metrics.alignment import Match
from timeloom.core.pins import Item, ends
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
        "equal shares are over what both have decided, and leave out what was only inferred."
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
    for name, counts in (("Equal dates", found.dates), ("Equal parents", found.edges)):
        figures[name] = f"{counts.recall:.0%} of {counts.gold}" if counts.gold else "–"
    return figures


def _show_differences(project: Project, document: int, comparison: Comparison, who: str) -> None:
    rulings = project.rulings(document)
    merged = comparison.merged(rulings)
    unsettled = merged.differences
    settled = [item for item in comparison.opinions if item.topic in rulings]
    dropped = [item for item in comparison.opinions if item.drop_topic in rulings]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{merged.open} to settle", anchor=False, width="content")
        done = st.toggle(f"Show the {len(settled) + len(dropped)} settled", key="annotate.settled")
        listed = settled if done else unsettled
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
    st.caption("Whatever is listed here stays out of the gold and the export until it is settled.")
    if done:
        for item in dropped:
            if _show_dropped(comparison, item):
                project.reopen(document, item.drop_topic)
                st.rerun()
    else:
        for number, contradiction in enumerate(merged.contradictions[:_PAGE]):
            if member := _show_contradiction(comparison, contradiction, number):
                project.rule(document, {member.drop_topic: NOBODY}, who)
                st.rerun()
        if (more := len(merged.contradictions) - _PAGE) > 0:
            st.caption(f"{counted(more, 'more contradiction')} will follow these.")
    for item in listed[(page - 1) * _PAGE : page * _PAGE]:
        choice = _show_difference(comparison, item, rulings)
        if choice is not None:
            if choice == rulings.get(item.topic):
                project.reopen(document, item.topic)
            else:
                project.rule(document, {item.topic: choice}, who)
            st.rerun()


def _show_contradiction(
    comparison: Comparison, contradiction: Contradiction, number: int
) -> Opinions | None:
    """Return the decision that the visitor chose to drop."""
    clicked = None
    with st.container(border=True, gap="xsmall"):
        date = next(iter(comparison.drafts.values())).suggestions.date
        given = f", in a document dated {date}" * contradiction.involves_date
        messages.warning(f"These cannot all stand together{given}. Drop one.")
        for member, item in contradiction.members:
            with st.container(horizontal=True, vertical_alignment="center"):
                if st.button(
                    "Drop", key=f"annotate-once.{number}.{member.drop_topic}.{member.key}"
                ):
                    clicked = member
                holders = (name for name, held in member.held.items() if _says(held, item))
                st.text(f"{_statement(comparison, item)} ({', '.join(holders)})")
    return clicked


def _show_dropped(comparison: Comparison, member: Opinions) -> bool:
    """Return whether the visitor wants the decision back."""
    held = dict.fromkeys(_statement(comparison, item) for item in member.held.values() if item)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.text(f"Dropped, to end a contradiction: {' / '.join(held)}", width="stretch")
        return st.button("Reopen", key=f"annotate-once.{member.drop_topic}.{member.key}")


def _says(held: Item | None, item: Item) -> bool:
    return (
        held is not None and held.provenance is Provenance.PERSON and reading(held) == reading(item)
    )


def _statement(comparison: Comparison, item: Item) -> str:
    if isinstance(item, Mention):
        return f"“{item.text}” is dated {value_text(item) or 'by nobody'}"
    first, second = (_name(comparison, end) for end in ends(item))
    return f"{first} {item.label} {second}" + ", in the tree" * (not isinstance(item, Relation))


def _show_difference(
    comparison: Comparison, item: Opinions, rulings: Mapping[str, str]
) -> str | None:
    """Return the side that was clicked."""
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
                    key=f"annotate-once.{item.topic}.{item.key}.{number}",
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
        value = "no date" if value_text(item) == "" else value_text(item)
        negated = "negated" if item.polarity == "NEG" else None
        return " · ".join(filter(None, [f"“{item.text}”", item.type, value, negated]))
    if isinstance(item, Relation):
        return item.label
    return f"{item.label} {_name(comparison, item.parent)}"


def _name(comparison: Comparison, node: str) -> str:
    return {DCT: "the date", ROOT: "the root"}.get(node) or f"“{comparison.nodes[node].text}”"
