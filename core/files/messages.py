"""Word errors and notes about files: where, what, and how many."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from timeloom.core.errors import TimeloomError

MAX_FILE_BYTES = 50 * 1024 * 1024

Warn = Callable[[str], None]


def to_stderr(message: str) -> None:
    """Ids and notes come from files, so their control characters are kept from the terminal."""
    print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", message), file=sys.stderr)


def file_error(name: str, line: int | None, cause: str) -> TimeloomError:
    return TimeloomError(f"{name}, line {line}: {cause}" if line else f"{name}: {cause}")


def too_large(name: str, line: int | None = None) -> TimeloomError:
    what = "line" if line else "file"
    cause = f"the {what} is over the limit of {MAX_FILE_BYTES >> 20} MB."
    return file_error(name, line, f"{cause} Split it, or use JSON Lines with one document a line.")


@contextmanager
def located(name: str, line: int | None = None) -> Iterator[None]:
    """Add the file and line to a fault found by code that knows neither."""
    try:
        yield
    except TimeloomError as error:
        raise file_error(name, line, str(error)) from None


class NoteCounter:
    """Counts repeated remarks, so that each is made once.

    In a remark, ``{n}`` stands for the count and ``{s}`` for a plural ending.
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, remark: str, count: int = 1) -> None:
        if count:
            self._counts[remark] += count

    def remarks(self) -> tuple[str, ...]:
        return tuple(
            remark.replace("{n}", f"{count:,}").replace("{s}", "" if count == 1 else "s")
            for remark, count in self._counts.items()
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def skipped_note(count: int, what: str) -> tuple[str, ...]:
    return (f"Left out {count:,} {what}.",) if count else ()
