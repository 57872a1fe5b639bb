"""How the pages name a mention, quote its sentence and explain its colour."""

from __future__ import annotations

from collections.abc import Iterable

from timeloom.core.document import DCT, ROOT, Document
from timeloom.core.text.sentences import sentence_index
from timeloom.core.timeline.phrases import shorten
from timeloom.pages.widgets import messages


def node_name(document: Document, node: str) -> str:
    """With its id, since a word may occur twice."""
    if node in (DCT, ROOT):
        return "document date" if node == DCT else "root"
    return f"{shorten(document.by_id[node].text, 40)} ({node})"


def show_sentences(document: Document, nodes: Iterable[str]) -> None:
    """From the first node's sentence to the last one's, with the nodes marked."""
    mentions = [document.by_id[node] for node in nodes if node in document.by_id]
    if not mentions:
        return
    sentences = document.sentences
    low, high = min(item.start for item in mentions), max(item.end for item in mentions)
    start = min(sentences[sentence_index(sentences, low)][0], low)
    end = max(sentences[sentence_index(sentences, high - 1)][1], high)
    marks = [(item.start - start, item.end - start) for item in mentions]
    messages.quote(document.text[start:end], marks)
