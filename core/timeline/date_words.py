"""Say what an event's date rests on, for the views that show it."""

from __future__ import annotations

from timeloom.core.dating.event_date import DateBasis, EventDate, date_of
from timeloom.core.document import DCT, Document, Mention
from timeloom.core.timeline.phrases import shorten

SOMEONE_ELSES = "someone else’s"


def is_stated(date: EventDate | None) -> bool:
    """Whether the text or a person gives the date outright."""
    return date is not None and date.basis in (DateBasis.STATED, DateBasis.PERSON)


def is_minor(event: Mention) -> bool:
    """Whether a view may hide the event at first: it is off the main line, with no stated date."""
    return event.main is False and not is_stated(date_of(event))


def is_someone_elses(event: Mention) -> bool:
    """Whether a finding is not the patient's own, as a relative's illness is not."""
    return event.extra.get("experiencer") == "other"


def basis_words(document: Document, date: EventDate) -> str:
    """Name a date's basis, its source and its confidence: "stated by “Sunday”, 97% sure"."""
    if date.basis is None:
        return ""
    if date.basis is DateBasis.PERSON:
        return "set by a person"
    words = date.basis.value
    joint = "by" if date.basis is DateBasis.STATED else "from"
    if time := document.by_id.get(date.source or ""):
        words += f" {joint} \u201c{shorten(time.text, 40)}\u201d"
    elif date.source == DCT:
        words += f" {joint} the document’s date"
    return words if date.confidence is None else f"{words}, {min(date.confidence, 0.99):.0%} sure"
