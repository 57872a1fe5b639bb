"""Read and check a table of pair scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from timeloom.core.arrays import Floats
from timeloom.core.constraints.vocabulary import canonical
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_reading import read_number
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.core.relations.algebra import LABEL_SETS, NEWS, LabelSet, label_set_for
from timeloom.core.score_tables.records import Record, read_records

_SIDES = ("source", "target")
_FIELDS = {
    *("", "id", "index", "document", "gold", "split", "label", "baseline", "predicted"),
    *(side + part for side in _SIDES for part in ("", "_start", "_end", "_type", "_text")),
}
_PREFIXES = ("p_", "prob_", "probability_", "logit_", "score_")
_KNOWN_LABELS = {label for scheme in LABEL_SETS.values() for label in scheme.labels}
# The letters of TimeBank-Dense's own files.
_LETTERS = dict(zip(("B", "A", "I", "II", "S", "V"), NEWS.labels, strict=True))
_SPLITS = {"training": "train", "valid": "dev", "validation": "dev", "testing": "test"}
# Room for probabilities that were rounded to two places.
_ROUNDING = 0.03
_MAX_LABELS = 32


@dataclass(frozen=True, slots=True)
class PairEnd:
    """A mention, by its id, its offsets or both."""

    id: str
    span: tuple[int, int] | None
    type: str


@dataclass(frozen=True, slots=True)
class ScoreRow:
    document: str
    source: PairEnd
    target: PairEnd
    gold: str  # empty if unknown
    split: str


@dataclass(frozen=True, eq=False)
class ScoreTable:
    name: str
    labels: LabelSet
    rows: tuple[ScoreRow, ...]
    probabilities: Floats  # [row, label]
    notes: tuple[str, ...] = ()

    @property
    def splits(self) -> set[str]:
        return {row.split for row in self.rows} - {""}

    def part(self, *splits: str) -> ScoreTable:
        """The rows of some splits. A table that names no split is taken whole."""
        if not self.splits:
            return self
        kept = [number for number, row in enumerate(self.rows) if row.split in splits]
        if not kept:
            raise TimeloomError(
                f"{self.name} has no rows in the split {' or '.join(splits)}, only in "
                f"{', '.join(sorted(self.splits))}."
            )
        rows = tuple(self.rows[number] for number in kept)
        return replace(self, rows=rows, probabilities=self.probabilities[kept])


def read_score_table(path: Path, *, ids: bool = True) -> ScoreTable:
    """Read a table. Without ``ids``, a row need not name its document and its mentions."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TimeloomError(f"Cannot read the score table {path}: {error.strerror}.") from None
    return score_table_from_bytes(str(path), data, ids=ids)


def score_table_from_bytes(name: str, data: bytes, *, ids: bool = True) -> ScoreTable:
    if len(data) > MAX_FILE_BYTES:
        raise TimeloomError(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    records = read_records(data, name)
    prefix, columns = _score_columns(records, name)
    names = [canonical(column.removeprefix(prefix)) for column in columns]
    spelling = _LETTERS if set(names) == set(_LETTERS) else {"INCLUDED": "IS_INCLUDED"}
    labels = label_set_for([spelling.get(label, label) for label in names])
    if len(labels.labels) < len(columns):
        raise TimeloomError(f"{name} scores one label twice, in {', '.join(columns)}.")
    rows = tuple(_row(record, labels, spelling, ids) for record in records)
    numbers = np.array([[_score(record, column) for column in columns] for record in records])
    probabilities, notes = _normalise(numbers, prefix, records)
    if unknown := [label for label in labels.labels if label not in _KNOWN_LABELS]:
        notes.append(f"Consistency takes these labels to say nothing: {', '.join(unknown)}.")
    return ScoreTable(name, labels, rows, probabilities, tuple(notes))


def _score_columns(records: Sequence[Record], name: str) -> tuple[str, list[str]]:
    """Columns with a prefix; or else those named for labels that we know or that gold uses; or
    else every column of numbers."""
    others = dict.fromkeys(key for _, cells in records for key in cells if key not in _FIELDS)
    labels = _KNOWN_LABELS | {"INCLUDED", "NONE"}
    labels |= {canonical(cells.get("gold", "")) for _, cells in records}
    numeric = [key for key in others if read_number(records[0][1].get(key, "")) is not None]
    named = [key for key in others if canonical(key) in labels]
    whole = abs(sum(read_number(records[0][1].get(key, "")) or 0 for key in numeric) - 1)
    choices = [(prefix, [key for key in others if key.startswith(prefix)]) for prefix in _PREFIXES]
    if whole <= _ROUNDING and set(named) <= set(numeric):
        choices.append(("", numeric))
    for prefix, columns in [*choices, ("", named), ("", numeric)]:
        if len(columns) > _MAX_LABELS:
            raise TimeloomError(f"{name} has {len(columns)} labels; the limit is {_MAX_LABELS}.")
        if len(columns) > 1:
            return prefix, columns
    raise TimeloomError(
        f"{name} needs a column of scores for each label, such as p_BEFORE and p_AFTER for "
        "probabilities, or logit_BEFORE and logit_AFTER."
    )


def _row(record: Record, labels: LabelSet, spelling: Mapping[str, str], ids: bool) -> ScoreRow:
    where, cells = record
    if ids and not cells.get("document"):
        raise TimeloomError(f"{where}: it names no document.")
    gold = canonical(cells.get("gold", ""))
    if (gold := spelling.get(gold, gold)) and gold not in labels.meanings:
        raise TimeloomError(
            f"{where}: the gold label {gold!r:.40} has no scores; the table's labels are "
            f"{', '.join(labels.labels)}."
        )
    split = cells.get("split", "").lower()
    source, target = (_end(record, side, ids) for side in _SIDES)
    return ScoreRow(cells.get("document", ""), source, target, gold, _SPLITS.get(split, split))


def _end(record: Record, side: str, ids: bool) -> PairEnd:
    where, cells = record
    given = [cells.get(f"{side}_{part}", "") for part in ("start", "end")]
    span = None
    if any(given):
        start, end = (read_number(cell) for cell in given)
        if start is None or end is None or start % 1 or end % 1 or not 0 <= start < end:
            raise TimeloomError(
                f"{where}: {side}_start and {side}_end must be whole numbers from 0, the first "
                f"the smaller, not {given[0]!r:.20} and {given[1]!r:.20}."
            )
        span = int(start), int(end)
    elif ids and not cells.get(side):
        raise TimeloomError(f"{where}: it needs {side}, an id, or {side}_start and {side}_end.")
    return PairEnd(cells.get(side, ""), span, canonical(cells.get(f"{side}_type", "")))


def _score(record: Record, column: str) -> float:
    where, cells = record
    if (number := read_number(cell := cells.get(column, ""))) is None:
        raise TimeloomError(f"{where}: {column} must be a number, not {cell!r:.40}.")
    return number


def _normalise(numbers: Floats, prefix: str, records: Sequence[Record]) -> tuple[Floats, list[str]]:
    sums = numbers.sum(axis=1)
    proper = (numbers.min(axis=1) >= 0) & (np.abs(sums - 1) <= _ROUNDING)
    # Where most rows are probabilities, one that is not is a slip and no sign of logits.
    if prefix.startswith("p") or (prefix != "logit_" and proper.mean() >= 0.5):
        if not proper.all():
            row = int(proper.argmin())
            raise TimeloomError(
                f"{records[row][0]}: probabilities must be 0 or more and sum to 1, and these sum "
                f"to {sums[row]:.3g}. For logits, name the columns logit_BEFORE and so on."
            )
        return numbers / sums[:, None], []
    powers = np.exp(numbers - numbers.max(axis=1, keepdims=True))
    notes = (
        [] if prefix == "logit_" else ["The scores do not sum to 1, so they are read as logits."]
    )
    return powers / powers.sum(axis=1, keepdims=True), notes
