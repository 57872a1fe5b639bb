"""Define what a writer returns, and the steps that all writers share."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from itertools import count
from typing import Any

from timeloom.core.document import Document, Kind, Mention, Relation, TreeEdge

_ALWAYS_HELD = (
    "id",
    "kind",
    "start",
    "end",
    "text",
    "source",
    "target",
    "child",
    "parent",
    "label",
)
_OPTIONAL = {
    shape: [entry.name for entry in fields(shape) if entry.name not in (*_ALWAYS_HELD, "extra")]
    for shape in (Mention, Relation, TreeEdge)
}
# These only number things within one format's file, or record how a result was reached.
_BOOKKEEPING = {"id", "eiid", "lid", "trigger", "equivalence", "unplaced_edges", "dct_edge"}
_BOOKKEEPING |= {"blocks", "dating"}
_PHRASES = {
    "date": "the document's date",
    "tree": "the dependency tree",
    "relations": "the relations",
    "value": "time values",
    "event value": "dates given to events",
    "event type": "event types",
    "time type": "time types",
    "main": "which events are main ones",
    "scores": "label scores",
    "baseline": "baseline labels",
    "timeline": "the timeline",
    "timeml": "TimeML's header, signals, SLINKs and ALINKs",
    "brat": "brat's notes",
    "sections": "i2b2's section times",
    "model_labelled": "who made the labels",
    "annotation": "who made the labels",
} | {name: name for name in ("tense", "aspect", "polarity", "modality", "confidence", "provenance")}


@dataclass(frozen=True)
class Export:
    """File contents by suffix, and what the format could not hold."""

    files: Mapping[str, bytes] = field(hash=False)
    warnings: tuple[str, ...] = ()


class Numbering:
    """Ids such as ``e7``. One of the ``wanted`` ids that has this form is kept."""

    def __init__(self, prefix: str, wanted: Iterable[object] = (), start: int = 1) -> None:
        form = re.compile(rf"{prefix}[0-9]+")
        self._free = {key for key in wanted if isinstance(key, str) and form.fullmatch(key)}
        reserved = frozenset(self._free)
        self._fresh = (
            key for number in count(start) if (key := f"{prefix}{number}") not in reserved
        )

    def take(self, wanted: object = None) -> str:
        if isinstance(wanted, str) and wanted in self._free:
            self._free.remove(wanted)
            return wanted
        return next(self._fresh)


def records(value: object) -> list[Mapping[str, Any]]:
    """The objects in a list that came through JSON, and so could be anything."""
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def one_word(text: str) -> str:
    return "_".join(text.split())


def left_out(document: Document, title: str, held: Collection[str]) -> tuple[str, ...]:
    """A sentence naming each field and ``extra`` key in use that is not among those ``held``."""
    found = dict.fromkeys(_contents(document, held))
    lost = [name for name in found if name not in held and name not in _BOOKKEEPING]
    phrases = [_PHRASES[name] for name in lost if name in _PHRASES]
    if keys := [repr(name) for name in lost if name not in _PHRASES]:
        phrases.append(f"the key{'s' * (len(keys) > 1)} {', '.join(keys)}")
    return (f"Left out, as {title} cannot hold them: {'; '.join(phrases)}.",) if phrases else ()


def _contents(document: Document, held: Collection[str]) -> Iterator[str]:
    yield from (name for name in ("date", "relations", "tree") if getattr(document, name))
    yield from document.extra
    links: list[Relation | TreeEdge] = [*document.relations] if "relations" in held else []
    links += document.tree if "tree" in held else ()
    for mention in document.mentions:
        for name in _in_use(mention):
            by_kind = name == "type" or (name == "value" and mention.kind is Kind.EVENT)
            yield f"{mention.kind} {name}" if by_kind else name
    for link in links:
        yield from _in_use(link)


def _in_use(item: Mention | Relation | TreeEdge) -> list[str]:
    given = [name for name in _OPTIONAL[type(item)] if getattr(item, name) not in (None, "")]
    return [*given, *item.extra]
