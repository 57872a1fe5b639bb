"""Look up a word's stem, its static vector and how rare it is in English."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
WORD = re.compile(r"\d{1,12}(?:[.,]\d{1,12}){0,4}|[^\W\d_]{1,40}")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Give the Snowball stem of a word in lower case."""
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word.lower()))


@dataclass(frozen=True, eq=False)
class WordTable:
    """Stems, commonest first, each with a row of ``vectors`` (stem, dimension)."""

    stems: Sequence[str]
    vectors: NDArray[np.int8]

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(self.stems)}

    def look_up(self, stems: Sequence[str]) -> tuple[Vectors, Vectors]:
        """Give unit vectors, zero for unknown stems, and rarities from 0 to 1.

        By Zipf's law the logarithm of the rank stands in for inverse document frequency. Unlike
        that, it is the same in every collection.
        """
        count = len(self.stems)
        ranks = np.array([self._ranks.get(name, count) for name in stems], dtype=np.intp)
        vectors = self.vectors[np.minimum(ranks, count - 1)].astype(np.float32)
        vectors[ranks == count] = 0
        rarity = np.log1p(ranks / 40) / np.log1p(count / 40)
        return unit_rows(vectors), rarity.astype(np.float32)


def unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
