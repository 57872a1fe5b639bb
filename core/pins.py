"""Find a person's mentions, links and event dates, and keep them through a prediction."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np

from timeloom.core.candidates import in_text_order
from timeloom.core.document import Document, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.files.messages import counted
from timeloom.core.metrics.labels import convert_label
from timeloom.core.relations.algebra import VAGUE, LabelSet
from timeloom.core.scores import Scores

Item = Mention | Relation | TreeEdge
_Link = TypeVar("_Link", Relation, TreeEdge)


def ends(item: Item) -> tuple[str, ...]:
    """List the mentions that an item needs."""
    if isinstance(item, Mention):
        return (item.id,)
    return (item.source, item.target) if isinstance(item, Relation) else (item.child, item.parent)


def pins_of(document: Document, unmarked: Provenance = Provenance.MODEL) -> list[Item]:
    """Find a person's items. One that names no provenance has that of ``unmarked``."""
    items: list[Item] = [*document.mentions, *document.relations, *document.tree]
    return [item for item in items if (item.provenance or unmarked) is Provenance.PERSON]


def needed_by(items: Iterable[Item], document: Document) -> list[Mention]:
    needed = {end for item in items for end in ends(item)}
    return [mention for mention in document.mentions if mention.id in needed]


def pinned_mentions(document: Document) -> list[Mention]:
    """Find the mentions that a person marked, dated or linked."""
    dated = [event for event in document.events if event.value]
    return needed_by([*pins_of(document), *dated], document)


def fresh_ids(used: Collection[str]) -> dict[Kind, Iterator[str]]:
    """Number each kind of mention on from the highest id in use."""

    def numbered(letter: str) -> Iterator[str]:
        found = (re.fullmatch(rf"{letter}([0-9]{{1,18}})", name) for name in used)
        highest = max((int(match[1]) for match in found if match), default=0)
        return (f"{letter}{number}" for number in count(highest + 1))

    return {kind: numbered(kind[0]) for kind in Kind}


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
    free = fresh_ids(taken | {item.id for item in others})
    others = [replace(m, id=next(free[m.kind])) if m.id in taken else m for m in others]
    mentions = tuple(in_text_order([*pinned, *others]))
    return replace(document, mentions=mentions, relations=(), tree=())


def with_pins(scores: Scores, given: Document) -> Scores:
    """Put the person's links of ``given`` on its scores, where decoding holds them fixed."""
    pins, notes = pins_of(given), list(scores.document.notes)
    links = [pin for pin in pins if isinstance(pin, Relation)]
    tree = tuple(pin for pin in pins if isinstance(pin, TreeEdge))
    notes += _replaced(given)
    if not links and not tree and len(notes) == len(scores.document.notes):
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


def mark_as_pins(document: Document) -> Document:
    """Make a person's each link that names no provenance and has no sign of a model."""

    def marked(link: _Link) -> _Link:
        return replace(link, provenance=Provenance.PERSON) if _unclaimed(link) else link

    relations, tree = tuple(map(marked, document.relations)), tuple(map(marked, document.tree))
    return replace(document, relations=relations, tree=tree)


def is_predicted(item: Item) -> bool:
    if item.provenance is not None:
        return item.provenance is Provenance.MODEL
    if isinstance(item, Relation):
        return item.scores is not None or item.baseline is not None
    return item.confidence is not None


def _unclaimed(link: Item) -> bool:
    return link.provenance is None and not is_predicted(link)


def _replaced(given: Document) -> list[str]:
    number = sum(map(_unclaimed, given.relations)) + sum(map(_unclaimed, given.tree))
    note = (
        f"The prediction replaces {counted(number, 'link')} of the input, not marked as a "
        "person's. To keep them, use timeloom extract --keep-links, or timeloom.read with "
        "keep_links=True."
    )
    return [note] if number else []


def _in_scheme(label: str, source: LabelSet, target: LabelSet) -> str | None:
    """The label of ``target`` that says the same or the nearest thing, if there is one."""
    if (label := label.upper()) in target.meanings:
        return label
    converted = convert_label(label, source, target) if label in source.meanings else VAGUE
    return None if converted == VAGUE else converted
