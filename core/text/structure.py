"""Hold the divisions of one text, each found once and only when it is asked for."""

from __future__ import annotations

from functools import cached_property

from timeloom.core.text.sentences import Span, split_sentences


class Structure:
    """Every copy of a document that has the same text shares one of these."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        return split_sentences(self.text)
