"""Constrain the labels of a score table, row by row, and write them as CSV."""

from __future__ import annotations

from timeloom.core.constraints.matrix import Constrained, constrain
from timeloom.core.constraints.settings import Settings
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.score_tables.join import end_type
from timeloom.core.score_tables.table import PairEnd, ScoreTable


def constrain_table(table: ScoreTable, settings: Settings) -> Constrained:
    return constrain(
        table.probabilities,
        table.labels.labels,
        [end_type(row.source) for row in table.rows],
        [end_type(row.target) for row in table.rows],
        settings.constraints,
        alpha=settings.alpha,
        gamma=settings.gamma,
        theta=settings.theta,
        solver=settings.solver,
        iterations=settings.iterations,
        time_limit=settings.time_limit,
    )


def labels_to_csv(table: ScoreTable, result: Constrained) -> str:
    """Write one row for each of the table's, in order, leaving out the columns that it lacks."""
    rows = [
        {
            "document": row.document,
            **_cells("source", row.source),
            **_cells("target", row.target),
            "split": row.split,
            "gold": row.gold,
            "baseline": baseline,
            "label": label,
        }
        for row, baseline, label in zip(table.rows, result.baseline, result.labels, strict=True)
    ]
    header = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    return table_to_csv(header, ([row[name] for name in header] for row in rows))


def _cells(side: str, end: PairEnd) -> dict[str, object]:
    start, stop = end.span or ("", "")
    return {side: end.id, f"{side}_start": start, f"{side}_end": stop, f"{side}_type": end.type}
