"""Time a slider's move to the repaint, in Chromium, with a 500-word story on Explore and Compare.

    timeloom bench browser
    python -m timeloom._bench.browser [--against CHECKOUT] [--moves N]

It needs Playwright and a ``chromium`` on the PATH. Another checkout's app is timed in turn with
this one, move by move, so that a machine whose speed drifts treats them alike.
"""

from __future__ import annotations

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from timeloom.core.corpora.samples import samples
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from playwright.sync_api import Page

_WORDS, _PATIENCE_MS, _REST_MS = 500, 300_000, 1200
# A prior far from any model's share, so that every move of θ changes labels.
_QUERY = (
    "origin=paste&compared=own&alpha=1&gamma=0.9&theta=0.1&constraints=OCCURRENCE.OCCURRENCE.VAGUE"
    ".0.1~OCCURRENCE.REPORTING.VAGUE~I_ACTION.OCCURRENCE.VAGUE~REPORTING.OCCURRENCE.VAGUE"
)
_STOPS = (0.08, 0.92)  # shares of the slider's length
_IDLE = '[data-test-script-state="notRunning"]'
# From the press to the first frame after the run that changed the summary has finished.
_STOPWATCH = """idle => {
  const summary = () => document.querySelector(".st-key-summary")?.textContent;
  const before = summary();
  let start = (window.timed = null);
  addEventListener("pointerdown", ev => (start = ev.timeStamp), { once: true, capture: true });
  const stop = () => (window.timed = [performance.now() - start, summary()]);
  const watcher = new MutationObserver(() => {
    if (!start || summary() === before || !document.querySelector(idle)) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(stop));
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def run(model: str, quick: bool) -> dict[str, float]:
    if model != "news":
        raise TimeloomError("This benchmark's constraints are for the news model.")
    return measure(2 if quick else 20)


def measure(moves: int, against: Path | None = None) -> dict[str, float]:
    """Give each page's median in milliseconds, and with ``against`` its ratio to that checkout."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise TimeloomError("This benchmark needs Playwright: pip install playwright.") from None
    if not (chromium := shutil.which("chromium")):
        raise TimeloomError("This benchmark needs a chromium on the PATH.")
    checkouts = {"this": None, **({"other": against} if against else {})}
    figures: dict[str, float] = {}
    with ExitStack() as stack:
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=chromium)
        tabs = {}
        for name, checkout in checkouts.items():
            tabs[name] = tab = browser.new_page(viewport={"width": 1280, "height": 720})
            tab.set_default_timeout(_PATIENCE_MS)
            _paste_story(tab, stack.enter_context(_served(checkout)))
        stops = cycle(_STOPS)
        for page in ("Explore", "Compare"):
            for tab in tabs.values():
                _turn_to(tab, page)
            # The first two moves warm the caches.
            rounds = [
                [_move(tab, stop) for tab in tabs.values()] for stop in islice(stops, moves + 2)
            ]
            for name, timed in zip(tabs, zip(*rounds[2:], strict=True), strict=True):
                figures[f"{page}, {name}: ms"] = statistics.median(ms for ms, _ in timed)
                figures[f"{page}, {name}: moves that changed labels"] = sum(n for _, n in timed)
            if against:
                this, other = (figures[f"{page}, {name}: ms"] for name in tabs)
                figures[f"{page}: this / other"] = this / other
    return figures


def story() -> str:
    """Join news samples, up to the sentence that passes 500 words."""
    words = "\n\n".join(item.document.text for item in samples() if item.model == "news").split(" ")
    last = next(n for n in range(_WORDS - 10, len(words)) if words[n].endswith("."))
    return " ".join(words[: last + 1])


@contextmanager
def _served(checkout: Path | None) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", "TIMELOOM_HOME": home}
        server = subprocess.Popen(
            [sys.executable, "-u", "-m", "timeloom", "app", "--port", str(port)],
            cwd=checkout,  # which comes first on the import path
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            if not any(f":{port}" in line for line in server.stdout or ()):
                raise TimeloomError(f"The app in {checkout or 'this checkout'} did not start.")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.communicate()


def _paste_story(tab: Page, address: str) -> None:
    tab.goto(f"{address}/?{_QUERY}")
    tab.get_by_role("textbox", name="Your text").fill(story())
    tab.get_by_role("button", name="Analyse").click()
    tab.wait_for_selector(".tl-graph canvas")


def _turn_to(tab: Page, page: str) -> None:
    tab.get_by_role("link", name=page).click()
    _rest(tab)
    tab.wait_for_selector(".st-key-summary")
    _rest(tab)


def _rest(tab: Page) -> None:
    tab.wait_for_timeout(_REST_MS)
    tab.wait_for_selector(_IDLE)
    tab.wait_for_timeout(_REST_MS / 4)


def _move(tab: Page, share: float) -> tuple[float, bool]:
    """Click on θ's track. Return the milliseconds, and whether any label changed."""
    along, thumb = (
        locator.bounding_box()
        for locator in (
            tab.locator(".st-key-sidebar-theta, .tl-slider").last,
            tab.get_by_role("slider", name="θ, tolerance"),
        )
    )
    if along is None or thumb is None:
        raise TimeloomError("The sidebar has no slider for θ.")
    tab.evaluate(_STOPWATCH, _IDLE)
    tab.mouse.click(along["x"] + share * along["width"], thumb["y"] + thumb["height"] / 2)
    milliseconds, summary = tab.wait_for_function("window.timed", polling=500).json_value()
    _rest(tab)
    return milliseconds, "changed no label" not in summary


def main(
    against: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Another checkout to time.")
    ] = None,
    moves: Annotated[int, typer.Option(min=1, help="How many moves on each page.")] = 20,
) -> None:
    """Time a slider's move to the repaint, on Explore and Compare."""
    for label, figure in measure(moves, against).items():
        typer.echo(f"{label:<44}{figure:>10,.2f}")


if __name__ == "__main__":
    typer.run(main)
