"""``timeloom reproduce``: the experiments of Han et al. 2020, on one of our models."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from timeloom._cli import options
from timeloom._cli.status import show_progress
from timeloom.core.errors import TimeloomError


def command(
    model: options.ModelOption = "news",
    corpus: Annotated[
        str | None,
        typer.Option(
            help="A corpus, or a folder with dev and test folders. By default, timebank-dense for "
            "a news model and maccrobat for a clinical one."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables as Markdown and the figure as SVG.")
    ] = None,
) -> None:
    """Regenerate Han et al.'s Tables 1 to 4 and Figure 3, or their clinical Tables 8 and 9."""
    from timeloom._pipeline import Pipeline
    from timeloom.core.bundle import open_bundle
    from timeloom.core.charts.svg import svg_file
    from timeloom.core.charts.threshold import threshold_chart
    from timeloom.core.evaluation import labelled_sets as evaluation
    from timeloom.core.files.replacing import write_output
    from timeloom.core.relations.algebra import NEWS
    from timeloom.core.tuning.reproduction import reproduce

    bundle = open_bundle(model)
    if not bundle.priors.counts:
        raise TimeloomError(f"{bundle.name} has no priors for pairs, which the paper needs.")
    name = corpus or ("timebank-dense" if bundle.labels is NEWS else "maccrobat")
    splits = [evaluation.open_corpus(name, split, bundle.labels) for split in ("dev", "test")]
    if [labelled.split for labelled in splits] != ["dev", "test"]:
        raise TimeloomError(f"{name} has no dev and test splits, and this needs both.")
    warnings = [evaluation.training_warning(labelled, bundle) for labelled in splits]
    score = partial(Pipeline(bundle.folder).score_corpus, gold_mentions=False)
    dev, test = (score(item, progress=show_progress) for item in splits)
    show_progress("", None)

    parts = [
        f"# Han et al. 2020 with {bundle.name} on {Path(name).name}",
        "Constraints and α, γ and θ are selected on dev by the paper's rules and grid. Each split "
        "is solved as one problem. Scores are over event pairs, from raw text"
        + (", with VAGUE as a label." if splits[0].dense else ", on the pairs that have a label."),
        *filter(None, [bundle.notice, *warnings]),
    ]
    files = {}
    typed = [evaluation.with_gold_types(item) for item in (dev, test)]
    for types, (first, second) in {"predicted": [dev, test], "gold": typed}.items():
        result = reproduce(first, second, bundle.priors)
        parts.append(f"## With {types} event types")
        parts += [f"### {table.title}\n\n{table.to_markdown()}" for table in result.tables]
        if result.curve and out:
            title = f"Dev and test F1 as the threshold is relaxed: {bundle.name}, {types} types"
            figure = f"{bundle.name}-figure-3-{types}-types.svg"
            files[figure] = svg_file(threshold_chart(result.curve), title)
            parts.append(f"![{title}]({figure})")
    print(markdown := "\n\n".join(parts))
    if out:
        for file, content in {f"{bundle.name}.md": markdown + "\n", **files}.items():
            write_output(out / file, content)
            print(f"timeloom: Wrote {out / file}.", file=sys.stderr)
