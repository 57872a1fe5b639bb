"""Round a linear map to eight bits, so that its outputs change as little as they can.

A few of a transformer's channels and tokens are far larger than the rest, and plain rounding spends
its range on them. So the input is centred, its channels are evened out against the weights, and
blocks of channels are rotated, which spreads a spike over its block. The weights undo all three.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import hadamard

Singles = NDArray[np.float32]

LARGEST = 127
_BLOCK = 16


@dataclass(frozen=True, eq=False)
class QuantisedMap:
    """``rotate(x * gain + shift) @ (weights * scales) + bias``, where each block is rotated."""

    gain: Singles  # [input]
    shift: Singles  # [input]
    rotation: Singles  # [block, block]
    weights: NDArray[np.int8]  # [input, output]
    scales: Singles  # [output]
    bias: Singles  # [output]


def quantise(weights: Singles, bias: Singles, mean: Singles, spread: Singles) -> QuantisedMap:
    """Quantise ``x @ weights + bias``, given the mean and the spread of each channel of ``x``."""
    reach = np.sqrt(np.square(weights).mean(1))
    # The floors keep a channel that the sample left idle from swamping the rest when it wakes.
    gain = np.sqrt(_floored(reach) / _floored(spread))
    block = int(np.gcd(len(weights), _BLOCK))
    rotation = (hadamard(block) / np.sqrt(block)).astype(np.float32)
    blocks = (weights / gain[:, None]).reshape(-1, block, weights.shape[1])
    rotated = (rotation @ blocks).reshape(weights.shape)
    scales = _scales(rotated)
    rounded = np.rint(rotated / scales).astype(np.int8)
    return QuantisedMap(gain, -mean * gain, rotation, rounded, scales, bias + mean @ weights)


def _scales(weights: Singles) -> Singles:
    """Find each column's step, such that no two neighbouring weights add up to more than 128.

    A CPU without VNNI adds two products of bytes in 16 bits, and would saturate on a larger sum.
    """
    pairs = np.abs(weights[:-1:2] + weights[1::2]).max(0)
    largest: Singles = np.maximum(pairs, np.abs(weights).max(0))
    return (np.maximum(largest, 1e-12) / LARGEST).astype(np.float32)


def _floored(sizes: Singles) -> Singles:
    floored: Singles = np.maximum(sizes, np.median(sizes) / 2 + 1e-12)
    return floored
