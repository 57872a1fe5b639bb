"""What an annotator can do to a draft, and the decisions that each act comes to."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from timeloom.core.annotation.draft import (
    TIME_TYPES,
    Changes,
    Decision,
    Draft,
    Item,
    Key,
    Part,
    RefusedError,
    ends,
    key_of,
)
from timeloom.core.document import DCT, ROOT, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.relations.algebra import TREE
from timeloom.core.times.calendar import value_bounds
from timeloom.core.times.resolve import resolve_times
from timeloom.core.trees.grammar import DEPENDS_ON, allowed_labels

# Names a mention that has no id yet, by its span.
_BY_SPAN = re.compile(r"@(\d{1,9})-(\d{1,9})")
_UNPLACED_VALUE = re.compile(
    r"PT?[\dX][\dX.A-Z]*|(PAST|PRESENT|FUTURE)_REF|(BC)?[\dX]{2,4}(-[\w:-]+)?|T(\d[\d:]*|MO|AF|EV|NI)"
)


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
    """Set what is given. An empty ``value`` removes it."""

    op: Literal["describe"]
    mention: str
    type: str | None = None
    value: str | None = None
    negated: bool | None = None


@dataclass(frozen=True)
class Judge:
    """Links and edges read (source, label, target), so accepting one is also how it is set."""

    op: Literal["accept", "reject", "withdraw"]
    mentions: tuple[str, ...] = ()
    links: tuple[tuple[str, str, str], ...] = ()
    edges: tuple[tuple[str, str, str], ...] = ()


Edit = Mark | Describe | Judge


def changes_for(draft: Draft, edit: Edit, *, day_first: bool = False) -> Changes:
    """Only what differs from the draft. Raises ``RefusedError`` if the edit makes no sense."""
    editor = _Editor(draft, day_first)
    if isinstance(edit, Mark):
        editor.mark(edit)
    elif isinstance(edit, Describe):
        editor.describe(edit)
    else:
        editor.judge(edit)
    return {key: made for key, made in editor.changes.items() if draft.decisions.get(key) != made}


def edited(draft: Draft, edit: Edit) -> Draft:
    """The draft after an edit, in memory."""
    changes = changes_for(draft, edit)
    kept = {key: made for key, made in draft.decisions.items() if key not in changes}
    made = {key: decision for key, decision in changes.items() if decision}
    return replace(draft, decisions=kept | made, worked_on=True)


class _Editor:
    def __init__(self, draft: Draft, day_first: bool) -> None:
        self.draft, self.day_first = draft, day_first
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
        if kind is Kind.TIME and not (base.value and (base.text == edit.text or self._own(base))):
            mention = self._resolved(mention)
        self._reject_mentions([m for m in replaced if m is not base])
        self._put(mention)

    def describe(self, edit: Describe) -> None:
        mention = self._mention(edit.mention)
        is_event = mention.kind is Kind.EVENT
        if edit.type is not None:
            if edit.type not in (self.draft.scheme.event_types if is_event else TIME_TYPES):
                raise RefusedError(f"{edit.type!r} is not a type of {mention.kind}.")
            mention = replace(mention, type=edit.type)
        if edit.negated is not None and is_event:
            mention = replace(mention, polarity="NEG" if edit.negated else "POS")
        if edit.value is not None:
            value = edit.value.strip().upper()
            if value and not value_bounds(value) and not _may_float(value, mention):
                raise RefusedError(
                    f"{edit.value!r} is not a date on the calendar. Write 2024, 2024-05, "
                    "2024-05-14 or 2024-05-14T09:30" + ("." if is_event else ", or P3D for 3 days.")
                )
            mention = replace(mention, value=value or None, extra=_own_extra(mention))
        self._put(mention)

    def judge(self, edit: Judge) -> None:
        mentions = [self._mention(name) for name in edit.mentions]
        links = [Relation(self._node(s), self._node(t), label) for s, label, t in edit.links]
        edges = [TreeEdge(self._mention(c).id, self._node(p), label) for c, label, p in edit.edges]
        items: list[Relation | TreeEdge] = [*links, *edges]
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
                self._put(accepted)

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

    def _put(self, item: Item, *, rejected: bool = False) -> None:
        item = replace(item, provenance=Provenance.PERSON)
        if isinstance(item, Mention):
            item = replace(item, confidence=None)
        if not self._says(item) or rejected:
            self._decide(key_of(item), Decision(item, rejected))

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

    def _own(self, mention: Mention) -> bool:
        """Whether the value is the annotator's, and not merely read from the words."""
        return key_of(mention) in self.draft.decisions and (
            mention.value != self._resolved(mention).value
        )

    def _resolved(self, time: Mention) -> Mention:
        others = [item for item in self.draft.mentions.values() if item.id != time.id]
        blank = replace(time, type="", value=None, extra={})
        mentions = tuple(sorted([*others, blank], key=lambda item: item.start))
        context = replace(self.draft.suggestions, mentions=mentions, relations=(), tree=())
        found = resolve_times(context, self.day_first).by_id[time.id]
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


def _may_float(value: str, mention: Mention) -> bool:
    """Whether it is a time's value that has no place on the calendar, such as P3D or XXXX-05."""
    plain_date = re.fullmatch(r"[\d-]+(T[\d:]+)?", value) and len(value) > 3
    return mention.kind is Kind.TIME and not plain_date and bool(_UNPLACED_VALUE.fullmatch(value))


def _own_extra(mention: Mention) -> dict[str, object]:
    """The resolver's doubts and offsets were about the value that has been replaced."""
    return {
        key: value for key, value in mention.extra.items() if key not in ("ambiguous", "relative")
    }
