"""Turn gold dates into the candidates that count as right for each event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from timeloom.core.candidates import in_text_order
from timeloom.core.dating.candidates import Offer, calendar_part, offer_to, offers
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.dating.references import References
from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.times.calendar import value_seconds
from timeloom.models.single_pass.date_choices import DateChoices
from timeloom.models.single_pass.reference_targets import gold_readings


class DateTargets(NamedTuple):
    """A judged event with no right slot has a date that none of its candidates gives."""

    choices: DateChoices
    right: NDArray[np.bool_]  # [event, slot]
    judged: NDArray[np.bool_]  # [event]: whether gold gives its date, or says that it has none


def date_targets(
    gold: Document, document: Document, sections: Sequence[DateChoices]
) -> tuple[DateTargets, ...]:
    """``document`` has gold's events, and the times with the values that the grammar gives them.

    An event that gold only puts before or after a time may take any date on that side, or none.
    Events choose among the times' right values, as they do once references are chosen.
    """
    mentions, limits = in_text_order(document.mentions), _limits(gold)
    names = [*(mention.id for mention in mentions), DCT, ""]
    listed = {
        names[row]: [names[slot] for slot in slots[slots >= 0]]
        for section in sections
        for row, slots in zip(section.events, section.times.rows, strict=True)
    }
    references = References(document)
    readings = gold_readings(gold, document, references, listed)
    values = {time.id: time.value for time in gold.times if time.value} | readings
    corrected = (replace(m, value=values[m.id]) if m.id in values else m for m in mentions)
    offered = offers(replace(document, mentions=tuple(corrected)))

    def right_slots(mention: Mention) -> tuple[list[bool], bool]:
        if mention.id in readings:
            found = (references.reading(mention, name) for name in listed[mention.id])
            right = [value == readings[mention.id] for value in found]
            return [not any(right), *right[1:]], False
        found_offers = (offered.get(name) for name in listed[mention.id])
        dates = [offer and offer_to(document, mention, offer) for offer in found_offers]
        event = gold.by_id.get(mention.id) if mention.kind is Kind.EVENT else None
        if event and (date := date_of(event)):
            return _matching(date, dates), True
        if event and event.id in limits:
            return [_fits(offer, limits[event.id]) for offer in dates], False
        return [], False

    def targets(choices: DateChoices) -> DateTargets:
        right = np.zeros(choices.times.rows.shape, dtype=bool)
        judged = np.zeros(len(right), dtype=bool)
        for place, row in enumerate(choices.events):
            slots, judged[place] = right_slots(mentions[row])
            right[place, : len(slots)] = slots
        return DateTargets(choices, right, judged)

    return tuple(map(targets, sections))


def _matching(date: EventDate, offered: Sequence[Offer | None]) -> list[bool]:
    if date.value is None:
        return [offer is None or offer.value is None for offer in offered]
    first, last = calendar_part(date.value), calendar_part(date.end or date.value)
    said = [
        (calendar_part(offer.value), calendar_part(offer.end or offer.value)) if offer else ("", "")
        for offer in offered
    ]
    if not first:
        return [offer is not None and offer.value == date.value for offer in offered]
    exact = [ends == (first, last) for ends in said]
    # A finer date is right too, but only for want of the date itself: it may be another event's.
    return exact if any(exact) else [a.startswith(first) and b.startswith(last) for a, b in said]


def _limits(gold: Document) -> dict[str, list[float]]:
    """The earliest and the latest second that each event's links to dated times allow."""
    values = {time.id: time.value for time in gold.times} | {DCT: (gold.date or "")[:10]}
    limits: dict[str, list[float]] = defaultdict(lambda: [-np.inf, np.inf])
    for link in gold.relations:
        for event, time, before in (
            (link.source, link.target, "BEFORE"),
            (link.target, link.source, "AFTER"),
        ):
            span = value_seconds(values.get(time) or "")
            if span and link.label == before:
                limits[event][1] = min(limits[event][1], span[0])
            elif span and link.label in ("BEFORE", "AFTER"):
                limits[event][0] = max(limits[event][0], span[1])
    return dict(limits)


def _fits(offer: Offer | None, limits: Sequence[float]) -> bool:
    span = value_seconds(offer.value or "") if offer else None
    return span is None or (span[0] < limits[1] and limits[0] < span[1])
