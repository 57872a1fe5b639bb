import numpy as np
import pytest

from tests.core.constraints import cases
from timeloom.core.constraints.settings import Settings, Solver
from timeloom.core.document import DCT, Relation
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS, TIMEML, TREE, label_set_for
from timeloom.core.relations.closure import close
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.relations.repair import repair

EVERY_SOLVER = pytest.mark.parametrize("solver", list(Solver))


@pytest.mark.parametrize("labels", [NEWS, CLINICAL, MATRES, TIMEML, TREE], ids=lambda s: s.name)
def test_repair_is_consistent_on_any_graph(labels):
    random = np.random.default_rng(0)
    for _ in range(60):
        size = int(random.integers(3, 12))
        ends = [
            (a, b) if random.random() < 0.8 else (b, a)
            for a in range(size)
            for b in range(a + 1, size)
            if random.random() < 0.45
        ]
        network = PairGraph(size, ends, list(range(len(ends))))
        scores = random.dirichlet(np.ones(len(labels.labels)), len(ends))
        links = cases.network_links(network, repair(network, scores, labels).chosen, labels)
        closure, refused = close(links, labels)
        assert not refused
        for link in links:
            assert labels.meaning(link.label) or not closure.label(link.source, link.target)


def test_consistent_labels_are_left_alone():
    scores = cases.story(3)
    first = cases.run(scores, Settings())
    table = np.full(scores.pairs.probabilities.shape, 0.1)
    table[np.arange(len(table)), [NEWS.index(link.label) for link in first.relations]] = 0.5
    scores.pairs.probabilities[:] = table
    assert first.report.changes and not cases.run(scores, Settings()).report.changes


@EVERY_SOLVER
def test_an_entailed_pair_takes_its_label_and_says_why(solver):
    rows = {("e0", "e1"): {"BEFORE": 0.9}, ("e1", "e2"): {"INCLUDES": 0.9}}
    rows["e0", "e2"] = {"VAGUE": 0.5, "BEFORE": 0.3}
    (change,) = cases.run(cases.written(rows), Settings(solver=solver)).report.changes
    assert (change.baseline, change.label, change.cause) == ("VAGUE", "BEFORE", "consistency")
    assert change.explanation == (
        "“w00000” BEFORE “w00001” and “w00001” INCLUDES “w00002” entail BEFORE."
    )


@EVERY_SOLVER
def test_a_weak_link_gives_way_before_it_overturns_a_sure_vague(solver):
    rows = {("e0", "e1"): {"BEFORE": 0.9}, ("e1", "e2"): {"BEFORE": 0.45, "VAGUE": 0.4}}
    rows["e0", "e2"] = {"VAGUE": 0.9}
    (change,) = cases.run(cases.written(rows), Settings(solver=solver)).report.changes
    assert (change.source, change.label) == ("e1", "VAGUE")


@EVERY_SOLVER
def test_one_link_gives_way_to_many_that_are_each_less_sure(solver):
    rows = {("e0", DCT): {"BEFORE": 0.75, "VAGUE": 0.15}}
    for other in ("e1", "e2", "e3", "e4"):
        rows[other, DCT] = {"AFTER": 0.7, "VAGUE": 0.2}
        rows["e0", other] = {"VAGUE": 0.65, "BEFORE": 0.25}
    (change,) = cases.run(cases.written(rows), Settings(solver=solver)).report.changes
    assert (change.source, change.target) == ("e0", DCT)


@EVERY_SOLVER
@pytest.mark.parametrize("closing", ["AFTER", "VAGUE"])
def test_a_long_cycle_with_no_triangle_is_closed(solver, closing):
    rows = {(f"e{n}", f"e{n + 1}"): {"BEFORE": 0.9} for n in range(9)}
    rows["e0", "e9"] = {closing: 0.5, "BEFORE": 0.1}
    scores = cases.written(rows)
    assert set(cases.labels_of(cases.run(scores, Settings(solver=solver))).values()) == {"BEFORE"}
    assert not cases.run(scores, Settings(solver=solver, consistent=False)).report.changes


@EVERY_SOLVER
def test_pins_hold_in_either_direction_and_the_rest_follow(solver):
    scores = cases.story(2, events=10, reach=3)
    pins = [
        Relation("e2", "e1", "INCLUDES"),
        Relation("e4", "e5", "VAGUE"),
        Relation("e0", "e9", "AFTER"),
        Relation("e9", "e3", "AFTER"),
    ]
    result = cases.run(scores, Settings(solver=solver), pins)
    labels = cases.labels_of(result)
    assert tuple(labels) == scores.pairs.pairs
    assert [labels[pair] for pair in [("e1", "e2"), ("e4", "e5"), ("e0", "e3")]] == [
        "IS_INCLUDED",
        "VAGUE",
        "AFTER",
    ]
    assert cases.is_consistent(cases.links_of([*result.relations, *pins]), NEWS)


@EVERY_SOLVER
def test_pins_that_contradict_each_other_are_kept_and_named(solver):
    pins = [Relation(f"e{a}", f"e{b}", "BEFORE") for a, b in [(0, 1), (1, 2), (2, 0), (0, 77)]]
    result = cases.run(cases.story(0, events=5), Settings(solver=solver), pins)
    assert cases.labels_of(result)["e0", "e2"] == "AFTER"
    assert "e0 AFTER e2" in result.report.warnings[0]
    assert "Left out 1 pinned label" in result.report.warnings[1]


def test_a_scheme_without_vague_can_run_out_of_labels_and_says_so():
    labels = label_set_for(["BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED"])
    for seed in range(10):
        result = cases.run(cases.story(seed, labels=labels), Settings())
        consistent = cases.is_consistent(cases.links_of(result.relations), labels)
        assert consistent != bool(result.report.warnings)


def test_repair_loses_little_more_than_the_exact_solver():
    repaired = exact = 0
    for seed in range(4):
        scores = cases.story(seed, events=12, reach=3)
        top = scores.pairs.probabilities.max(axis=1).sum()
        repaired += top - cases.run(scores, Settings()).report.objective
        exact += top - cases.run(scores, Settings(solver=Solver.HIGHS)).report.objective
    assert exact - 1e-6 <= repaired <= 1.5 * exact
