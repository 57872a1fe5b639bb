"""Hold each date, pair, mention and tree edge with gold's answer beside two systems'."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from timeloom.core.document import Document, Mention
from timeloom.core.evaluation.tags import Address
from timeloom.core.text.sentences import Span, sentence_index

ABSENT = "none"
UNKNOWN = "not given"


class Topic(StrEnum):
    DATES = "Dates"
    PAIRS = "Event pairs"
    TIME_PAIRS = "Event–time pairs"
    EVENTS = "Events"
    TIMES = "Times"
    TREE = "Tree edges"


class CaseOutcome(StrEnum):
    FIXED = "Fixed"
    BROKEN = "Broken"
    STILL_WRONG = "Still wrong"
    RIGHT = "Right in both"

    def worded(self, model_labelled: bool) -> str:
        if model_labelled and self in (CaseOutcome.STILL_WRONG, CaseOutcome.RIGHT):
            return "Both agree" if self is CaseOutcome.RIGHT else "Both differ"
        return self.value


_OUTCOMES = {
    (False, True): CaseOutcome.FIXED,
    (True, False): CaseOutcome.BROKEN,
    (False, False): CaseOutcome.STILL_WRONG,
    (True, True): CaseOutcome.RIGHT,
}


class CaseLabel(NamedTuple):
    """``category`` is its row or column in a confusion matrix, and ``wording`` all that it says."""

    category: str
    wording: str
    right: bool = True
    confidence: float | None = None
    parent: Mention | None = None
    attempted: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    """``subjects`` are the one or two mentions in question. ``facets`` are its slices, by name."""

    document: Document
    sentences: Sequence[Span]
    address: Address
    subjects: tuple[Mention, ...]
    gold: CaseLabel
    first: CaseLabel
    second: CaseLabel
    facets: Mapping[str, str]

    @property
    def outcome(self) -> CaseOutcome:
        return _OUTCOMES[self.first.right, self.second.right]

    @property
    def mentions(self) -> list[Mention]:
        """The subjects, and every parent that an answer names."""
        parents = [side.parent for side in (self.gold, self.first, self.second) if side.parent]
        return [*self.subjects, *parents]

    def passages(self) -> list[Span]:
        """The sentences that hold its mentions, neighbours joined."""
        sentences = self.sentences or [(0, len(self.document.text))]
        runs: list[tuple[int, int, int]] = []
        for mention in sorted(self.mentions, key=lambda item: item.start):
            first, last = (sentence_index(sentences, at) for at in (mention.start, mention.end - 1))
            start = min(sentences[first][0], mention.start)
            end = max(sentences[last][1], mention.end)
            if runs and first <= runs[-1][2] + 1:
                start, end, last = runs[-1][0], max(end, runs[-1][1]), max(last, runs.pop()[2])
            runs.append((start, end, last))
        return [(start, end) for start, end, _ in runs]


def confidence_band(first: CaseLabel, second: CaseLabel) -> str:
    """The first system's confidence, since a constraint moves the answers that it doubted."""
    confidence = second.confidence if first.confidence is None else first.confidence
    if confidence is None:
        return UNKNOWN
    low = min(int(confidence * 5), 4) / 5
    return f"{low:.1f} to {low + 0.2:.1f}"
