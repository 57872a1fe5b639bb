"""Clean a text for a model to read, and map offsets between the two texts."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from timeloom.core.text.blocks import Block, BlockKind, in_order
from timeloom.core.text.characters import Span, blank_out, merge_spans, plain, trim

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_INVISIBLE = re.compile(r"\u00ad(?: *\r?\n *)?|(?<=[^\W\d])[\u200b-\u200d\u2060\ufeff]+(?=[a-z])")
_BROKEN = re.compile(r"(?<![^\W_])([^\W_]{1,40})(-) *+\n\s*+(?=([^\W_]{1,40}))")
_NUMBER = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|half"
)
_COMPOUND = re.compile(
    rf"(?:{_NUMBER})-(?:{_NUMBER}|first|second|third|[a-z]{{3,}}th|minute|hour|day|week|month"
    rf"|year)s?"
    r"|(?:self|well|long|short|high|half|year|month|week|day)-[a-z]{3,}|[a-z]{4,}-(?:up|old|based)"
)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class CleanText:
    """A text without its asides and ligatures, and with its broken words joined.

    Nothing that overlaps a span in ``keep`` is changed.
    """

    def __init__(self, original: str, blocks: Sequence[Block], keep: Sequence[Span] = ()) -> None:
        self.edits: list[Edit] = []
        self._placed: list[Span] = []  # where each edit's text lies in the clean text
        kept = merge_spans(keep)
        leaves = [(block.start, block.end) for block in blocks if block.kind.is_leaf]
        asides = [(block.start, block.end) for block in blocks if block.kind is BlockKind.ASIDE]
        pieces, position, length = [], 0, 0
        for edit in sorted(_edits(original, leaves, [a for a in asides if not _meets(kept, *a)])):
            if edit.start < position or _meets(kept, edit.start, edit.end):
                continue
            length += edit.start - position
            self.edits.append(edit)
            self._placed.append((length, length + len(edit.text)))
            pieces += [original[position : edit.start], edit.text]
            position, length = edit.end, length + len(edit.text)
        self.text = "".join([*pieces, original[position:]])
        shown = [block for block in blocks if block.kind is not BlockKind.ASIDE]
        shown += [
            Block(BlockKind.PARAGRAPH, *aside)
            for aside in asides
            if _meets(kept, *aside) and not _meets(leaves, *aside)
        ]
        spans = (trim(self.text, *self.to_clean(block.start, block.end)) for block in shown)
        self.blocks = in_order(
            replace(block, start=start, end=end)
            for block, (start, end) in zip(shown, spans, strict=True)
            if start < end
        )

    def to_clean(self, start: int, end: int) -> Span:
        """Map a span of the original. One that was left out becomes empty or blank."""
        return _map(self.edits, self._placed, start, end)

    def to_original(self, start: int, end: int) -> Span:
        """Map a span of the clean text. What was left out at its edges stays outside it."""
        return _map(self._placed, self.edits, start, end)


def _map(
    sources: Sequence[Span | Edit], targets: Sequence[Span | Edit], start: int, end: int
) -> Span:
    if (number := bisect_right(sources, start, key=lambda span: span[0]) - 1) >= 0:
        past = start - sources[number][1]
        start = targets[number][0] if past < 0 else targets[number][1] + past
    if (number := bisect_left(sources, end, key=lambda span: span[0]) - 1) >= 0:
        end = targets[number][1] + max(end - sources[number][1], 0)
    return start, max(start, end)


def _meets(spans: Sequence[Span], start: int, end: int) -> bool:
    """Say whether any of the ordered, disjoint spans overlaps this one."""
    number = bisect_right(spans, start, key=lambda span: span[1])
    return number < len(spans) and spans[number][0] < end


def _edits(original: str, leaves: Sequence[Span], asides: Sequence[Span]) -> Iterator[Edit]:
    """Yield the edits in any order. Of two that overlap, the one that starts first is made."""
    text = blank_out(plain(original), asides)
    words = set(re.findall(r"\w+(?:-\w+)?", text.lower())) if _BROKEN.search(text) else set()
    for leaf in leaves:
        for broken in _BROKEN.finditer(text, *leaf):
            if broken[3] not in ("and", "or", "to") or broken[1] + broken[3] in words:
                hyphen = "-" if _is_compound(broken[1], broken[3], words) else ""
                yield Edit(broken.start(2), broken.end(), hyphen)
    for found in _LIGATURE.finditer(text):
        yield Edit(*found.span(), unicodedata.normalize("NFKC", found[0]))
    yield from (Edit(*found.span(), "") for found in _INVISIBLE.finditer(original))
    for start, end in merge_spans(_widened(original, leaves, aside) for aside in asides):
        left, right = original[start - 1 : start], original[end : end + 1]
        spaced = original[start].isspace() or original[end - 1].isspace()
        if not (_meets(leaves, start - 1, start) and _meets(leaves, end, end + 1)):
            yield Edit(start, end, "")
        else:
            apart = (left + right).isalnum() or (spaced and right not in ".,;:)" and left != "(")
            yield Edit(start, end, " " if apart else "")


def _widened(text: str, leaves: Sequence[Span], aside: Span) -> Span:
    """Take in the white space round an aside within a block, so that one space can replace it."""
    start, end = aside
    number = bisect_right(leaves, start, key=lambda span: span[0]) - 1
    first, last = leaves[number] if number >= 0 else (start, end)
    while first < start < last and text[start - 1] in " \r\n\f":
        start -= 1
    while end < last and text[end] in " \r\n\f":
        end += 1
    return start, end


def _is_compound(left: str, right: str, words: set[str]) -> bool:
    """Say whether a hyphen at a line's end belongs to the word, as in "twenty-five"."""
    if not (left + right).isalpha() or (right[0].isupper() and not (left + right).isupper()):
        return True
    hyphenated = f"{left}-{right}".lower()
    if (left + right).lower() in words:
        return False
    return hyphenated in words or _COMPOUND.fullmatch(hyphenated) is not None
