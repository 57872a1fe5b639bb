"""The closure and its score, against enumeration of every order of four intervals."""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from timeloom.core.metrics.awareness import awareness_counts
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS, TIMEML, TREE
from timeloom.core.relations.closure import Link, close

NODES = "abcd"
SCHEMES = (NEWS, CLINICAL, TIMEML, TREE, MATRES)


@cache
def orders():
    """[order, node, start or end]: ranks of the endpoints, ties allowed and no rank skipped."""
    intervals = np.array(list(combinations(range(8), 2)), dtype=np.int8)
    every = intervals[np.array(list(product(range(len(intervals)), repeat=4)))]
    used = np.bitwise_or.reduce(1 << every.reshape(-1, 8).astype(int), axis=1)
    return every[used & (used + 1) == 0]


@cache
def holds(link, meaning):
    points = orders()[:, [NODES.index(link.source), NODES.index(link.target)]].reshape(-1, 4)
    mask = np.ones(len(points), dtype=bool)
    for left, right, strict in meaning:
        mask &= (
            points[:, left] < points[:, right] if strict else points[:, left] == points[:, right]
        )
    return mask


class Enumerated:
    def __init__(self, links, labels):
        self.labels, self.possible = labels, np.ones(len(orders()), dtype=bool)
        self.reduced, self.refused = [], []
        for link in links:
            if labels.meaning(link.label) and not self.entails(link):
                self.reduced.append(link)
            if (left := self.possible & holds(link, labels.meaning(link.label))).any():
                self.possible = left
            else:
                self.refused.append(link)

    def entails(self, link):
        meaning = self.labels.meaning(link.label)
        return bool(meaning) and bool(holds(link, meaning)[self.possible].all())


def graphs(labels):
    pairs = st.sampled_from(list(permutations(NODES, 2)))
    link = st.builds(
        lambda p, label: Link(p[0], label, p[1]), pairs, st.sampled_from(labels.labels)
    )
    return st.lists(link, min_size=2, max_size=7)


def test_the_enumeration_finds_allens_thirteen_relations():
    signs = np.sign(orders()[:, 0, :, None] - orders()[:, 1, None, :]).reshape(-1, 4)
    assert len(np.unique(signs, axis=0)) == 13


@pytest.mark.parametrize("labels", SCHEMES, ids=lambda scheme: scheme.name)
@settings(max_examples=60)
@given(data=st.data())
def test_closure_entails_what_holds_in_every_order(labels, data):
    links = data.draw(graphs(labels))
    closure, refused = close(links, labels)
    truth = Enumerated(links, labels)
    assert refused == truth.refused
    for source in NODES:
        expected = {}
        for target, label in product(NODES.replace(source, ""), labels.labels):
            link, meaning = Link(source, label, target), labels.meaning(label)
            assert closure.entails(source, meaning, target) == truth.entails(link)
            possible = (truth.possible & holds(link, meaning)).any()
            assert closure.allows(source, meaning, target) == possible
            if truth.entails(link):
                expected.setdefault(target, label)
        assert all(closure.label(source, target) == label for target, label in expected.items())


@pytest.mark.parametrize("labels", (NEWS, CLINICAL, TIMEML), ids=lambda scheme: scheme.name)
@given(data=st.data())
def test_awareness_matches_enumeration(labels, data):
    sides = [data.draw(graphs(labels)) for _ in range(2)]
    sides = [[x for x in side if x not in Enumerated(side, labels).refused] for side in sides]
    gold, found = (Enumerated(side, labels) for side in sides)
    assert awareness_counts(*sides, labels) == Counts(
        sum(map(gold.entails, found.reduced)),
        len(found.reduced),
        len(gold.reduced),
        sum(map(found.entails, gold.reduced)),
    )


@given(graphs(TIMEML))
def test_even_a_contradictory_annotation_agrees_with_itself(links):
    counts = awareness_counts(links, links, TIMEML)
    assert counts.correct == counts.predicted == counts.found == counts.gold


def test_an_implied_link_is_right_but_recalls_nothing():
    chain = [Link("a", "BEFORE", "b"), Link("b", "BEFORE", "c")]
    counts = awareness_counts(chain, [Link("c", "AFTER", "a")], NEWS)
    assert (counts.precision, counts.recall) == (1, 0)


def test_clinical_overlap_is_an_equivalence():
    gold = [Link("a", "OVERLAP", "b"), Link("b", "OVERLAP", "c"), Link("c", "BEFORE", "d")]
    found = [Link("a", "OVERLAP", "c"), Link("c", "OVERLAP", "b"), Link("a", "BEFORE", "d")]
    assert awareness_counts(gold, found, CLINICAL).f1 == 1
