"""What a model says of a document, before any decision is taken. Plain NumPy."""

from __future__ import annotations

from dataclasses import dataclass, field

from timeloom.core.arrays import Floats
from timeloom.core.document import Document
from timeloom.core.relations.algebra import LabelSet


@dataclass(frozen=True, eq=False)
class PairScores:
    """One row for each candidate pair (source id, target id): text order, with DCT as a target."""

    labels: LabelSet
    pairs: tuple[tuple[str, str], ...]
    probabilities: Floats  # [pair, label]; a row sums to 1


@dataclass(frozen=True, eq=False)
class NodeScores:
    """The choices of one tree node. Labels are ``algebra.TREE``'s."""

    child: str
    parents: tuple[str, ...]
    probabilities: Floats  # [parent, label]; the table sums to 1, and is 0 where ungrammatical


@dataclass(frozen=True)
class DateScores:
    """The head's probability that each time, or DCT, dates an event or is a time's reference.

    The rest is for no date, or for a time the grammar's own reading.
    """

    mention: str
    times: tuple[str, ...]
    probabilities: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Scores:
    """``document`` holds the text and its mentions, and no links but those pinned."""

    document: Document
    pairs: PairScores | None = None
    tree: tuple[NodeScores, ...] | None = None  # in text order; None if the model has no parser
    starts: PairScores | None = None  # which event starts first, in ``algebra.MATRES``
    dates: tuple[DateScores, ...] | None = None  # None if the model has no dating head
    date_calibration: tuple[float, float] = (1.0, 0.0)  # temperature and shift of a date's log odds
    resolved: dict[object, Document] = field(default_factory=dict, init=False, repr=False)
