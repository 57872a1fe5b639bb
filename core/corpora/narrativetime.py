"""Load NarrativeTime: a second annotation of TimeBank-Dense's dev and test documents."""

from __future__ import annotations

import re
from dataclasses import replace
from difflib import SequenceMatcher

from timeloom.core.candidates import candidate_pairs
from timeloom.core.corpora.corpus import ALL, Corpus, Layer, with_relations
from timeloom.core.corpora.timebank import dense_names
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.files.data_folder import TIMEBANK, corpus_text
from timeloom.core.files.messages import skipped_note
from timeloom.core.formats.markup import Element, parse_xml
from timeloom.core.formats.timeml.timebank import timeml_document
from timeloom.core.relations.algebra import NEWS

# The same sentence or the next, as in TimeBank-Dense.
SENTENCE_REACH = 1
_WORD = re.compile(r"\w+")


def load_narrativetime(split: str) -> Corpus:
    """Its own files run words together, so its labels go on TimeBank's text."""
    documents, skipped = [], 0
    for part in ("dev", "test") if split == ALL else (split,):
        for name in dense_names(part):
            document = _annotated(timeml_document(TIMEBANK, name))
            nearby = set(
                candidate_pairs(document.events, document.sentences, SENTENCE_REACH, dct=False)
            )
            links = [link for link in document.relations if (link.source, link.target) in nearby]
            known = [link for link in links if link.label in NEWS.meanings]
            documents.append(with_relations(document, known, NEWS))
            skipped += len(links) - len(known)
    notes = skipped_note(skipped, "of the pairs, as the news labels have no OVERLAP")
    layers = frozenset({Layer.RELATIONS})
    return Corpus("narrativetime", split, tuple(documents), NEWS, notes=notes, layers=layers)


def _annotated(document: Document) -> Document:
    """With NarrativeTime's events, and its links between them, which run in both directions."""
    relative = f"narrativetime/{document.id}.tml"
    root = parse_xml(corpus_text(relative), relative)
    events = _events(root, document)
    ids = {
        item.get("eiid"): event.id
        for item in root.iter("MAKEINSTANCE")
        if (event := events.get(item.get("eventID")))
    }
    links = tuple(
        Relation(source, target, link.get("relType", ""))
        for link in root.iter("TLINK")
        if (source := ids.get(link.get("eventInstanceID")))
        and (target := ids.get(link.get("relatedToEventInstance")))
    )
    return replace(document, mentions=(*events.values(), *document.times), relations=links)


def _events(root: Element, document: Document) -> dict[str | None, Mention]:
    """Align the two texts word by word. An event that TimeBank lacks has no class."""
    theirs, tags = _WORD.findall(root.text or ""), {}
    for child in root:
        if child.tag == "EVENT":
            tags[len(theirs)] = child.get("eid")
        theirs += _WORD.findall(f"{child.text or ''} {child.tail or ''}")
    ours = list(_WORD.finditer(document.text))
    matcher = SequenceMatcher(None, theirs, [word[0] for word in ours], autojunk=False)
    known = {event.start: event for event in document.events}
    events = {}
    for run in matcher.get_matching_blocks():
        for place, word in enumerate(ours[run.b : run.b + run.size], run.a):
            if place in tags:
                new = Mention(f"n{tags[place]}", Kind.EVENT, *word.span(), word[0], "")
                events[tags[place]] = known.get(word.start(), new)
    return events
