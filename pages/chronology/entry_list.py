"""Draw entries as a list that opens their sources, beside a pyvis timeline that is to scale."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pyvis
import streamlit as st
from pyvis.network import Network

from timeloom.core.chronology.dates import is_firm, stretch_of
from timeloom.core.chronology.entries import ChronologyEntry
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.render.palette import THEMES
from timeloom.core.timeline.date_words import basis_words
from timeloom.core.timeline.value_labels import value_label

Action = Mapping[str, Any]
PAGE = 500  # entries drawn at once
_QUOTED = 40  # source sentences sent with an entry
_HERE = Path(__file__).parent
_LIBRARY = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"
_UNIX_EPOCH = 62_135_596_800  # in seconds from 0001-01-01


def entry_name(entry: ChronologyEntry) -> str:
    """Name an entry by its first mention, since a decision renumbers the entries."""
    first = entry.mentions[0]
    return ascii([first.document.id, first.event.id])


def paged(
    entries: Sequence[ChronologyEntry], key: str, selected: ChronologyEntry | None = None
) -> Sequence[ChronologyEntry]:
    """Give the entries, or the stretch of them that the visitor chose if there are very many.

    A newly ``selected`` entry turns to its own stretch.
    """
    if len(entries) <= PAGE:
        return entries
    starts = {
        f"{start + 1:,} on, from {entries[start].when}": start
        for start in range(0, len(entries), PAGE)
    }
    if selected and st.session_state.get(f"{key}.followed") != entry_name(selected):
        st.session_state[f"{key}.followed"] = entry_name(selected)
        st.session_state[key] = list(starts)[entries.index(selected) // PAGE]
    start = starts[
        st.selectbox("Entries", starts, key=key, label_visibility="collapsed", width=250)
    ]
    return entries[start : start + PAGE]


def show_entries(
    entries: Sequence[ChronologyEntry],
    key: str,
    on_action: Callable[[Action], None],
    *,
    mode: str,
    selected: ChronologyEntry | None = None,
) -> None:
    """Draw the list. In the modes "edit" and "left_out" it has a timeline and buttons.

    In the mode "read", an action is the opening of an entry, with the id of its ``event``.
    A newly ``selected`` entry is opened and scrolled to.
    """

    def report() -> None:
        if action := st.session_state[key].get("action"):
            on_action(action)

    data = {
        "entries": [_row(entry) for entry in entries],
        "nodes": None if mode == "read" else entry_network(entries).nodes,
        "mode": mode,
        "selected": selected and entry_name(selected),
        "themes": THEMES,
    }
    if mode != "read":
        script = _source(_LIBRARY, _HERE.parent / "widgets" / "graph_loader.js")
        st.components.v2.component("timeloom_graph_library", js=script)(
            key=f"{key}-library", height=0
        )
    component = st.components.v2.component(
        "timeloom_chronology",
        js=_source(_HERE / "time_axis.js", _HERE / "timeline.js", _HERE / "entry_list.js"),
        css=_source(_HERE / "entry_list.css"),
        isolate_styles=False,
    )
    component(key=key, data=data, on_action_change=report)


def entry_network(entries: Sequence[ChronologyEntry]) -> Network:
    """Make a node of each dated entry, from ``start`` to ``end`` in Unix milliseconds."""
    network = Network()
    for entry in entries:
        if stretch := stretch_of(entry.dating):
            start, end = ((seconds - _UNIX_EPOCH) * 1000 for seconds in stretch)
            network.add_node(
                entry_name(entry),
                label=entry.summary,
                title=f"{entry.when}: {entry.summary}",
                shape="custom",
                start=start,
                end=end,
                importance=entry.importance,
                stated=is_firm(entry.dating),
            )
    return network


def _row(entry: ChronologyEntry) -> dict[str, Any]:
    return {
        "name": entry_name(entry),
        "event": entry.told_by.event.id,
        "when": entry.when,
        "value": "..".join(filter(None, (entry.date, entry.date_end))),
        "basis": entry.date_basis,
        "doubtful": entry.doubtful,
        "summary": entry.summary_parts(),
        "status": entry.status,
        "disagreement": entry.disagreement(),
        "documents": entry.documents,
        "sources": [_source_row(mention) for mention in entry.mentions[:_QUOTED]],
        "unquoted": max(len(entry.mentions) - _QUOTED, 0),
    }


def _source_row(mention: SourceMention) -> dict[str, Any]:
    date = mention.date
    dated = (
        f"{value_label(date.value)}, {basis_words(mention.document, date)}" if date.value else ""
    )
    return {"key": mention.key, "quotation": mention.quotation(), "dated": dated}


@cache
def _source(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
