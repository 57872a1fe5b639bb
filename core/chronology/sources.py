"""Read from each document what the chronology needs of its event mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from timeloom.core.chronology.clauses import Clause, event_clauses
from timeloom.core.chronology.synonyms import groups_of
from timeloom.core.chronology.words import WORD, stem
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import Document, Mention
from timeloom.core.text.characters import Span
from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.sequence import in_sequence
from timeloom.core.times.dateline import find_own_date


class MentionKey(NamedTuple):
    """Names a mention in a way that outlasts a new run of the model, which renumbers them."""

    document: str
    start: int


@dataclass(frozen=True, slots=True, eq=False)
class SourceMention:
    """One mention of an event. ``step`` is its place on its own document's timeline."""

    document: Document = field(repr=False)
    event: Mention
    date: EventDate
    clause: Clause
    step: int

    @property
    def key(self) -> MentionKey:
        return MentionKey(self.document.id, self.event.start)

    @property
    def sentence(self) -> Span:
        sentences, event = self.document.sentences, self.event
        start, end = sentences[sentence_index(sentences, event.start)] if sentences else (0, 0)
        return min(start, event.start), max(end, event.end)

    @property
    def senses(self) -> frozenset[str | int]:
        """The stem of the event's word, and its groups of synonyms."""
        text, (start, end) = self.clause.text, self.clause.event
        before = WORD.findall(text[max(start - 40, 0) : start])
        stems = [stem(word) for word in (*before, *WORD.findall(text[start : end + 40]))]
        return frozenset({stem(self.event.text), *groups_of(stems, len(before), len(before) + 1)})

    def quotation(self) -> tuple[str, str, str]:
        """Give the sentence in three parts, of which the second is the mention."""
        (start, end), text, event = self.sentence, self.document.text, self.event
        return text[start : event.start], event.text, text[event.end : end]

    def to_dict(self) -> dict[str, Any]:
        event = self.event
        return {
            "document": self.document.id,
            "id": event.id,
            "start": event.start,
            "end": event.end,
        }


def source_mentions(document: Document) -> list[SourceMention]:
    """List a document's events in the order of ``document.events``."""
    if not document.events:
        return []
    timeline = document.build_timeline()  # a thousand of them must not stay in memory
    decided = timeline.document
    clauses = event_clauses(decided)
    steps = {event.id: step for step, event in enumerate(in_sequence(timeline))}
    return [
        SourceMention(document, event, timeline.date(event.id), clauses[event.id], steps[event.id])
        for event in decided.events
    ]


def with_unique_ids(documents: Iterable[Document]) -> list[Document]:
    given = list(documents)
    named = zip(given, unique_names(document.id for document in given), strict=True)
    return [item if item.id == name else replace(item, id=name) for item, name in named]


def unique_names(names: Iterable[str]) -> Iterator[str]:
    """Number the names that repeat: "report", "report-2"."""
    taken: dict[str, int] = {}
    for given in names:
        name = given
        while name in taken:
            taken[given] += 1
            name = f"{given}-{taken[given]}"
        taken[name] = 1
        yield name


def reference_date(document: Document, day_first: bool = False) -> str | None:
    """Give the date from which "Tuesday" is counted: the document's, or else its dateline's."""
    own = None if document.date else find_own_date(document.text, day_first)
    return own.value if own else document.date


def is_extracted(document: Document) -> bool:
    """Say whether a model or a person has been through the text, so that no model need run."""
    listed = "timeline" in document.extra and "mentions_complete" not in document.extra
    return listed or bool(document.extra.get("timeline"))
