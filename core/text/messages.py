"""Find the messages of a mail thread by their headers, attributions and quote marks."""

from __future__ import annotations

import re
from collections.abc import Sequence

from timeloom.core.text.blocks import Block, BlockKind
from timeloom.core.text.lines import Line

_HEADER = re.compile(
    r"(from|sent|date|to|cc|bcc|subject|reply-to|importance|attachments|message-id) *:", re.I
)
_SEPARATOR = re.compile(
    r"-{2,40} ?(?:original|forwarded) (?:message|by).*|begin forwarded message:", re.I
)
_ATTRIBUTION = re.compile(r"(?:On|At) (?=.{0,40}\d).{6,200} (?:wrote|writes) ?:")
_QUOTED_ATTRIBUTION = re.compile(r".{2,200} (?:wrote|writes)(?: on .{6,60})?:|\d{4}.{6,200}> ?:")


def find_messages(lines: Sequence[Line]) -> list[Block]:
    """Return the messages, and mark the lines of their headers as fields.

    A message holds those that it quotes with ">". One pasted below it follows it, a level deeper.
    """
    messages: list[Block] = []
    opened: list[tuple[int, int, int]] = []  # quote marks, start, level
    attributed: set[int] = set()
    end = number = 0
    while number < len(lines):
        line = lines[number]
        if not line.text:
            number += 1
            continue
        count, depth = _opening(lines, number)
        level = max(depth, int(end > 0 or depth > line.quoted))
        while opened and (opened[-1][0] > line.quoted or (count and opened[-1][0] >= depth)):
            marks, start, closed = opened.pop()
            messages.append(Block(BlockKind.MESSAGE, start, end, closed))
            if marks == depth:
                level = closed + 1
        # An answer between two quotations interrupts the message that they come from.
        resumed = depth in attributed and depth > (opened[-1][0] if opened else 0)
        if count or resumed:
            opened.append((depth, line.start, max(level, opened[-1][2] + 1 if opened else 0)))
            attributed.add(depth)
        for header in lines[number : number + count]:
            header.kind = BlockKind.FIELD
        number += count or 1
        end = lines[number - 1].end
    return messages + [Block(BlockKind.MESSAGE, start, end, level) for _, start, level in opened]


def continues_header(line: Line) -> bool:
    """Say whether a line of a header is the folded end of the line before it."""
    return not _HEADER.match(line.text)


def _opening(lines: Sequence[Line], number: int) -> tuple[int, int]:
    """Return how many lines open a message here, if any, and the quote marks of its body."""
    line = lines[number]
    ahead = lines[number : number + 40]
    for count in (1, 2):
        if count == 2 and not (line.text.startswith("On ") and line.text[-1] not in ".!?"):
            break
        text = " ".join(item.text for item in ahead[:count])
        body = next((item.quoted for item in ahead[count:] if item.text), line.quoted)
        if body > line.quoted and (
            _ATTRIBUTION.fullmatch(text) or _QUOTED_ATTRIBUTION.fullmatch(text)
        ):
            return count, line.quoted + 1
        # Without quote marks, only an address or a time of day tells mail from a biography.
        if _ATTRIBUTION.fullmatch(text) and re.search(r"@|\d:\d\d", text):
            return count, line.quoted
    separated = _SEPARATOR.fullmatch(line.text) is not None
    if not separated and not _HEADER.match(line.text):
        return 0, line.quoted
    names: set[str] = set()
    count = int(separated)
    for index in range(count, len(ahead)):
        item = ahead[index]
        header = _HEADER.match(item.text)
        if header and header[1].lower() not in names:
            names.add(header[1].lower())
            count = index + 1
        elif item.text:
            folded = count == index and (item.indent > line.indent or "@" in item.text)
            if header or not (names and folded):
                break
            count = index + 1
    if "from" in names and names & {"sent", "date", "subject"}:
        return count, ahead[count - 1].quoted
    return int(separated), line.quoted
