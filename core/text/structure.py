"""Hold the divisions of one text, each found once and only when it is asked for."""

from __future__ import annotations

from functools import cached_property

from timeloom.core.text.blocks import Block, read_blocks
from timeloom.core.text.cleaning import CleanText
from timeloom.core.text.layout import find_blocks
from timeloom.core.text.sentences import Span, split_sentences


class Structure:
    """Every copy of a document that has the same text and stored blocks shares one of these."""

    def __init__(self, text: str, stored: object = None) -> None:
        self.text = text
        self.stored = stored  # a document's extra["blocks"]

    @classmethod
    def with_blocks(cls, text: str, blocks: tuple[Block, ...]) -> Structure:
        """Describe a text whose blocks are all known, so that none is looked for."""
        stored = [
            {"kind": item.kind.value, "start": item.start, "end": item.end, "level": item.level}
            for item in blocks
        ]
        structure = cls(text, stored)
        structure.blocks = blocks
        return structure

    def describes(self, text: str, stored: object) -> bool:
        return self.text == text and (self.stored is stored or self.stored == stored)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return find_blocks(self.text, read_blocks(self.stored, len(self.text)))

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        return split_sentences(self.text, self.blocks)

    @cached_property
    def cleaned(self) -> CleanText:
        return CleanText(self.text, self.blocks)

    @cached_property
    def of_cleaned(self) -> Structure:
        """The structure of the cleaned text."""
        if not self.cleaned.edits:
            return self
        return Structure.with_blocks(self.cleaned.text, self.cleaned.blocks)
