"""Give the parts of a document as pandas tables with plain, typed columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd

from timeloom.core.document import Document, Mention, Relation, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.timeline.table import event_rows

_SPAN = ("id", "start", "end", "text", "type")
_JUDGED = ("confidence", "provenance")
_TYPES = {
    **dict.fromkeys(("start", "end"), "Int64"),
    **dict.fromkeys(("confidence", "date_confidence"), "Float64"),
    **dict.fromkeys(("main", "placed"), "boolean"),
}


def to_frame(document: Document, table: str) -> pd.DataFrame:
    """Columns keep their types when they are empty, so tables of many documents concatenate."""
    if not isinstance(table, str) or table not in _TABLES:
        raise TimeloomError(f"Unknown table {table!r}; use one of {', '.join(_TABLES)}.")
    frame = _TABLES[table](document)
    return frame.astype({name: _type_of(name) for name in frame.columns})


def _type_of(column: str) -> str:
    return _TYPES.get(column, "Float64" if column.startswith("p_") else "string")


def _listed(
    document: Document, items: Sequence[Mention | Relation | TreeEdge], *names: str
) -> pd.DataFrame:
    rows = [[document.id, *(getattr(item, name) for name in names)] for item in items]
    return pd.DataFrame(rows, columns=["document", *names], dtype=object)


def _timeline(document: Document) -> pd.DataFrame:
    header, rows = event_rows(document)
    frame = pd.DataFrame(rows, columns=list(header), dtype=object)
    flags = {name: frame[name].map({"yes": True, "no": False}) for name in ("placed", "main")}
    return frame.assign(**flags)


def _events(document: Document) -> pd.DataFrame:
    grammar = ("tense", "aspect", "polarity", "modality", "status", "main")
    frame = _listed(document, document.events, *_SPAN, *grammar, *_JUDGED)
    return _with_extra(frame, document.events, "experiencer")


def _times(document: Document) -> pd.DataFrame:
    frame = _listed(document, document.times, *_SPAN, "value", *_JUDGED)
    return _with_extra(frame, document.times, "mod", "freq", "quant", "zone")


def _relations(document: Document) -> pd.DataFrame:
    links = document.relations
    frame = _listed(document, links, "source", "target", "label", "baseline", "provenance")
    for label in document.labels.labels:
        frame[f"p_{label}"] = [(link.scores or {}).get(label) for link in links]
    return _with_words(document, frame, "source", "target")


def _tree(document: Document) -> pd.DataFrame:
    frame = _listed(document, document.tree, "child", "parent", "label", *_JUDGED)
    return _with_words(document, frame, "child", "parent")


def _with_extra(frame: pd.DataFrame, mentions: Sequence[Mention], *keys: str) -> pd.DataFrame:
    for key in keys:
        frame[key] = pd.Series([mention.extra.get(key) for mention in mentions], dtype=object)
    return frame


def _with_words(document: Document, frame: pd.DataFrame, *ends: str) -> pd.DataFrame:
    words = {mention.id: mention.text for mention in document.mentions}
    return frame.assign(**{f"{end}_text": frame[end].map(words) for end in ends})


_TABLES: dict[str, Callable[[Document], pd.DataFrame]] = {
    "timeline": _timeline,
    "events": _events,
    "times": _times,
    "relations": _relations,
    "tree": _tree,
}
