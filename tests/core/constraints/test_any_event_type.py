from dataclasses import replace

import numpy as np
import pytest

from tests.core.constraints import cases
from timeloom.core.constraints.pool import PairPool, pool_pairs
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import pose
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.constraints.solvers import solve
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.document import DCT, Relation
from timeloom.core.formats.constraints_csv import constraints_from_csv, constraints_to_csv
from timeloom.core.relations.algebra import MATRES, NEWS

EVERY = Constraint("*", "*", "VAGUE", 0.2)
TYPED = Constraint("OCCURRENCE", "REPORTING", "VAGUE", 0.5)
CROSSING = (
    Constraint("A", "*", "BEFORE", 0.5),
    Constraint("*", "B", "BEFORE", 0.25),
    Constraint("*", "*", "VAGUE", 0.3),
    Constraint("A", "B", "AFTER", 0.5),
)


def crossing(seed):
    scores = np.random.default_rng(seed).dirichlet(np.ones(4), 7)
    table = PairPool(np.array(list("AAAABBB")), np.array(list("ABABABB")), scores)
    return pose(table, MATRES, Priors(), Settings(CROSSING, theta=0.15), fewest=1)


@pytest.mark.parametrize("solver", list(Solver))
def test_a_typed_constraint_holds_inside_one_on_all_events(solver):
    settings = Settings((EVERY, TYPED), alpha=0.5, gamma=0.9, solver=solver, consistent=False)
    scores = cases.story(0, 80)
    result = cases.run(scores, settings)
    types = {event.id: event.type for event in scores.document.events}
    between = [link for link in result.relations if link.target != DCT]
    typed = [x for x in between if (types[x.source], types[x.target]) == TYPED.triplet[:2]]
    for links, outcome in zip((between, typed), result.report.outcomes, strict=True):
        share = np.mean([link.label == "VAGUE" for link in links])
        assert outcome.status == "met" and outcome.after.pairs == len(links)
        assert abs(share - outcome.prior) <= 0.05 + 1e-9
    assert all(link.label == link.baseline for link in result.relations if link.target == DCT)
    assert {change.cause for change in result.report.changes} == {"constraint"}
    both = next(change for change in result.report.changes if len(change.multipliers) == 2)
    moved = both.after["VAGUE"] - both.before["VAGUE"]
    assert moved == pytest.approx(sum(both.multipliers.values()))


@pytest.mark.parametrize("seed", range(6))
def test_crossing_constraints_equal_enumeration(seed):
    problem = crossing(seed)
    optimum = cases.enumerate_optimum(problem)
    exact = solve(problem, [], Settings(solver=Solver.HIGHS))
    assert problem.objective(exact.chosen) == pytest.approx(optimum)
    relaxed = solve(problem, [], Settings(alpha=1, theta=0.15))
    assert relaxed.dual_bound >= optimum - 1e-9
    for step in relaxed.trace:
        chosen = problem.adjusted(step.multipliers).argmax(axis=1)
        assert step.shares == pytest.approx([q.count(chosen) / len(q.rows) for q in problem.bounds])


def test_the_pool_is_not_settled_under_overlapping_constraints(monkeypatch):
    pool = pool_pairs([cases.story(9, 80)])
    settings = Settings((EVERY, TYPED), theta=0.01, solver=Solver.HIGHS, consistent=False)
    settled = cases.run(cases.story(0, 6), settings, pool=pool).report
    monkeypatch.setattr("timeloom.core.constraints.exact.settle_pool", lambda problem: problem)
    whole = cases.run(cases.story(0, 6), settings, pool=pool).report
    assert settled.objective == pytest.approx(whole.objective)
    assert [outcome.status for outcome in settled.outcomes] == ["met", "met"]


@pytest.mark.parametrize("solver", [Solver.LAGRANGIAN, Solver.HIGHS])
def test_overlapping_constraints_that_clash_name_each_other(solver):
    wanted = (replace(EVERY, prior=0.0), replace(TYPED, prior=1.0))
    report = cases.run(cases.story(0, 80), Settings(wanted, solver=solver, consistent=False)).report
    assert [outcome.status for outcome in report.outcomes] == ["infeasible"] * 2
    assert str(TYPED) in report.outcomes[0].reason and report.optimum is None


def test_untyped_events_count_and_unscored_pins_do_not():
    scores = cases.story(0, 30, reach=1, types=("",))
    result = cases.run(scores, Settings((EVERY,)), pins=[Relation("e0", "e20", "BEFORE")])
    assert result.report.outcomes[0].after.pairs == 29


def test_its_prior_is_counted_over_events_alone():
    counts = {("A", "B", "VAGUE"): 1, ("B", "B", "BEFORE"): 3, ("A", DCT, "VAGUE"): 9}
    priors = Priors(counts | {("TIME", "B", "VAGUE"): 9})
    assert priors.share("*", "*", "VAGUE") == 0.25
    assert priors.share("A", "*", "VAGUE") == priors.share("*", DCT, "VAGUE") == 1


def test_it_survives_a_csv_file():
    data = constraints_to_csv([EVERY]).encode()
    assert constraints_from_csv(data, "a.csv", Vocabulary(NEWS.labels, ("STATE",))) == (EVERY,)
