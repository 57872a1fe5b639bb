"""Small drafts, and the edits that a browser would send for them."""

import re
from dataclasses import replace

from timeloom.core.annotation.edits import Judge, Mark, edited
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.candidates import candidate_pairs
from timeloom.core.dating.event_date import DateBasis, EventDate, with_date
from timeloom.core.document import Document, Kind, Mention, Relation, TreeEdge
from timeloom.core.relations.algebra import NEWS

TEXT = "🌊 The dam burst on Sunday, towns flooded, people fled and crews arrived."


def mention(word, kind=Kind.EVENT, text=TEXT, **fields):
    start, end = re.search(word, text).span()
    fields.setdefault("type", "OCCURRENCE" if kind is Kind.EVENT else "DATE")
    return Mention(word, kind, start, end, word, **fields)


def guess(source, label, target, score=0.7):
    rest = (1 - score) / (len(NEWS.labels) - 1)
    scores = dict.fromkeys(NEWS.labels, rest) | {label: score}
    return Relation(source, target, label, label, scores)


def prediction(label="VAGUE", **labels):
    """Every pair has ``label``, but for those named as in ``burst_flooded="AFTER"``."""
    mentions = [mention(word, confidence=0.9) for word in ("burst", "flooded", "fled", "arrived")]
    mentions.insert(1, mention("Sunday", Kind.TIME, value="2024-05-12", confidence=0.9))
    pairs = candidate_pairs(mentions, [(0, len(TEXT))], 1, dct=True)
    runner_up = {"alternatives": [["Sunday", "OVERLAP", 0.2]]}
    tree = (
        TreeEdge("burst", "Sunday", "OVERLAP", 0.9),
        TreeEdge("Sunday", "ROOT", "DEPENDS_ON", 1.0),
        TreeEdge("flooded", "burst", "AFTER", 0.7, extra=runner_up),
        TreeEdge("fled", "flooded", "AFTER", 0.6),
        TreeEdge("arrived", "fled", "AFTER", 0.5),
    )
    relations = tuple(guess(a, labels.get(f"{a}_{b}", label), b) for a, b in pairs)
    return Document(TEXT, "dam", "2024-05-14", tuple(mentions), relations, tree)


def dated():
    """The model dates two events by Sunday and one by the document, and gives one no date."""
    sunday = EventDate("2024-05-12", None, DateBasis.STATED, "Sunday", 0.9)
    dates = {
        "burst": sunday,
        "flooded": replace(sunday, value="2024-05", basis=DateBasis.INFERRED, confidence=0.6),
        "fled": EventDate(),
        "arrived": EventDate("2024-05-14", None, DateBasis.INFERRED, "DCT", 0.7),
    }
    document = prediction()
    mentions = (with_date(m, dates[m.id]) if m.id in dates else m for m in document.mentions)
    return import_draft(replace(document, mentions=tuple(mentions)))


def suggested(label="VAGUE", **labels):
    return import_draft(prediction(label, **labels))


def blank():
    return import_draft(replace(prediction(), mentions=(), relations=(), tree=()))


def link(*links, op="accept"):
    return Judge(op, links=tuple(tuple(words.split()) for words in links))


def edge(*edges, op="accept"):
    return Judge(op, edges=tuple(tuple(words.split()) for words in edges))


def mark(words, kind=Kind.EVENT, moved=None, text=TEXT):
    start = text.index(words)
    return Mark("mark", start, start + len(words), words, kind, moved)


def after(draft, *edits):
    for edit in edits:
        draft = edited(draft, edit)
    return draft


def labels_of(document):
    return {(r.source, r.target): (r.label, r.provenance) for r in document.relations}
