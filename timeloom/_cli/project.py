"""``timeloom project``."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from timeloom.core.errors import TimeloomError
from timeloom.core.formats.write import Format

command = typer.Typer(
    help="Add documents to an annotation project, or export it. Neither runs a model.",
    no_args_is_help=True,
)

_Store = Annotated[Path, typer.Argument(metavar="STORE", help="The project's SQLite file.")]


@command.command()
def add(
    store: _Store,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files or folders, or - for standard input."),
    ],
    annotator: Annotated[
        str | None, typer.Option(help="Whose decisions the files hold. By default, your login.")
    ] = None,
    unreviewed: Annotated[
        bool, typer.Option("--unreviewed", help="Take every label as a suggestion, never as gold.")
    ] = False,
) -> None:
    """Add documents, creating the store if it is missing. Nothing in it is ever replaced."""
    from timeloom.core.annotation.intake import import_sheet
    from timeloom.core.constraints.report import counted
    from timeloom.core.formats.faults import to_stderr
    from timeloom.core.formats.read import list_files, read_each
    from timeloom.core.store.project import Outcome, Project, annotator_name, default_annotator

    name = annotator_name(default_annotator() if annotator is None else annotator)
    project = Project(store, create=True) if store.exists() else None
    sheets, failed = [], False
    for result in (result for file in list_files(paths) for result in read_each(file)):
        if isinstance(result, TimeloomError):
            failed = True
            to_stderr(f"timeloom: {result}")
        else:
            sheets.append(import_sheet(result, unreviewed=unreviewed))
    if sheets or not failed:
        added = (project or Project(store, create=True)).add(sheets, name)
        outcomes = Counter(outcome for _, outcome in added)
        decisions = 0
        for sheet, (_, outcome) in zip(sheets, added, strict=True):
            decisions += 0 if outcome is Outcome.PRESENT else len(sheet.decisions)
            if outcome is Outcome.COPY:
                to_stderr(f"{sheet.suggestions.id}: differs from the one there, so both are kept.")
        new = outcomes[Outcome.NEW] + outcomes[Outcome.COPY]
        report = [f"Added {counted(new, 'document')} to {store}."]
        if joined := outcomes[Outcome.JOINED]:
            report.append(f"Added annotation to {joined:,} that it had.")
        if present := outcomes[Outcome.PRESENT]:
            report.append(f"Skipped {present:,} that it had already.")
        if decisions:
            report.append(f"Took {counted(decisions, 'label')} as reviewed by {name}.")
        to_stderr(" ".join(report))
    if failed:
        raise typer.Exit(1)


@command.command()
def export(
    store: _Store,
    format_: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The format to write.")
    ] = Format.JSON,
    out: Annotated[
        Path | None, typer.Option("--out", help="A folder for one file a document.", metavar="DIR")
    ] = None,
    annotator: Annotated[
        str | None, typer.Option(help="This person's own version, in place of the agreed one.")
    ] = None,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", help="Leave out the suggestions that nobody has reviewed.")
    ] = False,
) -> None:
    """Write every document with its decisions, what follows from them, and open suggestions."""
    from timeloom.core.formats.faults import to_stderr
    from timeloom.core.formats.output import Output
    from timeloom.core.store.export import export_documents
    from timeloom.core.store.project import Project

    project = Project(store)
    with Output(format_, out, inputs=[store]) as output:
        for document in export_documents(project, annotator, reviewed_only=reviewed):
            for note in document.notes:
                to_stderr(f"{document.id}: {note}")
            output.write(document)
    if out is not None:
        to_stderr(f"Wrote {output.written:,} document{'s' * (output.written != 1)} to {out}.")
