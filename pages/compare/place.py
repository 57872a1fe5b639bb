"""Keep Compare's view and selection, in the session and in the URL."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved


@dataclass
class ComparePlace:
    view: str
    selected: str | None = None  # a node's id, or a pair's two ids with a space between them
    cause: str | None = None  # whose changes are listed
    iteration: int | None = None  # None follows the last
    subject: str | None = None

    def turn_to(self, solved: Solved) -> None:
        """Forget the selection if the mentions are not those that it was made among."""
        linked = self.subject is None and solved.source.sample
        if self.subject != solved.subject and not linked:
            self.selected = self.iteration = None
        self.subject = solved.subject

    def select(self, item: str | None) -> None:
        self.selected = item

    def write(self, first_view: str, *, with_selection: bool) -> None:
        stepping = self.view == "iterations" and self.iteration
        session.write_place(
            view=None if self.view == first_view else self.view,
            by=self.cause if self.view == first_view else None,
            iteration=str(self.iteration) if stepping else None,
            selected=self.selected if with_selection else None,
        )


def current_place(views: Sequence[str]) -> ComparePlace:
    query = st.query_params
    view, step = query.get("view", ""), query.get("iteration", "")
    linked = ComparePlace(
        view if view in views else views[0],
        query.get("selected"),
        query.get("by"),
        int(step[:6]) if step.isdecimal() else None,
    )
    place: ComparePlace = st.session_state.setdefault("compare.place", linked)
    return place


def pair_id(source: str, target: str) -> str:
    return f"{source} {target}"
