"""Download one file, and wait when the server asks for a pause."""

from __future__ import annotations

import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import to_stderr

_TIMEOUT_SECONDS = 30
_ATTEMPTS = 5
_LONGEST_WAIT_SECONDS = 300
_BUSY = (429, 503)


def retrieve(url: str, checksum: str | None, target: Path, remedy: str) -> None:
    """A file that is already at ``target`` is kept. ``remedy`` ends the message of a failure."""
    import pooch

    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            pooch.retrieve(url, checksum, target.name, target.parent, downloader=downloader)
            return
        except OSError as error:
            answer = getattr(error, "response", None)
            if answer is None:
                cause = error.strerror or "no connection"
                break
            cause = f"HTTP {answer.status_code}"
            if answer.status_code not in _BUSY or attempt == _ATTEMPTS:
                break
            wait = _seconds(answer.headers.get("Retry-After", ""), default=2**attempt)
            if wait > _LONGEST_WAIT_SECONDS:
                cause += f", and the server asks for a pause of {wait / 60:.0f} minutes"
                break
            to_stderr(f"The server is busy ({cause}). Trying again in {wait:.0f} s.")
            time.sleep(wait)
        except ValueError:
            raise TimeloomError(f"{url} does not match its checksum, and was not kept.") from None
    raise TimeloomError(f"Cannot download {url}: {cause}. {remedy}")


def _seconds(retry_after: str, default: float) -> float:
    """Read a Retry-After header, which holds a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return default
