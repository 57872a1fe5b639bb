"""Options that several commands share."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from timeloom.core.constraints.settings import Reference, Scope, Settings, Solver
from timeloom.core.formats.registry import FORMATS

if TYPE_CHECKING:
    from timeloom.core.bundle import Bundle

ModelOption = Annotated[str, typer.Option("--model", help="A bundle's name or folder.")]
FormatOption = Annotated[str, typer.Option("--format", help=f"One of {', '.join(FORMATS)}.")]
SettingsOption = Annotated[
    Path | None, typer.Option("--settings", help="A settings file, as `timeloom tune` writes.")
]
ConstraintsOption = Annotated[
    str | None,
    typer.Option("--constraints", help="A constraints CSV in place of the default set, or 'none'."),
]
AlphaOption = Annotated[float | None, typer.Option("--alpha", help="The first step size.")]
GammaOption = Annotated[float | None, typer.Option("--gamma", help="The step's decay, in (0, 1].")]
ThetaOption = Annotated[float | None, typer.Option("--theta", help="The tolerance around a prior.")]
ScopeOption = Annotated[
    Scope | None,
    typer.Option(
        "--scope", help="Solve with the bundle's reference pool, or over the input alone."
    ),
]
SolverOption = Annotated[Solver | None, typer.Option("--solver")]
ConsistentOption = Annotated[
    bool | None, typer.Option("--consistent/--no-consistent", help="Forbid contradictions.")
]
DayFirstOption = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2020.")
]
ReferenceOption = Annotated[
    Reference | None,
    typer.Option(
        "--reference",
        help="Read a date with no year from the document's date (news) or the last date told "
        "(history). By default each sentence decides.",
    ),
]


def settings_from_options(
    bundle: Bundle | None,
    *,
    settings: Path | None = None,
    constraints: str | None = None,
    **given: float | bool | Reference | Scope | Solver | None,
) -> Settings:
    """The bundle's defaults, then a settings file, then the options that were given."""
    from timeloom.core.constraints.settings_file import read_settings
    from timeloom.core.formats.constraints_csv import read_constraints

    chosen = bundle.settings if bundle else Settings(scope=Scope.INPUT)
    if settings:
        chosen = read_settings(settings, chosen)
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if "day_first" in changes:
        changes["month_first"] = not changes["day_first"]
    if constraints is not None and constraints.lower() == "none":
        changes |= {"constraints": (), "tree_constraints": ()}
    elif constraints is not None:
        vocabulary = bundle.vocabulary() if bundle else None
        changes["constraints"] = read_constraints(Path(constraints), vocabulary)
    return replace(chosen, **changes)
