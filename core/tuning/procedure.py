"""Choose settings on labelled documents, for ``timeloom tune`` and the Tune page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from timeloom.core.bundle import Bundle, text_digest
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors, count_priors
from timeloom.core.constraints.settings import Method, Scope, Settings, Solver
from timeloom.core.corpora.corpus import ALL, Corpus
from timeloom.core.corpora.load import SAMPLES, load_corpus
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation.labelled_sets import open_corpus
from timeloom.core.files.messages import counted
from timeloom.core.metrics.labels import relabel
from timeloom.core.relations.algebra import VAGUE, LabelSet
from timeloom.core.score_tables.join import import_scores
from timeloom.core.score_tables.table import ScoreTable
from timeloom.core.tuning.analysis import Effect, measure_effect
from timeloom.core.tuning.labelled_pairs import LabelledPairs
from timeloom.core.tuning.selection import Selection, SelectionRules, select

_TEST_NAME = re.compile(r"(?i)(.*[._-])?test(ing)?(\.\w+)?")
_REFUSAL = "A score reached by tuning on test documents means nothing."


@dataclass(frozen=True)
class Tuning:
    """``settings`` are the base's, with the chosen constraints and α, γ and θ."""

    selection: Selection
    effect: Effect
    settings: Settings


def tune(
    dev: LabelledPairs,
    priors: Priors,
    base: Settings,
    rules: SelectionRules,
    *,
    consistent: bool = False,
) -> Tuning:
    """``consistent`` says how the trials are scored. The paper's are not made consistent."""
    trial = replace(base, solver=Solver.LAGRANGIAN, consistent=consistent)
    selection = select(dev, priors, trial, rules)
    best = selection.best.settings
    chosen = replace(best, solver=base.solver, consistent=base.consistent)
    return Tuning(selection, measure_effect(dev, priors, best), chosen)


def pool_for(bundle: Bundle, settings: Settings) -> PairPool | None:
    """Give the pool of the scope that the result will be used in.

    In scope ``reference`` a bundle with no pool still solves each document apart, so it gets an
    empty one.
    """
    if settings.scope is not Scope.REFERENCE:
        return None
    return bundle.pool or _empty_pool(len(bundle.labels.labels))


@cache
def _empty_pool(labels: int) -> PairPool:
    types = np.zeros(0, dtype=np.str_)
    return PairPool(types, types, np.zeros((0, labels)))


def default_method(labels: LabelSet) -> Method:
    """The paper's choice: greedy for news, and the two rules for clinical notes."""
    return Method.GREEDY if VAGUE in labels.labels else Method.STABLE


def open_tuning_set(name: str, split: str, labels: LabelSet) -> Corpus:
    """As ``open_corpus``, but never with a test document."""
    refuse_test(name, split)
    corpus = open_corpus(name, "dev" if split == ALL else split, labels)
    if split == ALL and corpus.split != ALL:
        raise TimeloomError(f"All of {name} includes its test split. {_REFUSAL} Use --split dev.")
    return corpus


def refuse_test(name: str, split: str) -> None:
    if split == "test":
        raise TimeloomError(
            f"Settings cannot be chosen on a test split. {_REFUSAL} Use --split dev."
        )
    if _TEST_NAME.fullmatch(Path(name).name):
        raise TimeloomError(f"{name} is named as a test set. {_REFUSAL} Give its dev set.")


def unseen(corpora: Sequence[Corpus], bundle: Bundle) -> tuple[list[Corpus], list[str]]:
    """Each document once, and none that the model was trained on. Also says what was left out."""
    met: set[str] = set()
    kept, notes = [], []
    for corpus in corpora:
        fresh = [document for document in corpus.documents if not bundle.trained_on(document)]
        if trained := len(corpus.documents) - len(fresh):
            notes.append(
                f"Left out {counted(trained, 'document')} of {corpus.name} that {bundle.name} was "
                "trained on."
            )
        documents = tuple(item for item in fresh if text_digest(item.text) not in met)
        met.update(text_digest(document.text) for document in documents)
        if documents:
            kept.append(replace(corpus, documents=documents))
    if not kept:
        raise TimeloomError(
            f"{bundle.name} was trained on every one of these documents, so its scores on them say "
            "nothing of new text. Use a dev split."
        )
    return kept, notes


def other_split(corpus: Corpus, split: str) -> Corpus | None:
    if corpus.split in (ALL, split) or corpus.name == SAMPLES:
        return None
    try:
        return load_corpus(corpus.name, split)
    except TimeloomError:
        return None


def hold_out(corpus: Corpus) -> tuple[Corpus, Corpus | None]:
    """The documents to tune on, and a test set: the corpus's own, or else every third document."""
    if test := other_split(corpus, "test"):
        return corpus, test
    held = corpus.documents[2::3]
    rest = tuple(item for place, item in enumerate(corpus.documents) if place % 3 != 2)
    return replace(corpus, documents=rest), replace(corpus, documents=held) if held else None


def imported_priors(table: ScoreTable, corpus: Corpus | None) -> tuple[Priors, str | None]:
    """Priors for another system's scores, never a bundle's, and a note of where they are from."""
    if corpus and (training := other_split(corpus, "train")):
        origin = f"the train split of {corpus.name}"
    elif "train" in table.splits:
        training, origin = (
            import_scores(table.part("train")).corpus,
            f"the train rows of {table.name}",
        )
    else:
        return Priors(), None
    return priors_of(training, table.labels), f"The priors are counted from {origin}."


def tuning_priors(table: ScoreTable, corpus: Corpus | None, dev: Corpus) -> tuple[Priors, str]:
    """As ``imported_priors``, but as a last resort from the labels that are tuned on."""
    priors, origin = imported_priors(table, corpus)
    if origin:
        return priors, origin
    return priors_of(dev, table.labels), (
        "There is no train split, so the priors are counted from the very labels that are tuned "
        "on. The gain will look larger than it is."
    )


def priors_of(corpus: Corpus, labels: LabelSet) -> Priors:
    def converted(document: Document) -> Document:
        mentions = tuple(replace(item, type=item.type.upper()) for item in document.mentions)
        return relabel(replace(document, mentions=mentions), corpus.labels, labels)

    return count_priors(map(converted, corpus.documents))


def measure_name(corpora: Sequence[Corpus]) -> str:
    """Against a model's labels, a score is no accuracy."""
    return "agreement" if any(corpus.model_labelled for corpus in corpora) else "F1"
