"""``timeloom chronology``."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from timeloom._cli import options
from timeloom._cli.status import StatusLine
from timeloom._pipeline import Pipeline
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date

if TYPE_CHECKING:
    from timeloom.core.chronology.decisions import EntryDecision


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Texts, what `timeloom extract` wrote, folders, a project, or -."),
    ],
    model: options.ModelOption = "news",
    date: Annotated[
        str | None, typer.Option(help="When a document with no date was written: 2024-05-14.")
    ] = None,
    keep_mentions: Annotated[
        bool, typer.Option("--keep-mentions", help="Keep the input's mentions; find no others.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(min=1, help="Keep only so many of the most important entries.")
    ] = None,
    format: Annotated[
        str, typer.Option("--format", help="One of json, csv, md, html, ics, timelinejs.")
    ] = "json",
    day_first: options.DayFirstOption = None,
    head: Annotated[
        Path | None, typer.Option(help="The folder of a merging head that you trained.")
    ] = None,
) -> None:
    """Merge the events of all the documents into one dated, ranked list."""
    from timeloom.core.chronology.build import merge_documents
    from timeloom.core.chronology.exports.registry import export_format, omission
    from timeloom.core.chronology.head import load_head

    write, merging = export_format(format).write, load_head(head)
    pipeline = Pipeline(model)
    pipeline.settings = options.settings_from_options(pipeline.bundle, day_first=day_first)
    day_first = pipeline.settings.day_first or day_first
    date = None if date is None else parse_date(date, day_first)
    documents, faults = [], 0
    with StatusLine() as status:
        stored, decisions, files = _open_project(paths)
        inputs = [*stored, *_read(files, status, date, day_first)]
        for result in _extracted(inputs, pipeline, keep_mentions, status):
            if isinstance(result, TimeloomError):
                faults += 1
                status.say(f"timeloom: {result}")
            else:
                documents.append(result)
                status.show(f"Read {len(documents):,} of {len(inputs):,} documents", None)
        if not documents and faults:
            raise typer.Exit(1)
        status.show("Merging mentions", None)
        found = merge_documents(documents, merging).chronology(decisions)
        for warning in found.warnings():
            status.say(warning)
        found = found.top(top) if top else found
        if note := omission(found, format):
            status.say(note)
    typer.echo(write(found).encode(errors="replace"), nl=False)
    if faults:
        status.say(f"Documents: {len(documents):,} read, {faults:,} failed.")
        raise typer.Exit(1)


def _open_project(paths: Sequence[Path]) -> tuple[list[Document], list[EntryDecision], list[Path]]:
    """Give a project's documents and decisions, and the other paths."""
    from timeloom.core.annotation.store.database import is_project
    from timeloom.core.chronology.store import ChronologyStore

    if len(projects := [path for path in paths if is_project(path)]) > 1:
        raise TimeloomError("Name one project at a time: each has decisions of its own.")
    files = [path for path in paths if path not in projects]
    if not projects:
        return [], [], files
    store = ChronologyStore(projects[0])
    return store.documents(), store.decisions(), files


def _read(
    paths: Sequence[Path], status: StatusLine, date: str | None, day_first: bool | None
) -> Iterator[Document | TimeloomError]:
    from timeloom.core.formats.read import list_files, read_each

    for file in list_files(paths, status.say):
        for item in read_each(file, status.say, day_first=day_first):
            if date and isinstance(item, Document) and not item.date:
                # What was extracted with no date has to be read again to gain from one.
                extra = {key: value for key, value in item.extra.items() if key != "timeline"}
                item = replace(item, date=date, extra=extra)
            yield item


def _extracted(
    inputs: Sequence[Document | TimeloomError], pipeline: Pipeline, keep: bool, status: StatusLine
) -> Iterator[Document | TimeloomError]:
    """Run the model, which loads only if some document needs it."""
    from timeloom._collection.worker import Job, Worker
    from timeloom.core.chronology.sources import is_extracted

    worker = Worker(Job(pipeline, keep), status.show)
    for item in inputs:
        if isinstance(item, Document) and not is_extracted(item):
            (item,) = worker.extract([item])
            if isinstance(item, Document):
                for note in item.notes:
                    status.say(f"{item.id}: {note}")
        yield item
