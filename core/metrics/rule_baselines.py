"""Fit and apply two rule baselines for relations, with labels chosen on training data."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from timeloom.core.document import Document
from timeloom.core.metrics.alignment import AlignedPair, align_pairs
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.text.sentences import Span, sentence_index


@dataclass(frozen=True)
class RuleBaselines:
    """``majority`` answers one label always. The text-order rule answers by how many sentences
    later the second event comes, with the commonest label at that distance."""

    majority: str
    by_distance: Mapping[int, str] = field(hash=False)

    def text_order(self, distance: int) -> str:
        return self.by_distance[min(self.by_distance, key=lambda known: abs(known - distance))]


def fit_rules(training: Iterable[Document], labels: LabelSet) -> RuleBaselines | None:
    """None if the documents label no pair of events."""
    seen: dict[int, Counter[str]] = defaultdict(Counter)
    for document in training:
        if pairs := align_pairs(document, document, labels, dense=False):
            sentences = document.sentences
            for pair in pairs:
                seen[sentence_distance(pair, sentences) or 0][pair.gold or ""] += 1
    if not seen:
        return None
    overall: Counter[str] = sum(seen.values(), Counter())
    by_distance = {distance: seen[distance].most_common(1)[0][0] for distance in sorted(seen)}
    return RuleBaselines(overall.most_common(1)[0][0], by_distance)


def rule_counts(
    rules: RuleBaselines, pairs: Sequence[AlignedPair], sentences: Sequence[Span]
) -> tuple[Counts, Counts]:
    """The majority label's and the text-order rule's scores.

    They answer on the very pairs that the system labelled, so they share its missed events.
    """
    answered = [pair for pair in pairs if pair.predicted is not None]
    gold = sum(pair.gold is not None for pair in pairs)
    majority = sum(pair.gold == rules.majority for pair in answered)
    ordered = sum(
        pair.gold == rules.text_order(sentence_distance(pair, sentences) or 0) for pair in answered
    )
    return Counts(majority, len(answered), gold), Counts(ordered, len(answered), gold)


def sentence_distance(pair: AlignedPair, sentences: Sequence[Span]) -> int | None:
    """None for a link to the document date."""
    if pair.source is None or pair.target is None:
        return None
    first, second = (sentence_index(sentences, end.start) for end in (pair.source, pair.target))
    return second - first
