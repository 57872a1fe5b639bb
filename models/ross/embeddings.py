"""Embed words without context. They are hashed, so a bundle holds no word of its corpus."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from timeloom.core.errors import TimeloomError

_WORD_DROPOUT = 0.2


def word_keys(words: Iterable[str]) -> Tensor:
    digests = (hashlib.blake2b(word.lower().encode(errors="replace")).digest() for word in words)
    return torch.tensor([int.from_bytes(digest[:7]) for digest in digests], dtype=torch.long)


class HashedEmbedding(nn.Module):
    """Learned from random values. Row 0 stands for every word that training never met."""

    seen: Tensor

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(size, width)
        nn.init.normal_(self.table.weight, std=0.3)
        self.register_buffer("seen", torch.zeros(size, dtype=torch.bool))

    def meet(self, keys: Tensor) -> None:
        self.seen[self._rows(keys)] = True

    def forward(self, keys: Tensor) -> Tensor:
        rows = self._rows(keys)
        known = self.seen[rows]
        if self.training:
            known = known & (torch.rand(len(rows), device=rows.device) > _WORD_DROPOUT)
        vectors: Tensor = self.table(rows * known)
        return vectors

    def _rows(self, keys: Tensor) -> Tensor:
        return 1 + keys.to(self.seen.device) % (len(self.seen) - 1)


class GloveEmbedding(nn.Module):
    """Frozen vectors, sorted by their words' keys. An unknown word is all zeros."""

    keys: Tensor
    vectors: Tensor

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(size, dtype=torch.long))
        self.register_buffer("vectors", torch.zeros(size, width))

    def forward(self, keys: Tensor) -> Tensor:
        keys = keys.to(self.keys.device)
        rows = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        return self.vectors[rows] * (self.keys[rows] == keys)[:, None]


def read_glove(path: Path, limit: int) -> GloveEmbedding:
    """The first ``limit`` words of a GloVe text file, which lists the commonest first."""
    found: dict[str, np.ndarray] = {}
    width = 0
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.rstrip().split(" ")
                word2vec_header = not width and len(fields) == 2 and "".join(fields).isdigit()
                if fields == [""] or word2vec_header:
                    continue
                width = width or len(fields) - 1
                vector = _vector(fields, width, f"{path}, line {number}")
                # Some entries of the Common Crawl files have spaces in them.
                found.setdefault(" ".join(fields[:-width]).lower(), vector)
                if len(found) == limit:
                    break
    except OSError as error:
        raise TimeloomError(
            f"Cannot read the GloVe file {path}: {error.strerror}. Get one from "
            "https://nlp.stanford.edu/projects/glove/ and put it there, or name yours in a recipe."
        ) from None
    if not found:
        raise TimeloomError(f"The GloVe file {path} holds no vectors.")
    embedding = GloveEmbedding(len(found), width)
    embedding.keys, order = word_keys(found).sort()
    embedding.vectors = torch.from_numpy(np.stack(list(found.values())))[order]
    return embedding


def _vector(fields: list[str], width: int, where: str) -> np.ndarray:
    try:
        vector = np.array(fields[-width:], dtype=np.float32)
        if width and len(fields) > width and np.isfinite(vector).all():
            return vector
    except ValueError:
        pass
    raise TimeloomError(
        f"{where}: expected a word and {width or 'its'} numbers with spaces between them, in UTF-8."
    )
