"""Several annotators' drafts side by side: where they differ, and what they come to together."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from timeloom.core.annotation.draft import Decision, Draft, Item, Key, Part, ends, key_of
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.document import DCT, ROOT, Document, Mention, Provenance, Relation, TreeEdge
from timeloom.core.metrics.alignment import align_mentions

NOBODY = ""


@dataclass(frozen=True)
class Opinions:
    """What each annotator who has looked at one item holds. None says that it should not be."""

    key: Key
    held: Mapping[str, Item | None]
    spans: tuple[tuple[int, int], ...]

    @property
    def differ(self) -> bool:
        return len({reading(item) for item in self.held.values()}) > 1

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
        return item.id, item.start, item.end, item.type, item.value, item.polarity == "NEG"
    if isinstance(item, Relation):
        return item.source, item.label
    return (item.parent, item.label) if item else None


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
        return [item for item in self.opinions if item.differ]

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

    def consensus(self, rulings: Mapping[str, str]) -> Draft:
        """What nobody disputes, and what was settled. An open difference is left out."""
        decisions: dict[Key, Decision] = {}
        kept = {DCT, ROOT}
        disputed_mentions = False
        for item in self.opinions:
            chosen = next(iter(item.held.values()))
            if item.differ:
                chosen = item.held.get(rulings.get(item.topic, NOBODY))
                disputed_mentions |= item.key.part is Part.MENTION and item.topic not in rulings
            if isinstance(chosen, Mention):
                kept.add(chosen.id)
            if chosen is None or not kept.issuperset(ends(chosen)):
                decisions[item.key] = Decision(self._stand_in(item.key), rejected=True)
            elif item.differ or any(map(_decided, item.held.values())):
                decisions[item.key] = Decision(replace(chosen, provenance=Provenance.PERSON))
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


def _decided(item: Item | None) -> bool:
    return item is not None and item.provenance is Provenance.PERSON


def _only_mentions(items: list[Item]) -> tuple[Mention, ...]:
    return tuple(item for item in items if isinstance(item, Mention))


def _renamed(item: Item, ids: Mapping[str, str]) -> Item:
    if isinstance(item, Mention):
        return replace(item, id=ids[item.id])
    if isinstance(item, Relation):
        return replace(item, source=ids[item.source], target=ids[item.target])
    return replace(item, child=ids[item.child], parent=ids[item.parent])
