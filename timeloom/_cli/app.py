"""``timeloom app``: serve the pages."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import typer


def command(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="By default 8501, or the next free one."),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            help="The address to listen on. The app has no login, so on any but loopback each "
            "visitor's texts go in a private project."
        ),
    ] = "127.0.0.1",
    projects: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True,
            file_okay=False,
            metavar="DIR",
            help="With --host: let every visitor open the projects in this folder too, by path.",
        ),
    ] = None,
) -> None:
    """Open the app in a browser."""
    import streamlit as st

    from timeloom.pages.shell import ROUTES, main, report_error
    from timeloom.pages.state.access import ALLOWED_FOLDERS

    if projects:
        os.environ[ALLOWED_FOLDERS] = os.pathsep.join(str(folder.resolve()) for folder in projects)
    app = st.App(main, routes=ROUTES, on_script_error=report_error)
    app.run(config=streamlit_options(host, port))


def streamlit_options(host: str, port: int | None) -> dict[str, Any]:
    """Streamlit looks for its own file in the working directory, so every option is passed."""
    table = tomllib.loads((files("timeloom.pages") / "streamlit.toml").read_text("utf-8"))
    options = dict(_dotted(table))
    options["server.address"] = host
    # Without this, Streamlit asks a web service for the machine's external address.
    options["browser.serverAddress"] = "localhost" if host in ("0.0.0.0", "::") else host
    if port is not None:
        options["server.port"] = port
    return options


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
