"""``timeloom constrain``: label the rows of another model's score table under constraints."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from timeloom._cli import options
from timeloom.core.errors import TimeloomError


def command(
    scores: Annotated[
        Path, typer.Argument(metavar="SCORES", help="Pair scores, as CSV, JSON or JSON Lines.")
    ],
    constraints: Annotated[str | None, typer.Option(help="A constraints CSV, or 'none'.")] = None,
    settings: options.SettingsOption = None,
    alpha: options.AlphaOption = None,
    gamma: options.GammaOption = None,
    theta: options.ThetaOption = None,
    solver: options.SolverOption = None,
    split: Annotated[str | None, typer.Option(help="Label this split's rows alone.")] = None,
    out: Annotated[Path | None, typer.Option(help="A file for the labels.", metavar="FILE")] = None,
) -> None:
    """Label any model's pair scores under distributional constraints. No gold is needed."""
    from timeloom.core.constraints.problem import with_priors
    from timeloom.core.files.messages import to_stderr
    from timeloom.core.files.replacing import write_output
    from timeloom.core.score_tables.labelling import constrain_table, labels_to_csv
    from timeloom.core.score_tables.table import read_score_table
    from timeloom.core.tuning.procedure import imported_priors

    if constraints is None and settings is None:
        raise TimeloomError(
            "Give --constraints FILE, with the columns source_type,target_type,relation,prior, "
            "or --settings FILE."
        )
    chosen = options.settings_from_options(
        None,
        settings=settings,
        constraints=constraints,
        alpha=alpha,
        gamma=gamma,
        theta=theta,
        solver=solver,
    )
    counts_priors = any(constraint.prior is None for constraint in chosen.constraints)
    table = read_score_table(scores, ids=False)
    if counts_priors and "train" in table.splits:
        priors, origin = imported_priors(read_score_table(scores), None)
        chosen = with_priors(chosen, priors)
        to_stderr(f"timeloom: {origin}")
    if split not in (None, "all"):
        table = table.part(str(split))
    result = constrain_table(table, chosen)
    for note in (*table.notes, *result.notes):
        to_stderr(f"timeloom: {note}")
    for item in result.outcomes:
        if item.after.pairs:
            to_stderr(
                f"{item.constraint} is {item.status}: {item.before.value:.1%} of "
                f"{item.after.pairs:,} pairs before, {item.after.value:.1%} after, and the prior "
                f"is {item.prior:.1%}. Multiplier {item.multiplier:+.4f}."
            )
    labels = labels_to_csv(table, result)
    content = labels.encode("ascii" if labels.isascii() else "utf-8-sig", errors="replace")
    if out:
        write_output(out, content)
    else:
        sys.stdout.buffer.write(content)
