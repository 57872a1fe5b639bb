"""The events that case reports count from: admission, surgery, discharge, diagnosis and birth."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from timeloom.core.document import Mention
from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.offsets import Offset, Place
from timeloom.core.times.phrase import Direction
from timeloom.core.times.tense import sentence_around

_OPERATION = r"surgery|operation|resection|transplant(?:ation)?|\w{2,20}(?:ectomy|otomy|plasty)"
# For each anchor: the nouns that count from it, and the wording that tells of it happening.
_ANCHORS = {
    "admission": (
        r"(?:re)?admission|presentation|presenting|hospitali[sz]ation|being admitted",
        r"(?<=was )(?:re)?admitted|(?:re)?admitted(?= to (?:the|our|a|hospital)\b| with| for)"
        r"|hospitali[sz]ed|presented(?= to| with| at)",
    ),
    "surgery": (
        rf"{_OPERATION}|procedure|op|operative(?:ly)?",
        rf"underwent(?: [\w-]{{1,30}}){{0,4}}? (?:{_OPERATION})|(?:{_OPERATION})(?= was performed)",
    ),
    "discharge": (r"discharge|being discharged", r"discharged"),
    "diagnosis": (r"diagnosis", r"diagnosed"),
    "birth": (r"birth", r"(?<=was )born"),
}
_NOUNS = "|".join(f"(?P<{name}>{nouns})" for name, (nouns, _) in _ANCHORS.items())
_LINK = re.compile(
    r"\b(?:(?P<before>before|prior\s+to)\s+|(?P<after>after|following(?!\s+(?:day|week|month|year)))"
    r"\s+|post[\s-]?|of\s+(?=(?:h(?:is|er)\s+)?(?:hospitali|admission)))(?:(?:the|his|her|their)\s+)?"
    rf"(?:(?:initial|first|hospital|current|index)\s+)?(?:(?:{_NOUNS})\b|(?=\w)(?!th(?:is|at)\b))",
    re.IGNORECASE,
)
_TELLING = re.compile(
    r"\b(?:" + "|".join(f"(?P<{name}>{verbs})" for name, (_, verbs) in _ANCHORS.items()) + r")\b"
)


class AnchorLink(NamedTuple):
    """The "prior to admission" after an amount. ``anchor`` is None for any other event."""

    direction: Direction
    anchor: str | None
    end: int


def link_after(text: str, start: int, end: int) -> AnchorLink | None:
    """The link to an event that lies in a time's span, or follows it at once."""
    found = _LINK.search(text, start + 1, min(end, start + 200) + 60)
    if not (found and found.lastgroup) or text[end : found.start()].strip():
        return None
    anchor = found.lastgroup if found.lastgroup in _ANCHORS else None
    return AnchorLink(
        Direction.EARLIER if found["before"] else Direction.LATER, anchor, found.end()
    )


class Anchors:
    """Where each anchor stands, as far as the text has been read. ``events`` are in text order."""

    def __init__(self, text: str, events: Sequence[Mention]) -> None:
        self._text = text
        self._events = events
        self._untold = deque(_TELLING.finditer(text))
        self._places: dict[str, Place] = {}

    def __getitem__(self, name: str) -> Place:
        return self._places.get(name) or Offset(name)

    def pass_to(self, time: Mention) -> Offset | None:
        """Read up to a time's sentence. Returns the last new anchor met there without a date."""
        latest = None
        if self._untold and self._untold[0].start() < time.start:
            left, _ = sentence_around(self._text, time.start, time.end)
            while self._untold and self._untold[0].start() < left:
                telling = self._untold.popleft()
                # To present and to be admitted are one event, but each operation is a new one.
                if telling.lastgroup not in self._places or telling.lastgroup == "surgery":
                    latest = self._start_afresh(telling)
        return latest

    def date(self, time: Mention, found: Place) -> None:
        """An anchor told of in a time's own clause happened then."""
        self.pass_to(time)
        if not self._untold:
            return
        _, right = sentence_around(self._text, time.start, time.end)
        exact = found.grain <= Grain.DAY if isinstance(found, Period) else found.span <= 1
        while self._untold and self._untold[0].start() < right:
            if " and " in self._text[time.end : self._untold[0].start()]:
                return
            telling = self._untold.popleft()
            name = telling.lastgroup or ""
            if isinstance(found, Offset) and found.anchor == name:
                if name not in self._places:
                    self._start_afresh(telling)
                continue
            # Days are counted from an admission or an operation, so a month will not do for them.
            if exact or (isinstance(found, Period) and name in ("diagnosis", "birth")):
                self._places[name] = found
            else:
                self._start_afresh(telling)

    def _start_afresh(self, telling: re.Match[str]) -> Offset:
        name = telling.lastgroup or ""
        index = bisect_left(self._events, telling.end(), key=lambda event: event.start) - 1
        named = index >= 0 and self._events[index].end > telling.start()
        axis = f"{name} at character {telling.start()}" if name in self._places else name
        self._places[name] = offset = Offset(
            axis, mention=self._events[index].id if named else None
        )
        return offset
