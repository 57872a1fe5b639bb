"""Read and write constraints as CSV."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.vocabulary import Vocabulary, canonical
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_reading import read_number, read_pair_rows
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.files.encoding import decode_text

HEADER = ("source_type", "target_type", "relation", "prior")
_ENABLED = "enabled"
_ON, _OFF = ("", "true", "yes", "on", "1"), ("false", "no", "off", "0")


def read_constraints(path: Path, vocabulary: Vocabulary | None = None) -> tuple[Constraint, ...]:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise TimeloomError(f"Cannot read the constraints file {path}: {error.strerror}.") from None
    return constraints_from_csv(data, str(path), vocabulary)


def constraints_from_csv(
    data: bytes, name: str, vocabulary: Vocabulary | None = None
) -> tuple[Constraint, ...]:
    """Read the constraints that are switched on."""
    return switched_from_csv(data, name, vocabulary)[0]


def switched_from_csv(
    data: bytes, name: str, vocabulary: Vocabulary | None = None
) -> tuple[tuple[Constraint, ...], tuple[Constraint, ...]]:
    """Read the constraints that are on, and those that the column ``enabled`` switches off.

    With a vocabulary, an unknown type or label is refused with its row.
    """
    header, rows = read_pair_rows(decode_text(data, name), name)
    if missing := [column for column in HEADER if column not in header]:
        raise TimeloomError(
            f"{name} has no column {missing[0]!r}. Its first row must be {','.join(HEADER)}."
        )
    found: dict[tuple[str, str, str], tuple[int, Constraint, bool]] = {}
    for number, row in rows:
        try:
            constraint, on = _constraint(row, vocabulary), _is_enabled(row.get(_ENABLED, ""))
            first, earlier, was_on = found.setdefault(constraint.triplet, (number, constraint, on))
            if on and was_on and earlier != constraint:
                raise TimeloomError(f"Row {first} gives {constraint} another prior.")
            if on and not was_on:
                found[constraint.triplet] = number, constraint, on
        except TimeloomError as error:
            raise TimeloomError(f"{name}, row {number}: {error}") from None
    return (
        tuple(constraint for _, constraint, on in found.values() if on),
        tuple(constraint for _, constraint, on in found.values() if not on),
    )


def constraints_to_csv(constraints: Iterable[Constraint], off: Sequence[Constraint] = ()) -> str:
    """Write one row a constraint. With any that are ``off``, add the column ``enabled``."""
    if not off:
        return table_to_csv(HEADER, [(*item.triplet, item.prior) for item in constraints])
    sides = {"true": constraints, "false": off}
    rows = [(*item.triplet, item.prior, on) for on, items in sides.items() for item in items]
    return table_to_csv((*HEADER, _ENABLED), rows)


def _is_enabled(cell: str) -> bool:
    if cell.lower() not in (*_ON, *_OFF):
        raise TimeloomError(f"The column {_ENABLED} holds {cell!r:.40}. Give true or false.")
    return cell.lower() in _ON


def _constraint(row: Mapping[str, str], vocabulary: Vocabulary | None) -> Constraint:
    if empty := [column for column in HEADER[:3] if not row[column]]:
        raise TimeloomError(f"The {empty[0]} is empty.")
    prior = read_number(row["prior"])
    if row["prior"] and (prior is None or not 0 <= prior <= 1):
        raise TimeloomError(
            f"The prior is {row['prior']!r:.40}. Give a number from 0 to 1 or a percentage, or "
            "leave it empty for the model's own."
        )
    spell = vocabulary.spell if vocabulary else canonical
    source, target, relation = (spell(row[column]) for column in HEADER[:3])
    constraint = Constraint(source, target, relation, prior)
    if vocabulary:
        vocabulary.check(constraint)
    return constraint
