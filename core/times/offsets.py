"""Places that are known only by their distance from something undated."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from timeloom.core.times.calendar import Grain, Period
from timeloom.core.times.dates import Viewpoint, place, time_of_day
from timeloom.core.times.phrase import Amount, Phrase

_ANY_DAY = Period(Grain.DAY, datetime(2000, 1, 1))
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Offset:
    """The days from ``days`` up to ``days + span``, counted from the start of the anchor's day.

    ``mention`` is the event that names the anchor, if the text has one.
    """

    anchor: str
    days: float = 0
    span: float = 1
    mention: str | None = None

    def to_dict(self) -> dict[str, str | float]:
        named = {"mention": self.mention} if self.mention else {}
        days, span = round(self.days, 6), round(self.span, 6)
        return {"anchor": self.anchor, "days": days, "span": span, **named}


Place = Period | Offset


def count_from(origin: Place, phrase: Phrase) -> Place | None:
    """Read a phrase from a place, on the calendar or off it."""
    if isinstance(origin, Period):
        return place(phrase, Viewpoint(origin))
    if phrase.days_from_today is not None and not phrase.amounts:
        moved = _moved(origin, (Amount(phrase.days_from_today, Grain.DAY),), 1)
    elif phrase.names_date or (phrase.from_today and (phrase.unit or Grain.DAY) > Grain.DAY):
        # How far off "last March" or "next week" is depends on where the origin falls.
        return None
    else:
        unit = Grain.DAY if phrase.unit is None else phrase.unit
        moved = _moved(origin, phrase.amounts or (Amount(1, unit),), phrase.step)
    if moved is None or moved.span > 1 or not phrase.names_time:
        return moved
    hour = time_of_day(phrase, _ANY_DAY)
    start = moved.days // 1 + (hour.start - _ANY_DAY.start) / _DAY
    return replace(moved, days=start, span=(hour.end - hour.start) / _DAY)


def _moved(origin: Offset, amounts: tuple[Amount, ...], sign: int) -> Offset | None:
    """A count of weeks or more is taken as right to the nearest unit."""
    if any(count is None for count, _ in amounts):
        return None
    unit = min(amounts[-1].unit, Grain.YEAR)
    if unit >= Grain.DAY and origin.span < 1:
        origin = replace(origin, days=origin.days // 1, span=1)
    days = sign * sum((count or 0) * each.days for count, each in amounts)
    span = max(origin.span, unit.days if unit > Grain.DAY else 0)
    return replace(origin, days=origin.days + days - (span - origin.span) / 2, span=span)
