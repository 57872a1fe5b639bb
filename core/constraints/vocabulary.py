"""Check and spell the types and labels that a constraint names."""

from __future__ import annotations

from dataclasses import dataclass

from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.type_matching import ANY_EVENT
from timeloom.core.errors import TimeloomError

# The paper's own names for two of them.
_SYNONYMS = {"ACTION": "I_ACTION", "INCLUDED": "IS_INCLUDED"}


@dataclass(frozen=True)
class Vocabulary:
    """With no ``types``, any type is accepted."""

    labels: tuple[str, ...]
    types: tuple[str, ...] = ()

    def check(self, constraint: Constraint) -> None:
        for name in constraint.triplet[:2]:
            if self.types and name not in (*self.types, ANY_EVENT):
                raise TimeloomError(
                    f"The constraint {constraint} names the unknown type {name!r}; use one of "
                    f"{', '.join(self.types)}, or {ANY_EVENT} for any event."
                )
        if constraint.relation not in self.labels:
            raise TimeloomError(
                f"The constraint {constraint} names the unknown label {constraint.relation!r}; "
                f"use one of {', '.join(self.labels)}."
            )

    def spell(self, word: str) -> str:
        """A type or label as a person typed it, in its proper form."""
        name = canonical(word)
        known = self.labels + self.types
        return _SYNONYMS[name] if name not in known and _SYNONYMS.get(name) in known else name


def canonical(word: str) -> str:
    return "_".join(word.replace("-", " ").split()).upper()
