from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from timeloom.core.constraints.pool import pool_trees
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import ConstraintStatus
from timeloom.core.constraints.settings import Constraint, Scope, Settings, TreeDecoder
from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import TREE
from timeloom.core.scores import NodeScores, Scores
from timeloom.core.trees.constraints import common_constraints
from timeloom.core.trees.decode import decode_tree, decode_trees
from timeloom.core.trees.grammar import allowed_labels, candidate_parents, parent_kind

EVEN = Constraint("STATE", "STATE", "OVERLAP", 0.4)
CONSTRAINED = Settings(tree_constraints=(EVEN,), alpha=0.5, scope=Scope.INPUT)


def nodes(size):
    """Every fifth is a time."""
    return tuple(
        Mention(f"n{n}", Kind.TIME if n % 5 == 4 else Kind.EVENT, n, n + 1, "x", "STATE")
        for n in range(size)
    )


def scored(size, seed=0):
    """Scores that favour OVERLAP and, unlike a model's, ignore the grammar."""
    random, mentions = np.random.default_rng(seed), nodes(size)
    tree = []
    for node, parents in zip(mentions, candidate_parents(mentions), strict=True):
        table = random.random((len(parents), 4)) ** 8 * [1, 1, 3, 1]
        tree.append(NodeScores(node.id, parents, table / table.sum()))
    return Scores(Document("x" * size, mentions=mentions), tree=tuple(tree))


def assert_well_formed(document, edges):
    assert [edge.child for edge in edges] == list(document.by_id)
    assert nx.is_directed_acyclic_graph(nx.DiGraph((e.child, e.parent) for e in edges))
    for edge in edges:
        rules = allowed_labels(document.by_id[edge.child].kind, parent_kind(document, edge.parent))
        assert rules[TREE.index(edge.label)]


def test_the_window_is_ten_before_and_three_after():
    found = candidate_parents(nodes(30))
    assert found[15] == (ROOT, DCT, *(f"n{n}" for n in range(5, 19) if n != 15))
    assert found[0] == (ROOT, DCT, "n1", "n2", "n3")
    assert found[4] == (ROOT,)


def test_an_ineligible_node_has_candidates_but_is_never_one():
    found = candidate_parents(nodes(4), [True, False, True, False])
    assert [row[2:] for row in found] == [("n2",), ("n0", "n2"), ("n0",), ("n0", "n2")]


@pytest.mark.parametrize("decoder", TreeDecoder)
@pytest.mark.parametrize("size", [0, 1, 2, 60])
def test_every_result_is_a_grammatical_tree(decoder, size):
    scores = scored(size)
    result = decode_tree(scores, replace(CONSTRAINED, tree_decoder=decoder), Priors(), None)
    assert_well_formed(scores.document, result.edges)
    assert_well_formed(scores.document, result.baseline)
    assert result.report.summary


@pytest.mark.parametrize("decoder", TreeDecoder)
def test_pins_hold_whatever_the_scores_and_the_window(decoder):
    scores = scored(60)
    free = decode_tree(scores, Settings(), Priors(), None).edges
    forward = next(
        e for e in free if e.parent[0] == "n" and scores.document.by_id[e.parent].kind is Kind.EVENT
    )
    pins = [TreeEdge(forward.parent, forward.child, "AFTER"), TreeEdge("n58", "n0", "BEFORE")]
    result = decode_tree(scores, replace(CONSTRAINED, tree_decoder=decoder), Priors(), None, pins)
    assert set(pins) <= set(result.edges) & set(result.baseline)
    assert_well_formed(scores.document, result.edges)


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        (["n0 n1 AFTER", "n1 n0 AFTER"], "closes a cycle"),
        (["n0 n0 AFTER"], "closes a cycle"),
        (["n0 n1 AFTER", "n0 n2 AFTER"], "pinned already"),
        (["n0 n9 AFTER"], "no mention"),
        (["n0 n1 DURING"], "Unknown label"),
    ],
)
def test_impossible_pins_are_refused(pins, message):
    with pytest.raises(TimeloomError, match=message):
        decode_tree(scored(3), Settings(), Priors(), None, [TreeEdge(*p.split()) for p in pins])


def test_a_constraint_brings_the_share_within_theta():
    scores = scored(300)
    result = decode_tree(scores, CONSTRAINED, Priors(), None)
    events = {event.id for event in scores.document.events}
    before, after = (
        np.mean([edge.label == "OVERLAP" for edge in edges if edge.parent in events])
        for edges in (result.baseline, result.edges)
    )
    [outcome] = result.report.outcomes
    assert before > 0.8
    assert abs(after - 0.4) <= 0.05
    assert (outcome.status, outcome.after.value) == (ConstraintStatus.MET, pytest.approx(after))
    assert outcome.multiplier < 0 and result.report.converged
    assert len(result.report.changed) == len(set(result.edges) - set(result.baseline)) > 0


def test_theta_and_the_iteration_limit_are_the_pairs_own():
    loose = decode_tree(scored(300), replace(CONSTRAINED, theta=0.9), Priors(), None)
    assert loose.edges == loose.baseline and "already within" in loose.report.summary
    short = decode_tree(scored(300), replace(CONSTRAINED, alpha=1e-4), Priors(), None).report
    assert (short.outcomes[0].status, short.iterations) == (ConstraintStatus.NOT_MET, 20)


def test_a_short_text_is_constrained_only_with_the_pool_or_other_texts():
    text, others = scored(12), [scored(100, seed) for seed in (1, 2, 3)]
    pool = pool_trees(others)
    alone = decode_tree(text, CONSTRAINED, Priors(), pool)
    assert (
        alone.report.outcomes[0].status is ConstraintStatus.SKIPPED
        and alone.edges == alone.baseline
    )
    pooled = decode_tree(text, replace(CONSTRAINED, scope=Scope.REFERENCE), Priors(), pool).report
    assert pooled.changed and pooled.outcomes[0].pool_after.pairs > 100
    together = decode_trees([text, *others], CONSTRAINED, Priors(), pool)[0].report
    assert together.changed and together.outcomes[0].pool_after.pairs == 0


def test_priors_come_from_the_bundle_unless_given():
    settings = replace(CONSTRAINED, tree_constraints=(replace(EVEN, prior=None),))
    priors = Priors({("STATE", "STATE", "OVERLAP"): 60, ("STATE", "STATE", "AFTER"): 40})
    assert decode_tree(scored(200), settings, priors, None).report.outcomes[0].prior == 0.6
    [unknown] = decode_tree(scored(200), settings, Priors(), None).report.outcomes
    assert unknown.status is ConstraintStatus.SKIPPED


def test_common_constraints_leave_out_root_and_rare_pairs():
    counts = {"TIME ROOT DEPENDS_ON": 90, "A DCT AFTER": 70, "A DCT BEFORE": 29, "B A AFTER": 1}
    priors = Priors({tuple(key.split()): count for key, count in counts.items()})
    assert common_constraints(priors) == (Constraint("A", "DCT", "AFTER"),)
