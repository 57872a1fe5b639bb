"""Score temporal awareness: links that the other side entails (UzZaman and Allen 2011)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from timeloom.core.metrics.alignment import AlignedPair
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.relations.closure import Closure, Link


class _Side:
    """One side's closure, and its links less those that its earlier links imply."""

    def __init__(self, links: Iterable[Link], labels: LabelSet) -> None:
        self.closure = Closure(labels)
        self.reduced: list[Link] = []
        self._contradictory: set[Link] = set()
        for link in links:
            if labels.meaning(link.label) and not self.entails(link, labels):
                self.reduced.append(link)
                if not self.closure.add(link):
                    inverse = Link(link.target, labels.inverse(link.label), link.source)
                    self._contradictory |= {link, inverse}

    def entails(self, link: Link, labels: LabelSet) -> bool:
        # Gold files are often inconsistent. A link that contradicts earlier ones vouches for
        # itself alone, so that any annotation agrees fully with its own copy.
        return link in self._contradictory or self.closure.entails(
            link.source, labels.meaning(link.label), link.target
        )


def awareness_counts(
    gold: Iterable[Link],
    predicted: Iterable[Link],
    labels: LabelSet,
    predicted_labels: LabelSet | None = None,
) -> Counts:
    """The TempEval-3 score of links between shared node names. VAGUE links say nothing."""
    predicted_labels = predicted_labels or labels
    wanted, found = _Side(gold, labels), _Side(predicted, predicted_labels)
    return Counts(
        sum(wanted.entails(link, predicted_labels) for link in found.reduced),
        len(found.reduced),
        len(wanted.reduced),
        sum(found.entails(link, labels) for link in wanted.reduced),
    )


def pair_awareness(pairs: Sequence[AlignedPair], labels: LabelSet) -> Counts:
    """Awareness over aligned pairs. With the clinical labels, this is i2b2 2012's score.

    Given only the pairs that have a gold link, it is the variant of Han et al. 2020, section 5.2.
    """
    return awareness_counts(
        (Link(pair.key[0], pair.gold, pair.key[1]) for pair in pairs if pair.gold),
        (Link(pair.key[0], pair.predicted, pair.key[1]) for pair in pairs if pair.predicted),
        labels,
    )
