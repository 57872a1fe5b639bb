"""Ask the timeline which of two events came first, and why."""

from __future__ import annotations

from html import escape
from pathlib import Path

import streamlit as st

from timeloom.core.bundle import text_digest
from timeloom.core.document import Document
from timeloom.core.timeline.answer import Answer, answer
from timeloom.core.timeline.phrases import EventPhrase, phrases
from timeloom.core.timeline.timeline import Timeline
from timeloom.pages.widgets import messages

_STYLE = Path(__file__).with_suffix(".css")


def show_ask(document: Document, timeline: Timeline, key: str, selected: str | None = None) -> None:
    """The last two events that were selected elsewhere on the page fill the two lists."""
    if len(document.events) < 2:
        messages.caption("With two events or more, you can ask which came first.")
        return
    # The number tells apart events that read alike, which a list would otherwise confuse.
    names = {
        node: f"{number}. {before}[{event}]{after}"
        for number, (node, (before, event, after)) in enumerate(phrases(document).items(), 1)
    }
    key = f"{key}-{text_digest(document.text)}"
    keys = f"{key}-first", f"{key}-second"
    if selected in names and selected != st.session_state.get(f"{key}-followed"):
        _take(selected, *keys)
    st.session_state[f"{key}-followed"] = selected
    first, second = (
        column.selectbox(
            label,
            names,
            index=None,
            format_func=names.__getitem__,
            placeholder="Click an event, or search here",
            key=own_key,
        )
        for column, label, own_key in zip(
            st.columns(2), ("One event", "Another event"), keys, strict=True
        )
    )
    if first is None or second is None or first == second:
        messages.caption("Choose two events to see their order and the links that it rests on.")
        return
    st.html(_STYLE)
    st.html(_card(answer(timeline, first, second)))


def _take(event: str, first: str, second: str) -> None:
    state = st.session_state
    if event in (state.get(first), state.get(second)):
        return
    if state.get(second) is not None:
        state[first] = state[second]
    state[first if state.get(first) is None else second] = event


def _card(found: Answer) -> str:
    source, target = _quoted(found.source), _quoted(found.target)
    if found.verb is None:
        verdict = f"<strong>Not determined.</strong> Nothing orders {source} and {target}."
    else:
        verdict = f"{source} <strong>{found.verb}</strong> {target}"
    steps = "".join(
        f"<li>{_quoted(step.source)} <strong>{step.verb}</strong> {_quoted(step.target)}"
        f"<small>{escape(step.basis)}</small></li>"
        for step in found.steps
    )
    chain = f"<ol>{steps}</ol>" if steps else ""
    if found.weakest is not None and len(found.steps) > 1:
        chain += f"<small>The weakest of these links has {found.weakest:.0%} confidence.</small>"
    return f'<div class="tl-answer" role="status"><p>{verdict}</p>{chain}</div>'


def _quoted(words: EventPhrase) -> str:
    before, event, after = map(escape, words)
    return f"<q>{before}<u>{event}</u>{after}</q>"
