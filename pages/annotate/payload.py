"""Turn a solved draft into the JSON that the workbench draws."""

from __future__ import annotations

from typing import Any

from timeloom.core.annotation.draft import TIME_TYPES, Draft, Key, Part
from timeloom.core.annotation.event_dates import date_text, stored_date
from timeloom.core.annotation.facts import DOCUMENT_DATE, value_text
from timeloom.core.annotation.pair_states import (
    DATES,
    Pair,
    PairStanding,
    ReviewProgress,
    node_progress,
)
from timeloom.core.annotation.passages import holds, within
from timeloom.core.annotation.review import Review
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, ROOT, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.pins import Item
from timeloom.core.relations.algebra import VAGUE
from timeloom.core.text.sentences import Span

Json = dict[str, Any]


def draft_payload(whole: Draft, passage: Span) -> Json:
    draft, (start, end) = within(whole, passage), passage
    review, reasons = Review(draft), _Reasons(draft)
    facts, scheme = review.states.facts, draft.scheme
    mentions = [item for item in draft.mentions.values() if holds(passage, item)]
    shown = {DCT, ROOT, *(mention.id for mention in mentions)}
    pairs = {
        key: _pair(review, key, pair, reasons)
        for key, pair in review.states.pairs.items()
        if shown.issuperset((pair.source, pair.target)) and not key.copy
    }
    rows = {key: row for row, key in enumerate(pairs)}
    clashes = [[reasons.number(key) for key in clash] for clash in facts.clashes]
    edges = [_edge(draft, edge) for edge in review.document().tree if edge.child in shown]
    listed = [mention_json(whole, whole.mentions[mention.id]) for mention in mentions]
    named = {edge["parent"] for edge in edges} | {item.get("source") for item in listed}
    focuses = (reason["focus"] for reason in reasons.listed if reason["focus"])
    named |= {focus["second"] for focus in focuses}
    far = (item for name, item in whole.mentions.items() if name in named and name not in shown)
    closed = sum(pair["standing"] is not PairStanding.OPEN for pair in pairs.values())
    progress = {**node_progress(whole), Part.LINK: ReviewProgress(closed, len(pairs))}
    return {
        "revision": draft.revision,
        "offset": start,
        "text": draft.suggestions.text[start:end],
        "date": draft.suggestions.date,
        "done": draft.done,
        "labels": [
            {"name": name, "inverse": scheme.inverse(name)} for name in scheme.labels.labels
        ],
        "types": {"event": scheme.event_types, "time": TIME_TYPES},
        "mentions": listed,
        "far": [mention_json(whole, mention) for mention in far],
        "pairs": list(pairs.values()),
        "questions": [rows[key] for key in review.questions() if key in rows],
        "edges": edges,
        "clashes": clashes,
        "reasons": reasons.listed,
        "progress": {part: tally._asdict() for part, tally in progress.items()},
    }


def describe(draft: Draft, item: Item) -> str:
    if isinstance(item, Mention):
        return f"“{item.text}” is dated {value_text(item)}"
    if isinstance(item, Relation):
        return f"{draft.name(item.source)} {_spoken(item.label)} {draft.name(item.target)}"
    return f"{draft.name(item.child)} {_spoken(item.label)} {draft.name(item.parent)}, in the tree"


def focus_on(draft: Draft, key: Key, *, cited: bool = False) -> Json | None:
    """Where the workbench looks to show a decision. An event is ``cited`` for its date."""
    made = draft.decisions.get(key)
    item = made.item if made else None
    first, second = key.first, key.second
    if isinstance(item, TreeEdge):
        second = item.parent
    elif isinstance(item, Relation):
        first, second = item.source, item.target
    elif key.part is Part.LINK:
        places = {name: place for place, name in enumerate(draft.mentions)}
        first, second = sorted((first, second), key=lambda name: places.get(name, len(places)))
    if isinstance(item, Mention) and item.kind is Kind.EVENT and cited:
        return {"part": DATES, "first": first, "second": ""}
    if first == DCT and key.part is Part.LINK:
        first, second = second, first
    return {"part": key.part, "first": first, "second": second} if first in draft.mentions else None


class _Reasons:
    """The decisions that are cited, each sent once."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._numbers: dict[Key, int] = {}
        self.listed: list[Json] = []

    def number(self, key: Key) -> int:
        if key not in self._numbers:
            draft, self._numbers[key] = self._draft, len(self.listed)
            if key == DOCUMENT_DATE:
                text = f"The document is dated {draft.suggestions.date}"
            else:
                text = describe(draft, draft.decisions[key].item)
            self.listed.append({"text": text, "focus": focus_on(draft, key, cited=True)})
        return self._numbers[key]


def _spoken(label: str) -> str:
    return {"IS_INCLUDED": "is within", "SIMULTANEOUS": "at the same time as"}.get(
        label, label.lower().replace("_", " ")
    )


def mention_json(draft: Draft, mention: Mention) -> Json:
    """An event's ``value`` is its date, whether a person's or suggested."""
    found: Json = {
        "id": mention.id,
        "kind": mention.kind,
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "type": mention.type,
        "value": mention.value,
        "negated": mention.polarity == "NEG",
        "own": mention.provenance is Provenance.PERSON,
        "confidence": _share(mention.confidence),
    }
    if mention.kind is Kind.EVENT:
        date = stored_date(mention) or EventDate()
        found["value"] = mention.value or date_text(date)
        found["source"] = date.source
        found["ownDate"] = draft.has_own_date(mention)
        found["dateSuggested"] = bool(mention.value or stored_date(mention))
        found["dateConfidence"] = _share(date.confidence)
    return found


def _pair(review: Review, key: Key, pair: Pair, reasons: _Reasons) -> Json:
    facts = review.states.facts
    found: Json = {"source": pair.source, "target": pair.target, "standing": pair.standing}
    found["label"] = pair.label or review.suggested.get(key)
    if key in review.chances:
        found["chances"] = {name: round(p, 3) for name, p in review.chances[key].items()}
    inferable = pair.standing is PairStanding.INFERRED or pair.label == VAGUE
    if inferable and (entailed := facts.label(pair.source, pair.target)):
        support = facts.support(pair.source, entailed, pair.target)
        found["because"] = [reasons.number(decision) for decision in support]
    return found


def _edge(draft: Draft, edge: TreeEdge) -> Json:
    made = draft.decisions.get(Key(Part.EDGE, edge.child))
    standing = (
        PairStanding.OPEN
        if not made
        else PairStanding.REJECTED
        if made.rejected
        else PairStanding.PERSON
    )
    return {
        "child": edge.child,
        "parent": edge.parent,
        "label": None if standing is PairStanding.REJECTED else edge.label,
        "standing": standing,
        "confidence": _share(edge.confidence),
    }


def _share(value: float | None) -> float | None:
    """A file may give any number as a confidence, and the browser's JSON has no NaN."""
    return round(value, 3) if value is not None and 0 <= value <= 1 else None
