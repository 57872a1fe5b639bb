"""Date the event that "in the 1890s" or "in the 12th century" belongs to, by rule.

The dating head's training texts give no date coarser than a year, so it passes these times over.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from timeloom.core.document import Assertion, Document, Mention
from timeloom.core.text.sentences import plain, sentence_index

_COARSE = re.compile(r"(?:BC)?\d{2,3}", re.ASCII)
_WITHIN = re.compile(r"\b(?:in|during|throughout|through)\s+(?:the\s+)?\Z", re.IGNORECASE)
_FRONTED = re.compile(r"\W*(?:\w+,?\s+)?")


def events_of_decades(document: Document) -> Iterator[tuple[Mention, Mention]]:
    """Pair each such time with the event before it, or after it if it opens its sentence."""
    times = [time for time in document.times if _COARSE.fullmatch(time.value or "")]
    if not times:
        return
    text, events = plain(document.text), sorted(document.events, key=lambda event: event.start)
    for time in times:
        start, end = document.sentences[sentence_index(document.sentences, time.start)]
        if not (within := _WITHIN.search(text, start, time.start)):
            continue
        place = bisect_left(events, time.start, key=lambda event: event.start)
        before = [event for event in events[max(place - 1, 0) : place] if event.start >= start]
        fronted = not before and _FRONTED.fullmatch(text, start, within.start())
        for event in events[place : place + 1] if fronted else before:
            if event.end <= end and event.status is not Assertion.HYPOTHETICAL:
                yield event, time
