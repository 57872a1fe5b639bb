"""Write a document's tree in the TDT layout, with its sentences."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.files.messages import NoteCounter
from timeloom.core.formats.checks import check_tree
from timeloom.core.formats.export import Export, left_out, one_word
from timeloom.core.formats.tdt.edges import DCT_NODE, ROOT_NODE, Node
from timeloom.core.formats.tdt.prose import detokenise
from timeloom.core.formats.tdt.reader import DATE_WORDS, UNDATED
from timeloom.core.text.sentences import Span
from timeloom.core.trees.derive import derive_tree

_LABELS = {"BEFORE": "before", "AFTER": "after", "OVERLAP": "overlap", "DEPENDS_ON": "Depend-on"}
_HELD = ("date", "tree", "event type")


def write_tdt(document: Document) -> Export:
    losses = NoteCounter()
    unheld = left_out(check_tree(document), "TDT", _HELD)
    if document.relations and not document.tree:
        labels = document.labels
        known = tuple(link for link in document.relations if link.label in labels.meanings)
        document = replace(document, tree=derive_tree(replace(document, relations=known), labels))
        losses.add("The document has no tree, so one is derived from its relations.")
    spans = _token_spans(document)
    sentences = [[document.text[start:end] for start, end in tokens] for tokens in spans]
    if detokenise(sentences)[0] != document.text:
        losses.add("TDT holds tokens, not text: spacing and offsets will differ when it is read.")
    lines = [
        f"filename:{' '.join(document.id.split())}:SNT_LIST",
        " ".join([*DATE_WORDS, document.date or UNDATED]),
        # The space keeps a sentence from passing for the start of a document.
        *(re.sub("^filename:", " filename:", " ".join(tokens)) for tokens in sentences),
        "EDGE_LIST",
        f"{DCT_NODE}\tTIMEX\t{ROOT_NODE}\tDepend-on",
        *_edges(document, spans, losses),
    ]
    content = "\n".join(lines) + "\n\n"
    return Export({".tdt": content.encode(errors="replace")}, losses.remarks() + unheld)


def _token_spans(document: Document) -> list[list[Span]]:
    """Tokens part at spaces and at the edges of mentions. No sentence ends inside a mention."""
    text = document.text
    inside = bytearray(len(text))
    for mention in document.mentions:
        inside[mention.start + 1 : mention.end] = b"\1" * (mention.end - mention.start - 1)
    starts = {start for start, _ in document.sentences if not inside[start]}
    cuts = {edge for word in re.finditer(r"\S+", text) for edge in word.span()}
    cuts |= {edge for mention in document.mentions for edge in (mention.start, mention.end)}
    sentences: list[list[Span]] = []
    for start, end in pairwise(sorted(cuts)):
        if not text[start].isspace():
            if start in starts or not sentences:
                sentences.append([])
            sentences[-1].append((start, end))
    return sentences


def _edges(document: Document, spans: list[list[Span]], losses: NoteCounter) -> Iterator[str]:
    tokens = [
        (start, sentence, place)
        for sentence, row in enumerate(spans, 1)
        for place, (start, _) in enumerate(row)
    ]
    placed: dict[Node, Mention] = {}
    for mention in document.mentions:
        first, last = bisect_left(tokens, (mention.start,)), bisect_left(tokens, (mention.end,)) - 1
        if first <= last:
            placed.setdefault(Node(*tokens[first][1:], tokens[last][2]), mention)
    lost = len(document.mentions) - len(placed)
    losses.add("Left out {n} mention{s} with no tokens, or with those of another.", lost)
    nodes = {ROOT: ROOT_NODE, DCT: DCT_NODE} | {
        mention.id: node for node, mention in placed.items()
    }
    edges = {
        edge.child: (nodes[edge.parent], _LABELS[edge.label.upper()])
        for edge in document.tree
        if edge.parent in nodes and edge.label.upper() in _LABELS
    }
    for node, mention in sorted(placed.items()):
        if mention.id not in edges:
            losses.add("Hung {n} mention{s} from the root, for want of an edge that TDT can hold.")
        parent, label = edges.get(mention.id, (ROOT_NODE, "Depend-on"))
        yield f"{node}\t{_type(mention)}\t{parent}\t{label}"


def _type(mention: Mention) -> str:
    if mention.kind is Kind.TIME:
        return "TIMEX"
    return (
        "Event" if mention.type.upper().startswith("TIMEX") else one_word(mention.type) or "Event"
    )
