"""Convert documents to and from ``timeloom/1`` JSON. Unknown keys survive the round trip."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from timeloom.core.document import Document, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.relations.algebra import LABEL_SETS, smallest_label_set

FORMAT = "timeloom/1"
_NAMES: dict[type, tuple[str, ...]] = {
    shape: tuple(field.name for field in fields(shape) if field.name != "extra")
    for shape in (Mention, Relation, TreeEdge)
} | {Document: ("format", "text", "id", "date", "mentions", "relations", "tree", "notes")}
_JSON_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def document_to_dict(document: Document) -> dict[str, Any]:
    data: dict[str, Any] = {
        "format": FORMAT,
        "id": document.id,
        "date": document.date,
        "text": document.text,
        "mentions": [item_to_dict(mention) for mention in document.mentions],
        "relations": [item_to_dict(relation) for relation in document.relations],
        "tree": [item_to_dict(edge) for edge in document.tree],
    }
    if _needs_label_set(document):
        data["label_set"] = document.labels.name
    if document.notes:
        data["notes"] = list(document.notes)
    return data | {key: value for key, value in document.extra.items() if key not in data}


def _needs_label_set(document: Document) -> bool:
    """Whether a reader would take the labels to mean something else."""
    used = {link.label for link in document.relations}
    own, assumed = document.labels, smallest_label_set(used).meanings
    return own.name in LABEL_SETS and any(
        own.meanings.get(label, assumed[label]) != assumed[label] for label in used & assumed.keys()
    )


def item_to_dict(item: Mention | Relation | TreeEdge) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name in _NAMES[type(item)]:
        value = getattr(item, name)
        if isinstance(value, Kind | Provenance):
            data[name] = value.value
        elif value is not None:
            data[name] = dict(value) if name == "scores" else value
    if isinstance(item, Mention) and item.kind is Kind.TIME:
        data.setdefault("value", None)
    return data | {key: value for key, value in item.extra.items() if key not in data}


def document_from_dict(
    data: object, fallback_id: str = "document", day_first: bool | None = None
) -> Document:
    record = _Record(data, "The document")
    version = record.data.get("format")
    if version != FORMAT:
        if isinstance(version, str) and version.startswith("timeloom"):
            raise TimeloomError(
                f"The format is {version!r}; this version of Timeloom reads {FORMAT}."
            )
        record = _Record(_set_own_keys_aside(record.data), record.where)
    if "text" not in record.data:
        keys = f"{list(record.data)!r:.200}"
        raise TimeloomError(
            f"The document has no 'text'. Put its text under that key; it has {keys}."
        )
    given: str = record.required("text", str)
    text = given.removeprefix("\ufeff")
    shift = len(given) - len(text)
    name, date = record.data.get("id"), record.data.get("date")
    notes = record.optional("notes", list) or []
    extra = record.extra(Document)
    named = isinstance(extra.get("label_set"), str) and extra["label_set"] in LABEL_SETS
    return Document(
        text=text,
        id=str(name) if type(name) in (int, float) else record.optional("id", str) or fallback_id,
        date=None if date is None or date == "" else parse_date(str(date), day_first),
        mentions=tuple(_mention(item, text, shift) for item in record.items("mentions")),
        relations=tuple(_relation(item) for item in record.items("relations")),
        tree=tuple(_edge(item) for item in record.items("tree")),
        notes=tuple(str(note) for note in notes),
        label_set=LABEL_SETS[extra.pop("label_set")] if named else None,
        extra=extra,
    )


def _set_own_keys_aside(data: Mapping[str, Any]) -> dict[str, Any]:
    """Move under ``columns`` the keys that a user's JSON happens to share with ours."""
    own = {key: data[key] for key in data if data[key] is not None and not _is_ours(key, data)}
    if not own:
        return dict(data)
    rest = {key: value for key, value in data.items() if key not in own}
    if links := [
        key for key in ("mentions", "relations", "tree") if _has_objects(own.get(key), ())
    ]:
        rest["notes"] = [
            *(rest.get("notes") or ()),
            f"Kept {' and '.join(map(repr, links))} under 'columns', unread: annotation needs "
            "mentions with an id, kind, start and end.",
        ]
    earlier = rest.get("columns", {})
    return rest | {
        "columns": {**(earlier if isinstance(earlier, Mapping) else {"columns": earlier}), **own}
    }


def _is_ours(key: str, data: Mapping[str, Any]) -> bool:
    value = data[key]
    match key:
        case "id" | "date":
            return isinstance(value, str | int | float) and not isinstance(value, bool)
        case "notes":
            return isinstance(value, list) and all(isinstance(note, str) for note in value)
        case "mentions":
            return value == [] or _has_objects(value, ("kind", "start"))
        case "relations" | "tree":
            annotated = _has_objects(data.get("mentions"), ("kind", "start"))
            return value == [] or (annotated and _has_objects(value, ()))
        case "timeline":
            return value == [] or _has_objects(value, ("id", "when"))
        case "inference":
            return isinstance(value, Mapping)
    return key != "format"


def _has_objects(value: object, keys: tuple[str, ...]) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, Mapping) and all(key in item for key in keys) for item in value
    )


class _Record:
    """A JSON object whose faults are reported with their place."""

    def __init__(self, data: object, where: str) -> None:
        if not isinstance(data, Mapping):
            raise TimeloomError(f"{where} must be a JSON object, not {type(data).__name__}.")
        self.data: Mapping[str, Any] = data
        self.where = where

    def optional(self, key: str, shape: type) -> Any:
        value = self.data.get(key)
        if value is None or type(value) is shape or (shape is float and type(value) is int):
            return value
        if isinstance(value, shape) and not isinstance(value, bool):
            return value
        wanted = _JSON_NAMES.get(shape, f"a {shape.__name__}")
        raise TimeloomError(f"{self.where}: {key!r} must be {wanted}, not {value!r:.60}.")

    def required(self, key: str, shape: type) -> Any:
        if (value := self.optional(key, shape)) is None:
            raise TimeloomError(f"{self.where} has no {key!r}.")
        return value

    def choice(self, key: str, options: type[Kind] | type[Provenance]) -> Any:
        value = self.optional(key, str)
        try:
            return None if value is None else options(value.lower())
        except ValueError:
            known = ", ".join(options)
            raise TimeloomError(f"{self.where}: {key!r} is {value!r}; use {known}.") from None

    def items(self, key: str) -> Iterator[_Record]:
        for number, item in enumerate(self.optional(key, list) or [], 1):
            yield _Record(item, f"Entry {number} of {key!r}")

    def extra(self, shape: type) -> dict[str, Any]:
        return {key: value for key, value in self.data.items() if key not in _NAMES[shape]}


def _mention(record: _Record, text: str, shift: int) -> Mention:
    start, end = (record.required(key, int) - shift for key in ("start", "end"))
    record.required("kind", str)
    words = ("value", "tense", "aspect", "polarity", "modality")
    return Mention(
        id=record.required("id", str),
        kind=record.choice("kind", Kind),
        start=start,
        end=end,
        text=record.optional("text", str) or text[start:end],
        type=record.optional("type", str) or "",
        main=record.optional("main", bool),
        confidence=record.optional("confidence", float),
        provenance=record.choice("provenance", Provenance),
        extra=record.extra(Mention),
        **{key: record.optional(key, str) for key in words},
    )


def _relation(record: _Record) -> Relation:
    if (scores := record.optional("scores", dict)) is not None:
        table = _Record(scores, f"{record.where}, 'scores'")
        scores = {label: table.required(label, float) for label in scores}
    return Relation(
        source=record.required("source", str),
        target=record.required("target", str),
        label=record.required("label", str),
        baseline=record.optional("baseline", str),
        scores=scores,
        provenance=record.choice("provenance", Provenance),
        extra=record.extra(Relation),
    )


def _edge(record: _Record) -> TreeEdge:
    return TreeEdge(
        child=record.required("child", str),
        parent=record.required("parent", str),
        label=record.required("label", str),
        confidence=record.optional("confidence", float),
        provenance=record.choice("provenance", Provenance),
        extra=record.extra(TreeEdge),
    )
