"""Work out from gold what each time that needs a reference should have been read as."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from timeloom.core.dating.candidates import calendar_part
from timeloom.core.dating.event_date import date_of
from timeloom.core.dating.references import References
from timeloom.core.document import Document, Mention
from timeloom.core.text.sentences import sentence_index


def gold_readings(
    gold: Document, document: Document, references: References, listed: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """The right value of each dependent time for which gold shows one.

    ``listed`` has the references that each may take. ``references.values`` is corrected on the way,
    so that a time counts from the right value of the one before. Where gold gives times no values,
    a reading is right if it is the date of an event in its sentence.
    """
    given = {time.start: time.value for time in gold.times if time.value}
    dependent = {time.id for time in references.dependent}
    events, stated = _by_sentence(document, gold.events), _by_sentence(document, document.times)
    right: dict[str, str] = {}
    for time in references.dependent:
        readings = [time.value, *(references.reading(time, name) for name in listed[time.id])]
        fitting: Iterator[str | None]
        if time.start in given:
            fitting = (value for value in readings if value == given[time.start])
        else:
            sentence = sentence_index(document.sentences, time.start)
            taken = {calendar_part(t.value) for t in stated[sentence] if t.id not in dependent}
            dates = _dates_of(events[sentence])
            fitting = (
                value
                for value in readings
                if calendar_part(value) in (dates if value == time.value else dates - taken)
            )
        if value := next(fitting, None):
            right[time.id] = references.values[time.id] = value
    return right


def _dates_of(events: Iterable[Mention]) -> set[str]:
    dates = (date for event in events if (date := date_of(event)))
    return {calendar_part(end) for date in dates for end in (date.value, date.end)} - {""}


def _by_sentence(document: Document, mentions: Iterable[Mention]) -> dict[int, list[Mention]]:
    grouped = defaultdict(list)
    for mention in mentions:
        grouped[sentence_index(document.sentences, mention.start)].append(mention)
    return grouped
