"""A text as words, and as overlapping windows of tokens for an encoder."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from timeloom.core.document import Document
from timeloom.core.text.sentences import Span, plain, split_words

Indices = NDArray[np.int64]

_WORD_TOKENS = 8
_CONTEXT_TOKENS = 48
_QUOTES = {"``": '"', "''": '"', "`": "'", "\u2014": "--"}


@dataclass(frozen=True, eq=False)
class Window:
    """Words ``start`` to ``end``. Those before ``own`` repeat the last window's, as context."""

    tokens: Indices
    start: int
    own: int
    end: int
    first: Indices  # [word]: the place of its first token in ``tokens``
    last: Indices  # [word]


@dataclass(frozen=True, eq=False)
class Layout:
    sentences: tuple[Span, ...]
    words: list[Span]
    sentence_of: Indices  # [word]
    windows: list[Window]

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """The first and the last word that a span of characters touches, or else the nearest."""
        first = min(bisect_right(self.words, start, key=lambda w: w[1]), len(self.words) - 1)
        return first, max(bisect_left(self.words, end, key=lambda w: w[0]) - 1, first)


def lay_out(document: Document, tokenizer: Tokenizer, size: int) -> Layout:
    """Spacing and the style of quotes never reach the encoder, so they cannot change a result."""
    sentences, text = document.sentences, plain(document.text)
    by_sentence = [split_words(text, *sentence) for sentence in sentences]
    words = [word for sentence in by_sentence for word in sentence]
    lengths = [len(sentence) for sentence in by_sentence]
    sentence_of = np.repeat(np.arange(len(sentences)), lengths)
    forms = [
        ("" if start and not text[start - 1].isspace() else " ")
        + _QUOTES.get(text[start:end], text[start:end]).encode(errors="replace").decode()
        for start, end in words
    ]
    opening, *unknown, closing = tokenizer.encode("?").ids
    pieces = {
        form: tokenizer.encode(form, add_special_tokens=False).ids[:_WORD_TOKENS] or unknown
        for form in set(forms)
    }
    tokens = np.array([token for form in forms for token in pieces[form]], dtype=np.int64)
    places = list(accumulate((len(pieces[form]) for form in forms), initial=0))
    breaks = list(accumulate(lengths, initial=0))

    windows = []
    own = 0
    while own < len(words):
        previous = breaks[max(bisect_left(breaks, own) - 1, 0)]
        start = max(previous, bisect_left(places, places[own] - min(_CONTEXT_TOKENS, size // 4)))
        end = _window_end(places, breaks, own, size - 2 - (places[own] - places[start]))
        inner = np.array(places[start : end + 1]) - places[start]
        body = np.concatenate([[opening], tokens[places[start] : places[end]], [closing]])
        windows.append(Window(body, start, own, end, inner[:-1] + 1, inner[1:]))
        own = end
    return Layout(sentences, words, sentence_of, windows)


def _window_end(places: list[int], breaks: list[int], own: int, room: int) -> int:
    """End on a sentence if one fits, and share the rest out so that no window is a stub."""
    left = places[-1] - places[own]
    if left <= room:
        return len(places) - 1
    limit = max(bisect_right(places, places[own] + room) - 1, own + 1)
    even = places[own] + left / math.ceil(left / room)
    fitting = breaks[bisect_right(breaks, own) : bisect_right(breaks, limit)]
    return next((end for end in fitting if places[end] >= even), fitting[-1] if fitting else limit)
