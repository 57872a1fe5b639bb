"""Decode scores into a finished document, under given settings. No model runs here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from timeloom.core.assertion import decide_assertions
from timeloom.core.bundle import Bundle
from timeloom.core.clean_view import clean_view
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.inference import (
    JointProblem,
    LabelledRelations,
    fit_multipliers,
    infer,
    infer_with,
)
from timeloom.core.constraints.pair_rows import pair_rows
from timeloom.core.constraints.pool import PairPool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import Report
from timeloom.core.constraints.settings import Scope, Settings
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.dating.choose import date_events
from timeloom.core.dating.references import resolve_in_scene
from timeloom.core.document import Document, Relation
from timeloom.core.relations.algebra import NEWS, LabelSet
from timeloom.core.scores import Scores
from timeloom.core.timeline.build import build_timeline, with_timeline
from timeloom.core.timeline.timeline import Timeline
from timeloom.core.trees.decode import TreeReport, TreeResult, decode_trees
from timeloom.core.trees.derive import derive_tree


@dataclass(frozen=True, eq=False)
class Decoded:
    document: Document
    report: Report
    tree_report: TreeReport | None  # None if the tree was derived from the relations


def decode(
    scores: Scores,
    bundle: Bundle | None,
    settings: Settings,
    *,
    timeline: bool = True,
    bias: Bias | None = None,
    fitted: Report | None = None,
) -> Decoded:
    """With no bundle there is no pool, and a constraint needs a prior of its own.

    Any links that ``scores.document`` holds are pins: they are kept, and the others must agree.
    ``fitted`` is ``fit_collection``'s result, for a document of a collection too large to hold.
    """
    if fitted and scores.pairs:
        labelled = infer_with(
            pair_rows(scores.document, scores.pairs, scores.document.relations, None), fitted
        )
    else:
        (labelled,) = label_pairs([scores], bundle, settings, bias)
    (tree,) = _parse([scores], bundle, settings)
    return _finish(scores, bundle, settings, labelled, tree, timeline)


def decode_all(
    collection: Sequence[Scores],
    bundle: Bundle | None,
    settings: Settings,
    *,
    timeline: bool = True,
    bias: Bias | None = None,
) -> list[Decoded]:
    """Scope ``input`` solves the documents together, and ``reference`` each with the pool."""
    labelled = label_pairs(collection, bundle, settings, bias)
    trees = _parse(collection, bundle, settings)
    return [
        _finish(scores, bundle, settings, pairs, tree, timeline)
        for scores, pairs, tree in zip(collection, labelled, trees, strict=True)
    ]


class Redecoder:
    """Decode one text under one setting after another, doing again only what a change touches.

    Each result equals ``decode``'s with no timeline.
    """

    def __init__(self, scores: Scores, bundle: Bundle, bias: Bias | None = None) -> None:
        self.scores, self.bundle, self.bias = scores, bundle, bias
        self._problems: dict[bool, JointProblem] = {}  # by whether the pool is in it
        self._parsed: tuple[object, TreeResult | None] | None = None
        self._timeline: Timeline | None = None

    def decode(self, settings: Settings) -> Decoded:
        labelled, tree = self._label(settings), self._parse(settings)
        return _finish(self.scores, self.bundle, settings, labelled, tree, False)

    def add_timeline(self, decoded: Decoded) -> Decoded:
        """Give a result its timeline, without the rows that only a file needs."""

        def claims(item: Document) -> object:
            return item.mentions, item.tree, [link.label for link in item.relations]

        document, last = decoded.document, self._timeline
        if last is None or claims(last.document) != claims(document):
            self._timeline = last = build_timeline(document, self.scores.starts, earlier=last)
        return replace(decoded, document=replace(document, known_timeline=last))

    def _label(self, settings: Settings) -> LabelledRelations:
        document, pairs, bundle = self.scores.document, self.scores.pairs, self.bundle
        if pairs is None:
            return _nothing_labelled(settings)
        _check(settings, pairs.labels, bundle, sorted({event.type for event in document.events}))
        scope = settings.scope if bundle.pool else Scope.INPUT
        pooled = scope is Scope.REFERENCE and bool(settings.constraints)
        if pooled not in self._problems:
            layout = pair_rows(document, pairs, document.relations, self.bias)
            pool = bundle.pool if pooled else None
            self._problems[pooled] = JointProblem([layout], pool, self.bias)
        return self._problems[pooled].label(bundle.priors, settings, scope)[0]

    def _parse(self, settings: Settings) -> TreeResult | None:
        inputs = settings if settings.tree_constraints else settings.tree_decoder
        if self._parsed is None or self._parsed[0] != inputs:
            self._parsed = inputs, _parse([self.scores], self.bundle, settings)[0]
        return self._parsed[1]


def fit_collection(table: PairPool, bundle: Bundle, settings: Settings) -> Report:
    """Scope ``input`` in two steps: Algorithm 1 on a collection's pooled pairs, then ``decode``.

    The labels equal ``decode_all``'s with the Lagrangian solver. An exact one cannot be split.
    """
    _check(settings, bundle.labels, bundle, np.unique(table.source_types).tolist())
    return fit_multipliers(table, bundle.labels, bundle.priors, settings)


def resolve(scores: Scores, settings: Settings) -> Document:
    """Add what no constraint affects: negation, time values and dates. The result is kept."""
    options = settings.time_options
    if options not in scores.resolved:
        view = clean_view(scores.document)
        document = resolve_in_scene(decide_assertions(view.document), scores.dates or (), *options)
        if scores.dates:
            document = date_events(document, scores.dates, scores.date_calibration)
        scores.resolved[options] = view.restore(document)
    return scores.resolved[options]


def unconstrained(settings: Settings) -> Settings:
    """The settings of the baseline, in which every pair takes its highest-scoring label."""
    return replace(settings, constraints=(), tree_constraints=(), consistent=False)


def label_pairs(
    collection: Sequence[Scores],
    bundle: Bundle | None,
    settings: Settings,
    bias: Bias | None = None,
) -> list[LabelledRelations]:
    """The relations alone, without times, trees or timelines."""
    layouts = {
        number: pair_rows(scores.document, scores.pairs, scores.document.relations, bias)
        for number, scores in enumerate(collection)
        if scores.pairs is not None
    }
    found: dict[int, LabelledRelations] = {}
    if layouts:
        labels = next(iter(layouts.values())).labels
        types = {event.type for layout in layouts.values() for event in layout.document.events}
        _check(settings, labels, bundle, sorted(types))
        priors = bundle.priors if bundle else Priors()
        pool = bundle.pool if bundle and settings.scope is Scope.REFERENCE else None
        for numbers in _batches(list(layouts), bundle, settings):
            batch = [layouts[number] for number in numbers]
            found.update(zip(numbers, infer(batch, priors, pool, settings, bias), strict=True))
    nothing = _nothing_labelled(settings)
    return [found.get(number, nothing) for number in range(len(collection))]


def _nothing_labelled(settings: Settings) -> LabelledRelations:
    report = Report(settings.solver, settings.scope, settings.theta, settings.consistent)
    return LabelledRelations((), report)


def _batches(numbers: list[int], bundle: Bundle | None, settings: Settings) -> list[list[int]]:
    """The documents that are solved together."""
    if bundle and settings.scope is Scope.REFERENCE:
        return [[number] for number in numbers]
    return [numbers] if numbers else []


def _check(
    settings: Settings, labels: LabelSet, bundle: Bundle | None, types: Sequence[str]
) -> None:
    vocabulary = Vocabulary(labels.labels, bundle.vocabulary(types).types if bundle else ())
    for constraint in settings.constraints:
        vocabulary.check(constraint)


def _parse(
    collection: Sequence[Scores], bundle: Bundle | None, settings: Settings
) -> list[TreeResult | None]:
    numbers = [number for number, scores in enumerate(collection) if scores.tree is not None]
    priors = bundle.tree_priors if bundle else Priors()
    pool = bundle.tree_pool if bundle and settings.tree_constraints else None
    found: dict[int, TreeResult] = {}
    for batch in _batches(numbers, bundle, settings):
        parsed = [collection[n] for n in batch]
        pinned = [scores.document.tree for scores in parsed]
        found.update(zip(batch, decode_trees(parsed, settings, priors, pool, pinned), strict=True))
    return [found.get(number) for number in range(len(collection))]


def _finish(
    scores: Scores,
    bundle: Bundle | None,
    settings: Settings,
    labelled: LabelledRelations,
    tree: TreeResult | None,
    wants_timeline: bool,
) -> Decoded:
    labels = scores.pairs.labels if scores.pairs else bundle.labels if bundle else NEWS
    report = labelled.report
    document = resolve(scores, settings)
    notes = [*document.notes, *_remarks(document, report, labels)]
    if tree and not tree.report.converged:
        notes.append("The tree constraints did not converge.")
    document = replace(
        document,
        relations=labelled.relations + _unscored_pins(scores),
        label_set=labels,
        tree=tuple(tree.edges) if tree else (),
        notes=tuple(dict.fromkeys(notes)),
        extra={**document.extra, **({"inference": report.to_dict()} if scores.pairs else {})},
    )
    if tree is None:
        document = replace(document, tree=derive_tree(document, labels, scores.document.tree))
    tree_report = tree.report if tree else None
    if wants_timeline:
        document = with_timeline(document, build_timeline(document, scores.starts))
    return Decoded(document, report, tree_report)


def _unscored_pins(scores: Scores) -> tuple[Relation, ...]:
    """Find the pins on pairs that the model did not score, such as two distant events."""
    pins = scores.document.relations
    scored = set(scores.pairs.pairs) if pins and scores.pairs else set()
    return tuple(
        pin
        for pin in pins
        if scored.isdisjoint({(pin.source, pin.target), (pin.target, pin.source)})
    )


def _remarks(document: Document, report: Report, labels: LabelSet) -> list[str]:
    if not document.text.strip():
        return ["The text is empty, so there is nothing to put in order."]
    if not document.events:
        return ["No events were found in the text, so there is nothing to put in order."]
    return [*([report.bias.notice(labels)] if report.bias else []), *report.warnings]
