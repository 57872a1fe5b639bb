"""Decide once whether each event is negated, hypothetical or a relative's, and store that on it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from timeloom.core.document import Assertion, Document, Mention, Provenance
from timeloom.core.text import cues
from timeloom.core.text.blocks import BlockKind
from timeloom.core.text.characters import Span, blank_out, plain
from timeloom.core.text.sentences import sentence_index

_CONTEXT = 200
_FINDINGS = ("PROBLEM", "TEST", "TREATMENT")


class _Context(NamedTuple):
    left: str
    right: str
    lead: str  # the line that introduces the event's list, or else its section's heading


def decide_assertions(document: Document) -> Document:
    """Add from cue words what a model missed or a file lacks. A person's polarity stands."""
    events = [event for event in document.events if _is_guess(event) or event.polarity is None]
    if not events:
        return document
    clinical = any(event.type in _FINDINGS for event in document.events)
    decided = {
        event.id: _decided(event, context, clinical)
        for event, context in zip(events, _contexts(document, events), strict=True)
    }
    mentions = tuple(decided.get(mention.id, mention) for mention in document.mentions)
    return document if mentions == document.mentions else replace(document, mentions=mentions)


def _is_guess(event: Mention) -> bool:
    return event.confidence is not None and event.provenance is not Provenance.PERSON


def _contexts(document: Document, events: list[Mention]) -> Iterator[_Context]:
    asides = [(item.start, item.end) for item in document.blocks if item.kind is BlockKind.ASIDE]
    text = blank_out(plain(document.text), asides)
    sentences = document.sentences or ((0, len(text)),)
    spans, leads = zip(((0, 0), ""), *_leads(document, text), strict=True)
    for event in events:
        start, end = sentences[sentence_index(sentences, event.start)]
        yield _Context(
            _words(text[max(start, event.start - _CONTEXT) : event.start]).lstrip(),
            _words(text[event.end : min(end, event.end + _CONTEXT)]),
            leads[sentence_index(spans, event.start)],
        )


def _leads(document: Document, text: str) -> Iterator[tuple[Span, str]]:
    """Pair each block with the heading, field name or line ending in a colon that introduces it."""
    lead, previous = "", BlockKind.PARAGRAPH
    for block in document.blocks:
        if not block.kind.is_leaf:
            continue
        line = _words(text[block.start : block.end]).strip()
        if block.kind is BlockKind.HEADING or line.endswith(":"):
            lead, previous = line[-_CONTEXT:], BlockKind.HEADING
            yield (block.start, block.end), ""
            continue
        if block.kind is BlockKind.FIELD and not cues.is_relatives(line[:_CONTEXT], ""):
            lead = line.partition(":")[0][:_CONTEXT]
        elif block.kind is BlockKind.PARAGRAPH and previous is not BlockKind.HEADING:
            lead = ""
        previous = block.kind
        yield (block.start, block.end), lead


def _words(text: str) -> str:
    return re.sub(r"\s+", " ", text).lower()


def _decided(event: Mention, context: _Context, clinical: bool) -> Mention:
    left, right, lead = context
    finding = event.type in _FINDINGS
    negated = cues.is_negated(left, right, finding, event.type == "PROBLEM")
    if cues.is_delayed(left, right):
        event = replace(event, polarity="POS") if event.polarity else event
    elif negated:
        event = replace(event, polarity="NEG")
    elif event.status is Assertion.NEGATED and (
        cues.occurred(left, right) or (clinical and cues.lacks_cue(left, event.text.lower(), right))
    ):
        # MACCROBAT marks "the fever resolved" as negative too, but that fever did occur.
        event = replace(event, polarity="POS")
    if event.status is Assertion.ASSERTED:
        listed = "if" if finding and cues.opens_precautions(lead) else None
        event = replace(
            event, modality=cues.modality_of(left, right, finding) or listed or event.modality
        )
    if clinical and (cues.FAMILY_HISTORY.match(lead) or cues.is_relatives(left, right)):
        event = replace(event, extra={**event.extra, "experiencer": "other"})
    return event
