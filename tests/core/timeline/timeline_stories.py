"""Small documents written in a shorthand: [event] and {time=value}, each named by its words."""

import re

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
