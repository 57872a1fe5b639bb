"""``timeloom extract``."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from timeloom._cli import options
from timeloom._pipeline import Pipeline
from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date
from timeloom.core.files.messages import counted


def command(
    paths: Annotated[
        list[Path], typer.Argument(help="Files and folders, or - for standard input.")
    ],
    model: options.ModelOption = "news",
    date: Annotated[
        str | None, typer.Option(help="When a document with no date was written: 2024-05-14.")
    ] = None,
    keep_mentions: Annotated[
        bool, typer.Option("--keep-mentions", help="Keep the input's mentions; predict only links.")
    ] = False,
    keep_links: Annotated[
        bool, typer.Option("--keep-links", help="Keep the input's links; predict around them.")
    ] = False,
    settings: options.SettingsOption = None,
    constraints: options.ConstraintsOption = None,
    alpha: options.AlphaOption = None,
    gamma: options.GammaOption = None,
    theta: options.ThetaOption = None,
    scope: options.ScopeOption = None,
    solver: options.SolverOption = None,
    consistent: options.ConsistentOption = None,
    day_first: options.DayFirstOption = None,
    reference: options.ReferenceOption = None,
    format: options.FormatOption = "json",
    out: Annotated[
        Path | None, typer.Option(help="A folder for one file a document. A run into it resumes.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(help="Run on the Ray cluster at this address, or on 'local'.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="How many Ray workers.")] = None,
) -> None:
    """Find the events, times, relations, tree and timeline of each document."""
    from timeloom._cli.status import StatusLine
    from timeloom._collection.cluster import ray_workers
    from timeloom._collection.extraction import Extraction
    from timeloom._collection.journal import open_journal
    from timeloom._collection.worker import Job, ThisProcess
    from timeloom.core.bundle import available_bundles, open_bundle
    from timeloom.core.formats.output import Output
    from timeloom.core.formats.read import list_files, read_each
    from timeloom.core.pins import mark_as_pins

    if workers and not ray:
        raise TimeloomError("--workers counts Ray workers, so it needs --ray.")
    bundle = open_bundle(model)
    chosen = options.settings_from_options(
        bundle,
        settings=settings,
        constraints=constraints,
        alpha=alpha,
        gamma=gamma,
        theta=theta,
        scope=scope,
        solver=solver,
        consistent=consistent,
        day_first=day_first,
        reference=reference,
    )
    day_first = chosen.day_first or day_first
    date = None if date is None else parse_date(date, day_first)
    job = Job(
        Pipeline(model if model in available_bundles() else bundle.folder, chosen), keep_mentions
    )
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        status = stack.enter_context(StatusLine())

        def advance(stage: str) -> None:
            counts[stage] += 1
            status.show(f"{stage}: {counted(counts[stage], 'document')}", None)

        if bundle.notice:
            status.say(bundle.notice)
        files = list_files(paths, status.say, out=out)
        extraction = Extraction(
            job,
            output=stack.enter_context(Output(format, out, files, status.say)),
            workers=stack.enter_context(ray_workers(ray, job, workers))
            if ray
            else ThisProcess(job, status.show),
            journal=stack.enter_context(open_journal(out)),
            say=status.say,
            advance=advance,
        )
        extraction.run(
            mark_as_pins(item) if keep_links and not isinstance(item, TimeloomError) else item
            for file in files
            for item in read_each(file, status.say, date=date, day_first=day_first)
        )
    if out or (extraction.faults and counts["Written"]):
        tally = {
            "written": counts["Written"],
            "done before": extraction.resumed,
            "failed": extraction.faults,
        }
        status.say(
            "Documents: "
            + ", ".join(f"{n:,} {name}" for name, n in tally.items() if n or name == "written")
            + "."
        )
    if extraction.faults:
        raise typer.Exit(1)
