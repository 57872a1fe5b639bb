"""Describe the layout of a text as spans over it: headings, list items, rows and so on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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

    @property
    def is_leaf(self) -> bool:
        """Whether blocks of this kind hold the sentences. No two such blocks overlap."""
        return self not in (BlockKind.MESSAGE, BlockKind.ASIDE)


@dataclass(frozen=True, slots=True)
class Block:
    """Only a message holds other blocks, and only an aside lies within another kind.

    ``level`` is a heading's depth, a list item's nesting or a message's depth of quotation.
    A heading starts after its "#" marks, and a list item after its bullet.
    """

    kind: BlockKind
    start: int
    end: int
    level: int = 0


def in_order(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Sort blocks by their starts, each before those that it holds."""
    rank = {BlockKind.MESSAGE: 0, BlockKind.ASIDE: 2}
    return tuple(sorted(blocks, key=lambda item: (item.start, rank.get(item.kind, 1), -item.end)))


def read_blocks(stored: object, length: int) -> tuple[Block, ...]:
    """Read ``extra["blocks"]``. The key may be a user's own, so what is no block is passed over."""
    items = stored if isinstance(stored, list | tuple) else ()
    blocks, covered = [], 0
    for block in in_order(filter(None, (_read_block(item, length) for item in items))):
        if block.kind.is_leaf:
            if block.start < covered:
                continue
            covered = block.end
        blocks.append(block)
    return tuple(blocks)


def _read_block(item: object, length: int) -> Block | None:
    if not isinstance(item, Mapping) or item.get("kind") not in tuple(BlockKind):
        return None
    start, end, level = item.get("start"), item.get("end"), item.get("level")
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= length:
        return None
    return Block(BlockKind(item["kind"]), start, end, max(level, 0) if type(level) is int else 0)
