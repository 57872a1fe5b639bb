"""``timeloom project``: add documents to an annotation project, or export it."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from timeloom._cli.options import DayFirstOption, FormatOption
from timeloom.core.errors import TimeloomError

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
    day_first: DayFirstOption = None,
) -> None:
    """Add documents, creating the store if it is missing. Nothing in it is ever replaced."""
    from timeloom.core.annotation.store.project import (
        AddResult,
        Project,
        annotator_name,
        default_annotator,
    )
    from timeloom.core.annotation.suggestions import import_draft
    from timeloom.core.files.messages import counted, to_stderr
    from timeloom.core.formats.read import list_files, read_each

    name = annotator_name(default_annotator() if annotator is None else annotator)
    project = Project(store, create=True) if store.exists() else None
    drafts, failed = [], False
    files = list_files(paths)
    for result in (result for file in files for result in read_each(file, day_first=day_first)):
        if isinstance(result, TimeloomError):
            failed = True
            to_stderr(f"timeloom: {result}")
        else:
            drafts.append(import_draft(result, unreviewed=unreviewed))
    if drafts or not failed:
        added = (project or Project(store, create=True)).add(drafts, name)
        outcomes = Counter(outcome for _, outcome in added)
        decisions = 0
        for draft, (_, outcome) in zip(drafts, added, strict=True):
            decisions += 0 if outcome is AddResult.PRESENT else len(draft.decisions)
            if outcome is AddResult.COPY:
                to_stderr(f"{draft.suggestions.id}: differs from the one there, so both are kept.")
        new = outcomes[AddResult.NEW] + outcomes[AddResult.COPY]
        report = [f"Added {counted(new, 'document')} to {store}."]
        if joined := outcomes[AddResult.JOINED]:
            report.append(f"Added annotation to {joined:,} that it had.")
        if present := outcomes[AddResult.PRESENT]:
            report.append(f"Skipped {present:,} that it had already.")
        if decisions:
            report.append(f"Took {counted(decisions, 'label')} as reviewed by {name}.")
        to_stderr(" ".join(report))
    if failed:
        raise typer.Exit(1)


@command.command()
def export(
    store: _Store,
    format_: FormatOption = "json",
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
    from timeloom.core.annotation.store.export import export_documents
    from timeloom.core.annotation.store.project import Project
    from timeloom.core.files.messages import to_stderr
    from timeloom.core.formats.output import Output

    project = Project(store)
    with Output(format_, out, inputs=[store]) as output:
        for document in export_documents(project, annotator, reviewed_only=reviewed):
            for note in document.notes:
                to_stderr(f"{document.id}: {note}")
            output.write(document)
    if out is not None:
        to_stderr(f"Wrote {output.written:,} document{'s' * (output.written != 1)} to {out}.")
