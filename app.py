"""The entry for ``streamlit run app.py`` in a checkout. ``timeloom app`` serves the same pages."""

import streamlit as st

from timeloom.pages.shell import ROUTES, main, report_error

app = st.App(main, routes=ROUTES, on_script_error=report_error)
