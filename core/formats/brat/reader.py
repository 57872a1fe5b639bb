"""Read brat standoff as a document.

Every span is a mention and every arc a relation, temporal or not. A mention made by an E line has
that line's id, and the T line's id as ``extra["trigger"]``.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import NoteCounter, located
from timeloom.core.formats.brat.standoff import (
    Bound,
    Event,
    Standoff,
    line_fragments,
    merge_sets,
    parse_standoff,
)
from timeloom.core.formats.checks import check_tree

FIELDS = ("value", "tense", "aspect", "polarity", "modality")
TIME_KEYS = ("mod", "freq", "quant", "zone")
UNTYPED = {Kind.EVENT: "Event", Kind.TIME: "Timex"}
TREE = "TREE_"
_TIME_TYPES = ("DATE", "TIME", "DURATION", "SET", "TIMEX", "TIMEX3")
# ROOT and DCT have no span, so a link to one is a flag: BEFORE_DCT, DCT_INCLUDES.
_TO_RESERVED = re.compile(rf"(.+)_({DCT}|{ROOT})")
# A set is all of its pairs. In a larger one each member links to the next 50, to stay linear.
_SET_REACH = 50


def kind_of(type_: str) -> Kind:
    return Kind.TIME if type_.upper() in _TIME_TYPES else Kind.EVENT


def read_brat(source: str, text: str, name: str, *, marked: bool = False) -> Document:
    """``marked`` says that the text's file began with a byte-order mark."""
    notes = NoteCounter()
    standoff, text = _parse(source, text, name, marked, notes)
    ids = {event.trigger: key for key, event in reversed(standoff.events.items())}
    nodes = [(key, bound, None) for key, bound in standoff.bounds.items() if key not in ids]
    mentions = [_mention(*node, standoff, text) for node in nodes]
    for key, event in standoff.events.items():
        mentions.append(_mention(key, standoff.bounds[event.trigger], event, standoff, text))
    ids |= {key: key for key in (ROOT, DCT, *(mention.id for mention in mentions))}
    relations, tree = [], []
    for source_id, label, target_id, extra in _links(standoff):
        if source_id not in ids or target_id not in ids:
            notes.add("Left out {n} link{s} to something other than a span or an event.")
        elif label.startswith(TREE):
            tree.append(TreeEdge(ids[source_id], ids[target_id], label.removeprefix(TREE)))
        else:
            relations.append(Relation(ids[source_id], ids[target_id], label, extra=extra))
    unattached = standoff.attributes.keys() - ids.keys()
    notes.add("Left out the attributes of {n} relation{s}.", len(unattached))
    with located(name):
        document = Document(
            text=text,
            id=PurePath(name).stem,
            mentions=tuple(sorted(mentions, key=lambda at: (at.start, at.end, at.id))),
            relations=tuple(relations),
            tree=tuple(tree),
            notes=notes.remarks(),
            extra={"brat": standoff.comments} if standoff.comments else {},
        )
        return check_tree(document)


def _parse(
    source: str, text: str, name: str, marked: bool, notes: NoteCounter
) -> tuple[Standoff, str]:
    """Editors and version control change a text file in two ways that move its offsets."""
    try:
        return parse_standoff(source, text, name), text
    except TimeloomError:
        if marked:
            with suppress(TimeloomError):
                return parse_standoff(source, text, name, shift=1), text
        if "\r\n" in text:
            with suppress(TimeloomError):
                shorter = text.replace("\r\n", "\n")
                standoff = parse_standoff(source, shorter, name)
                notes.add(
                    "The offsets fit the text only with LF line ends, so it is read with those."
                )
                return standoff, shorter
        raise


def _mention(key: str, bound: Bound, event: Event | None, standoff: Standoff, text: str) -> Mention:
    start, end = min(bound.fragments)[0], max(end for _, end in bound.fragments)
    extra: dict[str, Any] = {}
    given = dict(standoff.attributes.get(key, {}))
    if bound.fragments != line_fragments(text, start, end):
        extra["fragments"] = [list(fragment) for fragment in bound.fragments]
    if event:
        extra["trigger"] = event.trigger
        given = standoff.attributes.get(event.trigger, {}) | given
        if event.arguments:
            extra["arguments"] = list(event.arguments)
    kind = kind_of(bound.type)
    if given.get("KIND") in ("event", "time"):
        kind = Kind(str(given.pop("KIND")))
    fields: dict[str, Any] = {
        name.lower(): given.pop(name)
        for name, value in list(given.items())
        if name.lower() in FIELDS and isinstance(value, str)
    }
    for name in TIME_KEYS if kind is Kind.TIME else ():
        if isinstance(given.get(name.upper()), str):
            extra[name] = given.pop(name.upper())
    if others := {name: value for name, value in given.items() if not _flag_link(key, name, value)}:
        extra["attributes"] = others
    type_ = "" if bound.type == UNTYPED[kind] else bound.type
    return Mention(key, kind, start, end, text[start:end], type_, extra=extra, **fields)


def _flag_link(key: str, name: str, value: str | bool) -> tuple[str, str, str] | None:
    if value is True and (found := _TO_RESERVED.fullmatch(name)):
        return key, found[1], found[2]
    if value is True and name.startswith(f"{DCT}_"):
        return DCT, name.removeprefix(f"{DCT}_"), key
    return None


def _links(standoff: Standoff) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    for arc in standoff.arcs:
        yield arc.source, arc.label, arc.target, {"id": arc.id}
    for label, sets in standoff.equivalences.items():
        for members in map(sorted, merge_sets(sets)):
            for place, source in enumerate(members, 1):
                for target in members[place : place + _SET_REACH]:
                    yield source, label, target, {"equivalence": True}
    for key, given in standoff.attributes.items():
        for name, value in given.items():
            if link := _flag_link(key, name, value):
                yield *link, {}
