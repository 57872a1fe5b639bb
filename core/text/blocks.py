"""Describe the layout of a text as spans over it: headings, list items, rows and so on."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class BlockKind(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST_ITEM = "list_item"
    TABLE_ROW = "table_row"
    FIELD = "field"  # "Sent: 9 February 2024", in a mail header, a form or front matter
    MESSAGE = "message"  # one message of a thread, around its fields and paragraphs
    ASIDE = "aside"  # never shown to a model: a citation mark, code, a running header


@dataclass(frozen=True, slots=True)
class Block:
    """Only a message holds other blocks, and only an aside lies within another kind.

    ``level`` is a heading's depth, a list item's nesting or a message's depth of quotation.
    """

    kind: BlockKind
    start: int
    end: int
    level: int = 0
