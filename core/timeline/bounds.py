"""Say when an event happened, in words and as bounds: by its date, or else by its links."""

from __future__ import annotations

from dataclasses import dataclass

from timeloom.core.document import DCT
from timeloom.core.timeline.axis import NOW, Anchor, Axis
from timeloom.core.timeline.points import Window


@dataclass(frozen=True, slots=True)
class Bounds:
    """The whole event lies from ``earliest`` to ``latest``, both inclusive.

    An event with no known end may still be known to start by ``starts_by``, and to last at least
    until ``lasts_until``. ``kind`` is on, before, after, between or ongoing, or None.
    """

    kind: str | None = None
    when: str | None = None
    earliest: str | None = None
    latest: str | None = None
    starts_by: str | None = None
    lasts_until: str | None = None


def date_bounds(axis: Axis, first: Anchor, last: Anchor | None, *, open_ended: bool) -> Bounds:
    """Bound an event by its date. ``last`` ends its range."""

    def ends(anchor: Anchor) -> tuple[str | None, str | None]:
        if (ticks := axis.ranges.get(anchor.node)) is None:
            return None, None
        return axis.iso(ticks[0], closing=False), axis.iso(ticks[1], closing=True)

    earliest, starts_by = ends(first)
    if last:
        lasts_until, latest = ends(last)
        when = f"from {first.label} to {last.label}"
        return Bounds("between", when, earliest, latest, starts_by, lasts_until)
    if open_ended:
        return Bounds("ongoing", f"since {first.label}", earliest, None, starts_by)
    return Bounds("on", _during(first), earliest, starts_by)


def holding_anchor(axis: Axis, window: Window) -> Anchor | None:
    """Find the time that a window lies within and shares an end with, if there is one."""
    first, last = widen(axis, window)
    if first is None or last is None:
        return None
    near = axis.covering(first, last), axis.covering(first, None), axis.covering(None, last)
    for anchor in filter(None, near):
        if axis.ranges[anchor.node][0] <= first and last <= axis.ranges[anchor.node][1]:
            return anchor
    return None


def event_bounds(axis: Axis, start: Window, end: Window) -> Bounds:
    """Bound an event by the ticks that its links lead to."""
    under_way = ongoing(axis, start, end)
    (earliest, starts_by), (lasts_until, latest) = widen(axis, start), widen(axis, end)
    kind, when = describe(axis, (earliest, latest))
    if under_way:
        kind, when = "ongoing", under_way
    elif starts_by != latest:
        kind, when = describe(axis, (earliest, starts_by))
        when = f"starts {when}"
    elif when is None and lasts_until is not None:
        kind, when = "after", f"ends {describe(axis, (lasts_until, None))[1]}"

    def iso(tick: int | None, *, closing: bool) -> str | None:
        return None if tick is None else axis.iso(tick, closing=closing)

    return Bounds(
        kind,
        when,
        iso(earliest, closing=False),
        iso(latest, closing=True),
        iso(starts_by, closing=True) if starts_by != latest else None,
        iso(lasts_until, closing=False) if lasts_until != earliest else None,
    )


def describe(axis: Axis, window: Window) -> tuple[str | None, str | None]:
    """The kind of bound, and the bound in words."""
    first, last = widen(axis, window)
    if first is None and last is None:
        return None, None
    if first is not None and last is not None and (anchor := axis.covering(first, last)):
        return "on", _during(anchor)
    if first is not None and first == last:
        anchor = axis.covering(first, None)
        edge = f"start of {anchor.label}" if anchor else f"end of {_label(axis, None, last)}"
        return "on", f"at the {edge}"
    after = first is not None and _label(axis, None, first)
    since = first is not None and _label(axis, first, None)
    before = last is not None and _label(axis, last, None)
    until = last is not None and _label(axis, None, last)
    if first is None:
        return "before", f"before {before}" if before else f"by {until}"
    if last is None:
        return "after", f"after {after}" if after else f"{since} or later"
    opened, closed = axis.covering(first, None), axis.covering(None, last)
    if opened and axis.ranges[opened.node][1] > last:
        return "on", f"{_during(opened)}, " + (f"before {before}" if before else f"by {until}")
    if closed and axis.ranges[closed.node][0] < first:
        return "on", f"{_during(closed)}, " + (f"after {after}" if after else f"from {since}")
    if since and until:
        return "between", f"between {since} and {until}"
    opening = f"after {after}" if after else f"from {since}"
    return "between", f"{opening}, before {before}" if before else f"{opening}, by {until}"


def ongoing(axis: Axis, start: Window, end: Window) -> str | None:
    """Words for an event that is known to straddle a tick or to meet an anchor, if it is."""
    starts_by, lasts_until = start[1], end[0]
    if starts_by is None or lasts_until is None or start == end:
        return None
    if NOW in axis.ranges and starts_by <= axis.ranges[NOW][0] < lasts_until:
        return f"under way {_during(axis.anchors[DCT])}"
    anchor = axis.covering(*sorted((starts_by, lasts_until)))
    if anchor is None and starts_by < lasts_until:
        anchor = axis.covering(None, lasts_until) or axis.covering(starts_by, None)
    return f"under way {_during(anchor)}" if anchor else None


def widen(axis: Axis, window: Window) -> Window:
    """Step past the time of writing, which a date alone does not fix."""
    first, last = window
    moment = axis.ranges.get(NOW, ())
    return (
        moment[0] - 1 if moment and first in moment else first,
        moment[1] + 1 if moment and last in moment else last,
    )


def _label(axis: Axis, first: int | None, last: int | None) -> str | None:
    anchor = axis.covering(first, last)
    return anchor.label if anchor else None


def _during(anchor: Anchor) -> str:
    if anchor.value is None:
        return anchor.label
    long = anchor.end - anchor.start > 2 * 86_400
    return f"{'in' if long else 'on'} {anchor.label}"
