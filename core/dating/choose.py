"""Choose each event's date from the dating head's probabilities."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from timeloom.core.dating.candidates import Offer, offer_to, offers
from timeloom.core.dating.decades import events_of_decades
from timeloom.core.dating.event_date import DateBasis, EventDate, date_of, with_date
from timeloom.core.document import Assertion, Document, Kind, Mention
from timeloom.core.scores import DateScores
from timeloom.core.text.blocks import BlockKind
from timeloom.core.text.sentences import plain, sentence_index

# A date must outweigh all other dates together, and have this much of the head's probability.
# The head says "no date" too readily. The share was chosen on development texts.
MIN_SUPPORT = 0.2
LEAST_DOUBT = 1e-4  # probabilities are stored to four places

_ENTRIES = (BlockKind.LIST_ITEM, BlockKind.TABLE_ROW, BlockKind.FIELD)
_NEW_CLAUSE = re.compile(
    r";|, (?:and|but)\b|\b(?:who|whom|whose|which|where|while|because|although|whereas)\b"
)
_ASIDE = re.compile(r",\s+(?:who|whom|whose|which|where)\b[^,;]*,|\([^()]*\)")
_SINCE = re.compile(r"\bsince\s+(?:\w+\s+){0,2}\Z", re.IGNORECASE)
_COARSER = re.compile(r"(((?:BC)?\d{4})(?:-\d\d)?)(?:(-\d\d)(?:T.*)?)?", re.ASCII)


def date_events(
    document: Document, scores: Sequence[DateScores], calibration: tuple[float, float] = (1.0, 0.0)
) -> Document:
    """Put a date, or the lack of one, on each scored event. A person's date stands."""
    offered, wording = offers(document), _Wording(document)
    by_event = {item.mention: item for item in scores}
    coarse = {
        event.id: EventDate(offer.value, offer.end, DateBasis.STATED, offer.source)
        for event, time in events_of_decades(document)
        if (offer := offered.get(time.id)) and wording.states(event, time.id)
    }

    def dated(event: Mention) -> Mention:
        found = _date(event, by_event[event.id], offered, wording, calibration)
        return with_date(event, found if found.source else coarse.get(event.id, found))

    mentions = tuple(
        dated(item)
        if item.kind is Kind.EVENT
        and item.id in by_event
        and (date_of(item) or EventDate()).basis is not DateBasis.PERSON
        else item
        for item in document.mentions
    )
    return replace(document, mentions=mentions)


def _date(
    event: Mention,
    scores: DateScores,
    offered: Mapping[str, Offer],
    wording: _Wording,
    calibration: tuple[float, float],
) -> EventDate:
    ranked = sorted(zip(scores.probabilities, scores.times, strict=True), reverse=True)
    chances = [
        (offer_to(wording.document, event, offered[time]), chance)
        for chance, time in ranked
        if time in offered
    ]
    if (best := _likeliest(chances)) is None:
        return EventDate()
    (value, end), sources, support = best
    # Of the times that give this date, one in the event's own clause explains it best.
    # A month or a year that is only what is left of some doubtful days is not stated anywhere.
    said = {offer.source for offer, _ in chances if offer.value == value or len(value or "") > 9}
    own = next((name for name in sources if name in said and wording.states(event, name)), None)
    if event.status is Assertion.HYPOTHETICAL and own is None:
        return EventDate()
    return EventDate(
        value,
        end,
        DateBasis.STATED if own else DateBasis.INFERRED,
        own or sources[0],
        _calibrated(support, *calibration),
        open_ended=own is not None and end is None and wording.follows_since(own),
    )


def _likeliest(
    chances: Sequence[tuple[Offer, float]],
) -> tuple[tuple[str | None, str | None], list[str], float] | None:
    """The finest date that is likely enough, its sources from the likeliest, and its chance.

    Times with one value add up, and a clock time also speaks for its day, month and year.
    """
    bar = max(MIN_SUPPORT, sum(chance for _, chance in chances) / 2)
    support: dict[tuple[str | None, str | None], float] = defaultdict(float)
    sources = defaultdict(list)
    for offer, chance in chances:
        if offer.value is None and chance >= bar:
            return (None, None), [offer.source], chance
        for date in _containing(offer):
            support[date] += chance
            sources[date].append(offer.source)
    likely = [date for date, chance in support.items() if chance > bar]
    if not likely:
        return None
    finest = max(likely, key=lambda date: (date[1] is not None, len(date[0] or "")))
    return finest, sources[finest], min(support[finest], 1.0)


def _calibrated(support: float, temperature: float, shift: float) -> float:
    odds: float = (support / max(1 - support, LEAST_DOUBT)) ** (1 / temperature) * math.exp(shift)
    return round(odds / (1 + odds), 3)


def _containing(offer: Offer) -> Iterator[tuple[str | None, str | None]]:
    if offer.value is None:
        return
    yield offer.value, offer.end
    if found := _COARSER.fullmatch(offer.value):
        for value in dict.fromkeys((found[1] + (found[3] or ""), found[1], found[2])):
            if value != offer.value and (offer.end or value).startswith(value):
                yield value, None


class _Wording:
    """Tells how a time stands to an event in the text."""

    def __init__(self, document: Document) -> None:
        self.document, self._text = document, plain(document.text)
        self._entries = [(b.start, b.end) for b in document.blocks if b.kind in _ENTRIES]

    def states(self, event: Mention, source: str) -> bool:
        """Whether the time is in the event's own clause, or heads its entry, or is in its row."""
        if (time := self.document.by_id.get(source)) is None:
            return False
        first, last = sorted((event, time), key=lambda mention: mention.start)
        if self._entries:
            start, end = self._entries[sentence_index(self._entries, first.start)]
            within = start <= first.start and last.end <= end
            if within and not any(map(str.isalpha, self._text[start : time.start])):
                return True
        sentences = self.document.sentences
        if sentence_index(sentences, first.start) != sentence_index(sentences, last.start):
            return False
        return not _NEW_CLAUSE.search(_ASIDE.sub("", self._text[first.end : last.start]))

    def follows_since(self, source: str) -> bool:
        start = self.document.by_id[source].start
        return bool(_SINCE.search(self._text[max(start - 30, 0) : start]))
