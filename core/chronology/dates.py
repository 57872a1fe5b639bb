"""Choose one date for an event from its mentions' dates, and keep those that disagree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from timeloom.core.chronology.sources import SourceMention
from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.times.calendar import value_seconds

Stretch = tuple[float, float]  # in seconds, end exclusive
_TIERS = {DateBasis.PERSON: 2, DateBasis.STATED: 1}
_UNRATED = 0.6
_SURE_GUESS = 0.8
_MOST_VALUES = 30


@dataclass(frozen=True, slots=True)
class OtherDate:
    """A date that some sources give, and that cannot be the entry's."""

    date: str
    date_end: str | None
    date_basis: str
    mentions: tuple[SourceMention, ...]


def stretch_of(date: EventDate) -> Stretch | None:
    return _stretch(date.value, date.end) if date.value else None


def overlap(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def is_firm(date: EventDate) -> bool:
    """Say whether the text or a person gives a calendar date outright."""
    return date.value is not None and date.basis in _TIERS


def trust(date: EventDate) -> float:
    """Weigh a date from 0 to 1. An inferred one counts for less than its confidence."""
    if date.value is None:
        return 0.0
    if is_firm(date):
        return 1.0 if date.confidence is None else (1 + date.confidence) / 2
    return (_UNRATED if date.confidence is None else date.confidence) ** 2


def settle_date(mentions: Sequence[SourceMention]) -> tuple[EventDate, tuple[OtherDate, ...]]:
    """Take a person's date, else a stated one, else an inferred one: that with most support.

    A coarser date supports a finer one within it, so "May" and "12 May" agree on 12 May.
    """
    groups: dict[Stretch, list[SourceMention]] = defaultdict(list)
    for mention in mentions:
        if stretch := stretch_of(mention.date):
            groups[stretch].append(mention)
    if not groups:
        return EventDate(), ()
    best = {
        stretch: max((mention.date for mention in group), key=lambda it: (_tier(it), trust(it)))
        for stretch, group in groups.items()
    }
    top = max(map(_tier, best.values()))
    weights = {stretch: _weight(group, top) for stretch, group in groups.items()}
    weighty = sorted(groups, key=lambda it: (-_tier(best[it]), -weights[it]))[:_MOST_VALUES]

    def merit(stretch: Stretch) -> tuple[int, float, bool, float]:
        support = sum(weights[other] for other in weighty if overlap(stretch, other))
        # A year would always beat the days in it, so it gives way to them.
        finer = [
            other for other in weighty if _within(other, stretch) and _tier(best[other]) == top
        ]
        if finer and stretch[1] - stretch[0] > 86400 and not best[stretch].end:
            support = 0
        return (
            _tier(best[stretch]),
            round(support, 6),
            bool(best[stretch].end),
            stretch[0] - stretch[1],
        )

    chosen = max(weighty, key=merit)
    others = [
        _other(best[stretch], groups[stretch])
        for stretch in sorted(groups)
        if _disagrees(stretch, best[stretch], chosen, best[chosen])
    ]
    return best[chosen], tuple(others)


def _disagrees(stretch: Stretch, date: EventDate, chosen: Stretch, taken: EventDate) -> bool:
    """A guess of the model's is no source's word, unless it is sure and nothing is stated."""
    sure = not is_firm(taken) and (date.confidence or 0) >= _SURE_GUESS
    return not overlap(stretch, chosen) and (is_firm(date) or sure)


def _other(date: EventDate, mentions: Sequence[SourceMention]) -> OtherDate:
    return OtherDate(str(date.value), date.end, str(date.basis), tuple(mentions))


def _weight(mentions: Sequence[SourceMention], top: int) -> float:
    """Each document votes once, and evidence below the best tier only breaks ties."""
    votes: dict[str, float] = defaultdict(float)
    for mention in mentions:
        weight = trust(mention.date) * (1 if _tier(mention.date) == top else 0.1)
        votes[mention.document.id] = max(votes[mention.document.id], weight)
    return sum(votes.values())


def _tier(date: EventDate) -> int:
    return _TIERS.get(date.basis or DateBasis.INFERRED, 0)


def _within(inner: Stretch, outer: Stretch) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]


@lru_cache(maxsize=1 << 14)
def _stretch(value: str, end: str | None) -> Stretch | None:
    first, last = value_seconds(value), value_seconds(end)
    return (first[0], max(first[1], last[1] if last else first[1])) if first else None
