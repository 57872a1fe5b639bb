"""``timeloom evaluate``: a model's scores on labelled documents, baseline beside constrained."""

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
    from collections.abc import Mapping

    from timeloom.core.bundle import Bundle
    from timeloom.core.constraints.settings import Settings
    from timeloom.core.evaluation.scorecard import Scorecard

FORMAT = "timeloom-evaluation/1"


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
    from timeloom.core.bundle import open_bundle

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
    warnings = _Warnings()
    if bundle:
        cards = _of_model(bundle, corpus or "samples", split, mentions, chosen, warnings)
    elif scores and mentions is not Mentions.PREDICTED:
        chosen, cards = _of_table(scores, corpus, split, chosen, warnings)
    else:
        raise TimeloomError("Imported scores bring their own mentions. Leave out --mentions.")
    name = bundle.name if bundle else str(scores)
    if not any(card.rows for card in cards.values()):
        raise TimeloomError(f"{name} predicts nothing that these documents label.")
    print(_json(name, chosen, cards, warnings) if as_json else _text(name, chosen, cards))


class _Warnings(list[str]):
    def add(self, *messages: str | None) -> None:
        for message in messages:
            if message and message not in self:
                self.append(message)
                print(f"timeloom: {message}", file=sys.stderr)


def _of_model(
    bundle: Bundle,
    name: str,
    split: str | None,
    mentions: Mentions | None,
    settings: Settings,
    warnings: _Warnings,
) -> dict[Mentions, Scorecard]:
    from timeloom._pipeline import Pipeline
    from timeloom.core.evaluation import labelled_sets as evaluation
    from timeloom.core.metrics.labels import common_labels

    corpus = evaluation.open_corpus(name, split, bundle.labels)
    warnings.add(*corpus.notes, bundle.notice, evaluation.training_warning(corpus, bundle))
    rules = evaluation.training_rules(corpus, common_labels(corpus.labels, bundle.labels))
    pipeline, cards = Pipeline(bundle.folder), {}
    for start in [mentions] if mentions else list(Mentions):
        given = start is Mentions.GOLD
        found = pipeline.score_corpus(corpus, gold_mentions=given, progress=show_progress)
        show_progress("", None)
        cards[start], said = evaluation.evaluate(found, settings, rules)
        warnings.add(*said)
    return cards


def _of_table(
    path: Path, name: str | None, split: str | None, settings: Settings, warnings: _Warnings
) -> tuple[Settings, dict[Mentions, Scorecard]]:
    """Also returns the settings with their priors written out. With no corpus, gold is a column."""
    from timeloom.core.constraints.problem import with_priors
    from timeloom.core.evaluation import labelled_sets as evaluation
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
    warnings.add(*imported.corpus.notes, *imported.notes)
    if any(constraint.prior is None for constraint in settings.constraints):
        priors, origin = imported_priors(table, corpus)
        settings = with_priors(settings, priors)
        warnings.add(origin)
    labels = common_labels(imported.corpus.labels, table.labels)
    rules = evaluation.training_rules(corpus, labels) if corpus else None
    card, said = evaluation.evaluate(imported, settings, rules)
    warnings.add(*said)
    return settings, {Mentions.GOLD: card}


def _text(model: str, settings: Settings, cards: Mapping[Mentions, Scorecard]) -> str:
    from timeloom.core.evaluation.reports import describe_settings, score_text, set_name

    corpus = next(iter(cards.values())).corpus
    parts = [f"{model} on {set_name(corpus)}\nConstrained: {describe_settings(settings)}"]
    given = "the annotation's mentions" if corpus.model_labelled else "gold mentions"
    for start, card in cards.items():
        if card.rows:
            parts.append(
                f"From {given if start is Mentions.GOLD else 'raw text'}\n{score_text(card)}"
            )
    return "\n\n".join(parts)


def _json(
    model: str, settings: Settings, cards: Mapping[Mentions, Scorecard], warnings: list[str]
) -> str:
    from timeloom.core.constraints.settings_file import settings_to_dict

    corpus = next(iter(cards.values())).corpus
    head = {
        "format": FORMAT,
        "model": model,
        "corpus": corpus.name,
        "split": corpus.split,
        "documents": len(corpus.documents),
        "model_labelled": corpus.model_labelled,
        "settings": settings_to_dict(settings),
        "warnings": warnings,
    }
    return json.dumps(head | {start: card.to_dict() for start, card in cards.items()}, indent=1)
