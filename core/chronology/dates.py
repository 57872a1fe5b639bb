"""Choose one date for an event from its mentions' dates, and keep those that disagree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from timeloom.core.chronology.sources import SourceMention
from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.times.calendar import value_seconds

Stretch = tuple[float, float]  # in seconds, end exclusive
DAY = 86400
# Two sources may put one event this far apart, in seconds, and still mean the same.
SLIP = 10 * DAY
_TIERS = {DateBasis.PERSON: 2, DateBasis.STATED: 1}
_UNRATED = 0.6
_SURE_GUESS = 0.8
_CREDIBLE = 0.7
_SURE_VOTES = 0.75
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


def settle_date(
    mentions: Sequence[SourceMention], doubted: Collection[str] = ()
) -> tuple[EventDate, tuple[OtherDate, ...]]:
    """Take a person's date, else a stated one, else an inferred one: that with most support.

    Then narrow it while the evidence allows, so that "May" and "12 May" agree on 12 May.
    The documents in ``doubted`` decide only if no other has a date.
    """
    if not (groups := _by_stretch(mentions)):
        return EventDate(), ()
    sound = _by_stretch(
        it for it in mentions if it.document.id not in doubted or it.date.basis is DateBasis.PERSON
    )
    chosen, taken = _best_supported(sound or groups)
    others = [
        _other(date, groups[stretch])
        for stretch in sorted(groups)
        if _disagrees(stretch, date := _surest(groups[stretch]), chosen, taken)
    ]
    return taken, tuple(others)


def _by_stretch(mentions: Iterable[SourceMention]) -> dict[Stretch, list[SourceMention]]:
    groups = defaultdict(list)
    for mention in mentions:
        if stretch := stretch_of(mention.date):
            groups[stretch].append(mention)
    return groups


def _surest(mentions: Iterable[SourceMention]) -> EventDate:
    return max((mention.date for mention in mentions), key=lambda it: (_tier(it), trust(it)))


def _best_supported(groups: Mapping[Stretch, list[SourceMention]]) -> tuple[Stretch, EventDate]:
    best = {stretch: _surest(group) for stretch, group in groups.items()}
    votes = {stretch: _votes(group) for stretch, group in groups.items()}
    weighty = sorted(groups, key=lambda it: (-_tier(best[it]), -sum(votes[it].values())))
    weighty = weighty[:_MOST_VALUES]
    stated = {it: _votes(one for one in groups[it] if _tier(one.date)) for it in weighty}
    support = {
        stretch: [
            _support(given[other] for other in weighty if overlap(stretch, other))
            for given in (stated, votes)
        ]
        for stretch in weighty
    }
    chosen, rivals = weighty[0], weighty
    while rivals:
        chosen = max(
            rivals, key=lambda it: (_tier(best[it]), support[it], bool(best[it].end), it[1] - it[0])
        )
        rivals = [
            it
            for it in weighty
            if _within(it, chosen) and _narrows(best[it], best[chosen], votes[it])
        ]
    return chosen, best[chosen]


def _narrows(finer: EventDate, taken: EventDate, votes: Mapping[str, float]) -> bool:
    """Say whether a date may replace the coarser one that holds it.

    A range stays whole. Well supported guesses may find the day of a stated month, but no hour.
    """
    if taken.end:
        return False
    if _tier(finer) >= _tier(taken):
        return True
    start, end = stretch_of(taken) or (0.0, 0.0)
    guessed_day = end - start > DAY and sum(votes.values()) >= _SURE_VOTES
    return guessed_day and taken.basis is not DateBasis.PERSON


def _disagrees(stretch: Stretch, date: EventDate, chosen: Stretch, taken: EventDate) -> bool:
    """A guess of the model's is no source's word, unless it is sure and nothing is stated."""
    sure = not is_firm(taken) and (date.confidence or 0) >= _SURE_GUESS
    return not overlap(stretch, chosen) and (is_firm(date) or sure)


def _other(date: EventDate, mentions: Sequence[SourceMention]) -> OtherDate:
    return OtherDate(str(date.value), date.end, str(date.basis), tuple(mentions))


def _votes(mentions: Iterable[SourceMention]) -> dict[str, float]:
    """Give each document one vote, as strong as its best date."""
    votes: dict[str, float] = defaultdict(float)
    for mention in mentions:
        votes[mention.document.id] = max(votes[mention.document.id], trust(mention.date))
    return votes


def _support(agreeing: Iterable[Mapping[str, float]]) -> float:
    """Add up the votes for dates that agree, still counting each document once."""
    return round(sum(dict(sorted(it for votes in agreeing for it in votes.items())).values()), 6)


def _tier(date: EventDate) -> int:
    """Rank the evidence. A date that stands in the clause but is doubtful ranks as a guess."""
    doubtful = date.confidence is not None and date.confidence < _CREDIBLE
    return 0 if doubtful else _TIERS.get(date.basis or DateBasis.INFERRED, 0)


def _within(inner: Stretch, outer: Stretch) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]


@lru_cache(maxsize=1 << 14)
def _stretch(value: str, end: str | None) -> Stretch | None:
    first, last = value_seconds(value), value_seconds(end)
    return (first[0], max(first[1], last[1] if last else first[1])) if first else None
