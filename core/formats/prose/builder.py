"""Put a document together from its paragraphs, and keep where its blocks lie."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from timeloom.core.document import MAX_CHARACTERS, Document
from timeloom.core.files.messages import file_error
from timeloom.core.text.blocks import Block, BlockKind

# What a raised run looks like if it is a citation or a footnote's mark. The "rd" of "3rd" is not.
CITATION_MARK = re.compile(
    r"(?!.*\d{4})[\s\d,;.\[\]()*†‡§¶–−-]+|\s?[\[(]?[a-z](,\s?[a-z])*[\])]?\s?"
)


@dataclass
class Paragraph:
    """Runs of text, each with whether it is raised."""

    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0
    runs: list[tuple[str, bool]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)

    def marks(self) -> Iterator[tuple[int, int]]:
        """Yield the spans of the raised citation marks."""
        start = end = 0
        text = self.text
        for run, raised in [*self.runs, ("", False)]:
            if not raised:
                mark = text[start:end]
                if mark.strip() and len(mark) < 60 and CITATION_MARK.fullmatch(mark):
                    yield end - len(mark.lstrip()), start + len(mark.rstrip())
                start = end + len(run)
            end += len(run)


class DocumentBuilder:
    """Plain paragraphs get no stored block, so that what is typed in them is still found."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._pieces: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []

    def add_text(self, text: str, asides: Iterable[tuple[int, int]], separator: str) -> int:
        """Append text with its asides, and return where it starts."""
        self._pieces += [separator, text] if self._pieces else [text]
        start = self._length + len(separator) if len(self._pieces) > 1 else 0
        self._length = start + len(text)
        check_length(self._length, self._name)
        self._blocks += [Block(BlockKind.ASIDE, start + a, start + b) for a, b in asides]
        return start

    def add(self, paragraph: Paragraph) -> None:
        self._add_block([paragraph], paragraph.kind, paragraph.level, "")

    def add_row(self, cells: Sequence[Paragraph], separator: str) -> None:
        self._add_block(cells, BlockKind.TABLE_ROW, 0, separator)

    def _add_block(
        self, parts: Sequence[Paragraph], kind: BlockKind, level: int, separator: str
    ) -> None:
        filled = [part for part in parts if part.text.strip()]
        starts = [
            self.add_text(part.text, part.marks(), separator if place else "\n\n")
            for place, part in enumerate(filled)
        ]
        if filled and kind is not BlockKind.PARAGRAPH:
            first, last = filled[0].text, filled[-1].text
            start, end = (
                starts[0] + len(first) - len(first.lstrip()),
                starts[-1] + len(last.rstrip()),
            )
            self._blocks.append(Block(kind, start, end, level))

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def document(self, id: str, notes: Iterable[str] = (), date: str | None = None) -> Document:
        blocks = [
            {"kind": block.kind.value, "start": block.start, "end": block.end}
            | ({"level": block.level} if block.level else {})
            for block in sorted(self._blocks, key=lambda block: (block.start, -block.end))
        ]
        extra = {"blocks": blocks} if blocks else {}
        return Document(self.text, id, date, notes=tuple(notes), extra=extra)


def check_length(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        cause = f"the text is over the limit of {MAX_CHARACTERS:,} characters. Split the document."
        raise file_error(name, None, cause)
