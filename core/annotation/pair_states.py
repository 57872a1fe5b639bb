"""Say whether each pair of a draft is open, decided, inferred or rejected."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from timeloom.core.annotation.draft import Draft, Key, Part, key_of, pair_key
from timeloom.core.annotation.facts import Facts
from timeloom.core.candidates import candidate_pairs
from timeloom.core.document import (
    DCT,
    ROOT,
    Document,
    Kind,
    Mention,
    Provenance,
    Relation,
    TreeEdge,
)
from timeloom.core.relations.algebra import VAGUE
from timeloom.core.trees.grammar import DEPENDS_ON

DATES = "date"  # reviewed like a part, though a date is stored with its mention


class PairStanding(StrEnum):
    OPEN = "open"
    PERSON = "person"
    INFERRED = "inferred"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Pair:
    """``label`` is the person's or the inferred one. It and ``suggestion`` read from source."""

    source: str
    target: str
    standing: PairStanding
    label: str | None = None
    suggestion: Relation | None = None


class ReviewProgress(NamedTuple):
    settled: int
    total: int


def node_progress(draft: Draft) -> dict[str, ReviewProgress]:
    """Count all but the links, which is quick even on a long text."""
    total = len(draft.mentions)
    events = [item.id for item in draft.mentions.values() if item.kind is Kind.EVENT]
    attached = sum(Key(Part.EDGE, name) in draft.decisions for name in events)
    return {
        Part.MENTION: ReviewProgress(total - len(draft.unreviewed_mentions), total),
        DATES: ReviewProgress(len(events) - len(draft.undated_events), len(events)),
        Part.EDGE: ReviewProgress(attached, len(events)),
    }


class PairStates:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.facts = Facts(draft)

    @cached_property
    def pairs(self) -> dict[Key, Pair]:
        draft = self.draft
        suggested = {
            key_of(link): link for link in draft.suggestions.relations if draft.holds(link)
        }
        ends = {key: (link.source, link.target) for key, link in suggested.items()}
        if draft.worked_on:
            mentions, reach = list(draft.mentions.values()), draft.scheme.sentence_reach
            dct = VAGUE in draft.scheme.labels.meanings
            sentences = draft.suggestions.sentences
            for pair in candidate_pairs(mentions, sentences, reach, dct=dct):
                ends.setdefault(pair_key(*pair), pair)
        for key, decision in draft.decisions.items():
            if isinstance(link := decision.item, Relation) and draft.holds(link):
                ends.setdefault(key, (link.source, link.target))
        return {key: self._pair(key, *pair, suggested.get(key)) for key, pair in ends.items()}

    def reviewed(self) -> Document:
        """What a person decided and what follows from it, with links in text order."""
        draft = self.draft
        places = {name: place for place, name in enumerate([*draft.mentions, DCT])}
        relations = []
        for pair in self.pairs.values():
            if pair.label is None:
                continue
            link = Relation(pair.source, pair.target, pair.label)
            if places.get(link.source, -1) > places.get(link.target, -1):
                link = Relation(link.target, link.source, draft.scheme.inverse(link.label))
            relations.append(replace(link, provenance=Provenance(pair.standing)))
        # The decisions themselves, since ``draft.mentions`` lays the model's dates over them.
        own = {item.id: item for item in draft.accepted() if isinstance(item, Mention)}
        mentions = tuple(own[name] for name in draft.mentions if name in own)
        tree = [item for item in draft.accepted() if isinstance(item, TreeEdge)]
        if tree and draft.worked_on:
            # The grammar leaves a time no choice, so nobody is asked about it.
            tree += [
                TreeEdge(item.id, ROOT, DEPENDS_ON, provenance=Provenance.INFERRED)
                for item in mentions
                if item.kind is Kind.TIME and Key(Part.EDGE, item.id) not in draft.decisions
            ]
        return replace(
            draft.suggestions,
            mentions=mentions,
            relations=tuple(relations),
            tree=tuple(tree),
            notes=(),
        )

    def progress(self) -> dict[str, ReviewProgress]:
        """Count the reviewed mentions, dates, links and tree edges."""
        closed = sum(pair.standing is not PairStanding.OPEN for pair in self.pairs.values())
        return {**node_progress(self.draft), Part.LINK: ReviewProgress(closed, len(self.pairs))}

    def _pair(self, key: Key, source: str, target: str, suggestion: Relation | None) -> Pair:
        decision = self.draft.decisions.get(key)
        if decision is None:
            label = self.facts.label(source, target)
            standing = PairStanding.INFERRED if label else PairStanding.OPEN
            return Pair(source, target, standing, label, suggestion)
        if decision.rejected or not isinstance(link := decision.item, Relation):
            return Pair(source, target, PairStanding.REJECTED, None, suggestion)
        label = link.label if link.source == source else self.draft.scheme.inverse(link.label)
        return Pair(source, target, PairStanding.PERSON, label, suggestion)
