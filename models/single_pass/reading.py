"""What is kept of the encoder's windows: word vectors, and the attention between mentions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from timeloom.models.single_pass.graph import Graph
from timeloom.models.windows import Indices, Window


class PairInput(NamedTuple):
    rows: Tensor  # [pair, 2]
    features: Tensor  # [pair, feature]
    attention: Tensor  # [pair, 2 * map]


def word_vectors(window: Window, features: Tensor) -> Tensor:
    """[own word, width]: the mean of each word's first and last token."""
    own = window.own - window.start
    return (features[window.first[own:]] + features[window.last[own:]]) / 2


def attention_among(window: Window, attention: Tensor, words: Indices) -> Tensor:
    """[word, word, map] for some of a window's words."""
    tokens = torch.from_numpy(window.first[words - window.start]).to(attention.device)
    return attention[:, tokens[:, None], tokens].permute(1, 2, 0)


class WordAttention:
    """The attention between chosen words, for any two that shared a window."""

    def __init__(self, windows: Sequence[Window], words: Sequence[Indices], maps: Sequence[Tensor]):
        self._ends = np.array([window.end for window in windows])
        self._words = words
        self._maps = maps

    def between(self, source: Indices, target: Indices, real: NDArray[np.bool_]) -> Tensor:
        """[pair, 2 * map], each way, on a log scale. Zero where the two never met."""
        found = self._maps[0].new_zeros(len(source), 2 * self._maps[0].shape[2], dtype=torch.float)
        owners = np.searchsorted(self._ends, np.maximum(source, target), "right")
        for owner in np.unique(owners[real]):
            words, maps = self._words[owner], self._maps[owner]
            met = np.flatnonzero(
                real & (owners == owner) & np.isin(source, words) & np.isin(target, words)
            )
            left, right = np.searchsorted(words, source[met]), np.searchsorted(words, target[met])
            found[met] = torch.cat([maps[left, right], maps[right, left]], 1).float()
        return torch.log1p(300 * found) / 2


def pair_input(
    graph: Graph,
    word_attention: WordAttention,
    rows: Indices,
    features: Indices,
    device: torch.device,
) -> PairInput:
    source, target = graph.last[rows.T]
    attention = word_attention.between(source, target, rows[:, 1] < len(graph))
    return PairInput(
        torch.from_numpy(rows).to(device),
        torch.from_numpy(features).to(device),
        attention.to(device),
    )
