"""Read the rows of a score table, from CSV, JSON or JSON Lines, in one flat shape."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping

from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_reading import column_name, read_pair_rows
from timeloom.core.files.encoding import decode_text

FORMAT = "timeloom-scores/1"
_SYNONYMS = {
    "doc": "document",
    "doc_id": "document",
    "document_id": "document",
    "source_id": "source",
    "target_id": "target",
    "gold_label": "gold",
}
_NESTED = {"probabilities": "p_", "scores": "score_", "logits": "logit_"}

# Where it is, for messages, and its cells by column.
Record = tuple[str, dict[str, str]]


def read_records(data: bytes, name: str) -> list[Record]:
    text = decode_text(data, name)
    if text.lstrip().startswith(("[", "{")):
        found = [(place, _flatten(item, f"{name}, {place}")) for place, item in _items(text, name)]
    else:
        found = [(f"row {number}", row) for number, row in read_pair_rows(text, name)[1]]
    if not found:
        raise TimeloomError(f"{name} has no rows of scores.")
    return [
        (f"{name}, {place}", {_SYNONYMS.get(column, column): cell for column, cell in row.items()})
        for place, row in found
    ]


def _items(text: str, name: str) -> Iterator[tuple[str, object]]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise TimeloomError(f"{name}, line {error.lineno}: not JSON ({error.msg}).") from None
        yield from _lines(text, name)
        return
    except (ValueError, RecursionError):
        raise TimeloomError(f"{name} is not a table of scores.") from None
    if isinstance(whole, Mapping):
        if whole.get("format", FORMAT) != FORMAT:
            raise TimeloomError(
                f"{name} has the format {whole['format']!r:.60}, and a score table has {FORMAT}."
            )
        whole = whole.get("pairs", [whole])
    if not isinstance(whole, list):
        raise TimeloomError(f"{name}: 'pairs' must be a list.")
    yield from ((f"entry {number}", item) for number, item in enumerate(whole, 1))


def _lines(text: str, name: str) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line)
        except (ValueError, RecursionError):
            raise TimeloomError(f"{name}, line {number}: not JSON.") from None


def _flatten(item: object, where: str) -> dict[str, str]:
    if not isinstance(item, Mapping):
        raise TimeloomError(f"{where}: a pair must be a JSON object, not {item!r:.40}.")
    cells = {}
    for key, value in item.items():
        if (prefix := _NESTED.get(column_name(key))) is None:
            cells[column_name(key)] = "" if value is None else str(value).strip()
        elif isinstance(value, Mapping):
            cells |= {prefix + column_name(label): str(score) for label, score in value.items()}
        else:
            raise TimeloomError(f"{where}: {key!r} must map each label to a number.")
    return cells
