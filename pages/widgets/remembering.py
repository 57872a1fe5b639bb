"""Work that a run of the page can skip, because a slider has not touched what it depends on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

_Result = TypeVar("_Result")


def remembered(slot: str, inputs: object, compute: Callable[[], _Result]) -> _Result:
    """The slot's last result, if ``inputs`` equal its last ones.

    Streamlit's caches are shared by all visitors and outlive them, so they must hold no text.
    """
    slots: dict[str, tuple[object, _Result]] = st.session_state.setdefault("remembered", {})
    if slot not in slots or slots[slot][0] != inputs:
        slots[slot] = inputs, compute()
    return slots[slot][1]
