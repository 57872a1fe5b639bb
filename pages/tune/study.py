"""Running the selection for the page, once for each change of its inputs."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace

import streamlit as st

from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import with_priors
from timeloom.core.constraints.settings import Method, Scope, Settings
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.corpora.load import SAMPLES
from timeloom.core.errors import TimeloomError
from timeloom.core.score_tables.join import import_scores
from timeloom.core.score_tables.table import ScoreTable
from timeloom.core.tuning import procedure as tuning
from timeloom.core.tuning.analysis import (
    Effect,
    Point,
    measure_effect,
    relax_threshold,
)
from timeloom.core.tuning.labelled_pairs import LabelledPairs, label_pairs_with_gold
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.tune.controls import Options
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.labelled_set import corpus_scores


@dataclass(frozen=True, eq=False)
class Material:
    dev: ScoredCorpus
    test: ScoredCorpus | None
    priors: Priors
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Study:
    tuning: tuning.Tuning
    settings: Settings  # what to apply or save
    test_effect: Effect | None
    curve: tuple[Point, ...]
    measure: str
    dev: Corpus
    test: Corpus | None
    bias: Bias | None
    imported: bool


def run_study(corpus: Corpus, options: Options) -> Study:
    table, base = options.table, session.current_settings()
    key = corpus, table or session.current_pipeline().bundle.fingerprint, options.own_priors
    material = remember(
        "tune.material",
        key,
        lambda: _imported(table, corpus) if table else _predicted(corpus, options.own_priors),
    )
    pool = None if table else tuning.pool_for(session.current_pipeline().bundle, base)
    inputs = material, options.bias, pool
    dev, test = remember("tune.pairs", inputs, lambda: _align(*inputs), keep=2)

    def search() -> tuple[tuning.Tuning, Effect | None, tuple[Point, ...]]:
        with st.spinner("Searching the grid…"):
            start, priors = Settings(iterations=base.iterations), material.priors
            found = tuning.tune(dev, priors, start, options.rules, consistent=options.consistent)
            greedy = options.rules.method is Method.GREEDY
            return (
                found,
                measure_effect(test, priors, found.selection.best.settings) if test else None,
                relax_threshold(dev, test, priors, found.selection) if greedy else (),
            )

    found, test_effect, curve = remember(
        "tune.result", (dev, options, base.iterations), search, keep=4
    )
    if options.bias:
        messages.warning(f"{options.bias.notice(dev.labels)} No figure below is a result.")
    if material.notes:
        messages.caption(" ".join(material.notes))
    best = found.settings
    settings = replace(base, constraints=best.constraints)
    if best.constraints:
        settings = replace(settings, alpha=best.alpha, gamma=best.gamma, theta=best.theta)
    if table:
        settings = replace(settings, scope=Scope.INPUT)
    if table or options.own_priors:
        settings = with_priors(settings, material.priors)
    return Study(
        found,
        settings,
        test_effect,
        curve,
        tuning.measure_name([material.dev.corpus]),
        material.dev.corpus,
        material.test.corpus if test and material.test else None,
        options.bias,
        table is not None,
    )


def _align(
    material: Material, bias: Bias | None, pool: PairPool | None
) -> tuple[LabelledPairs, LabelledPairs | None]:
    dev = label_pairs_with_gold([material.dev], bias, pool)
    # Held-out documents with no labelled pair are no reason to stop.
    with contextlib.suppress(TimeloomError):
        return dev, label_pairs_with_gold([material.test], bias, pool) if material.test else None
    return dev, None


def _predicted(corpus: Corpus, own_priors: bool) -> Material:
    pipeline = session.current_pipeline()
    bundle = pipeline.bundle
    (fresh,), notes = tuning.unseen([corpus], bundle)
    dev, test = tuning.hold_out(fresh)
    priors = bundle.priors
    if own_priors:
        priors = tuning.priors_of(tuning.other_split(corpus, "train") or dev, bundle.labels)
    return Material(
        corpus_scores(dev, pipeline, gold_mentions=False),
        corpus_scores(test, pipeline, gold_mentions=False) if test else None,
        priors,
        (*corpus.notes, *notes),
    )


def _imported(table: ScoreTable, corpus: Corpus) -> Material:
    """A table with gold labels of its own stands alone, unless a set was picked for it."""
    tuning.refuse_test("" if table.splits else table.name, "dev")
    joined = None if corpus.name == SAMPLES and any(row.gold for row in table.rows) else corpus
    dev, test = (
        import_scores(table.part("train" if corpus.split == "train" else "dev"), joined),
        None,
    )
    gold_test = tuning.other_split(joined, "test") if joined else None
    if gold_test or (joined is None and "test" in table.splits):
        with contextlib.suppress(TimeloomError):  # the table need not cover the test split
            test = import_scores(table.part("test"), gold_test)
    priors, origin = tuning.tuning_priors(table, joined, dev.corpus)
    return Material(
        dev,
        test,
        priors,
        (f"Tuning the scores in {table.name}.", *dev.notes, origin),
    )
