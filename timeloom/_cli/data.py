"""List, download and adopt the public corpora: ``timeloom data``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from timeloom.core.corpora.sources import (
    ARCHIVE_HOST,
    HOST,
    SOURCES,
    CorpusSource,
    find_source,
    with_needs,
)
from timeloom.core.files.paths import data_folder

_NO_CHECKSUM = "none, as this test set is kept out of development; its files are only parsed"

command = typer.Typer(help="List the public corpora, download them, or adopt a copy of your own.")


@command.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_sources()


@command.command("list")
def list_sources() -> None:
    """Show each corpus with its credit, its terms and whether it is here."""
    from timeloom.core.corpora.fetch import status

    for source in SOURCES.values():
        typer.echo(f"{typer.style(source.name, bold=True)}  [{status(source)}]")
        typer.echo(f"{_describe(source)}\n")
    typer.echo(f"Folder: {data_folder()} (set TIMELOOM_DATA to move it)")
    typer.echo("Get one with `timeloom data download NAME` or `timeloom data adopt NAME FOLDER`.")


@command.command()
def download(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME", help="Corpora, or 'all' for those with checksums."),
    ],
    mirror: Annotated[
        str | None,
        typer.Option(
            "--mirror", metavar="URL", help="Serves OWNER/REPOSITORY/COMMIT/PATH, file by file."
        ),
    ] = None,
) -> None:
    """Download corpora, and those that they build on, from pinned commits."""
    from rich.console import Console
    from rich.progress import Progress

    from timeloom.core.corpora import fetch

    checked = [name for name, source in SOURCES.items() if not source.unchecked]
    wanted = [each for name in names for each in (checked if name == "all" else [name])]
    console = Console(stderr=True)
    host, archives = (HOST, ARCHIVE_HOST) if mirror is None else (mirror, None)

    def get(source: CorpusSource) -> None:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(source.name)
            fetch.download(
                source,
                host,
                archives,
                lambda done, total: bar.update(task, completed=done, total=total),
            )

    for source in with_needs([find_source(name) for name in wanted]):
        if fetch.status(source) in (fetch.DownloadStatus.ABSENT, fetch.DownloadStatus.CHANGED):
            typer.echo(f"Downloading {source.name}\n{_describe(source)}", err=True)
            get(source)
        typer.echo(f"{source.name}: {fetch.status(source)} in {data_folder()}", err=True)


@command.command()
def adopt(
    name: Annotated[str, typer.Argument(help="The corpus.")],
    folder: Annotated[Path, typer.Argument(help="A folder with its files somewhere inside.")],
) -> None:
    """Check a copy that you already have, and copy it into the data folder."""
    from timeloom.core.corpora import fetch

    source = find_source(name)
    fetch.adopt(source, folder)
    typer.echo(f"{source.name}: {fetch.status(source)} in {data_folder()}", err=True)
    typer.echo(_describe(source), err=True)
    for needed in source.needs:
        if fetch.status(SOURCES[needed]) is fetch.DownloadStatus.ABSENT:
            typer.echo(f"It also needs {needed}: download or adopt that too.", err=True)


def _describe(source: CorpusSource) -> str:
    rows = {
        "Credit": source.credit,
        "Terms": source.terms,
        "Source": "; ".join(source.repositories),
    }
    if source.unchecked:
        rows["Checksum"] = _NO_CHECKSUM
    return "\n".join([f"  {source.what}", *(f"  {key}: {value}" for key, value in rows.items())])
