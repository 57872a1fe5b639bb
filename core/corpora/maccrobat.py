"""Load MACCROBAT's case reports in the types and labels of i2b2 2012."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from timeloom.core.candidates import in_text_order
from timeloom.core.corpora.corpus import ALL, Corpus, Layer
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.files.data_folder import corpus_text, document_names
from timeloom.core.formats.brat.standoff import Standoff, merge_sets, parse_standoff
from timeloom.core.relations.algebra import CLINICAL
from timeloom.core.text.sentences import sentence_index, split_sentences

# Within three sentences: the same one, the next, or the one after that.
SENTENCE_REACH = 2
_EVENT_TYPES = {
    "Sign_symptom": "PROBLEM",
    "Disease_disorder": "PROBLEM",
    "Diagnostic_procedure": "TEST",
    "Medication": "TREATMENT",
    "Therapeutic_procedure": "TREATMENT",
    "Clinical_event": "OCCURRENCE",
    "Activity": "OCCURRENCE",
    "Outcome": "OCCURRENCE",
    "Other_event": "OCCURRENCE",
}
_TIME_TYPES = ("Date", "Time", "Duration")
_SPLIT_AT = ("train",) * 7 + ("dev", "test", "test")


def load_maccrobat(split: str) -> Corpus:
    documents, contradictory = [], 0
    for place, name in enumerate(document_names("maccrobat", ".ann")):
        if split in (ALL, _SPLIT_AT[place % 10]):
            text, relative = corpus_text(f"maccrobat/{name}.txt"), f"maccrobat/{name}.ann"
            standoff = parse_standoff(corpus_text(relative), text, relative)
            order = _Order(standoff)
            mentions = in_text_order(_mentions(standoff, text))
            relations = tuple(_relations(mentions, text, order))
            documents.append(Document(text, name, mentions=tuple(mentions), relations=relations))
            contradictory += order.contradictory
    notes = ["MACCROBAT has no EVIDENTIAL or CLINICAL_DEPT events, and its scores are not i2b2's."]
    if contradictory:
        notes.append(
            f"The links contradict each other in {contradictory} of the documents. A pair that "
            "they order in two ways is left unlabelled."
        )
    layers = frozenset(Layer) - {Layer.DATES, Layer.ORDER}
    return Corpus("maccrobat", split, tuple(documents), CLINICAL, notes=tuple(notes), layers=layers)


class _Order:
    """BEFORE, closed over the merged OVERLAP sets of all nodes, whatever their types."""

    def __init__(self, standoff: Standoff) -> None:
        sets = merge_sets(standoff.equivalences.get("OVERLAP", []))
        self._leader = {member: members[0] for members in sets for member in members}
        following: dict[str, set[str]] = defaultdict(set)
        for arc in standoff.arcs:
            if arc.label in ("BEFORE", "AFTER"):
                first, second = (arc.source, arc.target)[:: 1 if arc.label == "BEFORE" else -1]
                following[self._set_of(first)].add(self._set_of(second))
        self._later: dict[str, set[str]] = defaultdict(set)
        for start in list(following):
            stack = [start]
            while stack:
                fresh = following[stack.pop()] - self._later[start]
                self._later[start] |= fresh
                stack += fresh
        self.contradictory = any(node in later for node, later in self._later.items())

    def label(self, source: str, target: str) -> str | None:
        first, second = self._set_of(source), self._set_of(target)
        before, after = second in self._later[first], first in self._later[second]
        if before != after:
            return "BEFORE" if before else "AFTER"
        return "OVERLAP" if first == second and not before else None

    def _set_of(self, node: str) -> str:
        return self._leader.get(node, node)


def _mentions(standoff: Standoff, text: str) -> Iterator[Mention]:
    for key, event in standoff.events.items():
        fragments = standoff.bounds[event.trigger].fragments
        start, end = min(fragments)[0], max(fragments)[1]
        words = text[start:end].strip()
        start = text.index(words, start)
        end = start + len(words)
        if event.type in _TIME_TYPES:
            yield Mention(key, Kind.TIME, start, end, words, event.type.upper())
        elif event.type in _EVENT_TYPES:
            marked = standoff.attributes.get(key, {}).get("POLARITY", "POS")
            yield Mention(
                key,
                Kind.EVENT,
                start,
                end,
                words,
                _EVENT_TYPES[event.type],
                polarity="NEG" if marked in ("NEG", "MAYBE_NEG") else "POS",
                modality=None if marked in ("NEG", "POS") else "possible",
            )


def _relations(mentions: Sequence[Mention], text: str, order: _Order) -> Iterator[Relation]:
    sentences = split_sentences(text)
    numbers = [sentence_index(sentences, mention.start) for mention in mentions]
    for place, source in enumerate(mentions):
        for other in range(place + 1, len(mentions)):
            if numbers[other] - numbers[place] > SENTENCE_REACH:
                break
            target = mentions[other]
            label = order.label(source.id, target.id)
            if label and Kind.EVENT in (source.kind, target.kind):
                yield Relation(source.id, target.id, label)
