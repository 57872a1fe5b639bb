"""Every pair of a sheet with where it stands. No model's opinion is weighed here."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from timeloom.core.algebra import VAGUE
from timeloom.core.annotation.facts import Facts
from timeloom.core.annotation.sheet import Key, Part, Sheet, key_of, pair_key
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
from timeloom.core.sentences import split_sentences
from timeloom.core.trees.grammar import DEPENDS_ON

sentences_of = lru_cache(maxsize=2)(split_sentences)


class Standing(StrEnum):
    OPEN = "open"
    PERSON = "person"
    INFERRED = "inferred"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Pair:
    """``label`` is the person's or the inferred one. It and ``suggestion`` read from source."""

    source: str
    target: str
    standing: Standing
    label: str | None = None
    suggestion: Relation | None = None


class Tally(NamedTuple):
    settled: int
    total: int


class Ledger:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.facts = Facts(sheet)

    @cached_property
    def pairs(self) -> dict[Key, Pair]:
        sheet = self.sheet
        suggested = {
            key_of(link): link for link in sheet.suggestions.relations if sheet.holds(link)
        }
        ends = {key: (link.source, link.target) for key, link in suggested.items()}
        if sheet.worked_on:
            mentions, reach = list(sheet.mentions.values()), sheet.scheme.sentence_reach
            dct = VAGUE in sheet.scheme.labels.meanings
            sentences = sentences_of(sheet.suggestions.text)
            for pair in candidate_pairs(mentions, sentences, reach, dct=dct):
                ends.setdefault(pair_key(*pair), pair)
        for key, decision in sheet.decisions.items():
            if isinstance(link := decision.item, Relation) and sheet.holds(link):
                ends.setdefault(key, (link.source, link.target))
        return {key: self._pair(key, *pair, suggested.get(key)) for key, pair in ends.items()}

    def reviewed(self) -> Document:
        """What a person decided and what follows from it, with links in text order."""
        sheet = self.sheet
        places = {name: place for place, name in enumerate([*sheet.mentions, DCT])}
        relations = []
        for pair in self.pairs.values():
            if pair.label is None:
                continue
            link = Relation(pair.source, pair.target, pair.label)
            if places.get(link.source, -1) > places.get(link.target, -1):
                link = Relation(link.target, link.source, sheet.scheme.inverse(link.label))
            relations.append(replace(link, provenance=Provenance(pair.standing)))
        own = {item.id for item in sheet.accepted() if isinstance(item, Mention)}
        mentions = tuple(item for item in sheet.mentions.values() if item.id in own)
        tree = [item for item in sheet.accepted() if isinstance(item, TreeEdge)]
        if tree and sheet.worked_on:
            # The grammar leaves a time no choice, so nobody is asked about it.
            tree += [
                TreeEdge(item.id, ROOT, DEPENDS_ON, provenance=Provenance.INFERRED)
                for item in mentions
                if item.kind is Kind.TIME and Key(Part.EDGE, item.id) not in sheet.decisions
            ]
        return replace(
            sheet.suggestions,
            mentions=mentions,
            relations=tuple(relations),
            tree=tuple(tree),
            notes=(),
        )

    def progress(self) -> dict[Part, Tally]:
        sheet = self.sheet
        total = len(sheet.mentions)
        closed = sum(pair.standing is not Standing.OPEN for pair in self.pairs.values())
        events = [item.id for item in sheet.mentions.values() if item.kind is Kind.EVENT]
        attached = sum(Key(Part.EDGE, name) in sheet.decisions for name in events)
        return {
            Part.MENTION: Tally(total - len(sheet.unreviewed_mentions), total),
            Part.LINK: Tally(closed, len(self.pairs)),
            Part.EDGE: Tally(attached, len(events)),
        }

    def _pair(self, key: Key, source: str, target: str, suggestion: Relation | None) -> Pair:
        decision = self.sheet.decisions.get(key)
        if decision is None:
            label = self.facts.label(source, target)
            standing = Standing.INFERRED if label else Standing.OPEN
            return Pair(source, target, standing, label, suggestion)
        if decision.rejected or not isinstance(link := decision.item, Relation):
            return Pair(source, target, Standing.REJECTED, None, suggestion)
        label = link.label if link.source == source else self.sheet.scheme.inverse(link.label)
        return Pair(source, target, Standing.PERSON, label, suggestion)
