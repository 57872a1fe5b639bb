"""Store the date of an event on its mention, and read it back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from timeloom.core.document import Mention

KEY = "dating"


class DateBasis(StrEnum):
    PERSON = "person"
    STATED = "stated"  # in the event's own clause, entry or row
    INFERRED = "inferred"  # from its scene, another mention or the model


@dataclass(frozen=True, slots=True)
class EventDate:
    """``value`` and ``end`` are TIMEX3 values, and ``source`` is the id of a time, or DCT.

    With no value, the text supports no calendar date. A source may still place the event, on an
    axis of days. An ``open_ended`` event began at ``value`` and goes on, as in "since 2014".
    """

    value: str | None = None
    end: str | None = None
    basis: DateBasis | None = None
    source: str | None = None
    confidence: float | None = None
    open_ended: bool = False


def date_of(event: Mention) -> EventDate | None:
    """A person's date, or else a model's or a corpus's. None if nobody has judged the event."""
    if event.value:
        start, dots, end = event.value.partition("..")
        return EventDate(
            start, end or None, DateBasis.PERSON, confidence=1.0, open_ended=bool(dots and not end)
        )
    if not isinstance(stored := event.extra.get(KEY), dict):
        return None
    # An imported file may hold anything under the key.
    words = {name: word for name, word in stored.items() if isinstance(word, str)}
    confidence = stored.get("confidence")
    return EventDate(
        words.get("value"),
        words.get("end"),
        DateBasis(words["basis"]) if words.get("basis") in list(DateBasis) else None,
        words.get("source"),
        confidence if isinstance(confidence, int | float) else None,
        stored.get("open_ended") is True,
    )


def with_date(event: Mention, date: EventDate) -> Mention:
    stored = {
        "value": date.value,
        "end": date.end,
        "basis": date.basis and date.basis.value,
        "source": date.source,
        "confidence": date.confidence,
        "open_ended": date.open_ended or None,
    }
    given = {name: value for name, value in stored.items() if value is not None}
    return replace(event, extra={**event.extra, KEY: given})
