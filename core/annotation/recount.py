"""Count times again when what they count from changes, and move the event dates that rest on them.

Only a time that reads differently after the change is touched, so values from a file or from an
earlier Timeloom stay as they are until there is a reason to change them.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from timeloom.core.annotation.draft import Decision, Draft, key_of
from timeloom.core.annotation.event_dates import has_own_date, stored_date, with_own_date
from timeloom.core.clean_view import clean_view
from timeloom.core.constraints.settings import Settings
from timeloom.core.dating.event_date import DateBasis, EventDate, with_date
from timeloom.core.document import DCT, Document, Kind, Mention, Provenance
from timeloom.core.times.calendar import value_seconds
from timeloom.core.times.resolve import resolve_times

# The value of a time, or of the document's date, before a change and after it.
_Moves = Mapping[str, tuple[str | None, str | None]]
_PLAIN_DATE = re.compile(r"(BC)?\d{4}(-\d\d(-\d\d)?)?")


def recounted(before: Draft, after: Draft, settings: Settings) -> Draft:
    """``after``, with every value that a person did not type brought up to date."""
    if _anchors(before) == _anchors(after):
        return after
    typed = typed_times(before, settings)
    old = readings(before, typed, settings).by_id
    typed = {name for name in typed if _typed(after, name, unknown=True)} | _marked_typed(after)
    resolved = readings(after, typed, settings)
    times = {
        time.id: replace(after.mentions[time.id], value=time.value, extra=time.extra)
        for time in resolved.times
        if time.id not in typed and time.id in old and _place(time) != _place(old[time.id])
    }
    moves = {
        name: (before.mentions[name].value, times.get(name, time).value)
        for name, time in after.mentions.items()
        if time.kind is Kind.TIME and name in before.mentions
    }
    moves[DCT] = _day(before), _day(after)

    def updated(mention: Mention) -> Mention:
        if mention.kind is Kind.EVENT:
            return _following(mention, moves, after)
        new = times.get(mention.id)
        if new is None or (new.start, new.end) != (mention.start, mention.end):
            return mention
        return replace(mention, value=new.value, extra=new.extra)

    decisions = dict(after.decisions)
    for key, made in after.decisions.items():
        mention = made.item
        if isinstance(mention, Mention) and not made.rejected and updated(mention) != mention:
            decisions[key] = Decision(updated(mention), typed=False)
    mentions = tuple(map(updated, after.suggestions.mentions))
    suggestions = replace(after.suggestions, mentions=mentions, notes=resolved.notes)
    if mentions == after.suggestions.mentions:
        suggestions = after.suggestions
    return replace(after, suggestions=suggestions, decisions=decisions)


def typed_times(draft: Draft, settings: Settings) -> set[str]:
    """The times whose value a person gave.

    Files and older projects do not record that. There, it is a value that was neither suggested
    nor can be read from the words.
    """
    marked = _marked_typed(draft)
    doubtful = [
        time
        for time in _times(draft)
        if time.value and time.id not in marked and _typed(draft, time.id, unknown=True)
        if not _as_suggested(draft, time)
    ]
    read = readings(draft, marked, settings).by_id if doubtful else {}
    return marked | {
        time.id
        for time in doubtful
        if time.value not in (read[time.id].value, *read[time.id].extra.get("ambiguous", ()))
    }


def readings(draft: Draft, typed: Collection[str], settings: Settings) -> Document:
    """The draft's mentions, with every time but the typed ones read afresh from its words."""
    mentions = tuple(
        item if item.kind is Kind.EVENT or item.id in typed else replace(item, value=None)
        for item in draft.mentions.values()
    )
    view = clean_view(replace(draft.suggestions, mentions=mentions, relations=(), tree=()))
    return view.restore(resolve_times(view.document, *settings.time_options))


def _anchors(draft: Draft) -> object:
    """All that a time can count from."""
    times = [(time.id, time.start, time.end, time.value) for time in _times(draft)]
    return draft.suggestions.date, times


def _times(draft: Draft) -> list[Mention]:
    return [item for item in draft.mentions.values() if item.kind is Kind.TIME]


def _typed(draft: Draft, name: str, *, unknown: bool) -> bool:
    made = draft.decisions.get(key_of(draft.mentions[name])) if name in draft.mentions else None
    return made is not None and (unknown if made.typed is None else made.typed)


def _marked_typed(draft: Draft) -> set[str]:
    return {time.id for time in _times(draft) if _typed(draft, time.id, unknown=False)}


def _as_suggested(draft: Draft, time: Mention) -> bool:
    offered = draft.suggestions.by_id.get(time.id)
    return bool(offered and offered.provenance is Provenance.MODEL and offered.value == time.value)


def _place(time: Mention) -> object:
    return time.value, *map(time.extra.get, ("relative", "range_end", "day"))


def _day(draft: Draft) -> str | None:
    return (draft.suggestions.date or "")[:10] or None


def _following(event: Mention, moves: _Moves, draft: Draft) -> Mention:
    date = stored_date(event)
    if date is None or date.source not in moves:
        return event
    source = draft.mentions.get(date.source or "")
    moved = _moved(date, moves, str(source.extra.get("range_end")) if source else "")
    if moved == date:
        return event
    if date.basis is DateBasis.PERSON and has_own_date(event):
        return with_own_date(event, moved)
    return with_date(event, moved)


def _moved(date: EventDate, moves: _Moves, range_end: str) -> EventDate:
    start = _shifted(date.value, *moves[date.source or ""])
    end = _shifted(date.end, *moves[range_end]) if date.end and range_end in moves else date.end
    early, late = value_seconds(start), value_seconds(end)
    in_order = early and late and early[0] < late[1] and start != end
    return replace(date, value=start, end=end if in_order else None)


def _shifted(value: str | None, old: str | None, new: str | None) -> str | None:
    """Follow a time from ``old`` to ``new``. A date that was coarser than the time stays so."""
    if old == new:
        return value
    new = new if value_seconds(new) else None
    if value is None or old is None or value == old:
        return new
    if not old.startswith(value):
        return value
    coarser = (new or "")[: len(value)]
    return coarser if _PLAIN_DATE.fullmatch(coarser) else new
