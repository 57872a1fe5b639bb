"""Apply what a person decided: a date fixed, entries merged or split, an entry left out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from timeloom.core.chronology.sources import MentionKey, SourceMention
from timeloom.core.dating.event_date import DateBasis, EventDate
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.times.calendar import value_seconds
from timeloom.core.times.resolve import resolve_times

_LONGEST_DATE = 100


class DecisionKind(StrEnum):
    DATE = "date"
    MERGE = "merge"
    SPLIT = "split"  # the mentions leave their entry, and form one of their own
    LEAVE_OUT = "leave_out"
    PUT_BACK = "put_back"


@dataclass(frozen=True, slots=True)
class EntryDecision:
    """Concerns the entries that hold ``mentions``. ``date`` is a value, ``start..end`` or empty."""

    kind: DecisionKind
    mentions: tuple[MentionKey, ...]
    date: str = ""


@dataclass(eq=False)
class MentionGroup:
    mentions: list[SourceMention] = field(default_factory=list)
    date: EventDate | None = None
    left_out: bool = False


def apply_decisions(
    clusters: Iterable[Sequence[SourceMention]], decisions: Iterable[EntryDecision]
) -> list[MentionGroup]:
    """Apply the decisions in order. Mentions that the documents no longer have are passed over."""
    groups = [MentionGroup(list(cluster)) for cluster in clusters]
    owner = {mention.key: group for group in groups for mention in group.mentions}
    for decision in decisions:
        concerned = list(dict.fromkeys(owner[key] for key in decision.mentions if key in owner))
        if decision.kind in (DecisionKind.MERGE, DecisionKind.SPLIT):
            groups.append(made := MentionGroup())
            whole, named = decision.kind is DecisionKind.MERGE, set(decision.mentions)
            for group in concerned:
                made.mentions += [it for it in group.mentions if whole or it.key in named]
                group.mentions = [it for it in group.mentions if not (whole or it.key in named)]
                made.date = made.date or (group.date if whole else None)
            owner |= {mention.key: made for mention in made.mentions}
        for group in concerned:
            if decision.kind is DecisionKind.DATE:
                start, _, end = decision.date.partition("..")
                group.date = EventDate(start or None, end or None, DateBasis.PERSON, None, 1.0)
            elif decision.kind in (DecisionKind.LEAVE_OUT, DecisionKind.PUT_BACK):
                group.left_out = decision.kind is DecisionKind.LEAVE_OUT
    return [group for group in groups if group.mentions]


def typed_date(text: str, day_first: bool | None = None) -> str:
    """Read a date as a person types it: "12 May 2024", "1952", "431 BC", "1931 to 1934"."""
    if not text.strip():
        return ""
    parts = re.split(
        r"\.\.| to |\s[-–]\s|–|(?<=^\d{4})-(?=\d{4}$)", text.strip()[:_LONGEST_DATE], maxsplit=1
    )
    values = [_typed_value(part.strip(), day_first) for part in parts]
    stretches = [value_seconds(value) or (0.0, 0.0) for value in values]
    if stretches[-1][1] <= stretches[0][0]:
        raise TimeloomError(f"The period {text!r:.60} ends before it starts.")
    return "..".join(values)


def _typed_value(text: str, day_first: bool | None) -> str:
    if re.match(r"\d{4}(-|$)|BC\d{4}", text) and value_seconds(text):
        return text
    try:
        return parse_date(text, day_first)
    except TimeloomError:
        # Only the time grammar reads what is coarser than a day. It would guess at 03/04/2024.
        if text and not re.search(r"\d[/.-]\d", text):
            time = Mention("t1", Kind.TIME, 0, len(text), text, "DATE")
            value = resolve_times(Document(text, mentions=(time,))).times[0].value
            if value and value_seconds(value) and not re.search(r"\b\d\d?\b.*\d{4}", text):
                return value
        raise
