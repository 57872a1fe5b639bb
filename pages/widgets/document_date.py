"""Take a document's date from a box, or offer the last text's."""

from __future__ import annotations

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.document import Document
from timeloom.core.files.dates import parse_date
from timeloom.core.timeline.value_labels import value_label
from timeloom.core.times.dateline import find_dateline
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

NO_TEXT = "paste/"  # the owner of a date that was typed before any text
_JUST_TYPED, _LAST_PASTED = "explore.typed", "explore.last-date"


def pick_date(
    document: Document, owner: str, row: DeltaGenerator, offers: DeltaGenerator
) -> str | None:
    """Draw the box in ``row``. A date stays with the ``owner`` that it was typed for."""
    state = st.session_state
    dates: dict[str, str] = state.setdefault("explore.dates", {})
    pasted = owner.startswith(NO_TEXT)
    if pasted and owner != NO_TEXT and NO_TEXT in dates:
        dates[owner] = dates.pop(NO_TEXT)
    # A text and its date can arrive in one run, so a callback cannot know the owner.
    if _JUST_TYPED in state:
        dates[owner] = state.pop(_JUST_TYPED)
    set_date = partial(state.__setitem__, _JUST_TYPED)
    day_first = session.current_settings().day_first
    inputs = document.text, day_first
    own = remember("dateline", inputs, partial(find_dateline, *inputs))
    typed = row.text_input(
        "Date of the document",
        placeholder=own or "Document’s date",
        icon=":material/event:",
        label_visibility="collapsed",
        width=165,
        **controlled("explore.date", dates.get(owner, document.date or ""), set_date),
    ).strip()
    if typed:
        if pasted:
            state[_LAST_PASTED] = typed
        with offers, messages.plain_errors():
            return _read(typed, day_first)
        return None
    last = state.get(_LAST_PASTED) if pasted and owner not in dates else None
    if last and document.text.strip() and not own:
        offers.button(
            f"Use the date of the last text, {messages.literal(last)}",
            icon=":material/event:",
            key="explore.again",
            on_click=set_date,
            args=(last,),
        )
    return None


def _read(typed: str, day_first: bool) -> str:
    date, other = parse_date(typed, day_first), parse_date(typed, True)
    if date != other:
        messages.warning(
            f"{typed} is read as {value_label(date[:10])}. For {value_label(other[:10])}, name the "
            "month, or turn on Day-first dates under More settings."
        )
    return date
