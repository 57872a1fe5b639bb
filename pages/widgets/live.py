"""Make part of a page follow a slider while it is dragged.

Streamlit's own slider reports only on release. These report every move, one at a time, and only the
live part of the page runs for it. The whole page runs once the slider rests.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from timeloom.pages.state import session
from timeloom.pages.widgets import messages

# The keys of the two fragments that a move runs again.
PAGE, SIDEBAR = "live-page", "live-sidebar"
_HERE = Path(__file__).parent


class Slider(NamedTuple):
    name: str
    label: str
    value: float
    least: float
    most: float
    step: float
    help: str = ""
    disabled: bool = False


@st.fragment(key=PAGE)
def show_live(draw: Callable[[], None]) -> None:
    """Draw the part of the page that depends on the settings. A page has one."""
    session.go_live()
    with st.container(gap="xsmall", key="live"), messages.plain_errors():
        draw()


def show_sliders(
    key: str, sliders: Sequence[Slider], moved: Callable[[str, float], object]
) -> None:
    data = {"sliders": [slider._asdict() for slider in sliders]}
    show_controls(_HERE / "sliders.js", key, data, moved)


def show_controls(
    script: Path, key: str, data: Mapping[str, Any], changed: Callable[[str, Any], object]
) -> None:
    """Mount a component whose script reports named values through the ``Reporter`` of live.js."""
    handled = f"{key}.handled"

    def report() -> None:
        if not (move := st.session_state[key].get("move")):
            return
        st.session_state[handled] = move["number"]
        for name, value in move["values"].items():
            changed(name, value)
        if move["rested"]:
            st.rerun()
        session.start_dragging()
        st.rerun([*[PAGE] * session.is_live(), SIDEBAR])

    component = st.components.v2.component(
        f"timeloom_{script.stem}", js=_source(script), isolate_styles=False
    )
    component(
        key=key, data={**data, "handled": st.session_state.get(handled)}, on_move_change=report
    )


@cache
def _source(script: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in (_HERE / "live.js", script))
