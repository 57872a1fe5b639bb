"""Hold a set of labelled documents, and say what it annotates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from timeloom.core.bundle import Bundle
from timeloom.core.candidates import in_text_order
from timeloom.core.document import Document, Relation
from timeloom.core.relations.algebra import NEWS, LabelSet
from timeloom.core.scores import Scores

SPLITS = ("train", "dev", "test")
ALL = "all"


class Layer(StrEnum):
    """Something that a corpus annotates, and so can be scored on."""

    EVENTS = "events"
    TIMES = "times"
    TYPES = "types"  # of events and times, in a scheme that a model could share
    RELATIONS = "relations"
    DATES = "dates"
    ASSERTION = "assertion"
    ORDER = "order"  # of the timeline's rows


@dataclass(frozen=True)
class Corpus:
    """Relations run in text order, with DCT as a target, and a pair has at most one.

    In a ``dense`` corpus every candidate pair is labelled, so a predicted pair that it lacks is
    wrong. In any other, an unlabelled pair is unknown. A corpus that lists its ``layers`` is scored
    on those alone, and any other on whatever its documents hold.
    """

    name: str
    split: str
    documents: tuple[Document, ...]
    labels: LabelSet
    dense: bool = False
    model_labelled: bool = False
    notes: tuple[str, ...] = ()
    layers: frozenset[Layer] | None = None

    def annotates(self, layer: Layer) -> bool:
        if self.layers is None:
            return layer not in (Layer.ASSERTION, Layer.ORDER)
        return layer in self.layers


@dataclass(frozen=True, eq=False)
class ScoredCorpus:
    """A labelled set with one system's scores, a ``Scores`` for each document.

    Scores that were imported from a table have no ``bundle``, and always have given mentions.
    """

    corpus: Corpus
    scores: Sequence[Scores]
    bundle: Bundle | None = None
    gold_mentions: bool = True
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> LabelSet:
        """The scheme of the scores, which need not be the corpus's."""
        own = next((item.pairs.labels for item in self.scores if item.pairs is not None), None)
        return own or (self.bundle.labels if self.bundle else NEWS)


def blind(document: Document, gold_mentions: bool = True) -> Document:
    """Take out gold's answers. Given mentions bring their spans and types, but not their dates."""
    mentions = document.mentions
    if gold_mentions:
        mentions = tuple(replace(mention, value=None, extra={}) for mention in mentions)
    layout = {key: value for key, value in document.extra.items() if key == "blocks"}
    return replace(document, mentions=mentions, relations=(), tree=(), extra=layout)


def with_relations(document: Document, relations: Iterable[Relation], labels: LabelSet) -> Document:
    """The document with these links as a corpus holds them. Of two for a pair, the first counts."""
    order = in_text_order(document.mentions)
    places = {mention.id: place for place, mention in enumerate(order)}
    found: dict[tuple[str, str], Relation] = {}
    for link in relations:
        if places.get(link.source, len(order)) > places.get(link.target, len(order)):
            link = replace(
                link,
                source=link.target,
                target=link.source,
                label=labels.inverse(link.label),
                baseline=None,
                scores=None,
            )
        if link.source != link.target:
            found.setdefault((link.source, link.target), link)
    return replace(
        document, mentions=tuple(order), relations=tuple(found.values()), label_set=labels
    )
