"""``timeloom convert``: change the format of documents."""

from pathlib import Path
from typing import Annotated

import typer

from timeloom._cli.options import DayFirstOption, FormatOption
from timeloom.core.errors import TimeloomError


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="Files or folders, or - for standard input."),
    ],
    format_: FormatOption = "json",
    out: Annotated[
        Path | None, typer.Option("--out", help="A folder for one file a document.", metavar="DIR")
    ] = None,
    day_first: DayFirstOption = None,
) -> None:
    """Change the format of documents and their annotation, without running a model."""
    from timeloom.core.files.messages import to_stderr
    from timeloom.core.formats.output import Output
    from timeloom.core.formats.read import list_files, read_each

    files = list_files(paths, out=out)
    failed = 0
    with Output(format_, out, inputs=files) as output:
        for result in (result for file in files for result in read_each(file, day_first=day_first)):
            if isinstance(result, TimeloomError):
                failed += 1
                to_stderr(f"timeloom: {result}")
                continue
            for note in result.notes:
                to_stderr(f"{result.id}: {note}")
            output.write(result)
    if out is not None or (failed and output.written):
        place = "" if out is None else f" to {out}"
        faults = f"; {failed:,} could not be read" if failed else ""
        to_stderr(f"Wrote {output.written:,} document{'s' * (output.written != 1)}{place}{faults}.")
    if failed:
        raise typer.Exit(1)
