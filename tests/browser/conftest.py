"""One app and one Chromium for all the browser tests."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds; the first text waits for the model to load


@pytest.fixture(scope="session")
def server(chromium, private_folders, tmp_path_factory):
    """The address of ``timeloom app``, started away from the checkout's own configuration."""
    folder = tmp_path_factory.mktemp("server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "timeloom", "app", "--port", str(port)],
            cwd=folder,
            env={**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not _listening(port):
            assert process.poll() is None, (folder / "log").read_text()
            assert time.monotonic() < deadline, "the app did not start"
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in (folder / "log").read_text(), (folder / "log").read_text()


def _listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


@pytest.fixture(scope="session")
def browser(chromium):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        # No name resolves, so a stray request is recorded below and still goes nowhere.
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture
def new_page(browser, server):
    """Opens a tab, which is a session of its own. ``goto("/compare")`` takes a path.

    The test fails if any tab asks for something beyond 127.0.0.1 or has a script error.
    """
    context = browser.new_context(base_url=server, viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE)
    faults = []

    def watch(request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob", "file") and address.hostname != "127.0.0.1":
            faults.append(f"a request left the machine: {request.url}")

    def open_tab():
        tab = context.new_page()
        tab.on("websocket", watch)
        tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        return tab

    context.on("request", watch)
    yield open_tab
    context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
