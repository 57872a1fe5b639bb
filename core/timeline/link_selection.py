"""Select the links that agree with all stronger ones, in time linear in the document.

The closure of the kept links is held as bit sets, so a link is tested in constant time. A long
document is swept a section at a time, and a node leaves the sets after its last link. What it
implied stays among the nodes that remain, so no contradiction is missed, however long its cycle.
Dates take no bits: each endpoint carries the range of the axis that is still open to it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from timeloom.core.document import Document
from timeloom.core.timeline.axis import Axis
from timeloom.core.timeline.evidence import FACTS, Basis, Evidence, left_open

SECTION_MENTIONS = 250
# A person's links go first throughout, unless they are so many that the sweep would hold all nodes.
_MOST_LINKS_AHEAD = 500


def select_links(
    document: Document, axis: Axis, evidence: Sequence[Evidence]
) -> tuple[list[Evidence], list[Evidence]]:
    """The links kept and those overruled. A start order that adds nothing is in neither."""
    sections = _sections(document, evidence)
    last_section = {
        node: number
        for number, links in enumerate(sections)
        for link in links
        for node in (link.source, link.target)
    }
    order = _LiveOrder(axis, left_open(document))
    kept, overruled = [], []
    for number, links in enumerate(sections):
        if number:
            order.retire([node for node in order.slots if last_section[node] < number])
        for link in links:
            news = order.add(link)
            if news is None:
                overruled.append(link)
            elif news or link.basis is not Basis.STARTS:
                kept.append(link)
    return kept, overruled


def _bits(mask: int) -> Iterator[int]:
    """The places of the set bits."""
    while mask:
        place = mask.bit_length() - 1
        mask ^= 1 << place
        yield place


def _sections(document: Document, evidence: Sequence[Evidence]) -> list[Sequence[Evidence]]:
    if len(document.mentions) <= 2 * SECTION_MENTIONS:
        return [evidence]
    in_order = sorted(document.mentions, key=lambda mention: mention.start)
    section = {mention.id: place // SECTION_MENTIONS for place, mention in enumerate(in_order)}
    few = sum(link.basis is Basis.PERSON for link in evidence) <= _MOST_LINKS_AHEAD
    found: dict[int, list[Evidence]] = defaultdict(list)
    for link in evidence:
        numbers = [section[node] for node in (link.source, link.target) if node in section] or [0]
        if link.basis is Basis.PERSON:
            found[0 if few else min(numbers)].append(link)
        elif link.is_date:
            found[numbers[0]].append(link)  # ahead of every other link of its event
        else:
            found[max(numbers)].append(link)
    return [found[number] for number in sorted(found)]


class _LiveOrder:
    """Point 2n starts the node in slot n and point 2n + 1 ends it.

    On the axis, position 2k + 1 is tick k, and the even positions are the gaps around the ticks.
    """

    def __init__(self, axis: Axis, open_pairs: Sequence[tuple[str, str]]) -> None:
        self._open: dict[str, list[str]] = defaultdict(list)
        for first, second in open_pairs:
            self._open[first].append(second)
            self._open[second].append(first)
        self._names: dict[int, str] = {}
        self.slots: dict[str, int] = {}
        self._axis = axis
        self._free: list[int] = []
        self._later: list[int] = []  # [point] the points at or after it, itself included
        self._earlier: list[int] = []
        self._low: list[int] = []
        self._high: list[int] = []

    def add(self, link: Evidence) -> bool | None:
        """None if the link contradicts the order, or else whether it says anything new."""
        source, target = self._start(link.source), self._start(link.target)
        points = (source, source + 1, target, target + 1)
        later, low, high = self._later, self._low, self._high
        news = []
        # As every interval starts before it ends, two facts of one label never clash jointly.
        for first, second, strict in FACTS[link.label]:
            left, right = points[first], points[second]
            forward, backward = later[left] >> right & 1, later[right] >> left & 1
            if strict:
                if backward or (low[left] + 1) & ~1 > high[right] & ~1:
                    return None
                if not forward and high[left] >= low[right]:
                    news.append((left, right, True))
            elif forward != backward or low[left] > high[right] or low[right] > high[left]:
                return None
            elif not forward:
                news.append((left, right, False))
        if self._open and not link.is_firm and any(self._closes_open(*fact) for fact in news):
            return None
        for left, right, strict in news:
            if strict:
                self._precede(left, right)
            else:
                self._equate(left, right)
        return bool(news)

    def retire(self, nodes: Sequence[str]) -> None:
        freed = [self.slots.pop(node) for node in nodes]
        remaining = ~sum(3 << 2 * slot for slot in freed)
        self._later = [mask & remaining for mask in self._later]
        self._earlier = [mask & remaining for mask in self._earlier]
        self._free += freed

    def _start(self, node: str) -> int:
        if (slot := self.slots.get(node)) is not None:
            return 2 * slot
        slot = self.slots[node] = self._free.pop() if self._free else len(self._low) // 2
        self._names[slot] = node
        both = slice(2 * slot, 2 * slot + 2)
        self._later[both] = 3 << 2 * slot, 2 << 2 * slot
        self._earlier[both] = 1 << 2 * slot, 3 << 2 * slot
        if ticks := self._axis.ranges.get(node):
            self._low[both] = self._high[both] = [2 * tick + 1 for tick in ticks]
        else:
            self._low[both], self._high[both] = (0, 0), (2 * len(self._axis.ticks),) * 2
        return 2 * slot

    def _closes_open(self, left: int, right: int, strict: bool) -> bool:
        """Whether the fact would order the starts of a pair that a person left open."""
        fresh = self._later[right]
        return any(
            other in self.slots and (fresh & ~self._later[point]) >> 2 * self.slots[other] & 1
            for point in _bits(self._earlier[left])
            if point % 2 == 0
            for other in self._open.get(self._names[point // 2], ())
        ) or (not strict and self._closes_open(right, left, True))

    def _precede(self, left: int, right: int) -> None:
        self._raise(self._later[right], right, (self._low[left] + 1) & ~1)
        self._lower(self._earlier[left], left, self._high[right] & ~1)
        if not self._on_tick(left) and not self._on_tick(right):
            self._join(left, right)

    def _equate(self, left: int, right: int) -> None:
        low = max(self._low[left], self._low[right])
        high = min(self._high[left], self._high[right])
        for point in (left, right):
            same = self._later[point] & self._earlier[point]
            self._raise(self._later[point] & ~same, point, (low + 1) & ~1)
            self._lower(self._earlier[point] & ~same, point, high & ~1)
            for twin in _bits(same):
                self._low[twin], self._high[twin] = low, high
        self._join(left, right)
        self._join(right, left)

    def _on_tick(self, point: int) -> bool:
        return bool(self._low[point] & 1)

    def _raise(self, points: int, first: int, floor: int) -> None:
        if floor > self._low[first]:
            for point in _bits(points):
                self._low[point] = max(self._low[point], floor)

    def _lower(self, points: int, last: int, ceiling: int) -> None:
        if ceiling < self._high[last]:
            for point in _bits(points):
                self._high[point] = min(self._high[point], ceiling)

    def _join(self, left: int, right: int) -> None:
        later, earlier = self._later, self._earlier
        ahead, behind = later[right], earlier[left]
        sources, targets = behind & ~earlier[right], ahead & ~later[left]
        # This is ``_bits``, written out because it runs for nearly every link.
        while sources:
            sources ^= 1 << (point := sources.bit_length() - 1)
            later[point] |= ahead
        while targets:
            targets ^= 1 << (point := targets.bit_length() - 1)
            earlier[point] |= behind
