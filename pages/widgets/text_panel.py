"""Show a document's text, with its mentions highlighted and open to a click."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from timeloom.core.document import Document
from timeloom.core.render.text_marks import marked_text
from timeloom.pages.state.memo import remember


def show_text(
    document: Document,
    key: str,
    selected: str | None,
    height: int | None,
    on_click: Callable[[str], None],
) -> None:
    """Draw the text, at most ``height`` tall. With None, it fills the box around it."""

    def report() -> None:
        if clicked := st.session_state[key].get("clicked"):
            on_click(clicked)

    panel = st.components.v2.component(
        "timeloom_text",
        html='<div class="tl-text" tabindex="0" aria-label="The text">\n</div>',
        css=_asset(".css"),
        js=_asset(".js"),
    )
    timeline = document.timeline
    # Links seldom change a date, so most moves of a slider leave the marks as they are.
    dates = [(timeline.date(item.id), timeline.start_anchor(item.id)) for item in document.events]
    bounds = [timeline.bounds(e.id) for e in document.events if e.id not in timeline.judged]
    segments = remember(
        f"{key}-marks",
        (document.text, document.date, document.mentions, dates, bounds),
        lambda: [p if isinstance(p, str) else p._asdict() for p in marked_text(timeline)],
    )
    data = {"segments": segments, "selected": selected, "height": height}
    panel(key=key, data=data, on_clicked_change=report)


@cache
def _asset(suffix: str) -> str:
    return Path(__file__).with_suffix(suffix).read_text(encoding="utf-8")
