"""Write a chronology as one page that loads nothing, with search and links into its sources."""

from __future__ import annotations

import base64
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import Template

from timeloom.core.chronology.entries import Chronology, ChronologyEntry
from timeloom.core.chronology.sources import SourceMention, reference_date
from timeloom.core.document import Document, Mention
from timeloom.core.render.svg import literal
from timeloom.core.timeline.value_labels import value_label


def write_page(chronology: Chronology) -> str:
    shown = chronology.without_repeats()
    numbers = {document.id: number for number, document in enumerate(shown.documents)}
    marks: dict[str, list[tuple[Mention, str]]] = defaultdict(list)
    for entry in shown:
        for mention in entry.mentions:
            marks[mention.document.id].append((mention.event, entry.id))
    script = _asset("page.js")
    return Template(_asset("page.html")).substitute(
        summary=shown.description,
        warnings="".join(f'<p role="note">{literal(it)}</p>' for it in shown.warnings()),
        entries="\n".join(_entry(entry, numbers) for entry in shown),
        documents="\n".join(
            _document(document, numbers[document.id], marks[document.id])
            for document in shown.documents
            if document.id in marks
        ),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _entry(entry: ChronologyEntry, numbers: Mapping[str, int]) -> str:
    before, own, after = map(literal, entry.summary_parts())
    sources = "".join(_source(mention, numbers[mention.document.id]) for mention in entry.mentions)
    notes = literal("; ".join([*entry.notes(), ", ".join(entry.documents)]))
    return (
        f'<li id="{entry.id}"><span class="when {entry.date_basis or ""}">{literal(entry.when)}'
        f"</span><details><summary>{before}<b>{own}</b>{after}<small>{notes}</small></summary>"
        f"{sources}</details></li>"
    )


def _source(mention: SourceMention, number: int) -> str:
    before, own, after = map(literal, mention.quotation())
    link = f'<a href="#d{number}-{mention.event.start}">{literal(mention.document.id)}</a>'
    return f"<blockquote>{link} {before}<mark>{own}</mark>{after}</blockquote>"


def _document(document: Document, number: int, marks: Sequence[tuple[Mention, str]]) -> str:
    date = value_label(written[:10]) if (written := reference_date(document)) else "No date"
    return (
        f"<article><h2>{literal(document.id)} <small>{date}</small></h2>"
        f"<p>{''.join(_marked(document.text, number, marks))}</p></article>"
    )


def _marked(text: str, number: int, marks: Sequence[tuple[Mention, str]]) -> Iterator[str]:
    """Link each mention back to its entry. One that overlaps the next is cut short there."""
    starts = {event.start: (event.end, entry) for event, entry in marks}
    ordered, done = sorted(starts), 0
    for start, limit in zip(ordered, [*ordered[1:], len(text)], strict=True):
        end, entry = starts[start]
        yield literal(text[done:start])
        done = min(end, limit)
        yield f'<a id="d{number}-{start}" href="#{entry}">{literal(text[start:done])}</a>'
    yield literal(text[done:])


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
