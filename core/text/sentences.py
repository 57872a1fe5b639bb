"""Sentences and words, as offsets into the unchanged text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

Span = tuple[int, int]

# An endless sentence is cut here, so that the pairs within it stay bounded.
MAX_SENTENCE_WORDS = 120
_HEADING_WORDS = 12
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\t\u00a0\u202f\u205f\u2060\u3000\ufeff\0", " ")
    | dict.fromkeys(map(chr, range(0x2000, 0x200C)), " ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
)
_BULLET = re.compile(r"\s*(?:[-*+\u2022\u25e6\u25aa\u25cf\u2023\u00b7]|#{1,6}|\d{1,2}[.)]) +(?=\S)")
_ENTRY = re.compile(r"\s*\[?(?:\d{4}-\d\d-\d\d|\d\d?:\d\d\b|[A-Z][\w /]{1,25}: )")
_OPEN_ENDING = re.compile(r"(?:[,;-]|\b(?:the|an?|of|in|on|at|to|by|for|and|or|with|from|that))$")
_WORD = re.compile(r"'(?:s|t|re|ve|m|ll|d)\b|[^\W\d_]{1,40}|\d{1,40}|([^\w\s])\1{0,3}|_+")


def plain(text: str) -> str:
    """The text with ASCII quotes, hyphens, spaces and line ends, each at its own offset."""
    return text.replace("\r\n", " \n").translate(_LOOKALIKES)


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Words and punctuation marks of a ``plain`` text."""
    return [word.span() for word in _WORD.finditer(text, start, len(text) if end is None else end)]


def split_sentences(text: str) -> tuple[Span, ...]:
    """Blank lines, headings and list items end a sentence. The end of a wrapped line does not."""
    text = plain(text)
    return tuple(
        piece
        for block in _blocks(text)
        for sentence in _sentences(text, *block)
        for piece in _bounded(text, *sentence)
    )


def sentence_index(sentences: Sequence[Span], offset: int) -> int:
    """The sentence that holds an offset, or else the last one before it."""
    return max(bisect_right(sentences, offset, key=lambda span: span[0]) - 1, 0)


def _blocks(text: str) -> Iterator[Span]:
    lines = text.split("\n")
    width = min(max(len(line.rstrip()) for line in lines), 80)
    start = offset = previous_offset = 0
    previous = ""
    for line in lines:
        bullet = _BULLET.match(line)
        wrapped = bool(_OPEN_ENDING.search(previous[-8:])) or (
            len(previous) >= width - 12 and previous[-1:].isalnum() and not _BULLET.match(previous)
        )
        if bullet and wrapped and bullet[0].strip()[0] in "-0123456789" and previous:
            bullet = None
        heading = (
            start >= previous_offset
            and len(previous.split()) <= _HEADING_WORDS
            and len(previous) < 0.7 * width
            and previous[-1:] not in "."
            and line.lstrip()[:1].isupper()
        )
        entry = _ENTRY.match(line) is not None
        if (
            not previous
            or bullet
            or previous.startswith("#")
            or (not wrapped and (heading or entry))
        ):
            yield start, offset
            start = offset + (bullet.end() if bullet else 0)
        previous, previous_offset = line.strip(), offset
        offset += len(line) + 1
    yield start, len(text)


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    from syntok import segmenter
    from syntok.tokenizer import Tokenizer

    # Spaces stand in for line ends, and long runs of symbols are masked: syntok slows on them.
    block = re.sub(r"\S{60,}", lambda run: "x" * len(run[0]), text[start:end].replace("\n", " "))
    block = block.replace("''", '" ').replace("``", '""')  # quotes as newswire types them
    if not block.strip():
        return
    tokens = Tokenizer(replace_not_contraction=False).tokenize(block)
    sentences = pairwise(segmenter.segment(tokens))
    cuts = [0, *(new[0].offset for old, new in sentences if old[-1].value != ";"), len(block)]
    for left, right in pairwise(cuts):
        yield start + left, start + right


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    words = split_words(text, start, end)
    first = 0
    while first < len(words):
        last = min(first + MAX_SENTENCE_WORDS, len(words)) - 1
        if last < len(words) - 1:
            clause_ends = range(last, first + MAX_SENTENCE_WORDS // 2, -1)
            last = next((index for index in clause_ends if text[words[index][0]] in ";,:"), last)
        yield words[first][0], words[last][1]
        first = last + 1
