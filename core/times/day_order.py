"""Tell from a text's own dates whether it writes the day before the month."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from timeloom.core.document import Mention

_NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\d/])")


def shows_day_first(times: Sequence[Mention], written: str | None) -> bool:
    """Look for 25/12, for 03.04.2020, or for a date that is recent only if read day first.

    One date that can only be month first outweighs them all.
    """
    shown = False
    for time in times:
        found = _NUMERIC.search(time.text)
        if not found or not (found[4] or found[2] == "/"):
            continue
        first, second = int(found[1]), int(found[3])
        if first <= 12 < second <= 31:
            return False
        shown |= second <= 12 < first <= 31 or found[2] == "."
        if written and found[4]:
            with suppress(ValueError):
                today, year = date.fromisoformat(written[:10]), 2000 + int(found[4]) % 100
                near, far = (date(year, second, first), date(year, first, second))
                shown |= abs((today - near).days) <= 10 and abs((today - far).days) > 25
    return shown
