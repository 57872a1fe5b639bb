"""Define each relation label by what it says of the endpoints of two intervals."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from timeloom.core.errors import TimeloomError

VAGUE = "VAGUE"


class End(IntEnum):
    """An endpoint of the link "source LABEL target"."""

    SOURCE_START = 0
    SOURCE_END = 1
    TARGET_START = 2
    TARGET_END = 3


class Fact(NamedTuple):
    """``left < right``, or ``left = right`` when not strict."""

    left: End
    right: End
    strict: bool


Meaning = frozenset[Fact]


def _fact(left: int, right: int, strict: bool) -> Fact:
    if not strict:
        left, right = sorted((left, right))
    return Fact(End(left), End(right), strict)


def _meaning(formula: str) -> Meaning:
    """Read "b<c a=c", where the source runs from a to b and the target from c to d."""
    return frozenset(
        _fact("abcd".index(term[0]), "abcd".index(term[2]), term[1] == "<")
        for term in formula.split()
    )


def converse(meaning: Meaning) -> Meaning:
    """The same facts with source and target swapped."""
    return frozenset(_fact(left ^ 2, right ^ 2, strict) for left, right, strict in meaning)


BEFORE = _meaning("b<c")
INCLUDES = _meaning("a<c d<b")
SAME = _meaning("a=c b=d")
INTERSECTS = _meaning("a<d c<b")
UNKNOWN = _meaning("")
_MEETS = _meaning("b=c")
_BEGINS = _meaning("a=c b<d")
_ENDS = _meaning("c<a b=d")
_STARTS_FIRST = _meaning("a<c")


@dataclass(frozen=True)
class LabelSet:
    """The labels of one annotation scheme, in the order of a score table's columns."""

    name: str
    meanings: Mapping[str, Meaning] = field(hash=False)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.meanings)

    def index(self, label: str) -> int:
        self.meaning(label)
        return self.labels.index(label)

    def meaning(self, label: str) -> Meaning:
        if label not in self.meanings:
            raise TimeloomError(f"Unknown label {label!r}; use one of {', '.join(self.labels)}.")
        return self.meanings[label]

    def inverse(self, label: str) -> str:
        """The label that holds from target to source."""
        wanted = converse(self.meaning(label))
        if wanted == self.meanings[label]:
            return label
        for name, meaning in self.meanings.items():
            if meaning == wanted:
                return name
        raise TimeloomError(f"A pair is reversed, and no label here is the inverse of {label}.")


_ORDER = {"BEFORE": BEFORE, "AFTER": converse(BEFORE)}
_INTERVALS = _ORDER | {
    "INCLUDES": INCLUDES,
    "IS_INCLUDED": converse(INCLUDES),
    "SIMULTANEOUS": SAME,
}

NEWS = LabelSet("news", _INTERVALS | {VAGUE: UNKNOWN})
# i2b2's scorer and MACCROBAT's annotation both treat OVERLAP as an equivalence.
CLINICAL = LabelSet("clinical", _ORDER | {"OVERLAP": SAME})
TREE = LabelSet("tree", _ORDER | {"OVERLAP": INTERSECTS, "DEPENDS_ON": UNKNOWN})
MATRES = LabelSet(
    "matres",
    {
        "BEFORE": _STARTS_FIRST,
        "AFTER": converse(_STARTS_FIRST),
        "EQUAL": _meaning("a=c"),
        VAGUE: UNKNOWN,
    },
)
TIMEML = LabelSet(
    "timeml",
    _INTERVALS
    | {
        "IBEFORE": _MEETS,
        "IAFTER": converse(_MEETS),
        "BEGINS": _BEGINS,
        "BEGUN_BY": converse(_BEGINS),
        "ENDS": _ENDS,
        "ENDED_BY": converse(_ENDS),
        # TempEval-3 scores these three as SIMULTANEOUS.
        "IDENTITY": SAME,
        "DURING": SAME,
        "DURING_INV": SAME,
        VAGUE: UNKNOWN,
    },
)
LABEL_SETS = {scheme.name: scheme for scheme in (NEWS, CLINICAL, TREE, MATRES, TIMEML)}


def label_set_for(labels: Sequence[str]) -> LabelSet:
    """A scheme for any list of labels, in their order. Labels that we do not know say nothing."""
    for scheme in (NEWS, CLINICAL, MATRES):
        if set(labels) == set(scheme.labels):
            return LabelSet(scheme.name, {label: scheme.meanings[label] for label in labels})
    known = {**TIMEML.meanings, **CLINICAL.meanings}
    return LabelSet("custom", {label: known.get(label, UNKNOWN) for label in labels})


_MIXED = LabelSet("mixed", {**MATRES.meanings, **CLINICAL.meanings, **TIMEML.meanings})


def smallest_label_set(used: Iterable[str]) -> LabelSet:
    """The smallest scheme that has all of these temporal labels, in any letter case."""
    temporal = {label.upper() for label in used}.intersection(_MIXED.labels)
    schemes = (NEWS, CLINICAL, MATRES, TIMEML)
    return next((scheme for scheme in schemes if temporal <= set(scheme.labels)), _MIXED)
