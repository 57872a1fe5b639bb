"""List a bounded set of times for each event's date, and for each dependent time's reference."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from timeloom.core.document import Document, Kind
from timeloom.models.single_pass.date_features import DateFeatures
from timeloom.models.single_pass.graph import Graph
from timeloom.models.windows import Indices

_SECTION_EVENTS = 400
_TIMES_BEFORE, _TIMES_AFTER, _OPENING_TIMES, _TITLE_TIMES = 8, 4, 4, 3
_EVENTS_BEFORE, _EVENTS_AFTER, _NAMESAKES = 6, 3, 3


@dataclass(frozen=True, eq=False)
class Slots:
    """For each event of a section, some rows of the graph, padded to one width."""

    rows: Indices  # [event, slot]; -1 is padding
    pairs: Indices  # [pair, 2]: (event, row) for each filled slot, in order
    features: Indices  # [pair, feature]

    @property
    def filled(self) -> NDArray[np.bool_]:
        return self.rows >= 0


@dataclass(frozen=True, eq=False)
class DateChoices:
    """One section of a document. Slot 0 of ``times`` is "no date".

    A time that needs a reference chooses as an event does, and is counted among the events here.
    Its slot 0 keeps the grammar's reading.
    """

    events: Indices  # [event]: its row of the graph
    times: Slots
    neighbours: Slots  # other events, whose date it may share
    values: Indices  # [event, slot]: equal for times that give one date; -1 is padding
    days: Indices  # [event, slot]: the same, for the day alone
    is_time: NDArray[np.bool_]  # [event]


def list_date_choices(document: Document, graph: Graph) -> Iterator[DateChoices]:
    """The document's times must have their values."""
    facts = DateFeatures(document, graph)
    events = [row for row, item in enumerate(facts.mentions) if item.kind is Kind.EVENT]
    times, headings, fields = (
        np.flatnonzero(mask[:-2]).tolist()
        for mask in (facts.dates, facts.in_heading, facts.in_field)
    )
    anchors = [len(graph) + 1, *[len(graph)] * bool(facts.dates[-2])]
    namesakes = defaultdict(list)
    for row in events:
        namesakes[facts.stem[row]].append(row)

    def others(row: int) -> list[int]:
        same = namesakes[facts.stem[row]]
        return [other for other in (*same[:1], *_near(same, row, _NAMESAKES, 2)) if other != row]

    def echoes(row: int) -> dict[int, int]:
        found: dict[int, int] = {}
        for other in others(row):
            near = [
                t for t in _near(times, other, 1, 1) if graph.sentence[t] == graph.sentence[other]
            ]
            near.sort(key=lambda time: abs(graph.first[time] - graph.first[other]))
            for rank, time in enumerate(near):
                found[time] = max(found.get(time, 0), 2 - rank)
        return found

    def candidates(row: int, echoed: Iterable[int]) -> list[int]:
        found = [
            *_near(times, row, _TIMES_BEFORE, _TIMES_AFTER),
            *times[:_OPENING_TIMES],
            *_near(headings, row, _TITLE_TIMES, 0),
            *_near(fields, row, _TITLE_TIMES, 0),
            *echoed,
        ]
        if not facts.dependent[row]:
            return [*anchors, *found]
        # A later time that depends on another may depend on this one.
        usable = [time for time in found if time < row or not facts.dependent[time]]
        usable.sort(key=lambda time: (time > row, abs(time - row)))
        return [anchors[0], *(time for time in (*usable, *anchors[1:]) if facts.reading(row, time))]

    asking = sorted([*events, *np.flatnonzero(facts.dependent).tolist()])
    for start in range(0, len(asking), _SECTION_EVENTS):
        section = asking[start : start + _SECTION_EVENTS]
        own = [row for row in section if not facts.dependent[row]]
        echoed = {row: {} if facts.dependent[row] else echoes(row) for row in section}
        rows, pairs = _padded(section, [candidates(row, echoed[row]) for row in section])
        marks = np.array([echoed[event].get(time, 0) for event, time in pairs.tolist()])
        near, links = _padded(
            section,
            [
                # An event is its own first neighbour, which lets it heed no other.
                [row, *_near(own, row, _EVENTS_BEFORE, _EVENTS_AFTER + 1)]
                + [
                    other
                    for other in (*own[:1], *others(row))
                    if section[0] <= other <= section[-1]
                ]
                for row in section
            ],
        )
        yield DateChoices(
            np.array(section),
            Slots(rows, pairs, facts.of_times(pairs, marks)),
            Slots(near, links, facts.of_events(links)),
            np.where(rows < 0, -1, facts.value[rows]),
            np.where(rows < 0, -1, facts.day[rows]),
            facts.dependent[section],
        )


def _near(rows: Sequence[int], row: int, before: int, after: int) -> Sequence[int]:
    place = bisect_left(rows, row)
    return rows[max(place - before, 0) : place + after]


def _padded(events: Sequence[int], lists: Sequence[Sequence[int]]) -> tuple[Indices, Indices]:
    distinct = [list(dict.fromkeys(rows)) for rows in lists]
    table = np.full((len(events), max(map(len, distinct))), -1)
    for padded, rows in zip(table, distinct, strict=True):
        padded[: len(rows)] = rows
    return table, np.stack([np.array(events)[np.nonzero(table >= 0)[0]], table[table >= 0]], 1)
