"""Small documents written in a shorthand: [event] and {time=value}, each named by its words."""

import re
from dataclasses import replace

from timeloom.core.dating.event_date import DateBasis, EventDate, with_date
from timeloom.core.document import Document, Kind, Mention, Relation

_MARKED = re.compile(r"\[([^\]]+)\]|\{([^}=]+)(?:=([^}]+))?\}")


def story(marked, *relations, date=None, tree=(), **details):
    """``details`` maps a mention's id to further fields. Spaces in an id become underscores."""
    text, mentions, position = "", [], 0
    for found in _MARKED.finditer(marked):
        text += marked[position : found.start()]
        words = found[1] or found[2]
        name = words.replace(" ", "_")
        kind, type_ = (Kind.EVENT, "OCCURRENCE") if found[1] else (Kind.TIME, "DATE")
        fields = {"type": type_, "value": found[3], **details.get(name, {})}
        mentions.append(Mention(name, kind, len(text), len(text) + len(words), words, **fields))
        text, position = text + words, found.end()
    links = tuple(link(item) if isinstance(item, str) else item for item in relations)
    return Document(text + marked[position:], "story", date, tuple(mentions), links, tuple(tree))


def link(words, confidence=None, provenance=None):
    source, label, target = words.split()
    scores = None if confidence is None else {label: confidence}
    return Relation(source, target, label, scores=scores, provenance=provenance)


def stated(value, source=None, **more):
    return EventDate(value, basis=DateBasis.STATED, source=source, confidence=0.9, **more)


def inferred(value, confidence=0.8, source=None):
    return EventDate(value, basis=DateBasis.INFERRED, source=source, confidence=confidence)


def dated(document, **dates):
    """The document with a judged date on each of the named events."""
    mentions = (with_date(m, dates[m.id]) if m.id in dates else m for m in document.mentions)
    return replace(document, mentions=tuple(mentions))
