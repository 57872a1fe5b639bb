"""Read a time such as "0425" or "the next day" from the earlier time that the dating head picks.

The grammar picks by layout and cue words, and a flashback or a date in passing can mislead it.
The head knows which dates set a scene, and overrules the grammar when it is sure.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from timeloom.core.dating.candidates import counted_from, offers
from timeloom.core.document import DCT, Document, Mention
from timeloom.core.scores import DateScores
from timeloom.core.text.sentences import plain
from timeloom.core.times.calendar import Grain, Period, dated_period, value_seconds
from timeloom.core.times.context import usages
from timeloom.core.times.dates import Viewpoint, place
from timeloom.core.times.glosses import glosses
from timeloom.core.times.phrase import Phrase, Pointer
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.tense import Tense, tense_at

# The share of the head's probability that overrules the grammar, chosen on development texts.
MIN_OVERRULING = 0.5
_ROUNDS = 3
_PAST_MIDNIGHT = timedelta(hours=12)


class References:
    """The times of a resolved document that need a reference, and what each reference makes them.

    ``values`` holds the date that each time and DCT gives, and may be corrected in text order.
    """

    def __init__(self, document: Document) -> None:
        self._text = plain(document.text)
        times = sorted(document.times, key=lambda time: time.start)
        used = usages(self._text, times, bool(document.date))
        explained = glosses(self._text, times, used)
        self._phrases = {
            time.id: usage.phrase
            for time, usage in zip(times, used, strict=True)
            if _depends(time, usage.phrase) and not (usage.ends_range or time.id in explained)
        }
        self.dependent = [time for time in times if time.id in self._phrases]
        self.values = {
            name: document.by_id[name].value if offer.end else offer.value
            for name, offer in offers(document).items()
        }

    def reading(self, time: Mention, reference: str) -> str | None:
        """The time's value, counted from ``reference``. None if that is too vague to count from."""
        phrase, origin = self._phrases[time.id], dated_period(self.values.get(reference) or "")
        if origin is None:
            return None
        tense = tense_at(self._text, time, ()) if reference == DCT else Tense.ONWARD
        found = _read(phrase, origin, tense)
        # The grammar is the better judge of whether "in October" lies behind or ahead.
        if found != time.value and phrase.names_date and reference != DCT:
            sides = (_read(phrase, origin, side) for side in (Tense.PAST, Tense.FUTURE))
            return time.value if time.value and time.value in sides else found
        return found


def resolve_in_scene(
    document: Document,
    scores: Sequence[DateScores],
    day_first: bool,
    reference: str = "auto",
    month_first: bool = False,
) -> Document:
    """Resolve times as ``resolve_times`` does, with the head's references where it is sure.

    A forced ``reference`` leaves every choice to the grammar.
    """
    options = day_first, reference, month_first
    resolved = resolve_times(document, *options)
    if reference != "auto":
        return resolved
    unread = {time.id for time in document.times if time.value is None}
    asked = {item.mention: item for item in scores if item.mention in unread}
    settled: dict[str, Mention] = {}
    # The grammar counts on from a corrected time, so later times are read again.
    for _ in range(_ROUNDS if asked else 0):
        if not (corrected := _overruled(resolved, asked)):
            break
        settled |= corrected
        mentions = tuple(settled.get(item.id, item) for item in document.mentions)
        resolved = resolve_times(replace(document, mentions=mentions), *options)
    return resolved


def _overruled(document: Document, asked: Mapping[str, DateScores]) -> dict[str, Mention]:
    references, corrected = References(document), {}
    for time in references.dependent:
        if (scores := asked.get(time.id)) is None:
            continue
        support: dict[str | None, float] = defaultdict(float)
        for reference, chance in zip(scores.times, scores.probabilities, strict=True):
            support[references.reading(time, reference)] += chance
        value = max(support, key=support.__getitem__, default=None)
        sure = value and value != time.value and support[value] > MIN_OVERRULING
        # Where the grammar could have counted from the day of writing, it has already.
        from_writing = time.value is None and value == references.reading(time, DCT)
        if sure and not (from_writing or _goes_back(document, time, value)):
            extra = {k: v for k, v in time.extra.items() if k not in ("relative", "day")}
            corrected[time.id] = replace(time, value=value, extra=extra)
            references.values[time.id] = value
    return corrected


def _goes_back(document: Document, time: Mention, value: str | None) -> bool:
    """Whether "a week later" would fall before the year or month that it follows.

    The head can only pick a reference that gives a date, and "in 1913" gives none.
    """
    origin, days, _ = counted_from(document, time) or (None, 0, 0)
    after, found = value_seconds(origin), value_seconds(value)
    return bool(after and found and days >= 0 and found[1] <= after[0])


def _depends(time: Mention, phrase: Phrase) -> bool:
    """False for a time that has its year, or counts from today, an admission or an operation."""
    if time.type not in ("DATE", "TIME") or phrase.swappable or phrase.hour == 24:
        return False
    if phrase.names_year or phrase.from_today or phrase.count or phrase.recurring:
        return False
    return phrase.from_story or phrase.names_date or phrase.names_time


def _read(phrase: Phrase, origin: Period, tense: Tense) -> str | None:
    clock_alone = phrase.clock and not (phrase.names_date or phrase.from_story)
    try:
        found = place(phrase, Viewpoint(origin, tense))
        timed = clock_alone and origin.grain < Grain.DAY
        if found and timed and origin.start - found.start > _PAST_MIDNIGHT:
            found = place(replace(phrase, pointer=Pointer.FOLLOWING), Viewpoint(origin))
    except (ValueError, OverflowError):  # there is no such day from there
        return None
    return found.value if found else None
