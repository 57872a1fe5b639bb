"""Read and write a visitor's choices as a URL's query. No text goes there, only a sample's name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from timeloom.core.constraints.settings import (
    Constraint,
    Reference,
    Scope,
    Settings,
    Solver,
    TreeDecoder,
)
from timeloom.core.errors import TimeloomError

MAX_BIAS = 20.0
ORIGINS = ("sample", "paste", "upload")


def _bias(text: str) -> float:
    if not 1 <= float(text) <= MAX_BIAS:
        raise ValueError(text)
    return float(text)


def _flag(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


def _constraints(text: str) -> tuple[Constraint, ...]:
    """Read "OCCURRENCE.REPORTING.VAGUE~STATE.STATE.BEFORE.0.25", or "none"."""
    found = {}
    for row in [] if text == "none" else text.split("~"):
        source, target, relation, *prior = row.split(".", 3)
        share = float(prior[0]) if prior else None
        found[source, target, relation] = Constraint(source, target, relation, share)
    return tuple(found.values())


# The fields of Settings, and then what only the pages know.
_READERS: Mapping[str, Callable[[str], Any]] = {
    "constraints": _constraints,
    "tree_constraints": _constraints,
    "alpha": float,
    "gamma": float,
    "theta": float,
    "iterations": int,
    "scope": Scope,
    "solver": Solver,
    "consistent": _flag,
    "time_limit": float,
    "tree_decoder": TreeDecoder,
    "day_first": _flag,
    "reference": Reference,
    "model": str,
    "origin": lambda text: ORIGINS[ORIGINS.index(text)],
    "sample": str,
    "compared": str,  # a sample for Compare alone, which that page turns into "sample"
    "constraints_off": _constraints,
    "tree_constraints_off": _constraints,
    "bias": _bias,
}
PARAMETERS = tuple(_READERS)


def read_query(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The choices in a query, and an error for each one that makes no sense."""
    choices, errors = {}, []
    for name, read in _READERS.items():
        if name in query:
            try:
                value = read(query[name])
                if hasattr(Settings, name):
                    Settings(**{name: value})  # which checks the range
                choices[name] = value
            except (ValueError, TimeloomError):
                errors.append(f"The link's {name}={query[name][:80]} is not valid: ignored.")
    return choices, errors


def write_query(choices: Mapping[str, Any]) -> dict[str, str]:
    return {name: _text(choices[name]) for name in PARAMETERS if name in choices}


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return "~".join(map(_text, value)) or "none"
    if isinstance(value, Constraint):
        prior = "" if value.prior is None else f".{value.prior}"
        return f"{value.source_type}.{value.target_type}.{value.relation}{prior}"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value.value if isinstance(value, Enum) else value)
