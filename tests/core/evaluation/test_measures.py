from dataclasses import replace

import pytest
from scipy.stats import binomtest

from tests.core.evaluation.annotated import annotated, mention
from timeloom.core.document import Document, Kind
from timeloom.core.metrics import mentions, relations, significance, trees
from timeloom.core.metrics.alignment import Match, PairKind, align_mentions, align_pairs
from timeloom.core.metrics.calibration import calibration_error
from timeloom.core.metrics.counts import Counts, macro_f1, total
from timeloom.core.metrics.labels import common_labels, convert_label, relabel
from timeloom.core.metrics.relations import Vague
from timeloom.core.metrics.rule_baselines import fit_rules, rule_counts
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS, TIMEML
from timeloom.core.text.sentences import split_sentences

GOLD = annotated(
    "burst BEFORE flooded, burst BEFORE arrived, flooded VAGUE arrived, arrived VAGUE said, "
    "said AFTER failed, burst IS_INCLUDED Sunday, burst BEFORE DCT"
)
FOUND = annotated(
    "flooded AFTER burst, burst VAGUE arrived, flooded VAGUE arrived, arrived BEFORE said, "
    "said BEFORE pumps, burst IS_INCLUDED Sunday, burst AFTER DCT",
    events="burst flooded arrived said pumps",
    prefix="our-",
)


def test_counts_add_and_nothing_divides_by_zero():
    assert Counts().f1 == 0
    assert total([Counts(1, 2, 4), Counts(2, 2, 2, recalled=1)]) == Counts(3, 4, 6, recalled=2)
    assert Counts(1, 2, 4).f1 == pytest.approx(1 / 3)
    assert macro_f1([Counts(1, 1, 1), Counts(0, 9, 9), Counts()]) == 0.5


def test_spans_match_one_to_one_and_exact_ones_first():
    gold = annotated(mentions=[mention("dam burst"), mention("towns flooded")])
    found = annotated(mentions=[mention("The dam"), mention("dam burst"), mention("flooded")])
    assert align_mentions(gold, found).to_predicted["burst"] == "burst"
    assert mentions.span_counts(gold, found, Kind.EVENT) == Counts(2, 3, 2)
    assert mentions.span_counts(gold, found, Kind.EVENT, Match.STRICT) == Counts(1, 3, 2)


def test_an_event_never_matches_a_time():
    found = annotated(mentions=[mention("Sunday")])
    assert mentions.span_counts(GOLD, found, Kind.EVENT).correct == 0


def test_mentions_given_twice_on_one_span_keep_their_own_partners():
    twice = [mention("burst", prefix=prefix) for prefix in ("b", "a")]
    alignment = align_mentions(annotated(mentions=twice), annotated(mentions=twice[::-1]))
    assert all(gold == found for gold, found in alignment.to_predicted.items())


def test_type_f1_is_over_all_spans():
    found = annotated(mentions=[mention("burst"), mention("said", type="STATE"), mention("dam")])
    assert mentions.type_counts(GOLD, found, Kind.EVENT) == Counts(1, 3, 5)


@pytest.mark.parametrize(("value", "correct"), [("2024-05-12", 1), ("2024-05", 0), (None, 0)])
def test_a_value_counts_on_a_relaxed_span(value, correct):
    found = annotated(mentions=[mention("on Sunday", Kind.TIME, value=value)])
    assert mentions.value_counts(GOLD, found) == Counts(correct, 1, 1)


@pytest.mark.parametrize(
    ("vague", "dense", "expected"),
    [
        (Vague.LABEL, True, Counts(2, 5, 5)),
        (Vague.LABEL, False, Counts(2, 4, 5)),
        (Vague.ABSTAIN, True, Counts(1, 3, 3)),
        (Vague.DROPPED, True, Counts(1, 2, 3)),
    ],
)
def test_the_three_conventions(vague, dense, expected):
    pairs = align_pairs(GOLD, FOUND, NEWS, dense=dense)
    assert relations.relation_counts(pairs, vague) == expected


def test_labels_add_up_to_the_micro_average():
    pairs = align_pairs(GOLD, FOUND, NEWS, dense=True)
    by_label = relations.label_counts(pairs, NEWS)
    assert by_label["BEFORE"] == Counts(1, 3, 2)
    assert total(by_label.values()) == relations.relation_counts(pairs)


@pytest.mark.parametrize(("kind", "correct"), [(PairKind.EVENT_TIME, 1), (PairKind.EVENT_DCT, 0)])
def test_other_kinds_of_pair_are_scored_apart(kind, correct):
    pairs = align_pairs(GOLD, FOUND, NEWS, dense=True, kind=kind)
    assert relations.relation_counts(pairs) == Counts(correct, 1, 1)


def test_includes_starts_first_and_vague_commits_to_nothing():
    gold = annotated(
        "burst BEFORE flooded, burst BEFORE arrived, flooded BEFORE arrived, said VAGUE failed, "
        "arrived AFTER said"
    )
    found = annotated(
        "burst INCLUDES flooded, burst VAGUE arrived, flooded IS_INCLUDED arrived, "
        "said AFTER failed, arrived SIMULTANEOUS said"
    )
    pairs = align_pairs(gold, relabel(found, NEWS, MATRES), MATRES, dense=False)
    assert relations.order_counts(pairs) == Counts(correct=1, predicted=2, gold=4)


def test_schemes_meet_in_the_coarser():
    assert common_labels(TIMEML, NEWS) is NEWS
    assert convert_label("DURING", TIMEML, NEWS) == "SIMULTANEOUS"
    assert convert_label("BEGINS", TIMEML, NEWS) == "IS_INCLUDED"
    assert convert_label("BEGINS", TIMEML, MATRES) == "EQUAL"
    shared = common_labels(CLINICAL, NEWS)
    converted = [convert_label(label, NEWS, shared) for label in NEWS.labels]
    assert converted == ["BEFORE", "AFTER", "OVERLAP", "OVERLAP", "OVERLAP", "VAGUE"]


def test_rules_take_their_labels_from_training_data_alone():
    training = annotated("burst VAGUE flooded, said VAGUE failed, burst BEFORE arrived")
    rules = fit_rules([training], NEWS)
    assert (rules.majority, rules.text_order(0), rules.text_order(7)) == (
        "VAGUE",
        "VAGUE",
        "BEFORE",
    )
    pairs = align_pairs(GOLD, GOLD, NEWS, dense=False)
    scores = rule_counts(rules, pairs, split_sentences(GOLD.text))
    assert scores == (Counts(2, 5, 5), Counts(1, 5, 5))
    assert fit_rules([Document("Nothing here.")], NEWS) is None


TREE = "Sunday DEPENDS_ON ROOT, burst OVERLAP Sunday, flooded OVERLAP burst, said BEFORE DCT"
OTHER = "Sunday DEPENDS_ON ROOT, burst OVERLAP Sunday, flooded OVERLAP Sunday, said AFTER DCT"


def test_tree_scores():
    gold, found = annotated(tree=TREE), annotated(tree=OTHER, prefix="our-")
    assert trees.tree_counts(gold, found) == Counts(2, 4, 4)
    assert trees.tree_counts(gold, found, labelled=False) == Counts(3, 4, 4)
    by_parent = trees.parent_counts(trees.align_edges(gold, found))
    assert by_parent[trees.ParentKind.TIME] == Counts(1, 2, 1)
    assert by_parent[trees.ParentKind.EVENT] == Counts(0, 0, 1)


def test_an_equivalent_tree_gets_full_credit():
    gold = annotated(tree=TREE)
    assert trees.entailment_counts(gold, annotated(tree=OTHER)).f1 == 0.75
    assert trees.entailment_counts(gold, annotated(tree=OTHER.replace("AFTER", "BEFORE"))).f1 == 1


def test_unplaced_edges_are_wrong_once_and_the_trivial_edge_is_optional():
    gold = annotated(tree=TREE, extra={"unplaced_edges": 2, "dct_edge": True})
    found = annotated(tree=f"{TREE}, failed BEFORE said")  # gold's edge for it is unplaced
    assert trees.tree_counts(gold, found) == Counts(4, 6, 6)
    assert trees.tree_counts(gold, found, dct_edge=True) == Counts(5, 7, 7)
    without = replace(gold, extra={"unplaced_edges": 0, "dct_edge": False})
    assert trees.tree_counts(without, found, dct_edge=True) == Counts(4, 4, 4)


def test_a_minor_event_is_no_node_where_gold_holds_main_events_only():
    gold = annotated(tree="said BEFORE DCT", events="said", extra={"unplaced_edges": 0})
    nodes = [mention("said", main=True), mention("failed", main=False), mention("burst", main=True)]
    found = annotated(tree="said BEFORE DCT, failed BEFORE said, burst BEFORE DCT", mentions=nodes)
    assert trees.tree_counts(gold, found) == Counts(1, 2, 1)


@pytest.mark.parametrize(("fixed", "broken"), [(19, 16), (86, 33), (0, 5), (7, 7), (3000, 2800)])
def test_mcnemar_is_the_exact_binomial_test(fixed, broken):
    expected = binomtest(fixed, fixed + broken).pvalue
    assert significance.mcnemar(fixed, broken) == pytest.approx(expected)


def test_no_discordant_pair_is_no_evidence():
    assert significance.mcnemar(0, 0) == 1


def test_bootstrap_resamples_documents():
    documents = [Counts.share(1, 1), Counts.share(0, 1)] * 50
    low, high = significance.bootstrap(documents)
    assert (low, high) == pytest.approx((0.402, 0.598), abs=0.015)  # 0.5 ± 1.96 × 0.05
    assert significance.bootstrap([Counts.share(50, 100), Counts()]) is None
    assert significance.bootstrap_difference(documents, documents) == (0, 0)


def test_calibration_error_weighs_each_bin_by_its_size():
    outcomes = [(1.0, True), (1.0, False), (1.0, False), (1.0, False), (0.5, True), (0.5, False)]
    assert calibration_error(outcomes) == pytest.approx(0.75 * 4 / 6)
    assert calibration_error([]) is None
