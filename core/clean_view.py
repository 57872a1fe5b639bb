"""Show a document to a model or the time grammar over its cleaned text, and map results back."""

from __future__ import annotations

from dataclasses import dataclass, replace

from timeloom.core.document import Document, Mention
from timeloom.core.text.characters import Span, trim
from timeloom.core.text.cleaning import CleanText
from timeloom.core.text.structure import Structure


@dataclass(frozen=True, eq=False)
class CleanView:
    """``document`` is ``original`` over the cleaned text: the same object if that is no change."""

    original: Document
    document: Document
    cleaned: CleanText

    def restore(self, document: Document) -> Document:
        """Put a document over the cleaned text back on the original text, with its ``extra``."""
        if self.document is self.original:
            return document
        text = self.original.text
        return replace(
            document,
            text=text,
            mentions=tuple(_moved(item, text, self._span(item)) for item in document.mentions),
            extra=self.original.extra,
            structure=self.original.structure,
        )

    def _span(self, mention: Mention) -> Span:
        shown = self.document.by_id.get(mention.id)
        if shown and (shown.start, shown.end) == (mention.start, mention.end):
            given = self.original.by_id[mention.id]
            return given.start, given.end
        return self.cleaned.to_original(mention.start, mention.end)


def clean_view(document: Document) -> CleanView:
    """Clean the document's text. An aside that holds the whole of a mention stays in."""
    cleaned, structure = document.structure.cleaned, document.structure.of_cleaned
    if not cleaned.edits:
        return CleanView(document, document, cleaned)
    spans = [(mention.start, mention.end) for mention in document.mentions]
    if lost := [
        span for span in spans if not cleaned.text[slice(*cleaned.to_clean(*span))].strip()
    ]:
        cleaned = CleanText(document.text, document.blocks, lost)
        structure = Structure.with_blocks(cleaned.text, cleaned.blocks)
    mentions = []
    for mention, span in zip(document.mentions, spans, strict=True):
        mapped = cleaned.to_clean(*span)
        start, end = trim(cleaned.text, *mapped)
        mentions.append(_moved(mention, cleaned.text, (start, end) if start < end else mapped))
    shown = replace(
        document,
        text=cleaned.text,
        mentions=tuple(mentions),
        extra={**document.extra, "blocks": structure.stored},
        structure=structure,
    )
    return CleanView(document, shown, cleaned)


def _moved(mention: Mention, text: str, span: Span) -> Mention:
    return replace(mention, start=span[0], end=span[1], text=text[slice(*span)])
