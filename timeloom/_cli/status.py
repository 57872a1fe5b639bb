"""Progress and messages on standard error."""

import sys
import time
from typing import Self

_LOG_SECONDS = 10


class StatusLine:
    """One line that is rewritten on a terminal. A log gets a new line every few seconds."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown = ""
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")

    def show(self, message: str, share: float | None) -> None:
        text = message if share is None else f"{message}: {share:.0%}"
        if self._live:
            self._draw(text)
        elif time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            self.say(text)

    def say(self, message: str) -> None:
        self._draw("")
        print(message, file=sys.stderr, flush=True)

    def _draw(self, text: str) -> None:
        if text != self._shown:
            # The cursor goes back to the margin, so results on the same terminal cover the line.
            print(text.ljust(len(self._shown)), end="\r", file=sys.stderr, flush=True)
            self._shown = text


def show_progress(doing: str, share: float | None) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{doing}", end="", file=sys.stderr, flush=True)
