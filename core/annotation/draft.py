"""Hold one annotator's decisions on one document, laid over the model's suggestions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from timeloom.core.annotation.event_dates import has_own_date, with_suggested_date
from timeloom.core.candidates import in_text_order
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.document import (
    DCT,
    ROOT,
    Document,
    Kind,
    Mention,
    Provenance,
    Relation,
)
from timeloom.core.errors import TimeloomError
from timeloom.core.pins import Item, ends, fresh_ids
from timeloom.core.relations.algebra import CLINICAL, NEWS, TIMEML, LabelSet

TIME_TYPES = ("DATE", "TIME", "DURATION", "SET")


class RefusedError(TimeloomError):
    """An edit that can never be applied. The project itself is sound."""


class Part(StrEnum):
    MENTION = "mention"
    LINK = "link"
    EDGE = "edge"


class Key(NamedTuple):
    """What a decision is about. ``copy`` tells apart the links that a file gave one pair."""

    part: Part
    first: str
    second: str = ""
    copy: int = 0


def pair_key(source: str, target: str) -> Key:
    return Key(Part.LINK, min(source, target), max(source, target))


def key_of(item: Item) -> Key:
    if isinstance(item, Mention):
        return Key(Part.MENTION, item.id)
    if isinstance(item, Relation):
        return pair_key(item.source, item.target)
    return Key(Part.EDGE, item.child)


def keeping(document: Document, mentions: Iterable[Mention]) -> Document:
    """The document with these mentions alone, and the links among them."""
    kept = tuple(mentions)
    names = {ROOT, DCT, *(mention.id for mention in kept)}
    return replace(
        document,
        mentions=kept,
        relations=tuple(link for link in document.relations if names.issuperset(ends(link))),
        tree=tuple(edge for edge in document.tree if names.issuperset(ends(edge))),
    )


@dataclass(frozen=True, slots=True)
class Decision:
    """A rejected item is kept, so that no later run of a model suggests it again.

    ``typed`` says whether a time's value was typed, and so is never counted again. It is None
    where that was not recorded: in an imported file, or a project of version 1.
    """

    item: Item
    rejected: bool = False
    typed: bool | None = None


# None withdraws a decision.
Changes = dict[Key, Decision | None]


@dataclass(frozen=True)
class Scheme:
    """The choices that an annotator has, and how many sentences apart a pair is asked about."""

    labels: LabelSet
    event_types: tuple[str, ...]
    sentence_reach: int

    def inverse(self, label: str) -> str:
        """As ``LabelSet.inverse``, for the further labels that an imported file may hold too."""
        for labels in (self.labels, TIMEML):
            if label in labels.meanings:
                return labels.inverse(label)
        return label


NEWS_SCHEME = Scheme(
    NEWS,
    ("OCCURRENCE", "REPORTING", "STATE", "I_ACTION", "I_STATE", "ASPECTUAL", "PERCEPTION"),
    1,
)
CLINICAL_SCHEME = Scheme(
    CLINICAL, ("PROBLEM", "TEST", "TREATMENT", "OCCURRENCE", "CLINICAL_DEPT", "EVIDENTIAL"), 3
)


@dataclass(frozen=True)
class Draft:
    """``decisions`` run from oldest to newest.

    A person's mention also stands among the ``suggestions``, marked as a person's, when suggested
    links need it. Until a draft is ``worked_on`` it gains no pairs, so an imported file comes back
    as it went in.
    """

    suggestions: Document
    scheme: Scheme = NEWS_SCHEME
    decisions: Mapping[Key, Decision] = field(default_factory=dict, hash=False)
    done: bool = False
    worked_on: bool = False
    revision: int = 0

    @cached_property
    def mentions(self) -> Mapping[str, Mention]:
        """The person's mentions and the unreviewed ones, in text order, with suggested dates."""
        own = [item for item in self.accepted() if isinstance(item, Mention)]
        found = {item.id: item for item in in_text_order(own + self.unreviewed_mentions)}
        for name, event in found.items():
            if date := self._suggested_date(event):
                if date.source not in (None, DCT) and date.source not in found:
                    date = EventDate()  # its time was rejected
                if date != date_of(event):
                    found[name] = with_suggested_date(event, date)
        return found

    @cached_property
    def undated_events(self) -> list[Mention]:
        """The events whose date no person has judged."""
        return [
            item
            for item in self.mentions.values()
            if item.kind is Kind.EVENT and not self.has_own_date(item)
        ]

    def has_own_date(self, event: Mention) -> bool:
        return key_of(event) in self.decisions and has_own_date(event)

    @cached_property
    def unreviewed_mentions(self) -> list[Mention]:
        return [
            mention
            for mention in self.suggestions.mentions
            if mention.provenance is not Provenance.PERSON and key_of(mention) not in self.decisions
        ]

    @property
    def mentions_complete(self) -> bool:
        """Whether a word outside every mention is known not to be one.

        With no suggestions to go through, only the annotator can say that the text was read.
        """
        guided = any(item.provenance is not Provenance.PERSON for item in self.suggestions.mentions)
        return not self.unreviewed_mentions and (self.done or guided)

    def accepted(self) -> Iterator[Item]:
        return (decision.item for decision in self.decisions.values() if not decision.rejected)

    def holds(self, item: Item) -> bool:
        """Whether every mention that the item needs is still there."""
        return all(end in self.mentions or end in (DCT, ROOT) for end in ends(item))

    def name(self, node: str) -> str:
        return f"“{self.mentions[node].text}”" if node in self.mentions else _NAMES.get(node, node)

    def _suggested_date(self, event: Mention) -> EventDate | None:
        offered = self.suggestions.by_id.get(event.id)
        if event.kind is not Kind.EVENT or offered is None or self.has_own_date(event):
            return None
        # A date that a person gave in a file, and has since removed, is not offered back.
        from_file = offered.provenance is Provenance.PERSON and has_own_date(offered)
        return None if from_file or offered.value else date_of(offered)

    def fresh_ids(self) -> dict[Kind, Iterator[str]]:
        """Ids that nothing on the draft has had."""
        used = [*self.suggestions.by_id]
        used += [end for decision in self.decisions.values() for end in ends(decision.item)]
        return fresh_ids(used)


_NAMES = {DCT: "the document date", ROOT: "the root"}
