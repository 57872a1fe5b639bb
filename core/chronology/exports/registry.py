"""List the formats that a chronology is written in."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import NamedTuple

from timeloom.core.chronology.entries import Chronology
from timeloom.core.chronology.exports.calendar import calendar_period, write_calendar
from timeloom.core.chronology.exports.markdown import write_markdown
from timeloom.core.chronology.exports.page import write_page
from timeloom.core.chronology.exports.table import write_table
from timeloom.core.chronology.exports.timelinejs import write_timelinejs
from timeloom.core.errors import TimeloomError


class ChronologyFormat(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Chronology], str]


def _write_json(chronology: Chronology) -> str:
    return json.dumps(chronology.to_dict(), ensure_ascii=False, indent=1) + "\n"


EXPORTS = {
    "json": ChronologyFormat("JSON: every mention", ".json", _write_json),
    "csv": ChronologyFormat("CSV: one row an entry", ".csv", write_table),
    "md": ChronologyFormat("Markdown", ".md", write_markdown),
    "html": ChronologyFormat("HTML: a page that works offline", ".html", write_page),
    "ics": ChronologyFormat("iCalendar", ".ics", write_calendar),
    "timelinejs": ChronologyFormat("TimelineJS", ".timelinejs.json", write_timelinejs),
}


def export_format(name: str) -> ChronologyFormat:
    if name not in EXPORTS:
        raise TimeloomError(f"There is no chronology format {name!r}; use {', '.join(EXPORTS)}.")
    return EXPORTS[name]


def omission(chronology: Chronology, name: str) -> str | None:
    """Say how many entries a format has no place for, if any."""
    if name == "ics":
        count, which = sum(not calendar_period(it) for it in chronology), "undated or BC"
    elif name == "timelinejs":
        count, which = sum(not it.date for it in chronology), "undated"
    else:
        return None
    note = f"{EXPORTS[name].title} cannot hold entries that are {which}: left out {count:,}."
    return note if count else None
