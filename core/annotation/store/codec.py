"""Write and read the JSON in a project's columns. It is part of the stored format."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from timeloom.core.annotation.draft import Decision, Key, Part, Scheme, key_of
from timeloom.core.annotation.store.database import DamageError
from timeloom.core.annotation.suggestions import FROM_MODEL
from timeloom.core.document import Document, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.pins import Item
from timeloom.core.relations.algebra import LABEL_SETS

_SHAPES: dict[Part, Any] = {Part.MENTION: Mention, Part.LINK: Relation, Part.EDGE: TreeEdge}
# The keys of a document that belong to one run of a model, and go when the next replaces it.
_PREDICTED = ("timeline", "inference", FROM_MODEL)
_FIELDS = {shape: [field.name for field in fields(shape)] for shape in _SHAPES.values()}


@contextmanager
def decoding() -> Iterator[None]:
    """SQLite checks its own structure but not what it holds, so a bad value means damage."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, TimeloomError) as error:
        raise DamageError(f"a stored value cannot be read ({error})") from None


def dump(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=dict)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def load_key(stored: str) -> Key:
    part, *rest = json.loads(stored)
    return Key(Part(part), *rest)


def dump_decision(decision: Decision | None) -> str | None:
    if decision is None:
        return None
    typed = [] if decision.typed is None else [decision.typed]
    return dump([key_of(decision.item).part, _record(decision.item), decision.rejected, *typed])


def load_decision(stored: str) -> Decision:
    part, record, *flags = json.loads(stored)
    return Decision(_item(Part(part), record), *flags)


def dump_scheme(scheme: Scheme) -> str:
    return dump([scheme.labels.name, scheme.event_types, scheme.sentence_reach])


def load_scheme(stored: str) -> Scheme:
    labels, event_types, reach = json.loads(stored)
    return Scheme(LABEL_SETS[labels], tuple(event_types), reach)


def dump_extra(document: Document) -> str:
    return dump({key: value for key, value in document.extra.items() if key not in _PREDICTED})


def dump_suggestions(document: Document) -> str:
    lists: tuple[Sequence[Item], ...] = (document.mentions, document.relations, document.tree)
    records = {
        part.value: list(map(_record, items)) for part, items in zip(Part, lists, strict=True)
    }
    predicted = {key: document.extra[key] for key in _PREDICTED if key in document.extra}
    return dump({**records, "notes": document.notes, "extra": predicted})


def load_suggestions(stored: str, document: Document) -> Document:
    data = json.loads(stored)
    mentions, relations, tree = (tuple(_item(part, row) for row in data[part]) for part in Part)
    return replace(
        document,
        mentions=mentions,
        relations=relations,
        tree=tree,
        notes=tuple(data["notes"]),
        extra={**document.extra, **data["extra"]},
    )


def _record(item: Item) -> dict[str, Any]:
    values = ((name, getattr(item, name)) for name in _FIELDS[type(item)])
    return {name: value for name, value in values if value is not None and value != {}}


def _item(part: Part, record: dict[str, Any]) -> Any:
    for name, choices in (("kind", Kind), ("provenance", Provenance)):
        if name in record:
            record[name] = choices(record[name])
    return _SHAPES[part](**record)
