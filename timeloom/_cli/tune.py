"""``timeloom tune``: choose constraints and α, γ and θ, and write them as a settings file."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from timeloom._cli import options
from timeloom._cli.status import show_progress
from timeloom.core.constraints.settings import Method, Scope
from timeloom.core.errors import TimeloomError

if TYPE_CHECKING:
    from timeloom.core.bundle import Bundle
    from timeloom.core.constraints.priors import Priors
    from timeloom.core.corpora.corpus import Corpus, ScoredCorpus


def command(
    corpus: Annotated[
        list[str] | None,
        typer.Option(
            help="A corpus's name, or a folder, file or project of your own. Repeat it to pool "
            "several. By default, the samples."
        ),
    ] = None,
    split: Annotated[
        list[str] | None,
        typer.Option(help="dev (the default), train, or both by repeating it. Never test."),
    ] = None,
    model: options.ModelOption = "news",
    scores: Annotated[
        Path | None, typer.Option(help="Another model's pair scores, in place of --model.")
    ] = None,
    priors_from: Annotated[
        str | None,
        typer.Option(
            "--priors",
            help="A corpus (its train split), folder or project to count the priors from, in "
            "place of the model's.",
        ),
    ] = None,
    method: Annotated[
        Method | None,
        typer.Option(help="By default, greedy for labels with VAGUE, and stable for others."),
    ] = None,
    adapt: Annotated[
        bool,
        typer.Option(
            "--adapt",
            help="Fit the model to the labelling convention of these documents, with priors "
            "counted from them. In place of --method.",
        ),
    ] = False,
    score_test: Annotated[
        bool,
        typer.Option(
            "--score-test", help="After choosing, also score the result on the corpus's test split."
        ),
    ] = False,
    threshold: Annotated[
        float, typer.Option(help="The least share of all pairs that a type pair must have.")
    ] = 0.03,
    stability: Annotated[
        float | None,
        typer.Option(help="The stable method's bound. By default, two standard errors."),
    ] = None,
    scope: options.ScopeOption = None,
    consistent: Annotated[
        bool,
        typer.Option(
            "--consistent/--no-consistent",
            help="Make each trial's labels consistent before scoring them. Much slower.",
        ),
    ] = False,
    settings: Annotated[
        Path | None, typer.Option(help="A settings file for the options that are not tuned.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The settings file to write. By default, standard output.")
    ] = None,
) -> None:
    """Choose constraints and step sizes on labelled documents, and write a settings file."""
    from timeloom.core.bundle import open_bundle
    from timeloom.core.constraints.problem import with_priors
    from timeloom.core.constraints.settings_file import settings_to_json
    from timeloom.core.files.replacing import write_output
    from timeloom.core.tuning import adaptation, tables
    from timeloom.core.tuning import procedure as tuning
    from timeloom.core.tuning.labelled_pairs import label_pairs_with_gold
    from timeloom.core.tuning.selection import SelectionRules
    from timeloom.core.tuning.verdict import score_settings

    names, splits = corpus or [], list(dict.fromkeys(split or ["dev"]))
    rules = SelectionRules(threshold=threshold, stability=stability)
    if out and out.is_dir():
        raise TimeloomError(f"--out names the folder {out}. Give a file, as in settings.json.")
    if adapt and (method or priors_from):
        raise TimeloomError("--adapt sets its own priors. Leave out --method and --priors.")
    if score_test and (scores or len(names) != 1):
        raise TimeloomError("--score-test needs a model, and one --corpus that has a test split.")
    if scores:
        base = replace(options.settings_from_options(None, settings=settings), scope=Scope.INPUT)
        parts, (priors, origin) = _imported(scores, names, splits)
        base, decoding_priors = with_priors(base, priors), priors
        dev = label_pairs_with_gold(parts)
    else:
        bundle = open_bundle(model)
        base = options.settings_from_options(bundle, settings=settings, scope=scope)
        parts = _predicted(bundle, names or ["samples"], splits)
        priors, origin, decoding_priors = bundle.priors, "", bundle.priors
        dev = label_pairs_with_gold(parts, pool=tuning.pool_for(bundle, base))
    if priors_from:
        counted = tuning.open_tuning_set(priors_from, "train", dev.labels)
        priors, origin = tuning.priors_of(counted, dev.labels), ""
    corpora = [part.corpus for part in parts]
    measure, weights = tuning.measure_name(corpora), None
    if adapt:
        adapted = adaptation.adapt(dev, priors, base)
        chosen, weights, how = adapted.best.settings, adapted.weights, "adaptation"
        shown = [tables.recipes_table(adapted, measure)]
    else:
        _say(origin)
        rules = replace(rules, method=method or tuning.default_method(dev.labels))
        result = tuning.tune(dev, priors, base, rules, consistent=consistent)
        chosen = with_priors(result.settings, priors) if scores or priors_from else result.settings
        how = f"the {rules.method} method"
        shown = [
            tables.candidates_table(result.selection),
            tables.decisions_table(result.selection, measure),
            *[tables.effect_table(result.effect, measure)] * bool(chosen.constraints),
        ]
    scored = {"Dev": dev}
    if score_test:
        scored["Test"] = label_pairs_with_gold([_test_split(bundle, corpora[0])], pool=dev.pool)
    verdicts = {
        name: score_settings(pairs, decoding_priors, base, chosen, weights)
        for name, pairs in scored.items()
    }
    shown.append(tables.verdict_table(verdicts, measure))
    told = zip(verdicts.values(), ("tuned on", "held out"), strict=False)
    report = "\n\n".join(
        [
            *(f"{table.title}\n{table.to_markdown()}" for table in shown if table.rows),
            "\n".join([tables.choice_sentence(chosen), *(v.sentence(measure, n) for v, n in told)]),
        ]
    )
    sets = ", ".join(f"{Path(labelled.name).name} ({labelled.split})" for labelled in corpora)
    note = f"Chosen for {(scores or Path(model)).name} on {sets} by {how}."
    print(report, file=sys.stdout if out else sys.stderr)
    if out:
        write_output(out, settings_to_json(chosen, note), _say)
        _say(f"Wrote {out}. Load it with --settings, or in the app's sidebar.")
    else:
        print(settings_to_json(chosen, note), end="")


def _predicted(bundle: Bundle, names: list[str], splits: list[str]) -> list[ScoredCorpus]:
    from timeloom._pipeline import Pipeline
    from timeloom.core.tuning.procedure import open_tuning_set, unseen

    given = [open_tuning_set(name, split, bundle.labels) for name in names for split in splits]
    corpora, notes = unseen(given, bundle)
    _say(bundle.notice, *(note for corpus in given for note in corpus.notes), *notes)
    pipeline = Pipeline(bundle.folder)
    parts: list[ScoredCorpus] = [
        pipeline.score_corpus(corpus, gold_mentions=False, progress=show_progress)
        for corpus in corpora
    ]
    show_progress("", None)
    return parts


def _test_split(bundle: Bundle, dev: Corpus) -> ScoredCorpus:
    from timeloom._pipeline import Pipeline
    from timeloom.core.tuning.procedure import other_split, unseen

    if (test := other_split(dev, "test")) is None:
        raise TimeloomError(f"{dev.name} has no test split. Leave out --score-test.")
    (fresh,), notes = unseen([test], bundle)
    _say(*notes)
    scored = Pipeline(bundle.folder).score_corpus(
        fresh, gold_mentions=False, progress=show_progress
    )
    show_progress("", None)
    return scored


def _imported(
    path: Path, names: list[str], splits: list[str]
) -> tuple[list[ScoredCorpus], tuple[Priors, str]]:
    from timeloom.core.score_tables.join import import_scores
    from timeloom.core.score_tables.table import read_score_table
    from timeloom.core.tuning import procedure as tuning

    if len(names) > 1 or len(splits) > 1:
        raise TimeloomError("With --scores, give at most one --corpus and one --split.")
    table = read_score_table(path)
    tuning.refuse_test("" if table.splits else str(path), splits[0])
    corpus = tuning.open_tuning_set(names[0], splits[0], table.labels) if names else None
    imported = import_scores(table.part(*splits), corpus)
    priors = tuning.tuning_priors(table, corpus, imported.corpus)
    _say(*imported.notes)
    return [imported], priors


def _say(*messages: str | None) -> None:
    for message in dict.fromkeys(filter(None, messages)):
        print(f"timeloom: {message}", file=sys.stderr)
