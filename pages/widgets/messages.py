"""Messages that may quote a user's text.

Streamlit's own (``st.error``, ``st.caption``, labels) read their argument as Markdown, so that
``2*3*4`` loses its stars and an image in a pasted text is fetched. These show it as it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.errors import TimeloomError
from timeloom.core.text.sentences import Span

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_PARAGRAPH = re.compile(r"\n\s*\n|\n(?=[-*•] |\d+\. )")
_WORD_JOINER = "\u2060"


def info(text: str) -> None:
    _message("info", "status", text)


def success(text: str) -> None:
    _message("success", "status", text)


def warning(text: str) -> None:
    _message("warning", "status", text)


def error(text: str) -> None:
    _message("error", "alert", text)


def caption(text: str) -> None:
    st.html(f'<div class="tl-caption">{escape(text)}</div>')


def quote(text: str, marks: Iterable[Span] = ()) -> None:
    """A passage, with some of its spans highlighted."""
    parts, done = [], 0
    for start, end in sorted(marks):
        if start >= done:
            parts += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    # A line that is merely wrapped runs on, but a heading must not run into its paragraph.
    passage = _PARAGRAPH.sub(" <br>", "".join(parts) + escape(text[done:]))
    st.html(f'<div class="tl-quote">{passage}</div>')


def literal(text: str) -> str:
    """Make text safe where only Markdown is taken: a widget's label, an option, a toast."""
    # Links, emoji codes and arrows are found after escapes are undone; the joiner breaks them up.
    return _PUNCTUATION.sub(lambda mark: f"{_WORD_JOINER}\\{mark[0]}", " ".join(text.split()))


@contextmanager
def plain_errors(place: DeltaGenerator | None = None) -> Iterator[None]:
    """Show a fault that the user can mend as a message, and go on after the block."""
    try:
        yield
    except TimeloomError as fault:
        with place or nullcontext():
            error(str(fault))


def _message(tone: str, role: str, text: str) -> None:
    st.html(f'<div class="tl-message tl-{tone}" role="{role}">{escape(text)}</div>')
