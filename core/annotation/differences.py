"""Compare several annotators' drafts, and merge what they agree on or have settled."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from timeloom.core.annotation.draft import Decision, Draft, Key, Part, key_of
from timeloom.core.annotation.event_dates import has_own_date, stored_date, without_date
from timeloom.core.annotation.facts import DOCUMENT_DATE, Facts, value_text
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.dating.event_date import with_date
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
from timeloom.core.metrics.alignment import align_mentions
from timeloom.core.pins import Item, ends

NOBODY = ""


@dataclass(frozen=True)
class Opinions:
    """What each annotator who has looked at one item holds. None says that it should not be."""

    key: Key
    held: Mapping[str, Item | None]
    spans: tuple[tuple[int, int], ...]

    @property
    def differ(self) -> bool:
        """An event's date is disputed only among those who have judged it."""
        held = list(self.held.values())
        events = [item for item in held if isinstance(item, Mention) and item.kind is Kind.EVENT]
        if len(events) < len(held):
            return len(set(map(reading, held))) > 1
        dates = {value_text(event) for event in events} - {None}
        return len(dates) > 1 or len({reading(without_date(event)) for event in events}) > 1

    @property
    def decided(self) -> bool:
        """False if everyone's opinion is only inferred from their other decisions."""
        held = self.held.values()
        return any(item is None or item.provenance is Provenance.PERSON for item in held)

    @property
    def drop_topic(self) -> str:
        """Names the ruling that drops this item, or a mention's date, to end a contradiction."""
        return f"drop {self.topic}"

    @cached_property
    def topic(self) -> str:
        """Names a ruling. It changes with the opinions, which reopens the difference."""
        readings = sorted((name, reading(item)) for name, item in self.held.items())
        # Ids depend on who else has annotated, so a parent is named by its span instead.
        stable = [(name, None if said is None else said[1:]) for name, said in readings]
        return hashlib.sha256(json.dumps([self.key.part, self.spans, stable]).encode()).hexdigest()


def reading(item: Item | None) -> tuple[object, ...] | None:
    """The part of an item on which two people can disagree."""
    if isinstance(item, Mention):
        return item.id, item.start, item.end, item.type, value_text(item), item.polarity == "NEG"
    if isinstance(item, Relation):
        return item.source, item.label
    return (item.parent, item.label) if item else None


@dataclass(frozen=True)
class Contradiction:
    """Decisions that cannot all stand once merged, though nobody need dispute any one of them."""

    members: tuple[tuple[Opinions, Item], ...]
    involves_date: bool  # the document's date is part of it


@dataclass(frozen=True)
class Merged:
    """``draft`` leaves out the open differences, and all that takes part in a contradiction."""

    draft: Draft
    differences: list[Opinions]
    contradictions: list[Contradiction]

    @property
    def open(self) -> int:
        return len(self.differences) + len(self.contradictions)


class Comparison:
    """Mentions are matched by span, exact ones first, and take the first annotator's ids."""

    def __init__(self, drafts: Mapping[str, Draft]) -> None:
        self.drafts = drafts
        self._first = next(iter(drafts.values()))
        self._fresh = self._first.fresh_ids()
        self.nodes = {item.id: item for item in self._first.suggestions.mentions}
        self._held: dict[Key, dict[str, Item | None]] = {}
        for name, draft in drafts.items():
            self._take(name, draft)

    @cached_property
    def opinions(self) -> list[Opinions]:
        """Mentions, then links, then tree edges, each in text order."""
        complete = {name: None for name, draft in self.drafts.items() if draft.mentions_complete}
        found = []
        for key, held in self._held.items():
            if key.part is Part.MENTION:
                held = {**complete, **held}
            held = {name: held[name] for name in self.drafts if name in held}
            named = [key.first, key.second, *(end for i in held.values() if i for end in ends(i))]
            nodes = [self.nodes[name] for name in dict.fromkeys(named) if name in self.nodes]
            spans = sorted((node.start, node.end) for node in nodes)
            found.append(Opinions(key, held, tuple(spans)))
        return sorted(found, key=lambda item: (list(Part).index(item.key.part), item.spans))

    @cached_property
    def differences(self) -> list[Opinions]:
        return [item for item in self.opinions if item.differ and item.decided]

    def unsettled(self, rulings: Mapping[str, str]) -> list[Opinions]:
        """The open differences, less those about a mention that was ruled out."""
        gone = {
            item.key.first
            for item in self.differences
            if item.key.part is Part.MENTION
            and item.topic in rulings
            and item.held.get(rulings[item.topic]) is None
        }
        return [
            item
            for item in self.differences
            if item.topic not in rulings and gone.isdisjoint((item.key.first, item.key.second))
        ]

    def merged(self, rulings: Mapping[str, str]) -> Merged:
        draft = self._undisputed(rulings)
        facts, opinions = Facts(draft), {item.key: item for item in self.opinions}
        contradictions = {
            frozenset(clash): Contradiction(
                tuple((opinions[k], draft.decisions[k].item) for k in clash if k != DOCUMENT_DATE),
                DOCUMENT_DATE in clash,
            )
            for clash in facts.clashes
        }
        decisions = {
            key: _dropped(made.item) if key in facts.doubted else made
            for key, made in draft.decisions.items()
        }
        sound = replace(draft, decisions=decisions)
        return Merged(sound, self.unsettled(rulings), list(contradictions.values()))

    def _undisputed(self, rulings: Mapping[str, str]) -> Draft:
        """What nobody disputes, and what was settled. An open difference is left out."""
        decisions: dict[Key, Decision] = {}
        kept = {DCT, ROOT}
        disputed_mentions = False
        for item in self.opinions:
            ruled = item.topic in rulings
            if not (item.decided or ruled):
                continue
            chosen = max(item.held.values(), key=_is_dated)
            if item.differ or ruled:
                chosen = item.held.get(rulings.get(item.topic, NOBODY))
                disputed_mentions |= item.key.part is Part.MENTION and not ruled
            if isinstance(chosen, Mention):
                kept.add(chosen.id)
            if chosen is None or not kept.issuperset(ends(chosen)):
                decisions[item.key] = Decision(self._stand_in(item.key), rejected=True)
            else:
                chosen = replace(chosen, provenance=Provenance.PERSON)
                dropped = item.drop_topic in rulings
                decisions[item.key] = _dropped(chosen) if dropped else Decision(chosen)
        done = any(draft.mentions_complete for draft in self.drafts.values())
        suggestions = self._first.suggestions
        if done or disputed_mentions:
            # Marked as a person's, the other mentions are neither offered nor a sign of review.
            unoffered = (replace(m, provenance=Provenance.PERSON) for m in suggestions.mentions)
            suggestions = replace(suggestions, mentions=tuple(unoffered))
        worked_on = any(draft.worked_on for draft in self.drafts.values())
        return Draft(
            suggestions, self._first.scheme, decisions, done and not disputed_mentions, worked_on
        )

    def _take(self, name: str, draft: Draft) -> None:
        own = PairStates(draft).reviewed()
        refused = [made.item for made in draft.decisions.values() if made.rejected]
        ids = self._match(own, draft is self._first)
        items: list[Item] = [*own.mentions, *own.relations, *own.tree]
        for item in items:
            renamed = self._in_text_order(_renamed(item, ids))
            self._held.setdefault(key_of(renamed), {})[name] = renamed
        unwanted = replace(own, relations=(), tree=(), mentions=_only_mentions(refused))
        ids = self._match(unwanted, draft is self._first) | ids
        for item in refused:
            if all(end in ids for end in ends(item)):
                self._held.setdefault(key_of(_renamed(item, ids)), {}).setdefault(name, None)

    def _match(self, own: Document, first: bool) -> dict[str, str]:
        if first:
            self.nodes |= own.by_id
            return {name: name for name in (DCT, ROOT, *own.by_id)}
        known = replace(own, mentions=tuple(self.nodes.values()), relations=(), tree=())
        ids = {DCT: DCT, ROOT: ROOT, **align_mentions(known, own).to_gold}
        for mention in own.mentions:
            if mention.id not in ids:
                ids[mention.id] = name = next(self._fresh[mention.kind])
                self.nodes[name] = replace(mention, id=name)
        return ids

    def _in_text_order(self, item: Item) -> Item:
        if isinstance(item, Relation) and item.source in self.nodes and item.target in self.nodes:
            source, target = self.nodes[item.source], self.nodes[item.target]
            if (source.start, source.end) > (target.start, target.end):
                label = self._first.scheme.inverse(item.label)
                return replace(item, source=item.target, target=item.source, label=label)
        return item

    def _stand_in(self, key: Key) -> Item:
        if key.part is Part.MENTION:
            return self.nodes[key.first]
        if key.part is Part.LINK:
            return Relation(key.first, key.second, "")
        return TreeEdge(key.first, ROOT, "")


def _is_dated(item: Item | None) -> bool:
    return isinstance(item, Mention) and has_own_date(item)


def _dropped(item: Item) -> Decision:
    """Take a decision out of a contradiction. A mention stays, and loses its date or value."""
    if isinstance(item, Mention):
        return Decision(without_date(item))
    return Decision(item, rejected=True)


def _only_mentions(items: list[Item]) -> tuple[Mention, ...]:
    return tuple(item for item in items if isinstance(item, Mention))


def _renamed(item: Item, ids: Mapping[str, str]) -> Item:
    if isinstance(item, Mention):
        if (date := stored_date(item)) and date.source:
            item = with_date(item, replace(date, source=ids.get(date.source)))
        return replace(item, id=ids[item.id])
    if isinstance(item, Relation):
        return replace(item, source=ids[item.source], target=ids[item.target])
    return replace(item, child=ids[item.child], parent=ids[item.parent])
