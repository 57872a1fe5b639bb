"""Replay one iteration of Algorithm 1 on a document, from the multipliers in its trace."""

from __future__ import annotations

from dataclasses import dataclass

from timeloom.core.constraints.changes import explain_changes
from timeloom.core.constraints.pair_rows import PairRows
from timeloom.core.constraints.problem import adjust
from timeloom.core.constraints.report import Change, Report


@dataclass(frozen=True)
class Replay:
    """The labels at one iteration, before they are made consistent."""

    changes: tuple[Change, ...]  # against the baseline
    flips: dict[tuple[str, str], tuple[str, str]]  # pair -> its label one iteration ago, and now


def replay(layout: PairRows, report: Report, iteration: int) -> Replay:
    """Iterations count from 1. The first decodes with every multiplier at zero."""
    table, names = layout.table(), layout.labels.labels
    multipliers = [
        dict(zip(report.traced, report.trace[number].multipliers, strict=True))
        for number in (max(iteration - 2, 0), iteration - 1)
    ]
    earlier, now = (adjust(table, layout.labels, item).argmax(axis=1) for item in multipliers)
    flips = {
        layout.pairs[row]: (names[earlier[row]], names[now[row]])
        for row in (earlier != now).nonzero()[0].tolist()
    }
    return Replay(explain_changes(layout, now, multipliers[1]), flips)
