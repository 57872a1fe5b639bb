"""The grid search over α, γ and θ."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.tuning.labelled_pairs import LabelledPairs


@dataclass(frozen=True)
class Grid:
    alphas: tuple[float, ...] = (1.0, 2.0, 5.0, 10.0)
    gammas: tuple[float, ...] = (0.7, 0.8, 0.9)
    thetas: tuple[float, ...] = (0.02, 0.03, 0.05)


PAPER_GRID = Grid()
# Calibrated scores lie closer together than the paper's did, and need shorter steps.
WIDE_GRID = Grid(alphas=(0.25, 0.5, *PAPER_GRID.alphas))


@dataclass(frozen=True)
class Cell:
    settings: Settings
    f1: float
    converged: bool


def search_grid(
    pairs: LabelledPairs, priors: Priors, base: Settings, grid: Grid
) -> tuple[Cell, ...]:
    cells = []
    for alpha, gamma, theta in itertools.product(grid.alphas, grid.gammas, grid.thetas):
        settings = replace(base, alpha=alpha, gamma=gamma, theta=theta)
        trial = pairs.run(priors, settings)
        cells.append(Cell(settings, trial.counts.f1, trial.converged))
    return tuple(cells)


def best_cell(cells: Sequence[Cell], *, must_converge: bool) -> Cell:
    """Of equals, one that converged, and then the one that disturbs the model least."""
    return max(
        cells,
        key=lambda cell: (
            cell.converged and must_converge,
            cell.f1,
            cell.converged,
            cell.settings.theta,
            -cell.settings.alpha,
        ),
    )
