"""Remember work that a run of the page can skip because its inputs have not changed.

Streamlit's caches are shared by all visitors and outlive them, so they must hold no user's text.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

_Value = TypeVar("_Value")


def remember(slot: str, key: object, make: Callable[[], _Value], keep: int = 1) -> _Value:
    """The last few results, by keys that need only be comparable, in this visitor's session."""
    kept: list[tuple[object, _Value]] = st.session_state.setdefault(f"remembered.{slot}", [])
    entry = next((entry for entry in kept if entry[0] == key), None) or (key, make())
    kept[:] = [*(other for other in kept if other is not entry), entry][-keep:]
    return entry[1]
