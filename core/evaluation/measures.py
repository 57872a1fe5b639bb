"""Measure one document's mentions, relations and tree, as far as its annotation allows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from timeloom.core.corpora.corpus import Layer
from timeloom.core.document import Kind, Relation
from timeloom.core.evaluation.predictions import AlignedDocument
from timeloom.core.metrics import mentions, trees
from timeloom.core.metrics.alignment import Match, PairKind, align_pairs, pairs_by_kind
from timeloom.core.metrics.awareness import awareness_counts, pair_awareness
from timeloom.core.metrics.counts import Counts
from timeloom.core.metrics.labels import relabel
from timeloom.core.metrics.relations import Vague, label_counts, order_counts, relation_counts
from timeloom.core.metrics.rule_baselines import RuleBaselines, rule_counts
from timeloom.core.metrics.timeline import timeline_counts
from timeloom.core.relations.algebra import CLINICAL, MATRES, VAGUE
from timeloom.core.relations.closure import Link

_AGREEMENT = {"accuracy": "agreement", "right": "agreeing", "wrong": "differing"}


class Section(StrEnum):
    DATES = "Dates of events"
    CAUTION = "Caution in dating"
    ASSERTION = "Negated and hypothetical events"
    EVENTS = "Events"
    TIMES = "Times"
    RELATIONS = "Relations between events"
    LABELS = "Relations by label"
    OTHER_RELATIONS = "Relations with times"
    STARTS = "Start order"
    TREE = "Tree"
    TIMELINE = "Timeline"
    CHRONOLOGY = "Chronology"


class Form(StrEnum):
    F1 = "f1"
    MACRO = "macro"  # the mean of the documents' F1
    SHARE = "share"
    ERROR = "error"  # lower is better


@dataclass(frozen=True)
class Measure:
    """``key`` is its name in JSON. ``title`` may say "accuracy" and "right": see ``worded``."""

    key: str
    section: Section
    title: str
    form: Form = Form.F1

    def worded(self, model_labelled: bool) -> str:
        return worded(self.title, model_labelled)


def worded(title: str, model_labelled: bool) -> str:
    """Labels that a model wrote are no truth, so a score on them is only an agreement."""
    if not model_labelled:
        return title
    return re.sub(r"\w+", lambda word: _AGREEMENT.get(word[0], word[0]), title)


@dataclass(frozen=True)
class Entry:
    """``verdicts`` says which items are right, where McNemar's test applies."""

    measure: Measure
    counts: Counts
    verdicts: Mapping[object, bool] | None = None


def measure_document(
    marked: AlignedDocument, rules: RuleBaselines | None, gold_mentions: bool
) -> Iterator[Entry]:
    if gold_mentions:
        yield from _values(marked, "Value, on the given spans")
    elif trees.mentions_complete(marked.gold) or marked.annotated:
        yield from _spans(marked)
        if not trees.main_events_only(marked.gold):
            yield from _values(marked, "Span and value")
    links = marked.corpus.annotates(Layer.RELATIONS)
    if links and marked.gold.relations:
        yield from _relations(marked, rules)
        yield from _starts(marked) if marked.labels.name == MATRES.name else _closure(marked)
    if marked.gold.tree:
        yield from _tree(marked)
    if links and "timeline" in marked.predicted.extra:
        yield from _timeline(marked)


def _spans(marked: AlignedDocument) -> Iterator[Entry]:
    gold, predicted = marked.mentions.gold, marked.mentions.predicted
    nodes_only = trees.main_events_only(gold)
    # The tree corpora mark only the times that a tree needs, so they cannot judge a tagger's.
    kinds = {Kind.EVENT: Section.EVENTS} | ({} if nodes_only else {Kind.TIME: Section.TIMES})
    for kind, section in kinds.items():
        name, what = ("main_events", "Main events") if nodes_only else (f"{kind}s", "Span")
        found = mentions.span_counts(gold, predicted, kind)
        yield Entry(Measure(f"{name}.span", section, f"{what}, by overlap"), found)
        strict = mentions.span_counts(gold, predicted, kind, Match.STRICT)
        yield Entry(Measure(f"{name}.strict", section, f"{what}, strict"), strict)
        if not nodes_only:
            typed = mentions.type_counts(gold, predicted, kind)
            yield Entry(Measure(f"{name}.type", section, "Span and type"), typed)
            title = "Type accuracy on spans found"
            measure = Measure(f"{name}.type_of_found", section, title, Form.SHARE)
            yield Entry(measure, Counts.share(typed.correct, found.correct))


def _values(marked: AlignedDocument, title: str) -> Iterator[Entry]:
    counts = mentions.value_counts(marked.mentions.gold, marked.mentions.predicted)
    yield Entry(Measure("times.value", Section.TIMES, title), counts)


def _relations(marked: AlignedDocument, rules: RuleBaselines | None) -> Iterator[Entry]:
    groups = pairs_by_kind(marked.pairs)
    pairs = groups[PairKind.EVENT_EVENT]
    labelled = [pair for pair in pairs if pair.gold is not None]
    has_vague = VAGUE in marked.corpus.labels.labels
    rows = [("relations", "Micro, VAGUE as a label" if has_vague else "Micro", pairs)]
    if marked.corpus.dense:
        rows.append(("relations.labelled", "Micro, labelled pairs only", labelled))
    for key, title, chosen in rows:
        verdicts: dict[object, bool] = {pair.key: pair.right for pair in chosen}
        yield Entry(Measure(key, Section.RELATIONS, title), relation_counts(chosen), verdicts)
    if VAGUE in marked.labels.labels:
        titles = {Vague.ABSTAIN: "VAGUE as no relation", Vague.DROPPED: "gold VAGUE dropped"}
        for vague, title in titles.items():
            measure = Measure(f"relations.vague_{vague}", Section.RELATIONS, f"Micro, {title}")
            yield Entry(measure, relation_counts(pairs, vague))
    if rules:
        majority, ordered = rule_counts(rules, pairs, marked.sentences)
        title = f"Rule: majority label, {rules.majority}"
        yield Entry(Measure("rules.majority", Section.RELATIONS, title), majority)
        yield Entry(Measure("rules.text_order", Section.RELATIONS, "Rule: text order"), ordered)
    for label, counts in label_counts(pairs, marked.labels).items():
        yield Entry(Measure(f"labels.{label}", Section.LABELS, label), counts)
    for kind, title in ((PairKind.EVENT_TIME, "a time"), (PairKind.EVENT_DCT, "the date")):
        key = f"relations.{kind.name.lower()}"
        measure = Measure(key, Section.OTHER_RELATIONS, f"An event and {title}")
        verdicts = {pair.key: pair.right for pair in groups[kind]}
        yield Entry(measure, relation_counts(groups[kind]), verdicts)


def _closure(marked: AlignedDocument) -> Iterator[Entry]:
    labelled = [pair for pair in marked.pairs if pair.gold and pair.kind is PairKind.EVENT_EVENT]
    measure = Measure("awareness.labelled", Section.RELATIONS, "By closure, labelled pairs only")
    yield Entry(measure, pair_awareness(labelled, marked.labels))
    # TimeML's finer labels keep their meaning here, unless the other side cannot tell them apart.
    exact = marked.labels.name != CLINICAL.name
    gold_labels, own = (marked.corpus.labels, marked.own_labels) if exact else (marked.labels,) * 2
    node = marked.alignment.node
    gold = relabel(marked.gold, marked.corpus.labels, gold_labels).relations
    found = relabel(marked.predicted, marked.own_labels, own).relations
    counts = awareness_counts(
        (Link(link.source, link.label, link.target) for link in gold),
        (Link(node(link.source), link.label, node(link.target)) for link in found),
        gold_labels,
        own,
    )
    yield Entry(Measure("awareness", Section.OTHER_RELATIONS, "By closure, all links"), counts)


def _starts(marked: AlignedDocument) -> Iterator[Entry]:
    order = order_counts(marked.pairs)
    committed, right = (
        Measure(f"matres.{key}", Section.STARTS, title, Form.SHARE)
        for key, title in (
            ("committed", "BEFORE and AFTER pairs given an order"),
            ("right", "Of those, right"),
        )
    )
    yield Entry(committed, Counts.share(order.predicted, order.gold))
    yield Entry(right, Counts.share(order.correct, order.predicted))
    if (starts := marked.prediction.starts) is not None:
        links = tuple(
            Relation(source, target, starts.labels.labels[best])
            for (source, target), best in zip(
                starts.pairs, starts.probabilities.argmax(axis=1), strict=True
            )
        )
        predicted = replace(marked.predicted, relations=links)
        pairs = align_pairs(marked.gold, predicted, MATRES, dense=False, alignment=marked.alignment)
        title = "Start-order head, VAGUE as no relation"
        measure = Measure("matres.starts", Section.STARTS, title)
        yield Entry(measure, relation_counts(pairs, Vague.ABSTAIN))


def _tree(marked: AlignedDocument) -> Iterator[Entry]:
    gold, predicted = marked.gold, marked.predicted
    for labelled, name in ((True, "labelled"), (False, "unlabelled")):
        verdicts: dict[object, bool] = {edge.key: edge.right(labelled) for edge in marked.edges}
        for dct_edge in (False, True):
            key = f"tree.{name}{'_with_dct' * dct_edge}"
            title = name.title() + ", with DCT-ROOT" * dct_edge
            counts = trees.tree_counts(gold, predicted, labelled=labelled, dct_edge=dct_edge)
            yield Entry(Measure(key, Section.TREE, title), counts, None if dct_edge else verdicts)
            yield Entry(
                Measure(f"{key}_macro", Section.TREE, f"{title}, macro", Form.MACRO), counts
            )
    measure = Measure("tree.entailed", Section.TREE, "By entailment")
    yield Entry(measure, trees.entailment_counts(gold, predicted))
    for kind, counts in trees.parent_counts(marked.edges).items():
        measure = Measure(f"tree.parent_{kind.lower()}", Section.TREE, f"Labelled, parent {kind}")
        yield Entry(measure, counts)


def _timeline(marked: AlignedDocument) -> Iterator[Entry]:
    counts = timeline_counts(marked.gold, marked.predicted, marked.corpus.labels)
    for key, title, part, whole in (
        ("ordered", "Definite pairs given an order", counts.ordered, counts.pairs),
        ("right", "Of those, right", counts.right, counts.ordered),
        ("vague_ordered", "VAGUE pairs given an order", counts.vague_ordered, counts.vague),
    ):
        measure = Measure(f"timeline.{key}", Section.TIMELINE, title, Form.SHARE)
        yield Entry(measure, Counts.share(part, whole))
