"""Rank a chronology's entries, so that each of the top ones tells something new."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from timeloom.core.chronology.dates import OtherDate, settle_date
from timeloom.core.chronology.decisions import MentionGroup
from timeloom.core.chronology.entries import ChronologyEntry
from timeloom.core.chronology.importance import as_share, event_weight, name_weights
from timeloom.core.chronology.novelty import Draft, NearMisses, Reader
from timeloom.core.chronology.telling import line_of, tellings
from timeloom.core.dating.event_date import EventDate

_TELLINGS, _RETRIES = 6, 4  # these keep the work linear
_MISDATED = 6.0  # what an entry loses, times the least doubt of the documents that date it
_DOUBTED = 0.5  # the doubt from which a document's date yields to any other's


def ranked_entries(
    groups: Sequence[MentionGroup], near_misses: NearMisses, doubts: Mapping[str, float]
) -> Iterator[ChronologyEntry]:
    """Make the entries, taking at each step the one that adds most to those before it.

    ``doubts`` says from 0 to 1 how little a document's dates are to be trusted.
    """
    mentions = [mention for group in groups for mention in group.mentions]
    names = name_weights(mentions)
    lines = defaultdict(list)
    for mention in sorted(mentions, key=lambda it: it.event.start):
        lines[line_of(mention)].append(mention)
    doubted = {name for name, doubt in doubts.items() if doubt > _DOUBTED}
    settled = [_settled(group, doubted) for group in groups]
    dates = {
        it: own[0] for group, own in zip(groups, settled, strict=True) for it in group.mentions
    }
    drafts = []
    for number, (group, (date, others)) in enumerate(zip(groups, settled, strict=True)):
        best = tellings(group.mentions, dates, lines, names)[:_TELLINGS]
        weight, own = event_weight(group.mentions, date, names), tuple(group.mentions)
        if not group.date:
            daters = (doubts.get(it.document.id, 0.0) for it in own if it.date.value)
            weight -= _MISDATED * min(daters, default=0.0)
        entry = ChronologyEntry(str(number), date, weight, best[0].mention, own, others)
        drafts.append(Draft(entry, best))
    reader = Reader(drafts, lines, near_misses)
    waiting = [(-draft.entry.importance, number, 0) for number, draft in enumerate(drafts)]
    heapq.heapify(waiting)
    while waiting:
        _, number, tries = heapq.heappop(waiting)
        entry = reader.judge(drafts[number])
        if waiting and tries < _RETRIES and entry.importance < -waiting[0][0]:
            heapq.heappush(waiting, (-entry.importance, number, tries + 1))
        else:
            reader.read(entry)
            yield replace(entry, importance=round(as_share(entry.importance), 4))


def _settled(
    group: MentionGroup, doubted: Collection[str]
) -> tuple[EventDate, tuple[OtherDate, ...]]:
    """Give an entry's date, which a person may have set, and the dates that disagree with it."""
    if group.date is None:
        return settle_date(group.mentions, doubted)
    if group.date.value is None:
        return group.date, ()
    fixed = replace(group.mentions[0], date=group.date)
    return group.date, settle_date([fixed, *group.mentions])[1]
