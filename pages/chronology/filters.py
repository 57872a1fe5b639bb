"""Draw the search box and the filters, and apply them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from timeloom.core.chronology.dates import is_firm
from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.pages.state import session

_CERTAINTIES: Mapping[str, Callable[[ChronologyEntry], object]] = {
    "Any date": lambda entry: True,
    "Dated": lambda entry: entry.date,
    "Stated dates": lambda entry: is_firm(entry.dating),
    "Inferred dates": lambda entry: entry.date and not is_firm(entry.dating),
    "Disputed dates": lambda entry: entry.other_dates,
    "Undated": lambda entry: not entry.date,
}
_IMPORTANCES: Mapping[str, Callable[[Chronology], Chronology]] = {
    "Top 20 and stated": lambda found: found.main(20),
    "Top 10": lambda found: found.top(10),
    "Top 20": lambda found: found.top(20),
    "Top 50": lambda found: found.top(50),
    "Every line": lambda found: found,
}
_EVERY_EVENT, _LEFT_OUT = "Every event", "Left out"


def show_filters(chronology: Chronology) -> tuple[Callable[[], Chronology], bool]:
    """Give a function that selects the entries, and say whether they are those left out."""
    with st.container(horizontal=True, gap="xsmall", key="chronology-filters"):
        words = st.text_input("Search", placeholder="Search by name or word", **_kept("search"))
        start = st.text_input("From", placeholder="From", width=95, **_kept("from"))
        end = st.text_input("To", placeholder="To", width=95, **_kept("to"))
        names = [document.id for document in chronology.documents]
        sources = st.multiselect("Sources", names, placeholder="All sources", **_kept("sources"))
        certainty = st.selectbox("Certainty", _CERTAINTIES, width=145, **_kept("certainty"))
        levels = [*_IMPORTANCES, _EVERY_EVENT, _LEFT_OUT]
        level = st.selectbox("Importance", levels, width=175, **_kept("importance"))

    def select() -> Chronology:
        left_out = Chronology(chronology.documents, chronology.left_out)
        found = (left_out if level == _LEFT_OUT else chronology).search(words)
        found = found.between(start, end, session.current_settings().day_first or None)
        found = found.where(_CERTAINTIES[certainty])
        # A choice may outlast the collection that it was made in.
        if chosen := set(sources).intersection(names):
            found = found.from_sources(chosen)
        return _IMPORTANCES[level](found.without_repeats()) if level in _IMPORTANCES else found

    return select, level == _LEFT_OUT


def _kept(name: str) -> dict[str, Any]:
    return {
        "key": f"chronology.{name}",
        "persist_state": "session",
        "label_visibility": "collapsed",
    }
