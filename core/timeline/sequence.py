"""Put the events of a timeline in one order, for its rows and its picture."""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

from timeloom.core.document import Mention, Provenance
from timeloom.core.relations.algebra import End
from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.points import PointGraph
from timeloom.core.timeline.timeline import Timeline

# Chosen on development splits.
_LEAST_LEANING, _FARTHEST_MOVE = 0.1, 30


def in_sequence(timeline: Timeline) -> list[Mention]:
    """Order the events by their starts, never against what is known.

    Where nothing decides, dates go by their first moment, an undated event follows its dated
    neighbour in the text, and events keep the order in which they are told, unless their pair
    scores lean the other way.
    """
    events = sorted(timeline.document.events, key=lambda event: event.start)
    points = timeline.points
    guesses = _guessed_ticks(timeline, events)
    starting: dict[int, list[Mention]] = defaultdict(list)
    for event in events:
        starting[points.moments(event.id)[0]].append(event)
    # A moment is due as soon as the first of those that must follow it.
    due = [(float("inf"), 0)] * len(points.successors)
    for moment in reversed(range(len(due))):
        own = ((guesses[event.id], event.start) for event in starting.get(moment, ()))
        due[moment] = min((due[moment], *own, *(due[n] for n in points.successors[moment])))
    waiting = [0] * len(due)
    for successors in points.successors:
        for successor in successors:
            waiting[successor] += 1
    ready = sorted((due[moment], moment) for moment, count in enumerate(waiting) if not count)
    ordered: list[int] = []
    while ready:
        moment = heapq.heappop(ready)[1]
        if moment in starting:
            ordered.append(moment)
        for successor in points.successors[moment]:
            waiting[successor] -= 1
            if not waiting[successor]:
                heapq.heappush(ready, (due[successor], successor))
    ticks = {moment: guesses[starting[moment][0].id] for moment in ordered}
    ordered = _follow_leanings(ordered, ticks, _leanings(timeline), points)
    return [event for moment in ordered for event in starting[moment]]


def _leanings(timeline: Timeline) -> Mapping[tuple[int, int], float]:
    """For two starting moments, how much likelier the model finds it that the first is earlier."""
    document, points = timeline.document, timeline.points
    signs = {
        label: (1 if left < right else -1)
        for label, meaning in document.labels.meanings.items()
        for left, right, strict in meaning
        if strict and right in (End.SOURCE_START, End.TARGET_START)
    }.items()
    starts = {event.id: points.moments(event.id)[0] for event in document.events}
    found: dict[tuple[int, int], float] = defaultdict(float)
    for link in document.relations:
        scores = link.provenance is not Provenance.PERSON and link.scores
        if scores and link.source in starts and link.target in starts:
            first, second = starts[link.source], starts[link.target]
            for label, sign in signs:
                found[first, second] += sign * scores.get(label, 0)
    return found


def _follow_leanings(
    moments: Sequence[int],
    ticks: Mapping[int, float],
    leanings: Mapping[tuple[int, int], float],
    points: PointGraph,
) -> list[int]:
    """Move each moment up past those of its tick that it likely precedes and need not follow.

    A score too weak for a link still orders two rows better than the text does.
    """
    ordered: list[int] = []
    for moment in moments:
        place, best, gain = len(ordered), _LEAST_LEANING, 0.0
        for above in reversed(range(max(len(ordered) - _FARTHEST_MOVE, 0), len(ordered))):
            other = ordered[above]
            if ticks[other] != ticks[moment] or points.precedes(other, moment):
                break
            gain += leanings.get((moment, other), 0) - leanings.get((other, moment), 0)
            if gain > best:
                place, best = above, gain
        ordered.insert(place, moment)
    return ordered


def _guessed_ticks(timeline: Timeline, events: Sequence[Mention]) -> Mapping[str, float]:
    """Guess the tick at which each event starts, within the ticks that bound it."""
    own = {e.id: anchor.node for e in events if (anchor := timeline.start_anchor(e.id))}
    dated = [event for event in events if event.id in own]
    guesses: dict[str, float] = {}
    for event in events:
        first, last = timeline.windows(event.id)[0]
        near = event if event.id in own else _neighbour(timeline, event, dated)
        guess: float = timeline.axis.ranges[own[near.id]][0] if near else 0
        guess = guess if last is None else min(guess, last - 0.5)
        guesses[event.id] = guess if first is None else max(guess, first)
    return guesses


def _neighbour(timeline: Timeline, event: Mention, dated: Sequence[Mention]) -> Mention | None:
    """Find the last dated event before this one, unless only the next shares its sentence."""
    if not dated:
        return None
    place = bisect_left(dated, event.start, key=lambda other: other.start)
    before, after = dated[max(place - 1, 0)], dated[min(place, len(dated) - 1)]
    sentences = timeline.document.sentences
    earlier, own, later = (sentence_index(sentences, e.start) for e in (before, event, after))
    return after if earlier != own == later else before
