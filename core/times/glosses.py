"""Find the dates that a writer adds in brackets to explain a time: "three years later (1994)"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from timeloom.core.document import Mention
from timeloom.core.times.usage import Usage

_BRACKETS = (("(", ")"), ("[", "]"))


def glosses(
    text: str, times: Sequence[Mention], used: Sequence[Usage]
) -> dict[str, tuple[Mention, Usage]]:
    """Map the id of each counted time to the calendar date that stands in brackets behind it."""
    found = {}
    for (time, usage), (gloss, glossed) in pairwise(zip(times, used, strict=True)):
        around = text[time.end : gloss.start].strip(), text[gloss.end : gloss.end + 1]
        own, given = usage.phrase, glossed.phrase
        counted = own.from_story or own.from_today or own.bare_weekday
        worded = own.names_year or own.division or own.names_time or own.recurring
        if around in _BRACKETS and counted and not worded and (given.names_year or given.day):
            found[time.id] = gloss, glossed
    return found
