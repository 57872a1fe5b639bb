"""What every page shares: the navigation, the sidebar and the handling of errors."""

from __future__ import annotations

import gc
import importlib
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.pages.state import previews, session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.sidebar import show_sidebar

# The web server would pass any upload over 1 MB through a temporary file, and it may be a
# patient's notes. Streamlit refuses what is over the limit before this size is reached.
MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES
# Decoding makes many small objects and no cycles. By default they would set off dozens of
# collections in one move of a slider, and now and then a full one, which walks all of torch.
gc.set_threshold(50_000, 20, 20)

ROUTES = (previews.ROUTE,)
_HERE = Path(__file__).parent
_PAGES = {
    "explore": ":material/timeline:",
    "chronology": ":material/view_timeline:",
    "compare": ":material/compare:",
    "errors": ":material/troubleshoot:",
    "tune": ":material/tune:",
    "annotate": ":material/edit_note:",
}


def main() -> None:
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large", icon_image=str(_HERE / "icon.svg"))
    st.html(_HERE / "shell.css")
    pages = {
        name: st.Page(
            partial(_show, name),
            title=name.title(),
            icon=icon,
            url_path=name,
            default=name == "explore",
        )
        for name, icon in _PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · Timeloom")
    # Always there, so that a message does not move the page below it and remount its graphs.
    top = st.container()
    with messages.plain_errors(top):
        session.begin(page.title.lower(), pages)
        show_sidebar()
        session.write_link()
        drawn = session.current_model(), session.current_settings()
        with messages.plain_errors():
            page.run()
        if drawn != (session.current_model(), session.current_settings()):
            st.rerun()
        session.write_link()


def report_error(error: Exception) -> bool:
    """Stand in for Streamlit's traceback, which still goes to the terminal."""
    if isinstance(error, TimeloomError):
        messages.error(str(error))
    else:
        messages.error(
            f"Something went wrong in Timeloom ({type(error).__name__}). Your text is still here. "
            "The details are in the terminal that runs the app."
        )
    return True


def _show(name: str) -> None:
    # Imported on the first visit: a page then costs, and can break, only itself.
    importlib.import_module(f"timeloom.pages.{name}.page").show()
