"""Keep a person's mentions, links and event dates through a model's prediction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from timeloom.core.candidates import in_text_order
from timeloom.core.document import Document, Kind, Mention, Provenance, Relation
from timeloom.core.metrics.labels import convert_label
from timeloom.core.relations.algebra import VAGUE, LabelSet
from timeloom.core.scores import Scores


def pinned_mentions(document: Document) -> list[Mention]:
    """Find the mentions that a person marked, dated or linked."""
    ends = {end for link in _own(document) for end in (link.source, link.target)}
    for edge in document.tree:
        if edge.provenance is Provenance.PERSON:
            ends |= {edge.child, edge.parent}
    return [
        mention
        for mention in document.mentions
        if mention.provenance is Provenance.PERSON
        or mention.id in ends
        or (mention.kind is Kind.EVENT and mention.value)
    ]


def clear_of(pinned: Sequence[Mention], found: Sequence[Mention]) -> list[Mention]:
    """Keep those of a model's mentions that overlap no pinned one."""
    claimed = np.zeros(max((mention.end for mention in pinned), default=0), dtype=bool)
    for mention in pinned:
        claimed[mention.start : mention.end] = True
    return [item for item in found if not claimed[item.start : item.end].any()]


def merge_mentions(document: Document, found: Sequence[Mention]) -> Document:
    """Replace the mentions that are not pinned with a model's, wherever no pinned one lies."""
    pinned = pinned_mentions(document)
    taken = {mention.id for mention in pinned}
    others = clear_of(pinned, found)
    free = {kind: _free_ids(kind, taken | {item.id for item in others}) for kind in Kind}
    others = [replace(m, id=next(free[m.kind])) if m.id in taken else m for m in others]
    mentions = tuple(in_text_order([*pinned, *others]))
    return replace(document, mentions=mentions, relations=(), tree=())


def with_pins(scores: Scores, given: Document) -> Scores:
    """Put the person's links of ``given`` on its scores, where decoding holds them fixed."""
    links, notes = _own(given), list(scores.document.notes)
    tree = tuple(edge for edge in given.tree if edge.provenance is Provenance.PERSON)
    if not links and not tree:
        return scores
    if scores.pairs is not None:
        labels = scores.pairs.labels
        said = [(link, _in_scheme(link.label, given.labels, labels)) for link in links]
        links = [replace(link, label=label) for link, label in said if label]
        changed = {link.label: label for link, label in said if label != link.label}
        notes += [
            f"The model has no label {old}, so a person's links with it "
            + (f"are kept as {new}." if new else "are left out.")
            for old, new in changed.items()
        ]
    pinned = replace(scores.document, relations=tuple(links), tree=tree, notes=tuple(notes))
    return replace(scores, document=pinned)


def _own(document: Document) -> list[Relation]:
    return [link for link in document.relations if link.provenance is Provenance.PERSON]


def _in_scheme(label: str, source: LabelSet, target: LabelSet) -> str | None:
    """The label of ``target`` that says the same or the nearest thing, if there is one."""
    if (label := label.upper()) in target.meanings:
        return label
    converted = convert_label(label, source, target) if label in source.meanings else VAGUE
    return None if converted == VAGUE else converted


def _free_ids(kind: Kind, taken: set[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{kind[0]}{number}") not in taken)
