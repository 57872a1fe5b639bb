"""Write a chronology as JSON for Knight Lab's TimelineJS, which takes only dated events."""

from __future__ import annotations

import json
from typing import Any

from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.render.svg import literal
from timeloom.core.times.calendar import BC_SHIFT, Grain, dated_period, value_seconds

_FIELDS = {
    "month": Grain.HALF,
    "day": Grain.WEEK,
    "hour": Grain.HOUR,
    "minute": Grain.MINUTE,
    "second": Grain.SECOND,
}


def write_timelinejs(chronology: Chronology) -> str:
    """Every text is escaped, since TimelineJS reads it as HTML."""
    title = {"text": {"headline": "Chronology", "text": chronology.description}}
    events = [_slide(entry, entry.date) for entry in chronology if entry.date]
    return json.dumps({"title": title, "events": events}, ensure_ascii=False, indent=1) + "\n"


def _slide(entry: ChronologyEntry, date: str) -> dict[str, Any]:
    notes = "; ".join([*entry.notes(), f"sources: {', '.join(entry.documents)}"])
    return {
        "unique_id": entry.id,
        "start_date": _date(date),
        **({"end_date": _date(entry.date_end)} if entry.date_end else {}),
        "display_date": literal(entry.when),
        "text": {"headline": literal(entry.summary), "text": literal(notes)},
        "autolink": False,
    }


def _date(value: str) -> dict[str, int]:
    if (period := dated_period(value)) is None:  # a decade or a century BC
        start = (value_seconds(value) or (0, 0))[0]
        return {"year": round(start / (365.2425 * 86400))}
    year = period.start.year - (BC_SHIFT + 1) * period.bc
    known = {
        name: getattr(period.start, name) for name, it in _FIELDS.items() if period.grain <= it
    }
    return {"year": year, **known}
