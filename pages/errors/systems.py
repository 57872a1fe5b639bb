"""Choose the two systems, and run them on the labelled set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.bundle import available_bundles
from timeloom.core.constraints.settings import Scope, Settings
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.evaluation import labelled_sets as evaluation
from timeloom.core.evaluation.reports import describe_settings, set_name
from timeloom.core.evaluation.scorecard import Scorecard, SystemScores
from timeloom.core.metrics.labels import common_labels
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.tuning.procedure import imported_priors
from timeloom.pages.errors.imported import ImportedTable, pick_tables
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled
from timeloom.pages.widgets.labelled_set import corpus_scores

_RAW, _GIVEN = "Raw text", "Given mentions"


@dataclass(frozen=True)
class Choice:
    model: str | None  # None for imported scores
    constrained: bool

    def __str__(self) -> str:
        kind = "constrained" if self.constrained else "baseline"
        return f"{self.model or 'imported scores'}, {kind}"


@dataclass(frozen=True, eq=False)
class _Contender:
    name: str
    settings: Settings
    scored: ScoredCorpus
    notes: Sequence[str] = ()


def pick_systems(columns: Sequence[DeltaGenerator]) -> tuple[list[Choice], bool]:
    """The two systems, and whether they start from the annotation's mentions."""
    model = session.current_model()
    options = [Choice(name, on) for name in [*available_bundles(), None] for on in (False, True)]
    by_name = {str(option): option for option in options}
    choices = []
    for side, letter in enumerate("ab"):
        # A change of model in the sidebar starts again from that model's two systems.
        key, usual = f"errors.system.{side}.{model}", str(Choice(model, bool(side)))
        linked = None if st.session_state.get("errors.linked") else st.query_params.get(letter)
        st.session_state.setdefault(key, linked if linked in by_name else usual)
        name = columns[side].selectbox(
            f"System {letter.upper()}",
            list(by_name),
            key=key,
            persist_state="session",
            help="A **baseline** gives each pair its highest-scoring label. **Constrained** "
            "follows the sidebar for the sidebar's model, and its own defaults for another.",
        )
        session.write_place(**{letter: None if name == usual else name})
        choices.append(by_name[name])
    st.session_state["errors.linked"] = True
    given = st.query_params.get("mentions") == "gold"
    wanted = st.session_state.setdefault("errors.start", _GIVEN if given else _RAW)
    session.write_place(mentions="gold" if wanted == _GIVEN else None)
    raw = all(item.model for item in choices)
    start = wanted if raw else _GIVEN
    columns[2].selectbox(
        "Starting from",
        [_RAW, _GIVEN],
        disabled=not raw,
        help="From raw text, a missed event costs its pairs. Imported scores bring their "
        "own mentions.",
        **controlled(
            "errors.shown_start", start, partial(st.session_state.__setitem__, "errors.start")
        ),
    )
    return choices, start == _GIVEN


def study(
    corpus: Corpus | None, choices: Sequence[Choice], gold_mentions: bool
) -> tuple[Scorecard, dict[str, str]] | None:
    """The scorecard and the settings behind it, or None while a file is awaited."""
    tables: Sequence[ImportedTable] = ()
    if not all(choice.model for choice in choices) and not (tables := pick_tables(corpus)):
        return None
    if tables and tables[0].corpus is None:
        corpus = tables[0].scored.corpus
        if any(choice.model for choice in choices):
            messages.info(
                "A table has no text for a model to read, so both systems use its scores."
            )
        choices = [replace(choice, model=None) for choice in choices]
    if corpus is None:
        return None
    first, second = (
        _modelled(corpus, choice, choice.model, gold_mentions)
        if choice.model
        else _imported(tables[side], choice)
        for side, choice in enumerate(choices)
    )
    own = [run.scored.labels for run in (first, second)]
    labels = common_labels(corpus.labels, *own)
    (one, warned), (other, more) = (
        _result(corpus, run, labels, gold_mentions) for run in (first, second)
    )
    bundles = [run.scored.bundle for run in (first, second) if run.scored.bundle]
    seen = [evaluation.training_warning(corpus, bundle) for bundle in bundles]
    warnings = [*seen, *(bundle.notice for bundle in bundles), *warned, *more]
    for warning in dict.fromkeys(filter(None, warnings)):
        messages.warning(warning)
    notes = list(dict.fromkeys([*corpus.notes, *first.notes, *second.notes]))
    if corpus.model_labelled:
        notes.append("Scores measure agreement with a model's labels: either side may be at fault.")
    if corpus.split == "test":
        notes.append("This is a test split: settings chosen here will score too well on it.")
    messages.caption(" ".join([f"{set_name(corpus)}.", *notes]))
    settings = {"Set": set_name(corpus), "From": (_GIVEN if gold_mentions else _RAW).lower()}
    for side, run in zip("AB", (first, second), strict=True):
        version = f" (bundle {run.scored.bundle.fingerprint})" if run.scored.bundle else ""
        settings[side] = f"{run.name}{version}, {describe_settings(run.settings)}"
    if any(seen):
        settings["Warning"] = " ".join(dict.fromkeys(filter(None, seen)))
    return remember("card", (one, other), lambda: Scorecard((one, other))), settings


def _imported(imported: ImportedTable, choice: Choice) -> _Contender:
    table, settings, notes = imported.table, session.current_settings(), imported.scored.notes
    if not choice.constrained:
        settings = evaluation.baseline_settings(settings)
    elif settings.constraints:
        find = partial(imported_priors, table, imported.corpus)
        priors, origin = remember("priors", (imported,), find, keep=2)
        settings, left_out = evaluation.for_table(settings, table.labels, priors)
        notes = (*notes, *filter(None, [origin, left_out]))
    name = str(replace(choice, model=table.name))
    settings = replace(settings, scope=Scope.INPUT, tree_constraints=())
    return _Contender(name, settings, imported.scored, notes)


def _modelled(corpus: Corpus, choice: Choice, model: str, gold_mentions: bool) -> _Contender:
    settings = session.current_settings()
    pipeline = session.pipeline_for(model)
    if model != session.current_model():
        settings = pipeline.bundle.settings
    scored = corpus_scores(corpus, pipeline, gold_mentions=gold_mentions)
    chosen = settings if choice.constrained else evaluation.baseline_settings(settings)
    return _Contender(str(choice), chosen, scored)


def _result(
    corpus: Corpus, run: _Contender, labels: LabelSet, gold_mentions: bool
) -> tuple[SystemScores, list[str]]:
    def make() -> tuple[SystemScores, list[str]]:
        with st.spinner("Scoring…"):
            system, warnings = evaluation.run_system(
                run.name, run.scored, run.settings, timeline=evaluation.needs_timeline(corpus)
            )
            fit = partial(evaluation.training_rules, corpus, labels)
            rules = remember("rules", (corpus, labels), fit)
            return SystemScores(corpus, system, labels, gold_mentions, rules), warnings

    key = corpus, run.name, run.scored.scores, run.settings, labels, gold_mentions
    return remember("results", key, make, keep=3)
