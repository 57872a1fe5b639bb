"""Group mentions into events: the head's scores, held back by what the documents say of dates."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from timeloom.core.arrays import Floats, Ints
from timeloom.core.chronology.bags import Bags, strongest
from timeloom.core.chronology.clustering import Cluster, Score, cluster_mentions
from timeloom.core.chronology.dates import DAY, SLIP, is_firm, stretch_of, trust
from timeloom.core.chronology.head import MergingHead
from timeloom.core.chronology.mention_table import MentionTable
from timeloom.core.chronology.pair_scores import PairScorer
from timeloom.core.chronology.sources import SourceMention
from timeloom.core.document import Assertion, Document
from timeloom.core.relations.disjoint_sets import DisjointSets
from timeloom.core.times.calendar import value_seconds

# Taken off the log-odds of two fully trusted dates that conflict by a slip, and by more.
_NEAR_PENALTY, _FAR_PENALTY = 2.0, 6.0
# Two stated dates cost less, since the entry shows both. A guess would be overruled unseen.
_DISPUTE_PENALTY = 0.5
# The log-odds that two clusters need to spare if a day or more lies between their dates. Time
# zones make dates just miss each other, and that needs none. Nor do two stated dates.
_RIVAL_DATES = 0.75
_RIVAL_SOURCES = 4.0  # more, if each date has several sources, which seldom slip together
_APART = 0.25  # two clusters are two events if single texts date this share of their pairs apart
_SURE = 0.3  # the trust from which a guess tells two events of one text apart
# The head has seen no long text, where the same word on another page is seldom the same event.
_DISTANCE_PENALTY = 1.5
# A story names about this many days. In a text that names more, two mentions are less often one
# event, so their odds fall in proportion unless their own dates agree.
_STORY_DAYS = 6
_COMPARED_DATES = 40
_LIKELY = 0.15  # the probability from which a pair that stays apart is remembered
_NEAR_MISSES = 8  # for each mention
_PHASE = re.compile(
    r"beg[aiu]n|start|commenc|continu|resum|ke(?:ep|pt)|finish|complet|stop|ceas", re.I
)


def merge_mentions(
    documents: Sequence[Document], mentions: Sequence[SourceMention], head: MergingHead
) -> tuple[list[Cluster], Bags]:
    """Cluster the places in ``mentions``, which lists the documents' events in order.

    Also give the head's own probability (place, place) for the likely pairs that stayed apart.
    """
    if not mentions:
        return [], Bags((0, 0))
    table = MentionTable(documents, head.words)
    facts = _Facts(mentions, table)
    likely: list[tuple[Ints, Ints, Floats]] = []

    def compare(places: Ints) -> tuple[Ints, Ints, Score]:
        scorer = PairScorer(head, table, places)

        def score(first: Ints, second: Ints) -> Floats:
            logits = scorer.logits(first, second)
            kept = logits > logit(_LIKELY)
            likely.append((first[kept], second[kept], expit(logits[kept])))
            return np.asarray(expit(logits - facts.penalties(first, second)))

        return *scorer.pairs, score

    clusters = cluster_mentions(range(len(mentions)), compare, facts.allowed, head.threshold)
    clusters = _joined(clusters, list(_phases(mentions)), facts)
    return clusters, _near_misses(likely, clusters)


def _near_misses(likely: Sequence[tuple[Ints, Ints, Floats]], clusters: list[Cluster]) -> Bags:
    owner = np.empty(count := sum(map(len, clusters)), dtype=np.intp)
    for number, cluster in enumerate(clusters):
        owner[cluster] = number
    misses = Bags((count, count))
    for first, second, chances in likely:
        apart = owner[first] != owner[second]
        misses = misses.maximum(Bags((chances[apart], (first[apart], second[apart])), misses.shape))
    return strongest(Bags(misses.maximum(misses.T)), _NEAR_MISSES)


class _Facts:
    """What is known of each mention apart from its words."""

    def __init__(self, mentions: Sequence[SourceMention], table: MentionTable) -> None:
        stretches = [stretch_of(mention.date) or (0.0, 0.0) for mention in mentions]
        self._start, self._end = np.array(stretches).T
        dated = self._end > self._start
        self._leeway = np.maximum(self._end - self._start - DAY, 0) / 2
        self._trust = np.array([trust(mention.date) for mention in mentions]) * dated
        self._firm = np.array([is_firm(mention.date) for mention in mentions]) & dated
        self._sure = self._trust >= _SURE
        self._document, self._passage = table.document, table.passage
        documents = {id(it.document): it.document for it in mentions}
        breadths = {key: _breadth(document) for key, document in documents.items()}
        self._breadth = np.array([breadths[id(it.document)] for it in mentions])
        # What did not happen is not what did, and a relative's illness is not the patient's.
        self._kind = np.array(
            [
                (it.event.status is Assertion.NEGATED)
                + 2 * (it.event.extra.get("experiencer") == "other")
                for it in mentions
            ]
        )

    def penalties(self, first: Ints, second: Ints) -> Floats:
        gaps, together = self._gaps(first, second), self._document[first] == self._document[second]
        near = np.where(self._firm[first] & self._firm[second], _DISPUTE_PENALTY, _NEAR_PENALTY)
        conflict = np.where(together | (gaps > SLIP), _FAR_PENALTY, near) * (gaps >= 0)
        trusted = self._trust[first] * self._trust[second]
        agreement = trusted * np.where(together, 0.5 * (gaps < 0), gaps <= SLIP)
        penalties = conflict * trusted
        penalties += (self._breadth[first] + self._breadth[second]) * (1 - agreement)
        penalties += _DISTANCE_PENALTY * (
            together & (self._passage[first] != self._passage[second])
        )
        return np.where(self._kind[first] == self._kind[second], penalties, np.inf)

    def allowed(self, one: Cluster, other: Cluster, margin: float = math.inf) -> bool:
        """Forbid a merge if one text dates the two apart, or no two stated dates are near.

        Undated mentions dilute the penalties of pairs, so two clusters whose dates conflict must
        also have log-odds to spare.
        """
        if self._kind[one[0]] != self._kind[other[0]]:
            return False
        first, second = self._best_dated(one), self._best_dated(other)
        if not (len(first) and len(second)):
            return True
        gaps = self._gaps(first[:, None], second)
        weights = self._trust[first, None] * self._trust[second]
        together = self._document[first, None] == self._document[second]
        firm = self._firm[first, None] & self._firm[second]
        for telling in (together & firm, together & self._sure[first, None] & self._sure[second]):
            if weights[telling & (gaps >= 0)].sum() > _APART * weights[telling].sum():
                return False
        if firm.any() and (gaps[firm] > SLIP).all():
            return False
        needed = _RIVAL_DATES * weights.max() * np.average((gaps >= DAY) & ~firm, weights=weights)
        if self._witnesses(first, gaps >= 0) > 1 and self._witnesses(second, gaps.T >= 0) > 1:
            needed += _RIVAL_SOURCES * np.average(gaps >= 0, weights=weights)
        return bool(margin >= needed)

    def _witnesses(self, mentions: Ints, conflicts: NDArray[np.bool_]) -> int:
        """Count the documents whose sure dates conflict with most of the other cluster's."""
        against = self._sure[mentions] & (conflicts.mean(axis=1) > 0.5)
        return len(set(self._document[mentions[against]].tolist()))

    def _best_dated(self, cluster: Cluster) -> Ints:
        some = np.array(cluster[: 3 * _COMPARED_DATES])
        some = some[self._trust[some] > 0]
        return np.asarray(some[np.argsort(-self._trust[some], kind="stable")[:_COMPARED_DATES]])

    def _gaps(self, first: Ints, second: Ints) -> Floats:
        """The seconds between two dates, negative where they overlap.

        A month or a year counts from its middle, so "January" is no slip for 1 February.
        """
        start = np.maximum(self._start[first], self._start[second])
        gaps = start - np.minimum(self._end[first], self._end[second])
        return np.asarray(gaps + (gaps >= 0) * (self._leeway[first] + self._leeway[second]))


def _breadth(document: Document) -> float:
    days = {(time.value or "")[:10] for time in document.times if value_seconds(time.value)}
    return 0.75 * math.log(max(len(days) / _STORY_DAYS, 1))


def _phases(mentions: Sequence[SourceMention]) -> Iterator[tuple[int, int]]:
    """Pair a verb such as "began" with the event that it governs, as in "began digging"."""
    order = sorted(range(len(mentions)), key=lambda place: mentions[place].key)
    for place, following in pairwise(order):
        verb, own = mentions[place], mentions[following]
        if verb.document is own.document and _PHASE.match(verb.event.text):
            between = verb.document.text[verb.event.end : own.event.start][:40].split()
            gerund = own.event.text.lower().endswith("ing") or own.event.tense == "NONE"
            if between == ["to"] or (gerund and between in ([], ["a"], ["an"], ["the"], ["its"])):
                yield place, following


def _joined(
    clusters: list[Cluster], phases: Sequence[tuple[int, int]], facts: _Facts
) -> list[Cluster]:
    """Move each phase verb to its event. "Began digging" and "began talks" then stay apart."""
    verbs = {verb for verb, own in phases if facts.allowed([verb], [own])}
    sets = DisjointSets(sum(map(len, clusters)))
    for cluster in clusters:
        for pair in pairwise(place for place in cluster if place not in verbs):
            sets.join(*pair)
    for verb, own in phases:
        if verb in verbs:
            sets.join(verb, own)
    grouped: dict[int, Cluster] = {}
    for place in sorted(place for cluster in clusters for place in cluster):
        grouped.setdefault(sets.find(place), []).append(place)
    return list(grouped.values())
