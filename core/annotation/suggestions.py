"""Import a document as a draft, and refresh a draft's suggestions from a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from timeloom.core.annotation.draft import (
    CLINICAL_SCHEME,
    NEWS_SCHEME,
    Decision,
    Draft,
    Key,
    Scheme,
    keeping,
    key_of,
)
from timeloom.core.annotation.event_dates import (
    RANGE,
    has_own_date,
    with_suggested_date,
    without_date,
    without_suggested_date,
)
from timeloom.core.bundle import Bundle
from timeloom.core.candidates import in_text_order
from timeloom.core.dating.event_date import DateBasis, date_of
from timeloom.core.document import Document, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.pins import Item, clear_of, is_predicted, needed_by, pins_of
from timeloom.core.relations.algebra import CLINICAL, MATRES, TREE
from timeloom.core.scores import NodeScores, Scores

# The key of ``TreeEdge.extra`` that holds a suggestion's runners-up, as [parent, label, score].
ALTERNATIVES = "alternatives"
_KEPT_ALTERNATIVES = 6
# The key of ``Document.extra`` that tells the suggestions of a run here from those of a file.
FROM_MODEL = "from_model"

_Item = TypeVar("_Item", Mention, Relation, TreeEdge)


def import_draft(document: Document, *, unreviewed: bool = False) -> Draft:
    """Sort a file's items into decisions and suggestions.

    An item that names no provenance is a person's, unless the file shows signs of a model.
    """
    items: list[Item] = [*document.mentions, *document.relations, *document.tree]
    predicted = any(map(is_predicted, items)) or _says_model_labelled(document)
    unmarked = Provenance.MODEL if predicted else Provenance.PERSON
    own = [] if unreviewed else pins_of(document, unmarked)
    decisions: dict[Key, Decision] = {}
    copies: Counter[Key] = Counter()
    for item in [*needed_by(own, document), *(pin for pin in own if not isinstance(pin, Mention))]:
        key = key_of(item)
        decided = without_suggested_date(item) if isinstance(item, Mention) else item
        decisions[key._replace(copy=copies[key])] = Decision(
            replace(decided, provenance=Provenance.PERSON)
        )
        copies[key] += 1
    taken = {id(item) for item in own}
    suggestions = replace(
        document,
        mentions=tuple(
            replace(item, provenance=Provenance.PERSON) if id(item) in taken else _offered(item)
            for item in document.mentions
        ),
        relations=_suggested(link for link in document.relations if id(link) not in taken),
        tree=_suggested(edge for edge in document.tree if id(edge) not in taken),
        extra={key: value for key, value in document.extra.items() if key != "mentions_complete"},
    )
    done = bool(own) and bool(document.extra.get("mentions_complete", not predicted))
    return Draft(suggestions, _scheme_of(document), decisions, done)


def without_decisions(suggestions: Document) -> Document:
    """What another annotator may start from: nothing that rests on a person's mention."""
    offered = (item for item in suggestions.mentions if item.provenance is not Provenance.PERSON)
    return keeping(suggestions, offered)


def bundle_scheme(bundle: Bundle) -> Scheme:
    usual = CLINICAL_SCHEME if bundle.labels.name == CLINICAL.name else NEWS_SCHEME
    types = [name for name in usual.event_types if name in (bundle.event_types or [name])]
    return Scheme(
        bundle.labels, tuple(dict.fromkeys([*types, *bundle.event_types])), bundle.sentence_reach
    )


def as_suggestions(prediction: Document, scores: Scores) -> Document:
    """A prediction, with the runners-up that its tree needs to grow back around a decision."""
    tables = {node.child: node for node in scores.tree or ()}
    tree = tuple(
        replace(edge, extra={**edge.extra, ALTERNATIVES: _runners_up(tables[edge.child])})
        if edge.child in tables
        else edge
        for edge in prediction.tree
    )
    marked = replace(prediction, tree=tree, extra={**prediction.extra, FROM_MODEL: True})
    return import_draft(marked, unreviewed=True).suggestions


def holds_imported_labels(draft: Draft) -> bool:
    """Whether a new run of the model would replace suggestions that may have come from a file."""
    document = draft.suggestions
    links: list[Item] = [*document.relations, *document.tree]
    offered = draft.unreviewed_mentions or any(key_of(at) not in draft.decisions for at in links)
    return bool(offered) and FROM_MODEL not in document.extra


def suggest_again(draft: Draft, predict: Callable[[Document, bool], Document]) -> Document:
    """New suggestions that fit around the decisions, under ids that mean what they meant before.

    ``predict`` takes a document and whether to keep its mentions, and returns ``as_suggestions``.
    """
    layout = {key: value for key, value in draft.suggestions.extra.items() if key == "blocks"}
    bare = replace(draft.suggestions, mentions=(), relations=(), tree=(), notes=(), extra=layout)
    found = bare if draft.done and draft.mentions_complete else predict(bare, False)
    if not draft.decisions and not draft.suggestions.mentions:
        return found
    decided = [made.item for made in draft.decisions.values() if isinstance(made.item, Mention)]
    unreviewed = draft.unreviewed_mentions
    known = {(item.kind, item.start, item.end): item.id for item in unreviewed}
    fresh = draft.fresh_ids()
    offered = [
        replace(item, id=known.get((item.kind, item.start, item.end)) or next(fresh[item.kind]))
        for item in clear_of(decided, found.mentions)
    ]
    # The model dates every event, so that it has a date to offer if a person withdraws theirs.
    own = [
        without_date(item) if item.kind is Kind.EVENT else item
        for item in draft.accepted()
        if isinstance(item, Mention)
    ]
    linked = predict(replace(bare, mentions=tuple(in_text_order(own + offered))), True)
    # What was once suggested stays so, in case the decision on it is undone.
    earlier = [
        _redated(draft.suggestions.by_id.get(item.id, item), linked.by_id[item.id]) for item in own
    ]
    earlier += [
        draft.suggestions.by_id[item.id]
        for item in decided
        if item.id not in draft.mentions and item.id in draft.suggestions.by_id
    ]
    resolved = [linked.by_id[item.id] for item in offered]
    return replace(linked, mentions=tuple(in_text_order(earlier + resolved)))


def _offered(mention: Mention) -> Mention:
    """Make a mention a suggestion, its date included."""
    if has_own_date(mention) and (date := date_of(mention)):
        if date.basis is DateBasis.PERSON:
            going_on = date.open_ended or (mention.value or "").endswith(RANGE)
            basis = DateBasis.INFERRED if date.value or date.source else None
            date = replace(date, basis=basis, confidence=None, open_ended=going_on)
        mention = with_suggested_date(without_date(mention), date)
    return replace(mention, provenance=Provenance.MODEL)


def _redated(mention: Mention, predicted: Mention) -> Mention:
    date = date_of(predicted) if mention.kind is Kind.EVENT else None
    return with_suggested_date(without_date(mention), date) if date else mention


def _says_model_labelled(document: Document) -> bool:
    extra = document.extra
    return extra.get("model_labelled") is True or extra.get("annotation") == "model-labelled"


def _suggested(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(replace(item, provenance=Provenance.MODEL) for item in items)


def _scheme_of(document: Document) -> Scheme:
    types = {event.type for event in document.events if event.type}
    labels = {link.label for link in document.relations}
    clinical_types = set(CLINICAL_SCHEME.event_types) - set(NEWS_SCHEME.event_types)
    clinical = labels <= set(CLINICAL.labels) and ("OVERLAP" in labels or types & clinical_types)
    usual = CLINICAL_SCHEME if clinical else NEWS_SCHEME
    if document.label_set == MATRES:
        usual = replace(usual, labels=MATRES)
    further = sorted(types.difference(usual.event_types))
    return replace(usual, event_types=(*usual.event_types, *further))


def _runners_up(node: NodeScores) -> list[list[str | float]]:
    table = node.probabilities
    best = np.argsort(-table, axis=None)[:_KEPT_ALTERNATIVES]
    return [
        [node.parents[slot], TREE.labels[label], round(float(table[slot, label]), 4)]
        for slot, label in zip(*np.unravel_index(best, table.shape), strict=True)
        if table[slot, label] > 0
    ]
