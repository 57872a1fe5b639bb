"""Hold everything that a user can change without running the model again."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral, Real

from timeloom.core.errors import TimeloomError

MAX_ITERATIONS = 10_000


class Scope(StrEnum):
    REFERENCE = "reference"
    INPUT = "input"


class Solver(StrEnum):
    LAGRANGIAN = "lagrangian"
    HIGHS = "highs"
    GUROBI = "gurobi"


class Method(StrEnum):
    """How constraints are selected: Han et al. 2020, sections 4.1.1 and 4.1.2."""

    GREEDY = "greedy"
    STABLE = "stable"


class Reference(StrEnum):
    """Whether "on 4 May" is read from the day of writing, or from the last date told."""

    AUTO = "auto"
    NEWS = "news"
    HISTORY = "history"


class TreeDecoder(StrEnum):
    INCREMENTAL = "incremental"
    EXACT = "exact"


def _plain(value: object) -> object:
    """Turn a NumPy scalar into a Python number, which JSON can hold."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return value
    return int(value) if isinstance(value, Integral) else float(value)


@dataclass(frozen=True)
class Constraint:
    """Han et al. 2020, Eq. 1. With no prior of its own, it takes the bundle's.

    The type ``*`` matches every event type.
    """

    source_type: str
    target_type: str
    relation: str
    prior: float | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(name, str) for name in self.triplet):
            raise TimeloomError(
                f"A constraint starts with two types and a label, as names, not {self.triplet}."
            )
        object.__setattr__(self, "prior", _plain(self.prior))
        if self.prior is not None and not (_is_number(self.prior) and 0 <= self.prior <= 1):
            raise TimeloomError(f"The prior of {self} must be from 0 to 1, not {self.prior!r}.")

    def __str__(self) -> str:
        return f"({', '.join(self.triplet)})"

    @property
    def triplet(self) -> tuple[str, str, str]:
        return self.source_type, self.target_type, self.relation


# Tables 3 and 9 of the paper, by the name of the label set.
PAPER_CONSTRAINTS = {
    "news": (
        Constraint("OCCURRENCE", "OCCURRENCE", "VAGUE"),
        Constraint("OCCURRENCE", "REPORTING", "VAGUE"),
        Constraint("I_ACTION", "OCCURRENCE", "VAGUE"),
        Constraint("REPORTING", "OCCURRENCE", "VAGUE"),
    ),
    "clinical": (
        Constraint("OCCURRENCE", "PROBLEM", "OVERLAP"),
        Constraint("OCCURRENCE", "TREATMENT", "OVERLAP"),
        Constraint("TREATMENT", "OCCURRENCE", "OVERLAP"),
        Constraint("TREATMENT", "PROBLEM", "OVERLAP"),
    ),
}


@dataclass(frozen=True)
class Settings:
    constraints: tuple[Constraint, ...] = ()
    tree_constraints: tuple[Constraint, ...] = ()  # on (child type, parent type, label)
    alpha: float = 5.0
    gamma: float = 0.7
    theta: float = 0.05
    iterations: int = 20
    scope: Scope = Scope.REFERENCE
    solver: Solver = Solver.LAGRANGIAN
    consistent: bool = True
    time_limit: float = 10.0  # seconds, for the exact solvers
    tree_decoder: TreeDecoder = TreeDecoder.EXACT
    day_first: bool = False
    reference: Reference = Reference.AUTO
    month_first: bool = False  # even if the text shows otherwise; day_first overrides it

    def __post_init__(self) -> None:
        for name, (holds, wanted) in _RANGES.items():
            object.__setattr__(self, name, _plain(getattr(self, name)))
            if not (_is_number(value := getattr(self, name)) and holds(value)):
                raise TimeloomError(f"The option {name} must be {wanted}, not {value!r}.")
        for name, options in _CHOICES.items():
            if (value := getattr(self, name)) not in list(options):
                raise TimeloomError(
                    f"The option {name} must be one of {', '.join(options)}, not {value!r}."
                )
            object.__setattr__(self, name, options(value))
        for name in ("consistent", "day_first", "month_first"):
            if not isinstance(value := getattr(self, name), bool):
                raise TimeloomError(f"The option {name} must be true or false, not {value!r}.")
        for name in ("constraints", "tree_constraints"):
            object.__setattr__(self, name, _distinct(name, getattr(self, name)))

    @property
    def time_options(self) -> tuple[bool, Reference, bool]:
        """The arguments of ``resolve_times``, after the document."""
        return self.day_first, self.reference, self.month_first


_RANGES: dict[str, tuple[Callable[[float], bool], str]] = {
    "alpha": (lambda value: value >= 0, "a number, 0 or more"),
    "gamma": (lambda value: 0 < value <= 1, "above 0 and at most 1"),
    "theta": (lambda value: 0 <= value <= 1, "from 0 to 1"),
    "iterations": (
        lambda value: isinstance(value, int) and 1 <= value <= MAX_ITERATIONS,
        f"a whole number from 1 to {MAX_ITERATIONS:,}",
    ),
    "time_limit": (lambda value: value > 0, "a number of seconds above 0"),
}
_CHOICES: dict[str, type[StrEnum]] = {
    "scope": Scope,
    "solver": Solver,
    "tree_decoder": TreeDecoder,
    "reference": Reference,
}


def _distinct(option: str, given: object) -> tuple[Constraint, ...]:
    """Check any iterable of constraints, and make it a tuple."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TimeloomError(f"The option {option} must be a list of Constraint, not {given!r:.60}.")
    found: dict[tuple[str, str, str], Constraint] = {}
    for item in given:
        if not isinstance(item, Constraint):
            raise TimeloomError(f"The option {option} holds {item!r:.60}, which is no Constraint.")
        if item.triplet in found:
            raise TimeloomError(f"The constraint {item} is given twice.")
        found[item.triplet] = item
    return tuple(found.values())


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < math.inf


DEFAULTS = Settings()
