"""The ``timeloom`` command. Each subcommand lives in the module that ``_COMMANDS`` names."""

import atexit
import gc
import importlib
import io
import sys

import typer

from timeloom.core.errors import TimeloomError

_COMMANDS = (
    "app",
    "extract",
    "chronology",
    "convert",
    "constrain",
    "evaluate",
    "tune",
    "reproduce",
    "train",
    "project",
    "data",
    "bench",
)


def build(wanted: str | None = None) -> typer.Typer:
    """The command, with the wanted subcommand alone if there is one, so that it starts quickly."""
    cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    cli.callback(help="Events, dates, timeline and temporal dependency tree of English text.")(
        lambda: None
    )
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        command = importlib.import_module(f"{__name__}.{name}").command
        if isinstance(command, typer.Typer):
            cli.add_typer(command, name=name)
        else:
            cli.command(name)(command)
    return cli


def main() -> None:
    # Importing torch makes objects by the hundred thousand, and none is garbage. Searching them
    # again and again, and once more at exit, takes a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="timeloom")
    except TimeloomError as error:
        print(f"timeloom: {error}", file=sys.stderr)
        raise SystemExit(1) from None
