"""Find the blocks of a text: headings, list items, rows, fields, messages and paragraphs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from timeloom.core.text.blocks import Block, BlockKind, in_order
from timeloom.core.text.characters import blank_out, plain, trim
from timeloom.core.text.lines import Line, read_lines
from timeloom.core.text.messages import continues_header, find_messages

_HEADING_WORDS = 12
_BULLET = re.compile(
    r"(?:[-*+\u2022\u25e6\u25aa\u25cf\u2023\u00b7\uf0b7]|\d{1,2}[.)]) +(?:\[[ xX]\] +)?(?=\S)"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:[A-Z][a-z]{{2,8}},? )?(?:{_DAY} {_MONTH}|{_MONTH} +{_DAY}|{_MONTH}(?= \d))(?:,? \d{{4}})?"
    r"|\d\d?/\d\d?(?:/\d{2,4})?|\d\d?\.\d\d?\.\d{4}|\d{4}(?:s|-\d{2,4})?|\d\d?(?:\.\d\d)? ?[ap]m"
    r"|(?:Day|POD|HD|Week) ?#?\d{1,3}"
)
_WHOLE_DATE = re.compile(rf"(?:{_DATE})(?<= \d{{4}})")
_LOG_ENTRY = re.compile(
    rf"\[?(?:\d{{4}}(?:-\d\d-\d\d| +[A-Z])|\d\d?:\d\d\b|(?:{_DATE})(?: *[:\]] | +(?:--?|\u2014) "
    rf"|\u2014"
    r"|,? \d\d?:\d\d\b(?! ?[ap]\.?m\.?,? [a-z])))"
)
_FIELD = re.compile(r"[A-Z][\w /]{1,25}: |[A-Z][\w/&'#.()-]*(?: [\w/&'#()-]+){0,4} {0,3}: ")
_LABEL = re.compile(r"[A-Z][\w/&'-]*(?: [\w/&'()-]+){0,5} {0,3}:")
_OPEN_ENDING = re.compile(r"(?:[,;-]|\b(?:the|an?|of|in|on|at|to|by|for|and|or|with|from|that))$")
_FULL_STOP = re.compile(r"[.!?][\"')]{0,2}$")
_GREETING = re.compile(r"(?:hi|hello|dear|thanks|thank you|regards|best|cheers|sent from)\b", re.I)


def find_blocks(text: str, given: Sequence[Block] = ()) -> tuple[Block, ...]:
    """Find the blocks, in order. Those ``given`` win for what they cover, and their asides add."""
    lines, asides = read_lines(
        text, [(block.start, block.end) for block in given if block.kind is BlockKind.ASIDE]
    )
    messages = find_messages(lines)
    _mark_rows(lines)
    found = _with_titles(list(_group(lines, messages)), messages)
    known = [block for block in given if block.kind.is_leaf]
    if known:
        found = [*known, *_outside(found, known, blank_out(plain(text), asides))]
    messages = [block for block in given if block.kind is BlockKind.MESSAGE] or messages
    return in_order([*messages, *found, *(Block(BlockKind.ASIDE, *span) for span in asides)])


def _mark_rows(lines: Sequence[Line]) -> None:
    """Mark the lines that have cells, where a neighbour has them too."""
    filled = [line for line in lines if line.text]
    cells = [
        line.kind is None and (" | " in line.text or line.text[0] == "|" or _has_tabs(line))
        for line in filled
    ]
    for number, line in enumerate(filled):
        ruled = line.text[0] == line.text[-1] == "|"
        if cells[number] and (ruled or sum(cells[max(number - 1, 0) : number + 2]) > 1):
            line.kind = BlockKind.TABLE_ROW


def _has_tabs(line: Line) -> bool:
    labelled = _FIELD.match(line.text) and not _LOG_ENTRY.match(line.text)
    return line.tabbed and not _BULLET.match(line.text) and not labelled


def _group(lines: Sequence[Line], messages: Sequence[Block]) -> Iterator[tuple[Block, str]]:
    """Join wrapped lines into blocks. Each comes with its text, if that is a single line."""
    width = min(max(line.indent + len(line.text) for line in lines), 80)
    openings = {message.start for message in messages}
    lines = _across_pages(lines)
    block: Block | None = None
    previous, alone = Line(0, ""), True
    indents: list[int] = []
    for line, following in zip(lines, [*lines[1:], Line(0, "")], strict=True):
        kind = line.kind or _kind_of(line.text)
        if block and line.text and line.start not in openings:
            if line.kind or previous.kind:
                joined = line.kind is previous.kind is BlockKind.FIELD and (
                    continues_header(line) and not re.match(r"[\w-]+ ?[:=] ", line.text)
                )
            else:
                joined = line.quoted == previous.quoted and not _breaks(
                    block.kind, previous.text, line.text, following.text, alone, width
                )
            if joined:
                block, previous, alone = replace(block, end=line.end), line, False
                continue
        if block:
            yield block, previous.text if alone else ""
        block, previous, alone = None, line, True
        if not line.text:
            continue
        bullet = None if line.kind else _BULLET.match(line.text)
        level = line.level
        if kind is BlockKind.LIST_ITEM:
            indents = [*(indent for indent in indents[:8] if indent < line.indent), line.indent]
            level = len(indents) - 1
        elif not line.indent:
            indents = []
        block = Block(kind, line.start + (bullet.end() if bullet else 0), line.end, level)
    if block:
        yield block, previous.text if alone else ""


def _across_pages(lines: Sequence[Line]) -> list[Line]:
    """Drop the gap that a page's end leaves in the middle of a sentence."""
    kept: list[Line] = []
    gap: list[Line] = []
    for line in lines:
        if not line.text:
            gap.append(line)
            continue
        last = kept[-1].text[-8:] if kept else "."
        unfinished = not _FULL_STOP.search(last) and (
            not line.text[0].isupper() or _OPEN_ENDING.search(last)
        )
        if not (unfinished and any(item.furniture for item in gap)):
            kept += gap
        kept.append(line)
        gap = []
    return kept or list(lines)


def _kind_of(line: str) -> BlockKind:
    if _BULLET.match(line) or _LOG_ENTRY.match(line):
        return BlockKind.LIST_ITEM
    return BlockKind.FIELD if _FIELD.match(line[:80]) else BlockKind.PARAGRAPH


def _breaks(
    kind: BlockKind, previous: str, line: str, following: str, alone: bool, width: int
) -> bool:
    """Say whether a line starts a block, or only continues the wrapped line before it."""
    dangling = _OPEN_ENDING.search(previous[-8:]) is not None
    full = len(previous) >= width - 12 and previous[-1].isalnum()
    wrapped = dangling or (full and not _BULLET.match(previous))
    if _BULLET.match(line) and not (wrapped and line[0] in "-0123456789"):
        return True
    # Among entries or fields, a line that fills the width is no sign of wrapping.
    continued = wrapped if kind is BlockKind.PARAGRAPH else dangling
    if _kind_of(line) is not BlockKind.PARAGRAPH and not continued:
        return True
    if alone and not dangling and _ends_headline(previous, line, following):
        return True
    if wrapped:
        return False
    if _LABEL.fullmatch(line) and not following[:1].islower():
        return True
    if alone and _LABEL.fullmatch(previous) and not line[0].islower():
        return True
    if alone and _is_short(previous, width) and previous[-1] != "." and line[0].isupper():
        return True
    return bool(
        _FULL_STOP.search(previous[-3:])
        and _is_short(line, width)
        and _is_title(line)
        and (not following or following[0].isupper() or _BULLET.match(following))
    )


def _ends_headline(previous: str, line: str, following: str) -> bool:
    """Whether a date, or a line far too long to be wrapped with it, follows a long headline."""
    if not previous[-1].isalnum() or line[0].islower():
        return False
    dated = _WHOLE_DATE.fullmatch(line) and not following[:1].islower()
    return bool(dated) or (line[0].isupper() and len(line) > max(len(previous), 80) + 40)


def _is_short(line: str, width: int) -> bool:
    return len(line) < 0.7 * width and len(line.split()) <= _HEADING_WORDS


def _is_title(line: str) -> bool:
    return (
        0 < len(line) <= 90
        and len(line.split()) <= _HEADING_WORDS
        and (line[0].isupper() or line[0].isdigit())
        and (line[-1].isalnum() or line[-1] in ":)")
        and not (_OPEN_ENDING.search(line[-8:]) or _GREETING.match(line) or line.endswith(".)"))
    )


def _with_titles(grouped: Sequence[tuple[Block, str]], messages: Sequence[Block]) -> list[Block]:
    """Make headings of short lines that stand over something. A long run of them is a list."""
    blocks = [block for block, _ in grouped]
    edges = {message.start for message in messages}
    ends = {message.end for message in messages}
    run: list[int] = []
    depth = 0
    for number, (block, line) in enumerate(grouped):
        dated = block.kind is BlockKind.LIST_ITEM and re.fullmatch(r"\d{4}-\d\d-\d\d:?", line)
        if (block.kind is BlockKind.PARAGRAPH or dated) and _is_title(line):
            run = [] if block.end in ends else [*run[-3:], number]
            continue
        if block.start not in edges:
            labels = [index for index in run if grouped[index][1].endswith(":")]
            for index in labels if len(run) > 3 else run:
                blocks[index] = replace(blocks[index], kind=BlockKind.HEADING, level=depth + 1)
        run = []
        depth = block.level if block.kind is BlockKind.HEADING else depth
    return blocks


def _outside(found: Sequence[Block], known: Sequence[Block], text: str) -> Iterator[Block]:
    """Cut the found blocks down to what no known block covers."""
    for block in found:
        start = block.start
        number = bisect_right(known, start, key=lambda other: other.end)
        while start < block.end:
            covered = number < len(known) and known[number].start < block.end
            left, right = trim(
                text, start, max(known[number].start, start) if covered else block.end
            )
            whole = (left, right) == (block.start, block.end)
            if whole or re.search(r"[^\W\d]|\d{3}", text[left:right]):  # not a bullet or a border
                yield replace(block, start=left, end=right)
            start = known[number].end if covered else block.end
            number += 1
