"""``timeloom bench``."""

import importlib
import json
from typing import Annotated

import typer

from timeloom._cli.options import ModelOption
from timeloom.core.errors import TimeloomError

_BENCHMARKS = ("pipeline", "scaling", "constraints", "parsers", "annotation", "chronology")
_ALL = (*_BENCHMARKS, "browser")


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(help=f"Some of {', '.join(_ALL)}. By default, all but the last."),
    ] = None,
    model: ModelOption = "news",
    quick: Annotated[bool, typer.Option("--quick", help="Small sizes, for a rough look.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a benchmark.")] = False,
) -> None:
    """Time each stage on this machine. Compare the ratios within one run, not times across runs."""
    if unknown := [name for name in names or () if name not in _ALL]:
        raise TimeloomError(f"There is no benchmark {unknown[0]!r}; use {', '.join(_ALL)}.")
    failed = False
    for name in names or _BENCHMARKS:
        try:
            figures = importlib.import_module(f"timeloom._bench.{name}").run(model, quick)
        except TimeloomError as error:
            typer.echo(f"timeloom: {name}: {error}", err=True)
            failed = True
            continue
        if as_json:
            typer.echo(json.dumps({"benchmark": name, **figures}))
        else:
            width = max(map(len, figures))
            rows = [f"  {label:<{width}}  {figure:>12,.3f}" for label, figure in figures.items()]
            typer.echo("\n".join([name, *rows]))
    if failed:
        raise typer.Exit(1)
