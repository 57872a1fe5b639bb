"""One run of ``timeloom train``."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from timeloom.core.bundle import Bundle


@dataclass(frozen=True)
class TrainingRun:
    out: Path  # the bundle to write
    work: Path  # checkpoints; particular to the recipe, seed and data, and removed on success
    command: str  # for the model card
    seed: int = 0
    corpus: str | None = None  # the user's data, in place of the recipe's
    base: Bundle | None = None  # the bundle to go on from
    fold: tuple[int, int] | None = None  # (k, K): also hold out every K-th training document
