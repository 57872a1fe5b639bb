"""A set of labelled documents."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from timeloom.core.algebra import LabelSet
from timeloom.core.candidates import in_text_order
from timeloom.core.document import Document, Relation

SPLITS = ("train", "dev", "test")
ALL = "all"


@dataclass(frozen=True)
class Corpus:
    """Relations run in text order, with DCT as a target, and a pair has at most one.

    In a ``dense`` corpus every candidate pair is labelled, so a predicted pair that it lacks is
    wrong. In any other, an unlabelled pair is unknown.
    """

    name: str
    split: str
    documents: tuple[Document, ...]
    labels: LabelSet
    dense: bool = False
    model_labelled: bool = False
    notes: tuple[str, ...] = ()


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
    return replace(document, mentions=tuple(order), relations=tuple(found.values()))


def skipped_note(count: int, what: str) -> tuple[str, ...]:
    return (f"Left out {count:,} {what}.",) if count else ()
