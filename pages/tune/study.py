"""Run the search for the page, once for each change of its inputs."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from functools import partial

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
from timeloom.core.tuning.adaptation import Adaptation, adapt
from timeloom.core.tuning.analysis import (
    Effect,
    Point,
    measure_effect,
    relax_threshold,
)
from timeloom.core.tuning.labelled_pairs import LabelledPairs, label_pairs_with_gold
from timeloom.core.tuning.selection import SelectionRules
from timeloom.core.tuning.verdict import SettingsScores, score_settings
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.tune.controls import Options
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.labelled_set import corpus_scores

_TUNED = ("constraints", "alpha", "gamma", "theta", "iterations")


@dataclass(frozen=True, eq=False)
class Material:
    dev: ScoredCorpus
    test: ScoredCorpus | None
    priors: Priors
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SelectionStudy:
    """The paper's selection. Its effects are those of the search's own trials."""

    tuning: tuning.Tuning
    test_effect: Effect | None
    curve: tuple[Point, ...]


@dataclass(frozen=True, eq=False)
class Study:
    found: Adaptation | SelectionStudy
    settings: Settings  # what to apply or save
    scores: dict[str, SettingsScores]  # of exactly those settings, on "Dev" and any "Test"
    measure: str
    material: Material
    options: Options


def run_study(corpus: Corpus, options: Options) -> Study:
    table, bundle = options.table, session.current_pipeline().bundle
    current = session.current_settings()
    if table:  # the sidebar's constraints are the bundle's, and say nothing of another model
        current = replace(current, constraints=(), scope=Scope.INPUT)
    material = remember(
        "tune.material",
        (corpus, table or bundle.fingerprint, options.own_priors),
        lambda: _imported(table, corpus) if table else _predicted(corpus, options.own_priors),
    )
    inputs = material, options.bias, None if table else tuning.pool_for(bundle, current)
    dev, test = remember("tune.pairs", inputs, lambda: _align(*inputs), keep=2)
    if options.bias:
        messages.warning(f"{options.bias.notice(dev.labels)} No figure below is a result.")
    found: Adaptation | SelectionStudy
    with st.spinner("Searching…"):
        if rules := options.rules:
            start = Settings(iterations=current.iterations)
            search = partial(_select, dev, test, material.priors, start, rules, options.consistent)
            found = selected = remember("tune.selection", (dev, options, start), search, keep=4)
            best, weights = selected.tuning.settings, None
        else:
            start = Settings(consistent=current.consistent)
            fit = partial(adapt, dev, material.priors, start)
            found = adapted = remember("tune.adaptation", (dev, start), fit, keep=4)
            best, weights = adapted.best.settings, adapted.weights
        tuned = _TUNED if best.constraints else _TUNED[:1]
        settings = replace(current, **{name: getattr(best, name) for name in tuned})
        if table or options.own_priors:
            settings = with_priors(settings, material.priors)
        sets = {name: pairs for name, pairs in (("Dev", dev), ("Test", test)) if pairs}
        scores = remember(
            "tune.scores",
            (found, current, settings),
            lambda: {
                name: score_settings(pairs, bundle.priors, current, settings, weights)
                for name, pairs in sets.items()
            },
        )
    return Study(
        found, settings, scores, tuning.measure_name([material.dev.corpus]), material, options
    )


def _select(
    dev: LabelledPairs,
    test: LabelledPairs | None,
    priors: Priors,
    start: Settings,
    rules: SelectionRules,
    consistent: bool,
) -> SelectionStudy:
    found = tuning.tune(dev, priors, start, rules, consistent=consistent)
    return SelectionStudy(
        found,
        measure_effect(test, priors, found.selection.best.settings) if test else None,
        relax_threshold(dev, test, priors, found.selection)
        if rules.method is Method.GREEDY
        else (),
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
