"""Make a table of stems and static vectors from a backbone's input embeddings."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from timeloom.core.chronology.words import WordTable, stem, unit_rows

# How a byte-level BPE vocabulary marks the start of a word.
_SPACE = "\u0120"


def word_table(backbone: Path, dimensions: int) -> WordTable:
    """Average the embeddings of each stem's words, and keep their principal components.

    RoBERTa numbers its vocabulary from the commonest token down, which gives the stems' order.
    """
    vocabulary = Tokenizer.from_file(str(backbone / "tokenizer.json")).get_vocab()
    rows: dict[str, list[int]] = defaultdict(list)
    for token in sorted(vocabulary, key=vocabulary.__getitem__):
        word = token.removeprefix(_SPACE)
        if word != token and word.isascii() and word.isalnum():
            rows[stem(word)].append(vocabulary[token])
    with safe_open(backbone / "model.safetensors", "np") as weights:
        names = weights.keys()
        embeddings = weights.get_tensor(next(n for n in names if "word_embeddings" in n))
    vectors = np.stack([embeddings[ids].mean(axis=0) for ids in rows.values()])
    vectors = unit_rows(vectors - vectors.mean(axis=0))
    # The first component mostly says how common a word is.
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, 1 : dimensions + 1]
    reduced = vectors @ axes
    reduced /= np.abs(reduced).max(axis=1, keepdims=True)
    return WordTable(list(rows), np.round(127 * reduced).astype(np.int8))
