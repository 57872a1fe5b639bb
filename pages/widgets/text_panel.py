"""A document's text, with its mentions highlighted and open to a click."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.render.palette import type_colour


def show_text(
    document: Document, key: str, selected: str | None, height: int, on_click: Callable[[str], None]
) -> None:
    def report() -> None:
        if clicked := st.session_state[key].get("clicked"):
            on_click(clicked)

    panel = st.components.v2.component(
        "timeloom_text",
        html='<div class="tl-text" tabindex="0" aria-label="The text">\n</div>',
        css=_asset(".css"),
        js=_asset(".js"),
    )
    data = {"segments": segments(document), "selected": selected, "height": height}
    panel(key=key, data=data, on_clicked_change=report)


def segments(document: Document) -> list[str | dict[str, str]]:
    """Plain and marked runs, which join up to the text. Of two that overlap, the first wins."""
    found: list[str | dict[str, str]] = []
    done = 0
    for mention in sorted(document.mentions, key=lambda item: (item.start, -item.end)):
        if mention.start >= done:
            found += [document.text[done : mention.start], _marked(document, mention)]
            done = mention.end
    return [*found, document.text[done:]]


def _marked(document: Document, mention: Mention) -> dict[str, str]:
    is_time = mention.kind is Kind.TIME
    return {
        "id": mention.id,
        "text": mention.text,
        "title": " ".join(filter(None, (mention.type.lower(), mention.value))),
        "classes": "time" if is_time else f"event {mention.status.value}",
        "colour": type_colour("TIME" if is_time else mention.type),
    }


@cache
def _asset(suffix: str) -> str:
    return Path(__file__).with_suffix(suffix).read_text(encoding="utf-8")
