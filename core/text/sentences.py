"""Split a text into sentences and words, as offsets into the unchanged text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from timeloom.core.text.blocks import Block, BlockKind
from timeloom.core.text.characters import Span as Span
from timeloom.core.text.characters import blank_out
from timeloom.core.text.characters import plain as plain
from timeloom.core.text.layout import find_blocks

# An endless sentence is cut here, so that the pairs within it stay bounded.
MAX_SENTENCE_WORDS = 120
_WORD = re.compile(r"'(?:s|t|re|ve|m|ll|d)\b|[^\W\d_]{1,40}|\d{1,40}|([^\w\s])\1{0,3}|_+")
# Titles that syntok does not know, after which a name goes on with the sentence.
_TITLE = re.compile(
    r"\b(?:Sgt|Det|Insp|Supt|Lt|Lieut|Maj|Cpl|Pte|Pvt|Cdr|Ofc|Rev|Hon|Gov|Rep|Cllr|Atty|Messrs)\."
)
# syntok takes "9.35am" for an abbreviation, which ends no sentence.
_CLOCK_POINT = re.compile(r"(?<=\d)\.(?=\d\d[ap]m\b)")
# Nor does it start a sentence with "iPhone" or with "2007 was".
_LOW_START = re.compile(
    r"(?<=[a-z]{3}\. )(?:[a-z](?=[A-Z][a-z])|[12](?=\d{3} (?:was|saw|brought|marked|began)\b))"
)


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """Words and punctuation marks of a ``plain`` text."""
    return [word.span() for word in _WORD.finditer(text, start, len(text) if end is None else end)]


def split_sentences(text: str, blocks: Sequence[Block] | None = None) -> tuple[Span, ...]:
    """Split each block into sentences. A table's row is one, and a wrapped line ends none."""
    blocks = find_blocks(text) if blocks is None else blocks
    asides = [(block.start, block.end) for block in blocks if block.kind is BlockKind.ASIDE]
    text = blank_out(plain(text), asides)
    return tuple(
        piece
        for block in blocks
        if block.kind.is_leaf
        for sentence in _sentences(text, block)
        for piece in _bounded(text, *sentence)
    )


def sentence_index(sentences: Sequence[Span], offset: int) -> int:
    """The sentence that holds an offset, or else the last one before it."""
    return max(bisect_right(sentences, offset, key=lambda span: span[0]) - 1, 0)


def _sentences(text: str, within: Block) -> Iterator[Span]:
    from syntok import segmenter
    from syntok.tokenizer import Tokenizer

    start, end = within.start, within.end
    if within.kind is BlockKind.TABLE_ROW:
        yield start, end
        return
    # Spaces stand in for line ends, and long runs of symbols are masked: syntok slows on them.
    block = re.sub(r"\S{60,}", lambda run: "x" * len(run[0]), text[start:end].replace("\n", " "))
    block = block.replace("''", '" ').replace("``", '""')  # quotes as newswire types them
    block = _TITLE.sub(lambda title: title[0][:-1] + " ", _CLOCK_POINT.sub(":", block))
    block = _LOW_START.sub("X", block)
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
