"""Put the events of a timeline in one order, for its rows and its picture."""

from __future__ import annotations

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

from timeloom.core.document import Mention
from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.timeline import Timeline


def in_sequence(timeline: Timeline) -> list[Mention]:
    """Order the events by their starts, never against what is known.

    Where nothing decides, dates go by their first moment, an undated event follows its dated
    neighbour in the text, and events keep the order in which they are told.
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
    ordered: list[Mention] = []
    while ready:
        moment = heapq.heappop(ready)[1]
        ordered += starting.get(moment, ())
        for successor in points.successors[moment]:
            waiting[successor] -= 1
            if not waiting[successor]:
                heapq.heappush(ready, (due[successor], successor))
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
