"""Tell whether each time heads a section, opens a sentence, or is an aside."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from timeloom.core.document import Mention
from timeloom.core.text.blocks import Block, BlockKind
from timeloom.core.times.tense import REACH, sentence_around


class Role(Enum):
    HEADER = auto()  # the date on which a message was sent
    ENTRY = auto()  # it labels a section, a list item or a row
    TITLE = auto()  # it stands among the other words of a heading
    LEAD = auto()  # it opens a sentence: "In 1917, ..."
    MAIN = auto()
    ASIDE = auto()  # a flashback, a birth date, past history, a date in brackets


@dataclass(frozen=True, slots=True)
class Position:
    """A time's role, and the offsets at which its sentence and its block end.

    ``reach`` ends what it dates: a header's message, an entry's section, an aside's clause.
    """

    role: Role
    reach: int
    sentence_end: int
    block_end: int
    quoted: bool = False
    # A whole sentence of flashback, or the end of a stretch, which "a year later" goes on from.
    lingers: bool = False


_SENT = re.compile(r"\W*(?:(?:sent|date)\W*|(?:on|at)\s+|.*wrote on\s+)?", re.IGNORECASE)
# "Dana (Support), 3 May 2024, 10:12:" heads a comment on a ticket.
_SIGNED = re.compile(r"(?:[A-Z(][\w.'()]* ?){1,4}(?:,| -|\(| on) ?")
_WROTE = re.compile(r"[^\n]{0,100} wrote: *\n")
_STAMP = re.compile(r"(?:\d{4}|\d/\d).*\d:\d\d")
_POSTED = re.compile(r"\)?(?::\s|\n)")
_NOTE = re.compile(r"(?:[\w']+ ){0,2}(?i:note|addendum|update|entry),? ")
_OPENS = re.compile(
    r"(?:\A|\n)[-*#>_`\u2022\[( ]{0,8}(?:\d{1,2}[.)] +|(?i:addendum|update|note) )?$"
)
_SET_OFF = re.compile(
    r"[*_`\])]{0,2} *(?:[:|\u2014(]|-+\s|-\d|\Z|\n(?![a-z])|,? ?\d\d?:\d\d)|[\]`]|  | [A-Z]"
)
_FRONTED = re.compile(
    r"\W*(?:(?:\w+ly|but|and|then|so|yet|however|meanwhile|later|earlier|early|late|beginning"
    r"|starting|back|also|only|even|already|thus|sometime),?\s+){0,2}"
    r"(?:(?:in|on|by|during|from|between|at|throughout|around|about|as of|on or about)\s+"
    r"(?:the\s+)?(?:\w+\s+of\s+)?)?",
    re.IGNORECASE,
)
_PAST_HISTORY = re.compile(
    r"\W*(?:dob|d\.o\.b|date of birth|birth ?date|born:|[pfs]m?s?hx?\b|(?:past|family|social"
    r"|surgical"
    r"|medical)(?: \w+){0,3} history|references|bibliography|sources|works cited)",
    re.IGNORECASE,
)
_FLASHBACK = re.compile(
    r"(?:\bhad\s+(?:\w+\s+){0,2}?(?:\w+ed|been|\w+[nt])\b(?<!had an)|\b(?:history of|s/p"
    r"|status post)\b"
    r"|,\s+(?:who|whose|which|where)\s+(?!in\b)|,\s+(?:\w+ly\s+|first\s+)?(?:\w+ed|born"
    r"|built|issued)\s+(?=(?:[io]n|at)\b))"
    r"[^,;]*$|\b(?:since|than|than in|back to|dating from|unlike|compared (?:to"
    r"|with))\s+(?:\w+\s+|the \w+(?: \w+)? (?:of|in) )?$",
    re.IGNORECASE,
)
# "The previous inspection was on 3 March", "It was last serviced on 3 March".
_PRECEDENT = re.compile(
    r"(?:(?:An?|The|Its|His|Her|Their) (?:previous|earlier|prior|similar|most recent)"
    r" (?!(?:day|night|morning|evening|week|month|year)\b)"
    r"|[^,;]*\b(?:was|were) (?:last|previously) \w+ (?=[io]n ))[^,;]*"
)
_MAIN_VERB = re.compile(r",\s+\w+ed\s+on\s+")
_PROSPECT = re.compile(
    r"\b(?:would|will|projected|expected|planned|scheduled|due|(?:was|were) to)\b"
    r"(?! (?:recall|remember))[^,;]*$"
)
_UNTIL = re.compile(r"(?:(?!\bnot\b|\bfrom\b).)*\buntil\s+", re.DOTALL)
_WHOLE_FLASHBACK = re.compile(r"(?:(?!wh|that\b|\w+ed\b)\w+\s+){1,6}had\s[^,;(]*")
_ARTICLE = re.compile(r"\b(?:the|an?|his|her|its|their)\s+(?:[a-z]+\s+)?$", re.IGNORECASE)
_NOUN = re.compile(r"\s+(?!(?:and|or|to|in|on|at|the|an?|when|was|he|she|they|it|by|with)\b)\w")
_CLAUSE_END = re.compile(r"[,;)]")


def positions(text: str, blocks: Sequence[Block], times: Sequence[Mention]) -> list[Position]:
    """Give the position of each of a ``plain`` text's times, which are in text order."""
    layout = _Layout(text, blocks)
    found = [layout.position(time) for time in times]
    # An entry goes on until the next one, if its section has another.
    entries = [index for index, each in enumerate(found) if each.role is Role.ENTRY]
    for index, following in pairwise(entries):
        start = times[following].start
        if found[index].reach < start <= layout.next_heading(times[index].start) + 8:
            found[index] = replace(found[index], reach=start)
    return found


class _Layout:
    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self._text = text
        self._leaves = [block for block in blocks if block.kind.is_leaf]
        self._messages = [block for block in blocks if block.kind is BlockKind.MESSAGE]
        self._headings = [block for block in blocks if block.kind is BlockKind.HEADING]
        self._quotes = [mark.start() for mark in re.finditer('"', text)]
        self._section_ends: dict[int, int] = {}
        opened: list[Block] = []
        for heading in self._headings:
            while opened and opened[-1].level >= heading.level:
                self._section_ends[opened.pop().start] = heading.start
            opened.append(heading)

    def next_heading(self, offset: int) -> int:
        index = bisect_right(self._headings, offset, key=lambda block: block.start)
        return self._headings[index].start if index < len(self._headings) else len(self._text)

    def position(self, time: Mention) -> Position:
        block = _last_from(self._leaves, time.start)
        if not block or block.end <= time.start:
            block = Block(BlockKind.PARAGRAPH, time.start, time.end)
        left, right = sentence_around(self._text, time.start, time.end)
        left, right = max(left, block.start), max(min(right, block.end), time.end)
        role, reach = self._in_layout(time, block) or self._in_sentence(time, block, left, right)
        marks = bisect_left(self._quotes, time.start) - bisect_left(self._quotes, block.start)
        lingers = any(
            each.fullmatch(self._text, left, time.start) for each in (_WHOLE_FLASHBACK, _UNTIL)
        )
        return Position(role, reach, right, block.end, marks % 2 == 1, lingers)

    def _in_layout(self, time: Mention, block: Block) -> tuple[Role, int] | None:
        text, near = self._text, max(time.start - 16, 0)
        message = _last_from(self._messages, time.start)
        if block.kind is BlockKind.FIELD and message and time.start < message.end:
            heads = block.start - message.start < 1000 and time.start - block.start < 120
            if heads and _SENT.fullmatch(text, block.start, time.start):
                return Role.HEADER, message.end
        opens = time.start == block.start or bool(_OPENS.search(text, near, time.start))
        line = max(text.rfind("\n", max(time.start - 60, 0), time.start) + 1, block.start)
        signed = _SIGNED.fullmatch(text, line, time.start) and _POSTED.match(text, time.end)
        wrote = text[line : time.start] == "On " and _WROTE.match(text, time.end)
        if wrote or (signed and _STAMP.search(time.text)):
            return Role.HEADER, len(text)
        if _NOTE.fullmatch(text, line, time.start) and text.startswith(":", time.end):
            return Role.ENTRY, block.end
        if block.kind is BlockKind.HEADING:
            end = self._section_ends.get(block.start, len(text))
            return Role.ENTRY if opens else Role.TITLE, end
        if block.kind is BlockKind.TABLE_ROW:
            opens = opens or text[near : time.start].rstrip(" *").endswith("|")
            return (Role.ENTRY, block.end) if opens or time.end == block.end else None
        if opens and _SET_OFF.match(text, time.end) and text[near : time.start][-1:] != "(":
            wrapped = time.start > block.start + 8 and block.kind is BlockKind.PARAGRAPH
            if time.end >= block.end - 1 and not wrapped:
                return Role.ENTRY, self.next_heading(time.start)
            return None if wrapped else (Role.ENTRY, block.end)
        return None

    def _in_sentence(self, time: Mention, block: Block, left: int, right: int) -> tuple[Role, int]:
        text, before = self._text, self._text[left : time.start]
        heading = _last_from(self._headings, time.start)
        line = text.rfind("\n", max(time.start - REACH, 0), time.start) + 1
        labels = [block.start, left, max(line, block.start), *([heading.start] if heading else [])]
        if any(_PAST_HISTORY.match(text, start, start + 60) for start in labels):
            return Role.ASIDE, right
        if before.rfind("(") > before.rfind(")"):
            return Role.ASIDE, max(text.find(")", time.end, right), time.end)
        if len(before) < 60 and _FRONTED.fullmatch(before):
            return Role.LEAD, right
        if _PRECEDENT.fullmatch(before.lstrip()):
            return Role.ASIDE, right
        if _ARTICLE.search(before[-24:]) and _NOUN.match(text, time.end):
            return Role.ASIDE, time.end  # "the 1954 accords"
        before = before[-120:]
        foreseen = re.search(r"\d{4}", time.text) and _PROSPECT.search(before)
        clause = _CLAUSE_END.search(text, time.end, right)
        flashback = _FLASHBACK.search(before)
        # With no comma to close it, ", presented on 3 May 2019" is the sentence's own verb.
        if flashback and not clause and _MAIN_VERB.fullmatch(flashback[0]):
            flashback = None if re.search(r"\d{4}", time.text) else flashback
        if flashback and flashback[0].lower() == "since " and time.text.isdigit():
            return Role.ASIDE, time.end
        if flashback or foreseen or (time.text.isdigit() and _UNTIL.fullmatch(before)):
            return Role.ASIDE, clause.start() if clause else right
        return Role.MAIN, right


def _last_from(blocks: Sequence[Block], offset: int) -> Block | None:
    """The last block that starts at or before an offset."""
    index = bisect_right(blocks, offset, key=lambda block: block.start)
    return blocks[index - 1] if index else None
