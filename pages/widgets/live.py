"""Make part of a page follow a slider while it is dragged.

Streamlit's own slider reports only on release. These report every move, one at a time, and only the
live part of the page runs for it, or nothing if that offers a preview. The whole page runs once the
slider rests.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from timeloom.pages.state import previews, session
from timeloom.pages.widgets import messages

_RELAY = "live-relay"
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


@st.fragment
def show_live(draw: Callable[[], previews.Draw | None]) -> None:
    """Draw the part of the page that depends on the settings. A page has one."""
    preview = None
    with st.container(gap="xsmall", key="live"):
        with messages.plain_errors():
            preview = draw()
        # A widget runs only its own fragment, so sliders elsewhere send their moves through this.
        _mount(_RELAY, _source(_HERE / "relay.js"), _RELAY, {"preview": previews.offer(preview)})


def show_sliders(
    key: str, sliders: Sequence[Slider], moved: Callable[[str, float], object]
) -> None:
    data = {"sliders": [slider._asdict() for slider in sliders]}
    show_controls(_HERE / "sliders.js", key, data, moved)


def show_controls(
    script: Path, key: str, data: Mapping[str, Any], changed: Callable[[str, Any], object]
) -> None:
    """Mount a component whose script reports named values through the ``Reporter`` of live.js."""
    st.session_state.setdefault("live.controls", {})[key] = changed
    _mount(script.stem, _source(_HERE / "live.js", script), key, {**data, "key": key})


def _mount(name: str, source: str, key: str, data: Mapping[str, Any]) -> None:
    handled = f"{key}.handled"

    def report() -> None:
        if not (move := st.session_state[key].get("move")):
            return
        st.session_state[handled] = move["number"]
        # After a restart of the server, no controls are known until the whole page has run.
        if changed := st.session_state.get("live.controls", {}).get(move["key"]):
            for control, value in move["values"].items():
                changed(control, value)
        if move["rested"] or not changed:
            st.rerun()
        session.start_dragging()

    component = st.components.v2.component(f"timeloom_{name}", js=source, isolate_styles=False)
    component(
        key=key, data={**data, "handled": st.session_state.get(handled)}, on_move_change=report
    )


@cache
def _source(*scripts: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in scripts)
