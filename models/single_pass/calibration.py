"""Temperature scaling (Guo et al. 2017), with one shift for how often a label is said."""

from __future__ import annotations

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn import functional

_FEWEST_TO_FIT = 50


def fit_scaling(logits: Tensor, gold: Tensor, shifted: int | None = None) -> tuple[float, float]:
    """The likeliest temperature for [item, label] logits, and shift of the label ``shifted``."""
    if len(gold) < _FEWEST_TO_FIT:
        return 1.0, 0.0
    # The optimiser's steps are too small for single precision to see.
    logits, column = logits.double(), torch.zeros(logits.shape[1], dtype=torch.double)
    if shifted is not None:
        column[shifted] = 1

    def loss(point: np.typing.NDArray[np.float64]) -> float:
        return functional.cross_entropy(logits / point[0] + point[1] * column, gold).item()

    best = minimize(loss, np.array([1.0, 0.0]), bounds=[(0.3, 10), (-2, 2)]).x
    return round(float(best[0]), 3), round(float(best[1]), 3)
