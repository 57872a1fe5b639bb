"""Set systems side by side on one labelled set: scores, intervals and differences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from timeloom.core.corpora.corpus import Corpus, Layer
from timeloom.core.document import Kind
from timeloom.core.evaluation.chronology_measures import measure_chronologies
from timeloom.core.evaluation.date_measures import date_confidences, measure_rows
from timeloom.core.evaluation.measures import Entry, Form, Measure, Section, measure_document
from timeloom.core.evaluation.predictions import AlignedDocument, SystemOutput, mark
from timeloom.core.metrics.alignment import PairKind, pair_kind, pairs_by_kind
from timeloom.core.metrics.calibration import calibration_error, pair_outcomes
from timeloom.core.metrics.counts import Counts, macro_f1, total
from timeloom.core.metrics.relations import relation_counts
from timeloom.core.metrics.rule_baselines import RuleBaselines
from timeloom.core.metrics.significance import (
    Discordance,
    Interval,
    bootstrap,
    bootstrap_difference,
    discordance,
)
from timeloom.core.relations.algebra import LabelSet

_CALIBRATION = "Expected calibration error"
_LAYERS = {Section.EVENTS: Layer.EVENTS, Section.TIMES: Layer.TIMES}
_FROM_ROWS = (Section.DATES, Section.CAUTION, Section.ASSERTION)
_PAIR_KINDS = {
    "relations.event_time": PairKind.EVENT_TIME,
    "relations.event_dct": PairKind.EVENT_DCT,
}
_GOLD_TYPES = Measure("relations.gold_types", Section.RELATIONS, "Micro, constraints on gold types")


@dataclass(frozen=True)
class Score:
    """``value`` runs from 0 to 1."""

    value: float
    counts: Counts | None = None
    interval: Interval | None = None


@dataclass(frozen=True, eq=False)
class SystemScores:
    """One system's scores. ``labels`` is the scheme that it shares with gold and its rivals.

    ``on_gold_types`` is the same system with its constraints reading gold's event types.
    """

    corpus: Corpus
    system: SystemOutput
    labels: LabelSet
    gold_mentions: bool
    rules: RuleBaselines | None = None
    on_gold_types: SystemOutput | None = None

    @cached_property
    def marked(self) -> list[AlignedDocument]:
        return mark(self.corpus, self.system, self.labels)

    @cached_property
    def entries(self) -> dict[Measure, list[Entry]]:
        """For each measure that applies, one entry a document."""
        found: dict[Measure, dict[int, Entry]] = defaultdict(dict)
        for number, marked in enumerate(self.marked):
            for entry in chain(
                measure_document(marked, self.rules, self.gold_mentions),
                measure_rows(marked, self.gold_mentions) if self._has_rows else (),
            ):
                found[entry.measure][number] = entry
        for number, entry in measure_chronologies(self.marked):
            found[entry.measure][number] = entry
        if self.on_gold_types:
            for number, marked in enumerate(mark(self.corpus, self.on_gold_types, self.labels)):
                pairs = pairs_by_kind(marked.pairs)[PairKind.EVENT_EVENT]
                found[_GOLD_TYPES][number] = Entry(_GOLD_TYPES, relation_counts(pairs))
        documents = range(len(self.marked))
        return {
            measure: [entries.get(number) or Entry(measure, Counts()) for number in documents]
            for measure, entries in found.items()
            if self._applies(measure) and any(entry.counts.gold for entry in entries.values())
        }

    @cached_property
    def scores(self) -> dict[Measure, Score]:
        scores = {}
        for measure, entries in self.entries.items():
            parts, macro = [entry.counts for entry in entries], measure.form is Form.MACRO
            value = macro_f1(parts) if macro else total(parts).f1
            scores[measure] = Score(value, total(parts), bootstrap(parts, macro=macro))
        pairs = (p for item in self.marked for p in item.pairs if p.kind is PairKind.EVENT_EVENT)
        edges = [
            (edge.predicted.confidence, edge.right())
            for item in self.marked
            for edge in item.edges
            if edge.gold and edge.predicted and edge.predicted.confidence is not None
        ]
        for key, section, outcomes in (
            ("relations", Section.RELATIONS, pair_outcomes(pairs)),
            ("tree", Section.TREE, edges),
            ("dates", Section.CAUTION, [o for m in self.marked for o in date_confidences(m)]),
        ):
            if self.attempts(section) and (error := calibration_error(outcomes)) is not None:
                scores[Measure(f"{key}.calibration", section, _CALIBRATION, Form.ERROR)] = Score(
                    error
                )
        return scores

    def attempts(self, section: Section) -> bool:
        """Whether the system does this task at all. A parser is not marked down for pairs."""
        documents = [item.predicted for item in self.marked]
        if self.system.pairs_only and section in (Section.TIMES, Section.TREE):
            return False
        if section is Section.CHRONOLOGY:
            return not self.system.pairs_only
        if section in _FROM_ROWS:
            return self._has_rows
        if section is Section.EVENTS:
            return True
        if section is Section.TIMES:
            return any(document.times for document in documents)
        if section is Section.TREE:
            return any(document.tree for document in documents)
        return section is Section.TIMELINE or any(document.relations for document in documents)

    @cached_property
    def pair_kinds(self) -> set[PairKind]:
        """The kinds of pair that the system labels."""
        return {
            pair_kind(*map(item.predicted.by_id.get, (link.source, link.target)))
            for item in self.marked
            for link in item.predicted.relations
        }

    @cached_property
    def _has_rows(self) -> bool:
        """With given mentions but no given times, the timeline has nothing to date events by."""
        timeless = self.gold_mentions and not any(gold.times for gold in self.corpus.documents)
        return not timeless and all("timeline" in item.predicted.extra for item in self.marked)

    def compares_types(self, kind: Kind) -> bool:
        """Types from two different schemes would score 0 and mean nothing."""
        if not self.corpus.annotates(Layer.TYPES):
            return False
        gold, found = (
            {item.type for document in side for item in document.mentions if item.kind is kind}
            for side in (self.corpus.documents, [item.predicted for item in self.marked])
        )
        return len(gold & found - {""}) * 2 >= min(len(gold), len(found)) > 0

    @cached_property
    def compares_values(self) -> bool:
        return any(time.value for gold in self.corpus.documents for time in gold.times)

    def _applies(self, measure: Measure) -> bool:
        if (layer := _LAYERS.get(measure.section)) and not self.corpus.annotates(layer):
            return False
        if (kind := _PAIR_KINDS.get(measure.key)) and kind not in self.pair_kinds:
            return False
        if (
            layer
            and ".type" in measure.key
            and not self.compares_types(
                Kind.EVENT if measure.section is Section.EVENTS else Kind.TIME
            )
        ):
            return False
        return self.attempts(measure.section) and (
            measure.key != "times.value" or self.compares_values
        )


@dataclass(frozen=True)
class Row:
    """One score for each system, None where it does not apply, and the last against the first."""

    measure: Measure
    scores: tuple[Score | None, ...]
    difference: Score | None = None
    discordance: Discordance | None = None


@dataclass(frozen=True, eq=False)
class Scorecard:
    results: Sequence[SystemScores]

    @property
    def corpus(self) -> Corpus:
        return self.results[0].corpus

    @property
    def names(self) -> list[str]:
        return [result.system.name for result in self.results]

    @cached_property
    def rows(self) -> list[Row]:
        measures = dict.fromkeys(measure for result in self.results for measure in result.scores)
        order = list(Section)
        return [self._row(m) for m in sorted(measures, key=lambda m: order.index(m.section))]

    def row(self, key: str) -> Row | None:
        return next((row for row in self.rows if row.measure.key == key), None)

    def to_dict(self) -> dict[str, Any]:
        return {row.measure.key: dict(self._fields(row)) for row in self.rows}

    def _row(self, measure: Measure) -> Row:
        scores = tuple(result.scores.get(measure) for result in self.results)
        first, last = scores[0], scores[-1]
        if len(scores) < 2 or first is None or last is None:
            return Row(measure, scores)
        if measure.form is Form.ERROR:
            return Row(measure, scores, Score(last.value - first.value))
        before, after = self.results[0].entries[measure], self.results[-1].entries[measure]
        interval = bootstrap_difference(
            [entry.counts for entry in before],
            [entry.counts for entry in after],
            macro=measure.form is Form.MACRO,
        )
        tested = [
            discordance(one.verdicts, other.verdicts)
            for one, other in zip(before, after, strict=True)
            if one.verdicts is not None and other.verdicts is not None
        ]
        changes = sum(tested, Discordance()) if tested else None
        return Row(measure, scores, Score(last.value - first.value, None, interval), changes)

    def _fields(self, row: Row) -> Iterator[tuple[str, Any]]:
        yield "title", f"{row.measure.section}: {row.measure.worded(self.corpus.model_labelled)}"
        for name, score in zip(
            [*self.names, "difference"], [*row.scores, row.difference], strict=True
        ):
            if score is not None:
                yield name, _score_to_dict(score, row.measure.form)
        if changes := row.discordance:
            yield (
                "mcnemar",
                {"fixed": changes.fixed, "broken": changes.broken, "p": changes.p_value},
            )


def _score_to_dict(score: Score, form: Form) -> dict[str, Any]:
    data: dict[str, Any] = {"value": score.value}
    if form is not Form.ERROR:
        data["interval"] = score.interval and list(score.interval)
    if (counts := score.counts) and form is Form.SHARE:
        data |= {"part": counts.correct, "whole": counts.gold}
    elif counts and form is Form.F1:
        data |= {"precision": counts.precision, "recall": counts.recall}
        data |= {"correct": counts.correct, "predicted": counts.predicted}
        data |= {"recalled": counts.found, "gold": counts.gold}
    return data
