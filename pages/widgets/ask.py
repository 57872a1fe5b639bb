"""Ask the timeline which of two events came first, and why."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st

from timeloom.core.timeline.answer import Answer, answer
from timeloom.core.timeline.phrases import EventPhrase, phrases
from timeloom.core.timeline.timeline import Timeline
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

Pair = tuple[str | None, str | None]
_STYLE = Path(__file__).with_suffix(".css")


def show_ask(timeline: Timeline, key: str, pair: Pair, on_change: Callable[[Pair], None]) -> None:
    """Show two lists of events, and the pair's order. ``key`` must change with the mentions."""
    document = timeline.document
    if len(document.events) < 2:
        messages.caption("With two events or more, you can ask which came first.")
        return
    # The number tells apart events that read alike, which a list would otherwise confuse.
    names = {
        node: f"{number}. {before}[{event}]{after}"
        for number, (node, (before, event, after)) in enumerate(phrases(document).items(), 1)
    }

    def choose(side: int, node: str | None) -> None:
        on_change((node, pair[1]) if side == 0 else (pair[0], node))

    first, second = (
        st.selectbox(
            label,
            names,
            index=None,
            format_func=names.__getitem__,
            placeholder=f"{label}: click it in the text, or search here",
            label_visibility="collapsed",
            **controlled(f"{key}-{side}", pair[side], partial(choose, side)),
        )
        for side, label in enumerate(("One event", "Another event"))
    )
    if first is None or second is None or first == second:
        messages.caption(
            "Choose two events to see their order and the dates or links that it rests on."
        )
        return
    st.html(_STYLE)
    st.html(_card(answer(timeline, first, second)))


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
        chain += f"<small>The weakest of these has {found.weakest:.0%} confidence.</small>"
    dates = " &middot; ".join(
        f"{escape(words.event)}: {escape(date)}"
        for words, date in zip((found.source, found.target), found.dates, strict=True)
    )
    return (
        f'<div class="tl-answer" role="status"><p>{verdict}</p><small>{dates}</small>{chain}</div>'
    )


def _quoted(words: EventPhrase) -> str:
    before, event, after = map(escape, words)
    return f"<q>{before}<u>{event}</u>{after}</q>"
