"""Open a labelled set, and score a system on it with and without constraints."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from timeloom.core.bundle import Bundle, text_digest
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import with_priors
from timeloom.core.constraints.report import Cause
from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.constraints.type_matching import matches
from timeloom.core.corpora.corpus import Corpus, Layer, ScoredCorpus, blind
from timeloom.core.corpora.load import SAMPLES, load_corpus
from timeloom.core.corpora.samples import samples
from timeloom.core.corpora.user_data import corpus_of
from timeloom.core.dating.event_date import date_of
from timeloom.core.decode import Decoded, decode_all
from timeloom.core.document import Document, Kind, node_type
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation.predictions import Prediction, SystemOutput
from timeloom.core.evaluation.scorecard import Scorecard, SystemScores
from timeloom.core.files.messages import counted
from timeloom.core.metrics.alignment import align_mentions
from timeloom.core.metrics.labels import common_labels, relabel
from timeloom.core.metrics.rule_baselines import RuleBaselines, fit_rules
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.scores import Scores


def open_corpus(name_or_path: str | Path, split: str | None, labels: LabelSet) -> Corpus:
    """As ``load_corpus``, but of the samples only those in the domain of a model's labels."""
    if name_or_path != SAMPLES:
        return check_labelled(load_corpus(name_or_path, split))
    domain = "clinical" if "OVERLAP" in labels.labels else "news"
    documents = [sample.document for sample in samples() if sample.model == domain]
    return replace(corpus_of(SAMPLES, documents), model_labelled=True)


def check_labelled(corpus: Corpus) -> Corpus:
    """Leave out documents with no annotation: on them every prediction would count as wrong."""
    kept = tuple(
        document
        for document in corpus.documents
        if document.mentions or document.extra.get("mentions_complete") is True
    )
    if not kept:
        raise TimeloomError(
            f"{corpus.name} has no annotation to score against. Give documents with marked events "
            "or times: TimeML, brat, i2b2, TDT, Timeloom's JSON, or a project."
        )
    left = len(corpus.documents) - len(kept)
    notes = [f"Left out {left:,} of the documents, which have no annotation."] * bool(left)
    return replace(corpus, documents=kept, notes=(*corpus.notes, *notes))


def training_rules(corpus: Corpus, labels: LabelSet) -> RuleBaselines | None:
    """The rule baselines, fitted on the corpus's training split if another split is scored."""
    linked = corpus.annotates(Layer.RELATIONS) and any(item.relations for item in corpus.documents)
    if corpus.split not in ("dev", "test") or not linked:
        return None
    try:
        training = load_corpus(corpus.name, "train")
    except TimeloomError:
        return None
    scored = {text_digest(document.text) for document in corpus.documents}
    apart = (item for item in training.documents if text_digest(item.text) not in scored)
    return fit_rules((relabel(item, training.labels, labels) for item in apart), labels)


def training_warning(corpus: Corpus, bundle: Bundle) -> str | None:
    seen = [document.id for document in corpus.documents if bundle.trained_on(document)]
    if not seen:
        return None
    names = ", ".join(seen[:3]) + (", …" if len(seen) > 3 else "")
    return (
        f"{bundle.name} was trained on {len(seen):,} of these {len(corpus.documents):,} documents "
        f"({names}), so its scores here are higher than on new text."
    )


def with_gold_types(scored: ScoredCorpus) -> ScoredCorpus:
    """Han et al. 2020, section 7.2: the constraints see gold's type for each event found."""

    def retype(scores: Scores, gold: Document) -> Scores:
        alignment = align_mentions(gold, scores.document)
        typed = tuple(
            replace(item, type=(alignment.mention(item.id) or item).type or item.type)
            for item in scores.document.mentions
        )
        return replace(scores, document=replace(scores.document, mentions=typed))

    return replace(scored, scores=list(map(retype, scored.scores, scored.corpus.documents)))


def baseline_settings(settings: Settings) -> Settings:
    """No constraint and no consistency, so that every pair takes its highest-scoring label."""
    return Settings(
        consistent=False, tree_decoder=settings.tree_decoder, day_first=settings.day_first
    )


def for_table(settings: Settings, labels: LabelSet, priors: Priors) -> tuple[Settings, str | None]:
    """Keep the constraints that imported scores have a label and a prior for. Say what is lost."""
    written = with_priors(settings, priors).constraints
    usable = [item for item in written if item.relation in labels.labels and item.prior is not None]
    lost = len(settings.constraints) - len(usable)
    note = f"Left out {counted(lost, 'constraint')} for which the table has no label or no prior."
    return replace(settings, constraints=tuple(usable)), note if lost else None


def run_system(
    name: str,
    scored: ScoredCorpus,
    settings: Settings,
    *,
    timeline: bool = True,
) -> tuple[SystemOutput, list[str]]:
    """Decode a whole set, so that scope ``input`` pools it. Also returns the decoder's warnings."""
    collection, bundle = scored.scores, scored.bundle
    unseen = [
        replace(item, document=blind(item.document, scored.gold_mentions)) for item in collection
    ]
    decoded = decode_all(unseen, bundle, settings, timeline=timeline and bundle is not None)
    predictions = [
        Prediction(item.document, scores.starts, _causes(item, settings))
        for item, scores in zip(decoded, collection, strict=True)
    ]
    warnings = [warning for item in decoded for warning in item.report.warnings]
    system = SystemOutput(name, scored.labels, predictions, pairs_only=bundle is None)
    return system, list(dict.fromkeys(warnings))


def needs_timeline(corpus: Corpus) -> bool:
    """Whether the corpus has anything to score that only the timeline's rows say."""
    dated = any(date_of(event) for document in corpus.documents for event in document.events)
    return dated or corpus.annotates(Layer.ORDER) or corpus.annotates(Layer.ASSERTION)


def _causes(decoded: Decoded, settings: Settings) -> dict[tuple[str, str], str]:
    """The constraint on each pair's types, or consistency where that changed the label."""
    document = decoded.document
    causes = {}
    for link in document.relations:
        types = node_type(document, link.source), node_type(document, link.target)
        causes[link.source, link.target] = _constraints_on(types, settings.constraints)
    for edge in document.tree:
        types = node_type(document, edge.child), node_type(document, edge.parent)
        causes[edge.child, ""] = _constraints_on(types, settings.tree_constraints)
    for change in decoded.report.changes:
        if change.cause is Cause.CONSISTENCY:
            causes[change.source, change.target] = "Consistency"
    return {pair: cause for pair, cause in causes.items() if cause}


@lru_cache(maxsize=1024)
def _constraints_on(types: tuple[str, str], constraints: tuple[Constraint, ...]) -> str:
    labels = defaultdict(list)
    for item in constraints:
        if all(map(matches, item.triplet, types)):
            labels[item.triplet[:2]].append(item.relation)
    return "; ".join(", ".join([*named, " and ".join(names)]) for named, names in labels.items())


def evaluate(
    scored: ScoredCorpus, settings: Settings, rules: RuleBaselines | None
) -> tuple[Scorecard, list[str]]:
    """The baseline beside the constrained system, and the decoder's warnings."""
    corpus, gold_mentions = scored.corpus, scored.gold_mentions
    labels = common_labels(corpus.labels, scored.labels)
    baseline, _ = run_system("baseline", scored, baseline_settings(settings))
    constrained, warnings = run_system("constrained", scored, settings)
    results = [
        SystemScores(corpus, item, labels, gold_mentions, rules) for item in (baseline, constrained)
    ]
    if settings.constraints and not gold_mentions and results[1].compares_types(Kind.EVENT):
        oracle, _ = run_system("gold types", with_gold_types(scored), settings, timeline=False)
        results[1] = replace(results[1], on_gold_types=oracle)
    return Scorecard(results), warnings
