"""One consistent partial order of a document's events, and the questions that it answers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from timeloom.core.document import DCT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.timeline.axis import Axis
from timeloom.core.timeline.bounds import Bounds, event_bounds
from timeloom.core.timeline.evidence import ORDERS, Evidence, left_open
from timeloom.core.timeline.points import PointGraph, Window

# Intervals that touch, or that share one end, read better as the plain relation.
_PLAINLY = {
    "IBEFORE": "BEFORE",
    "IAFTER": "AFTER",
    "BEGINS": "IS_INCLUDED",
    "ENDS": "IS_INCLUDED",
    "BEGUN_BY": "INCLUDES",
    "ENDED_BY": "INCLUDES",
}


@dataclass(frozen=True, slots=True)
class Order:
    """Reads "source LABEL target". The label is None where the order is not determined."""

    source: str
    label: str | None
    target: str
    chain: tuple[Evidence, ...] = ()


@dataclass(frozen=True, eq=False)
class Timeline:
    """``links`` agree with each other and with the axis. ``overruled`` lost to stronger ones."""

    document: Document
    axis: Axis
    links: tuple[Evidence, ...]
    overruled: tuple[Evidence, ...] = ()

    @cached_property
    def points(self) -> PointGraph:
        in_order = sorted(self.document.mentions, key=lambda mention: mention.start)
        return PointGraph((mention.id for mention in in_order), self.axis, self.links)

    def label(self, source: str, target: str) -> str | None:
        """The most that follows: an interval relation, STARTS_BEFORE and its like, or OVERLAP."""
        label = self._entailed(source, target)
        return _PLAINLY.get(label, label) if label else None

    def order(self, source: str, target: str) -> Order:
        """The label, with the links that it follows from."""
        if (label := self._entailed(source, target)) is None:
            return Order(source, None, target)
        chain = self.points.support(source, ORDERS.meanings[label], target)
        return Order(source, _PLAINLY.get(label, label), target, tuple(chain))

    def bounds(self, node: str) -> Bounds:
        windows = self.windows(node)
        if windows not in self._bounds:
            self._bounds[windows] = event_bounds(self.axis, *windows)
        return self._bounds[windows]

    def windows(self, node: str) -> tuple[Window, Window]:
        """Between which ticks a node starts, and between which it ends."""
        start, end = self.points.moments(node)
        return self.points.window(start), self.points.window(end)

    def is_placed(self, node: str) -> bool:
        """Whether any link says when it happened."""
        return node in self._linked

    def at_least(self, confidence: float) -> Timeline:
        """The timeline that rests on confident links alone."""
        links = tuple(link for link in self.links if link.confidence >= confidence)
        return self if len(links) == len(self.links) else replace(self, links=links)

    @cached_property
    def _bounds(self) -> dict[tuple[Window, Window], Bounds]:
        return {}

    @cached_property
    def _open(self) -> frozenset[frozenset[str]]:
        return frozenset(map(frozenset, left_open(self.document)))

    @cached_property
    def _linked(self) -> frozenset[str]:
        return frozenset(node for link in self.links for node in (link.source, link.target))

    def _entailed(self, source: str, target: str) -> str | None:
        for node in (source, target):
            if node not in self.points and node != DCT:
                raise TimeloomError(f"Document {self.document.id!r} has no mention {node!r}.")
        if source not in self.points or target not in self.points:
            return None
        for label, meaning in ORDERS.meanings.items():
            if self.points.entails(source, meaning, target):
                if frozenset((source, target)) not in self._open:
                    return label
                chain = self.points.support(source, meaning, target)
                return label if all(link.is_firm for link in chain) else None
        return None
