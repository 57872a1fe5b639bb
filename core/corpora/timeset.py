"""Load TimeSET: Wikinews stories whose salient events are ordered by their starts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from timeloom.core.corpora.corpus import ALL, Corpus, Layer, with_relations
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.files.data_folder import corpus_text, document_names
from timeloom.core.files.messages import file_error
from timeloom.core.formats.brat.standoff import Standoff, parse_standoff
from timeloom.core.relations.algebra import MATRES


def load_timeset(split: str) -> Corpus:
    names = document_names("timeset", ".ann") if split in (ALL, "dev") else []
    layers = frozenset({Layer.ORDER})
    return Corpus("timeset", split, tuple(map(_story, names)), MATRES, layers=layers)


def _story(name: str) -> Document:
    text, relative = corpus_text(f"timeset/{name}.txt"), f"timeset/{name}.ann"
    standoff = parse_standoff(corpus_text(relative), text, relative)
    events = []
    for key, event in standoff.events.items():
        start, end = standoff.bounds[event.trigger].fragments[0]
        events.append(Mention(key, Kind.EVENT, start, end, text[start:end], ""))
    extra = {"mentions_complete": False}
    document = Document(text, name, _date(name, text), tuple(events), extra=extra)
    return with_relations(document, _ordered_pairs(standoff), MATRES)


def _date(name: str, text: str) -> str:
    line = [*text.split("\n", 2), ""][1].strip()
    try:
        return datetime.strptime(line, "%A, %B %d, %Y").date().isoformat()
    except ValueError:
        raise file_error(f"timeset/{name}.txt", 2, f"expected a date, not {line!r:.60}.") from None


def _ordered_pairs(standoff: Standoff) -> Iterator[Relation]:
    """Close the AFTER arcs, whose second argument is the later. COEX leaves the order open."""
    following: dict[str, set[str]] = defaultdict(set)
    for arc in standoff.arcs:
        if arc.label == "AFTER":
            following[arc.source].add(arc.target)
    for first in standoff.events:
        later, stack = set[str](), [first]
        while stack:
            fresh = following[stack.pop()] - later
            later |= fresh
            stack += fresh
        yield from (Relation(first, second, "BEFORE") for second in sorted(later))
