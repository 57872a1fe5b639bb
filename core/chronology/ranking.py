"""Rank a chronology's entries, so that each of the top ones tells something new."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from timeloom.core.chronology.dates import OtherDate, settle_date
from timeloom.core.chronology.decisions import MentionGroup
from timeloom.core.chronology.entries import ChronologyEntry
from timeloom.core.chronology.importance import as_share, event_weight, name_weights
from timeloom.core.chronology.novelty import Draft, NearMisses, Reader
from timeloom.core.chronology.telling import line_of, tellings
from timeloom.core.dating.event_date import EventDate

_TELLINGS, _RETRIES = 6, 4  # these keep the work linear
_MISDATED = 4.0  # what an entry loses if only documents whose dates are in doubt date it


def ranked_entries(
    groups: Sequence[MentionGroup], near_misses: NearMisses, misdated: Collection[str]
) -> Iterator[ChronologyEntry]:
    """Make the entries, taking at each step the one that adds most to those before it."""
    mentions = [mention for group in groups for mention in group.mentions]
    names = name_weights(mentions)
    lines = defaultdict(list)
    for mention in sorted(mentions, key=lambda it: it.event.start):
        lines[line_of(mention)].append(mention)
    settled = [_settled(group) for group in groups]
    dates = {
        it: own[0] for group, own in zip(groups, settled, strict=True) for it in group.mentions
    }
    drafts = []
    for number, (group, (date, others)) in enumerate(zip(groups, settled, strict=True)):
        best = tellings(group.mentions, dates, lines, names)[:_TELLINGS]
        weight, own = event_weight(group.mentions, date, names), tuple(group.mentions)
        daters = [it.document.id for it in own if it.date.value]
        if daters and not group.date and all(name in misdated for name in daters):
            weight -= _MISDATED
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


def _settled(group: MentionGroup) -> tuple[EventDate, tuple[OtherDate, ...]]:
    """Give an entry's date, which a person may have set, and the dates that disagree with it."""
    if group.date is None:
        return settle_date(group.mentions)
    if group.date.value is None:
        return group.date, ()
    fixed = replace(group.mentions[0], date=group.date)
    return group.date, settle_date([fixed, *group.mentions])[1]
