"""Turn an annotator's edits into the decisions that they come to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from timeloom.core.annotation.draft import (
    TIME_TYPES,
    Changes,
    Decision,
    Draft,
    Key,
    Part,
    RefusedError,
    key_of,
)
from timeloom.core.annotation.event_dates import (
    date_text,
    with_own_date,
    without_date,
    without_suggested_date,
)
from timeloom.core.annotation.recount import readings, recounted, typed_times
from timeloom.core.annotation.typed_values import typed_date, typed_value
from timeloom.core.constraints.settings import DEFAULTS, Settings
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.document import DCT, ROOT, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.pins import Item, ends
from timeloom.core.relations.algebra import TREE
from timeloom.core.times.calendar import value_seconds
from timeloom.core.trees.grammar import DEPENDS_ON, allowed_labels

# Names a mention that has no id yet, by its span.
_BY_SPAN = re.compile(r"@(\d{1,9})-(\d{1,9})")


@dataclass(frozen=True)
class Mark:
    """Add a mention, or move the ``mention`` that is named. ``text`` is what the annotator saw."""

    op: Literal["mark"]
    start: int
    end: int
    text: str
    kind: Kind = Kind.EVENT
    mention: str | None = None


@dataclass(frozen=True)
class Describe:
    """Set what is given. An empty ``value`` withdraws what was typed, and "none" is no date.

    ``source`` dates an event by a time, or by DCT, so that the date follows it.
    """

    op: Literal["describe"]
    mention: str
    type: str | None = None
    value: str | None = None
    negated: bool | None = None
    source: str | None = None


@dataclass(frozen=True)
class Judge:
    """Links and edges read (source, label, target), so accepting one is also how it is set.

    ``dates`` are (event, the suggested date that was shown). To reject one says that the text
    supports no date. In ``bulk``, what would make a contradiction is not accepted.
    """

    op: Literal["accept", "reject", "withdraw"]
    mentions: tuple[str, ...] = ()
    links: tuple[tuple[str, str, str], ...] = ()
    edges: tuple[tuple[str, str, str], ...] = ()
    dates: tuple[tuple[str, str | None], ...] = ()
    bulk: bool = False

    def __len__(self) -> int:
        return len(self.mentions) + len(self.links) + len(self.edges) + len(self.dates)


Edit = Mark | Describe | Judge


def changes_for(draft: Draft, edit: Edit, settings: Settings = DEFAULTS) -> Changes:
    """Only what differs from the draft. Raises ``RefusedError`` if the edit makes no sense."""
    editor = _Editor(draft, settings)
    if isinstance(edit, Mark):
        editor.mark(edit)
    elif isinstance(edit, Describe):
        editor.describe(edit)
    else:
        editor.judge(edit)
    return {key: made for key, made in editor.changes.items() if draft.decisions.get(key) != made}


def edited(draft: Draft, edit: Edit, settings: Settings = DEFAULTS) -> Draft:
    """The draft after an edit, in memory."""
    return recounted(draft, with_changes(draft, changes_for(draft, edit, settings)), settings)


def with_changes(draft: Draft, changes: Changes) -> Draft:
    kept = {key: made for key, made in draft.decisions.items() if key not in changes}
    made = {key: decision for key, decision in changes.items() if decision}
    return replace(draft, decisions=kept | made, worked_on=True)


class _Editor:
    def __init__(self, draft: Draft, settings: Settings) -> None:
        self.draft, self.settings = draft, settings
        self.changes: Changes = {}
        self._parents = {e.child: e.parent for e in draft.accepted() if isinstance(e, TreeEdge)}
        self._copies = [key for key in draft.decisions if key.copy]

    def mark(self, edit: Mark) -> None:
        draft, start, end = self.draft, edit.start, edit.end
        if not 0 <= start < end or draft.suggestions.text[start:end] != edit.text:
            raise RefusedError("The selection does not match the text. Select it again.")
        end = start + len(edit.text)
        moved = self._mention(edit.mention) if edit.mention else None
        kind = moved.kind if moved else edit.kind
        covered = [m for m in draft.mentions.values() if m.start < end and start < m.end]
        twins = [m for m in covered if (m.start, m.end) == (start, end) and m is not moved]
        offered = [m for m in covered if key_of(m) not in draft.decisions and m is not moved]
        replaced = list({m.id: m for m in twins + offered}.values())
        # Taking over a suggestion's id keeps the links that were suggested for it.
        base = moved or next((m for m in replaced if m.kind is kind), None)
        if base is None:
            usual = draft.scheme.event_types[0] if kind is Kind.EVENT else ""
            base = Mention(next(draft.fresh_ids()[kind]), kind, start, end, edit.text, usual)
        mention = replace(base, start=start, end=end, text=edit.text)
        typed = None
        if kind is Kind.TIME and not (base.value and base.text == edit.text):
            typed = base.id in typed_times(draft, self.settings)
            mention = mention if typed else self._resolved(mention, replaced)
        self._reject_mentions([m for m in replaced if m is not base])
        self._put(mention, typed=typed)

    def describe(self, edit: Describe) -> None:
        mention = self._mention(edit.mention)
        is_event = mention.kind is Kind.EVENT
        if edit.type is not None:
            if edit.type not in (self.draft.scheme.event_types if is_event else TIME_TYPES):
                raise RefusedError(f"{edit.type!r} is not a type of {mention.kind}.")
            mention = replace(mention, type=edit.type)
        if edit.negated is not None and is_event:
            mention = replace(mention, polarity="NEG" if edit.negated else "POS")
        if edit.source and is_event:
            self._put(with_own_date(mention, self._date_from(edit.source)))
        elif edit.value is None:
            self._put(mention)
        elif not edit.value.strip():
            blank = without_date(mention) if is_event else self._resolved(mention)
            self._put(blank, typed=None if is_event else False)
        elif is_event:
            self._put(with_own_date(mention, typed_date(edit.value, self.settings.day_first)))
        else:
            value = typed_value(edit.value, self.settings.day_first)
            self._put(replace(mention, value=value, extra=_own_extra(mention)), typed=True)

    def judge(self, edit: Judge) -> None:
        mentions = [self._mention(name) for name in edit.mentions]
        links = [Relation(self._node(s), self._node(t), label) for s, label, t in edit.links]
        edges = [TreeEdge(self._mention(c).id, self._node(p), label) for c, label, p in edit.edges]
        items: list[Relation | TreeEdge] = [*links, *edges]
        for name, shown in edit.dates:
            self._judge_date(edit.op, self._mention(name), shown)
        if edit.op == "withdraw":
            for item in items:
                self._decide(key_of(item), None)
        elif edit.op == "reject":
            for item in items:
                self._put(item, rejected=True)
            self._reject_mentions(mentions)
        else:
            for item in items:
                self._check(item)
                # Nobody relates two mentions without holding that they are mentions.
                mentions += [self.draft.mentions[e] for e in ends(item) if e not in (DCT, ROOT)]
            for accepted in (*mentions, *items):
                if not (isinstance(accepted, Mention) and key_of(accepted) in self.changes):
                    self._put(accepted)

    def _date_from(self, source: str) -> EventDate:
        draft = self.draft
        if source == DCT:
            if not draft.suggestions.date:
                raise RefusedError("The document has no date. Give it one under Name and date.")
            return EventDate(draft.suggestions.date[:10], source=DCT)
        time = self._mention(source)
        if time.kind is not Kind.TIME or not (
            value_seconds(time.value) or "relative" in time.extra
        ):
            raise RefusedError(f"{draft.name(time.id)} is not a time on the calendar.")
        value = time.value if value_seconds(time.value) else None
        last = draft.mentions.get(str(time.extra.get("range_end")))
        end = last.value if value and last and value_seconds(last.value) else None
        return EventDate(value, end if end != value else None, source=time.id)

    def _judge_date(self, op: str, event: Mention, shown: str | None) -> None:
        if event.kind is not Kind.EVENT:
            raise RefusedError("Only an event has a date. A time has a value.")
        date = date_of(event) or EventDate()
        if op == "withdraw":
            self._put(without_date(event))
        elif op == "reject":
            self._put(with_own_date(event, EventDate()))
        elif (event.value or date_text(date)) != shown:
            raise RefusedError(
                f"The date of {self.draft.name(event.id)} has just changed. Look at it again."
            )
        elif not self.draft.has_own_date(event):
            self._put(event if event.value else with_own_date(event, date))

    def _check(self, item: Relation | TreeEdge) -> None:
        draft, (first, second) = self.draft, ends(item)
        if first == second:
            raise RefusedError("A link joins two different mentions.")
        if isinstance(item, Relation):
            offered = (link for link in draft.suggestions.relations if link.label == item.label)
            if item.label not in draft.scheme.labels.meanings and not any(offered):
                raise RefusedError(f"{item.label!r} is not one of this document's labels.")
            if ROOT in (first, second):
                raise RefusedError("The root belongs to the tree alone.")
            return
        parent = second if second in (DCT, ROOT) else draft.mentions[second].kind
        allowed = dict(
            zip(TREE.labels, allowed_labels(draft.mentions[first].kind, parent), strict=True)
        )
        if not allowed.get(item.label):
            raise RefusedError(
                f"A time hangs from the root, by {DEPENDS_ON}. An event does so too, or is BEFORE, "
                "AFTER or in OVERLAP with its parent."
            )
        above, passed = second, {first}
        while above in self._parents and above not in passed:
            passed.add(above)
            above = self._parents[above]
        if above == first:
            raise RefusedError(
                f"{draft.name(second)} hangs below {draft.name(first)} by your own edges, so it "
                "cannot be its parent. Re-parent it first."
            )
        self._parents[first] = second

    def _reject_mentions(self, mentions: list[Mention]) -> None:
        names = {mention.id for mention in mentions}
        for key, made in self.draft.decisions.items():
            if key.part is not Part.MENTION and not names.isdisjoint(ends(made.item)):
                self.changes[key] = None
        for mention in mentions:
            self._put(mention, rejected=True)

    def _put(self, item: Item, *, rejected: bool = False, typed: bool | None = None) -> None:
        item = replace(item, provenance=Provenance.PERSON)
        if isinstance(item, Mention):
            item = replace(without_suggested_date(item), confidence=None)
            if item.kind is Kind.TIME and typed is None:
                earlier = self.draft.decisions.get(key_of(item))
                typed = earlier.typed if earlier else False
        if not self._says(item) or rejected:
            self._decide(key_of(item), Decision(item, rejected, typed))

    def _says(self, item: Item) -> bool:
        """Whether the draft holds this link already, perhaps the other way round."""
        made = self.draft.decisions.get(key_of(item))
        if not (made and isinstance(item, Relation) and isinstance(old := made.item, Relation)):
            return False
        label = old.label if old.source == item.source else self.draft.scheme.inverse(old.label)
        return label == item.label and not made.rejected and not self._copies

    def _decide(self, key: Key, decision: Decision | None) -> None:
        self.changes[key] = decision
        self.changes |= {copy: None for copy in self._copies if copy[:3] == key[:3]}

    def _resolved(self, time: Mention, replaced: Iterable[Mention] = ()) -> Mention:
        """Read a time from its words, among the other times as they stand."""
        blank = replace(time, type="", value=None, extra={})
        changes: Changes = {key_of(item): Decision(item, rejected=True) for item in replaced}
        draft = with_changes(self.draft, changes | {key_of(blank): Decision(blank)})
        found = readings(draft, draft.mentions.keys() - {time.id}, self.settings).by_id[time.id]
        return replace(found, type=found.type or TIME_TYPES[0])

    def _node(self, name: str) -> str:
        return name if name in (DCT, ROOT) else self._mention(name).id

    def _mention(self, name: str) -> Mention:
        if name in self.draft.mentions:
            return self.draft.mentions[name]
        if span := _BY_SPAN.fullmatch(name):
            for mention in self.draft.mentions.values():
                if (mention.start, mention.end) == (int(span[1]), int(span[2])):
                    return mention
        raise RefusedError("That mention is no longer there: it was deleted or moved.")


def _own_extra(mention: Mention) -> dict[str, object]:
    """The resolver's doubts and offsets were about the value that has been replaced."""
    return {
        key: value
        for key, value in mention.extra.items()
        if key not in ("ambiguous", "relative", "day")
    }
