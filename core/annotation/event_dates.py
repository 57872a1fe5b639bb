"""Tell a person's date of an event from a suggested one, and turn the second into the first.

A decision holds a person's date or none. A model's date stays among the suggestions, and is laid
over the event for as long as no person has judged its date.
"""

from __future__ import annotations

from dataclasses import replace

from timeloom.core.dating.event_date import KEY, DateBasis, EventDate, date_of, with_date
from timeloom.core.document import Kind, Mention, Provenance

RANGE = ".."


def stored_date(event: Mention) -> EventDate | None:
    """The date under the event's ``extra``, which ``date_of`` passes over if there is a value."""
    return date_of(replace(event, value=None)) if event.kind is Kind.EVENT else None


def has_own_date(event: Mention) -> bool:
    """Whether a person has given the date, or said that there is none."""
    if event.kind is not Kind.EVENT or (date := date_of(event)) is None:
        return False
    if date.basis is DateBasis.PERSON:
        return True
    predicted = date.confidence is not None or event.confidence is not None
    return not predicted and event.extra[KEY].get("provenance") != Provenance.MODEL


def without_date(event: Mention) -> Mention:
    extra = {key: value for key, value in event.extra.items() if key != KEY}
    return replace(event, value=None, extra=extra)


def without_suggested_date(mention: Mention) -> Mention:
    suggested = mention.kind is Kind.EVENT and KEY in mention.extra and not has_own_date(mention)
    return without_date(mention) if suggested else mention


def with_suggested_date(event: Mention, date: EventDate) -> Mention:
    """Mark the date as the model's, so that an export that is read back does not make it gold."""
    dated = with_date(event, date)
    marked = {**dated.extra[KEY], "provenance": Provenance.MODEL.value}
    return replace(dated, extra={**dated.extra, KEY: marked})


def with_own_date(event: Mention, date: EventDate) -> Mention:
    """Make a date the person's. Its source is kept, so that it can follow that time."""
    own = replace(without_date(event), value=date_text(date))
    if date.value and not date.source:
        return own
    return with_date(own, replace(date, basis=DateBasis.PERSON, confidence=None))


def date_text(date: EventDate | None) -> str | None:
    """Write a date as an event's value: ``A``, ``A..B``, or ``A..`` for one that goes on."""
    if date is None or not date.value:
        return None
    return f"{date.value}{RANGE}{date.end or ''}" if date.end or date.open_ended else date.value


def own_date_text(event: Mention) -> str | None:
    """A person's date as text: empty for "no date", and None if nobody has judged it."""
    return (event.value or date_text(date_of(event)) or "") if has_own_date(event) else None
