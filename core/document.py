"""Hold predictions, gold data and a user's annotation alike, in one immutable document."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.relations.algebra import LabelSet, smallest_label_set
from timeloom.core.text.blocks import Block
from timeloom.core.text.sentences import Span
from timeloom.core.text.structure import Structure

if TYPE_CHECKING:
    import pandas as pd

    from timeloom.core.timeline.timeline import Timeline

ROOT = "ROOT"
DCT = "DCT"
MAX_CHARACTERS = 1_000_000

_CERTAIN = ("will", "shall", "'ll", "wo", "none", "")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?", re.ASCII)


class Kind(StrEnum):
    EVENT = "event"
    TIME = "time"


class Provenance(StrEnum):
    MODEL = "model"
    INFERRED = "inferred"
    PERSON = "person"


class Assertion(StrEnum):
    """Whether the text says that an event took place."""

    ASSERTED = "asserted"
    NEGATED = "negated"
    HYPOTHETICAL = "hypothetical"


@dataclass(frozen=True, slots=True)
class Mention:
    """An event or a time expression. Offsets are code points, end exclusive.

    ``value`` is a time's TIMEX3 value, or the date that a person gave an event. ``tense`` and
    ``polarity`` (POS, NEG) are TimeML's; ``modality`` is the governing modal ("would"), if any.
    ``main`` says whether an event belongs to the story's main line. ``extra`` holds further JSON
    keys, here and in the other classes, so that nothing read is lost.
    """

    id: str
    kind: Kind
    start: int
    end: int
    text: str
    type: str
    value: str | None = None
    tense: str | None = None
    aspect: str | None = None
    polarity: str | None = None
    modality: str | None = None
    main: bool | None = None
    confidence: float | None = None
    provenance: Provenance | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def status(self) -> Assertion:
        """Read from ``polarity`` and ``modality``. The plain future counts as asserted."""
        if (self.polarity or "").upper() == "NEG":
            return Assertion.NEGATED
        certain = (self.modality or "").lower() in _CERTAIN
        return Assertion.ASSERTED if certain else Assertion.HYPOTHETICAL


@dataclass(frozen=True, slots=True)
class Relation:
    """Reads "source LABEL target". ``baseline`` is the highest-scoring label of a prediction."""

    source: str
    target: str
    label: str
    baseline: str | None = None
    scores: Mapping[str, float] | None = field(default=None, hash=False)
    provenance: Provenance | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class TreeEdge:
    """Reads "child LABEL parent"."""

    child: str
    parent: str
    label: str
    confidence: float | None = None
    provenance: Provenance | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Document:
    """A text with its mentions and the links between them.

    ``notes`` are messages to the user. ``label_set`` says what the relations' labels mean, where
    whoever made them knows: MATRES's BEFORE orders only the starts of two events. A decoder gives
    ``known_timeline``, as its timeline also rests on scores; ``replace`` does not pass it on.
    """

    text: str
    id: str = "document"
    date: str | None = None
    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()
    tree: tuple[TreeEdge, ...] = ()
    notes: tuple[str, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    label_set: LabelSet | None = field(default=None, compare=False, repr=False)
    structure: Structure = field(default=Structure(""), compare=False, repr=False)
    known_timeline: InitVar[Timeline | None] = None
    _timeline: Timeline | None = field(default=None, init=False, compare=False, repr=False)

    def __post_init__(self, known_timeline: Timeline | None) -> None:
        object.__setattr__(self, "_timeline", known_timeline)
        if not isinstance(self.text, str):
            raise TimeloomError(f"A document's text must be a str, not {type(self.text).__name__}.")
        if len(self.text) > MAX_CHARACTERS:
            raise TimeloomError(
                f"Document {self.id!r} has {len(self.text):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Split it into several documents."
            )
        if not self.structure.describes(self.text, stored := self.extra.get("blocks")):
            object.__setattr__(self, "structure", Structure(self.text, stored))
        if self.date is not None:
            check_date(self.date)
        self._check_mentions()
        self._check_links()

    @cached_property
    def by_id(self) -> Mapping[str, Mention]:
        return {mention.id: mention for mention in self.mentions}

    @cached_property
    def events(self) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if mention.kind is Kind.EVENT)

    @cached_property
    def times(self) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if mention.kind is Kind.TIME)

    @cached_property
    def labels(self) -> LabelSet:
        """The scheme of the relations: the one given, or else the smallest that fits them."""
        return self.label_set or smallest_label_set(link.label for link in self.relations)

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The layout, in order: that of ``extra["blocks"]``, completed from the text itself."""
        return self.structure.blocks

    @property
    def sentences(self) -> tuple[Span, ...]:
        return self.structure.sentences

    @cached_property
    def timeline(self) -> Timeline:
        """The order and the dates of the events, from all that the document says of them."""
        return self.build_timeline()

    def build_timeline(self) -> Timeline:
        """Give the ``timeline`` without keeping it in memory."""
        from timeloom.core.timeline.build import timeline_of

        return self._timeline or timeline_of(self)

    def __repr__(self) -> str:
        opening = " ".join(self.text[:60].split()) + "…" * (len(self.text) > 60)
        return (
            f"<Document {self.id!r}, {self.date or 'undated'}: "
            f"{counted(len(self.events), 'event')}, {counted(len(self.times), 'time')}, "
            f"{counted(len(self.relations), 'relation')}, {opening!r}>"
        )

    def _repr_html_(self) -> str:
        """Draw the timeline in a notebook."""
        from timeloom.core.render.notebook import notebook_html

        return notebook_html(self)

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.init}

    def to_dict(self) -> dict[str, Any]:
        """The document as ``timeloom/1`` JSON."""
        from timeloom.core.serial import document_to_dict

        return document_to_dict(self)

    def to_pandas(self, table: str = "timeline") -> pd.DataFrame:
        """Give the "timeline", "events", "times", "relations" or "tree" as a table."""
        from timeloom.core.formats.frames import to_frame

        return to_frame(self, table)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Document:
        """Read ``timeloom/1`` JSON. Only ``text`` is required."""
        from timeloom.core.serial import document_from_dict

        return document_from_dict(data)

    def _check_mentions(self) -> None:
        taken = {ROOT, DCT}
        for mention in self.mentions:
            where = f"Document {self.id!r}, mention {mention.id!r}"
            if mention.id in taken:
                raise TimeloomError(f"{where}: the id is reserved or used twice.")
            taken.add(mention.id)
            if not 0 <= mention.start < mention.end <= len(self.text):
                raise TimeloomError(
                    f"{where}: [{mention.start}, {mention.end}) is not a span of a text of "
                    f"{len(self.text)} characters."
                )
            if (found := self.text[mention.start : mention.end]) != mention.text:
                raise TimeloomError(
                    f"{where}: the text at [{mention.start}, {mention.end}) is {found!r}, not "
                    f"{mention.text!r}. Offsets count code points from 0, end exclusive."
                )

    def _check_links(self) -> None:
        ends = [end for link in self.relations for end in (link.source, link.target)]
        ends += [end for edge in self.tree for end in (edge.child, edge.parent)]
        for end in ends:
            if end not in self.by_id and end not in (ROOT, DCT):
                raise TimeloomError(f"Document {self.id!r}: a link names no mention: {end!r}.")


def node_type(document: Document, node: str) -> str:
    """The type that constraints see: an event's own, or one of TIME, DCT and ROOT."""
    if node in (ROOT, DCT):
        return node
    mention = document.by_id[node]
    return mention.type if mention.kind is Kind.EVENT else "TIME"


def check_date(date: str) -> str:
    """Return an ISO date, with or without a time of day, or say what is wrong with it."""
    if not isinstance(date, str) or not _ISO_DATE.fullmatch(date):
        raise TimeloomError(f"The date {date!r} is not in the form YYYY-MM-DD, as in 2024-05-14.")
    try:
        datetime.datetime.fromisoformat(date)
    except ValueError as error:
        raise TimeloomError(f"The date {date!r} does not exist: {error}.") from None
    return date
