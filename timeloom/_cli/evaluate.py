"""``timeloom evaluate``: score a model on labelled documents, baseline beside constrained."""

from __future__ import annotations

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from timeloom._cli import options
from timeloom._cli.status import show_progress
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from timeloom.core.constraints.settings import Settings
    from timeloom.core.evaluation.result import Evaluation


class Mentions(StrEnum):
    PREDICTED = "predicted"
    GOLD = "gold"


def command(
    corpus: Annotated[
        str | None,
        typer.Option(help="A corpus's name, or a folder, file or project. By default, samples."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="train, dev or test. By default, all.")] = None,
    model: options.ModelOption = "news",
    scores: Annotated[
        Path | None, typer.Option(help="Another model's pair scores, in place of --model.")
    ] = None,
    mentions: Annotated[
        Mentions | None,
        typer.Option(help="Start from raw text or from the gold mentions. By default, both."),
    ] = None,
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
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score a model on labelled documents, baseline beside constrained."""
    from timeloom._evaluation import evaluate_corpus
    from timeloom._pipeline import Pipeline
    from timeloom.core.bundle import open_bundle
    from timeloom.core.evaluation.labelled_sets import open_corpus

    bundle = None if scores else open_bundle(model)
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
    if bundle:
        labelled = open_corpus(corpus or "samples", split, bundle.labels)
        result = evaluate_corpus(
            Pipeline(bundle.folder), labelled, mentions, chosen, _warn, progress=show_progress
        )
    elif scores and mentions is not Mentions.PREDICTED:
        result = _of_table(scores, corpus, split, chosen)
    else:
        raise TimeloomError("Imported scores bring their own mentions. Leave out --mentions.")
    print(json.dumps(result.to_dict(), indent=1) if as_json else result)


def _warn(message: str) -> None:
    print(f"timeloom: {message}", file=sys.stderr)


def _of_table(path: Path, name: str | None, split: str | None, settings: Settings) -> Evaluation:
    """Score another model's table. With no corpus, gold is one of its columns."""
    from timeloom.core.constraints.problem import with_priors
    from timeloom.core.evaluation import labelled_sets as evaluation
    from timeloom.core.evaluation.result import Evaluation
    from timeloom.core.metrics.labels import common_labels
    from timeloom.core.score_tables.join import import_scores
    from timeloom.core.score_tables.table import read_score_table
    from timeloom.core.tuning.procedure import imported_priors

    table = read_score_table(path)
    corpus = evaluation.open_corpus(name, split, table.labels) if name else None
    if corpus is None and not any(row.gold for row in table.rows):
        raise TimeloomError(f"{path} has no gold labels. Add a gold column, or give --corpus.")
    whole = corpus is not None or split in (None, "all")
    imported = import_scores(table if whole else table.part(str(split)), corpus)
    notes: list[str | None] = [*imported.corpus.notes, *imported.notes]
    if any(constraint.prior is None for constraint in settings.constraints):
        priors, origin = imported_priors(table, corpus)
        settings = with_priors(settings, priors)
        notes.append(origin)
    labels = common_labels(imported.corpus.labels, table.labels)
    rules = evaluation.training_rules(corpus, labels) if corpus else None
    card, said = evaluation.evaluate(imported, settings, rules)
    warnings = list(dict.fromkeys(filter(None, [*notes, *said])))
    for warning in warnings:
        _warn(warning)
    return Evaluation(str(path), settings, {Mentions.GOLD.value: card}, warnings)
