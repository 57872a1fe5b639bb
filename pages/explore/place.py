"""Keep the visitor's view and selection, in the session and in the URL."""

from __future__ import annotations

from dataclasses import dataclass

import streamlit as st

from timeloom.core.document import DCT, Document, Kind
from timeloom.pages.state.decoding import Solved


@dataclass
class Place:
    """``pair`` holds the two events that Ask is about: at first, the last two selected."""

    view: str = ""
    selected: str | None = None
    pair: tuple[str | None, str | None] = (None, None)
    subject: str | None = None

    def turn_to(self, solved: Solved) -> None:
        """Forget the selection if the mentions are not those that it was made among."""
        document = solved.decoded.document
        # A link can only name a sample's mention.
        linked = self.subject is None and solved.source.sample
        if self.subject != solved.subject:
            wanted = self.selected if linked else None
            self.selected, self.pair, self.subject = None, (None, None), solved.subject
            self.select(document, wanted)

    def select(self, document: Document, node: str | None) -> None:
        """Select a node, or let go of it if it was selected."""
        known = node == DCT or node in document.by_id
        self.selected = node if known and node != self.selected else None
        mention = document.by_id.get(self.selected or "")
        if mention and mention.kind is Kind.EVENT:
            first, second = self.pair
            earlier = next((other for other in (second, first) if other not in (None, node)), None)
            self.pair = (earlier, node) if earlier else (node, None)


def current_place() -> Place:
    linked = Place(st.query_params.get("view", ""), st.query_params.get("selected"))
    place: Place = st.session_state.setdefault("explore.place", linked)
    return place
