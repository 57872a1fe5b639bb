"""Widgets that show a value held elsewhere, and report a change instead of keeping it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


def controlled(key: str, value: Value, changed: Callable[[Value], object]) -> dict[str, Any]:
    """The ``key`` and ``on_change`` arguments of such a widget."""
    # Writing an equal value would pull the handle from under a user who has moved it again.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}
