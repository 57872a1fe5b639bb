"""Frame a page that works on one text: it fills the window, and only its panes scroll."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.pages.widgets import messages


@contextmanager
def workspace(style: Path) -> Iterator[tuple[DeltaGenerator, DeltaGenerator]]:
    """Yield the row of controls at the top, and the room under it. ``style`` is the page's own."""
    st.html(Path(__file__).with_suffix(".css"))
    st.html(style)
    with st.container(key="workspace", gap="xsmall"), messages.plain_errors():
        bar = st.container(horizontal=True, gap="xsmall", key="workspace-bar")
        yield bar, st.container(gap="xsmall", key="workspace-input")
