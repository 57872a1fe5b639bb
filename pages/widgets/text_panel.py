"""Show a document's text, with its mentions highlighted and open to a click."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from timeloom.core.document import Document
from timeloom.core.render.text_marks import marked_text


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
    parts = marked_text(document.timeline)
    segments = [part if isinstance(part, str) else part._asdict() for part in parts]
    data = {"segments": segments, "selected": selected, "height": height}
    panel(key=key, data=data, on_clicked_change=report)


@cache
def _asset(suffix: str) -> str:
    return Path(__file__).with_suffix(suffix).read_text(encoding="utf-8")
