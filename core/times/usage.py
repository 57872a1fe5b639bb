"""Hold how a time is used in its sentence: what it counts from, and what range it bounds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from timeloom.core.times.anchors import AnchorLink
from timeloom.core.times.phrase import Phrase


class Other(Enum):
    """What a duration dates, though its own value is only a length."""

    ONSET = auto()  # "a 4 day history of swelling": the swelling began four days before
    LINKED_EVENT = auto()  # "on Friday, two days after the flood": the flood was on Wednesday


@dataclass(frozen=True, slots=True)
class Usage:
    """A phrase as it is used.

    ``link`` leads to the event that it counts from. ``lapse`` is for a duration that also marks a
    point ("after two weeks"): TIMEX3 gives it a length, and this is the offset that it implies.
    ``ends_range`` says that the time before it opens a range, which this one closes.
    """

    phrase: Phrase
    link: AnchorLink | None = None
    lapse: Phrase | None = None
    ends_range: bool = False
    dates_other: Other | None = None
    in_range: bool = False
