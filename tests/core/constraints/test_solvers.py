from dataclasses import replace

import numpy as np
import pytest

from tests.core.constraints import cases
from timeloom.core.constraints import backends
from timeloom.core.constraints.lagrangian import relax
from timeloom.core.constraints.pool import pool_pairs
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.constraints.solvers import solve
from timeloom.core.constraints.subgradient import run_subgradient
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS

EXACT = (Solver.HIGHS, Solver.GUROBI)
COMPLETE = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
RING = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4)]
VAGUER = Constraint("OCCURRENCE", "OCCURRENCE", "VAGUE", 0.2)


def test_the_update_is_the_papers():
    shares = iter([[0.8, 0.5], [0.6, 0.3], [0.44, 0.52]])
    run = run_subgradient([0.4, 0.52], lambda _: np.array(next(shares)), Settings())
    assert [step.step_size for step in run.trace] == pytest.approx([5, 3.5, 2.45])
    assert run.trace[1].multipliers == pytest.approx((-2, 0))
    assert run.multipliers == pytest.approx((-2.7, 0.77))
    assert run.converged


def test_a_share_on_the_edge_of_the_band_is_inside_it():
    assert run_subgradient([0.4], lambda _: np.array([0.45]), Settings()).converged


@pytest.mark.parametrize("seed", range(5))
def test_each_lagrangian_step_equals_enumeration_of_equation_4(seed):
    problem, _ = cases.small_problem(seed, MATRES, COMPLETE)
    every = cases.labellings(problem)
    counts = np.array([(every[:, q.rows] == q.label).sum(axis=1) for q in problem.bounds]).T
    sizes = np.array([len(bound.rows) for bound in problem.bounds])
    priors = np.array([bound.prior for bound in problem.bounds])
    equation_3 = (1 - priors) * counts - priors * (sizes - counts)
    scores = problem.scores[np.arange(len(COMPLETE)), every].sum(axis=1)

    solution = relax(problem, Settings(alpha=1, theta=0.15))
    for step in solution.trace:
        best = np.argmax(scores + equation_3 @ step.multipliers)
        assert step.shares == pytest.approx(counts[best] / sizes)
    assert solution.chosen.tolist() == every[best].tolist()
    if (optimum := cases.enumerate_optimum(problem)) is not None:
        assert solution.dual_bound >= optimum - 1e-9


@pytest.mark.parametrize("consistent", [False, True])
@pytest.mark.parametrize("ends", [COMPLETE, RING])
@pytest.mark.parametrize("labels", [NEWS, CLINICAL, MATRES], ids=lambda labels: labels.name)
def test_exact_solvers_equal_enumeration_and_each_other(labels, ends, consistent):
    compared = 0
    for seed in range(8):
        problem, network = cases.small_problem(seed, labels, ends, theta=0.26)
        if any(bound.least > bound.most for bound in problem.bounds):
            continue
        optimum = cases.enumerate_optimum(problem, network if consistent else None)
        highs, gurobi = (
            solve(problem, [network] * consistent, Settings(solver=solver)) for solver in EXACT
        )
        assert highs.converged and gurobi.converged
        assert highs.chosen.tolist() == gurobi.chosen.tolist()
        assert any(bound.excess(highs.chosen) for bound in problem.bounds) == (optimum is None)
        if optimum is not None:
            compared += 1
            assert problem.objective(highs.chosen) == pytest.approx(optimum)
            assert highs.dual_bound == pytest.approx(optimum, abs=1e-5)
    assert compared


@pytest.mark.parametrize("solver", EXACT)
def test_an_exact_solvers_price_explains_its_changes(solver):
    result = cases.run(cases.story(0, 60), Settings((VAGUER,), solver=solver, consistent=False))
    assert result.report.outcomes[0].multiplier < 0
    assert {change.cause for change in result.report.changes} == {"constraint"}
    assert result.report.gap == 0


def test_the_gap_lies_between_algorithm_1_and_its_dual_bound():
    settings = Settings((VAGUER,), alpha=0.5, consistent=False)
    report = cases.run(cases.story(0, 60), settings).report
    exact = cases.run(cases.story(0, 60), replace(settings, solver=Solver.HIGHS)).report
    assert report.converged
    assert report.objective <= report.optimum <= report.dual_bound + 1e-9
    assert report.gap == pytest.approx(exact.objective - report.objective)


def test_gurobi_past_its_size_limit_or_unlicensed_finishes_on_highs(monkeypatch):
    gurobipy = pytest.importorskip("gurobipy")
    settings = Settings((VAGUER,), solver=Solver.HIGHS, consistent=False)
    expected = cases.labels_of(cases.run(cases.story(0, 60), settings))
    codes = gurobipy.GRB.Error
    for code, word in [(codes.SIZE_LIMIT_EXCEEDED, "2,000"), (codes.NO_LICENSE, "licence")]:

        def refuse(*_, code=code, **__):
            raise gurobipy.GurobiError(code, "refused")

        monkeypatch.setattr(gurobipy, "Env", refuse)
        result = cases.run(cases.story(0, 60), replace(settings, solver=Solver.GUROBI))
        assert cases.labels_of(result) == expected
        assert result.report.solver is Solver.HIGHS
        assert "HiGHS" in result.report.warnings[0] and word in result.report.warnings[0]


def test_a_large_problem_completes_whatever_the_gurobi_licence():
    scores = cases.story(0, 600, types=("OCCURRENCE",))
    report = cases.run(scores, Settings((VAGUER,), solver=Solver.GUROBI, consistent=False)).report
    assert report.outcomes[0].status == "met"
    assert (report.solver is Solver.HIGHS) == any("HiGHS" in line for line in report.warnings)


@pytest.mark.parametrize("answered", [0, 1])
def test_out_of_time_gives_a_consistent_answer_marked_as_such(monkeypatch, answered):
    calls, real = [], backends.run_highs

    def hurried(program, seconds):
        calls.append(seconds)
        return real(program, seconds) if len(calls) <= answered else backends.SolverResult()

    monkeypatch.setattr(backends, "run_highs", hurried)
    result = cases.run(cases.story(1, 60), Settings((VAGUER,), solver=Solver.HIGHS))
    report = result.report
    assert cases.is_consistent(cases.links_of(result.relations), NEWS)
    assert report.timed_out and not report.converged and report.optimum is None
    assert "time limit" in report.summary and "time limit" in report.warnings[0]


@pytest.mark.parametrize("prior", [0.0, 0.2, 0.45, 0.8, 1.0])
def test_settling_the_pool_keeps_the_optimum_with_far_fewer_variables(monkeypatch, prior):
    pool = pool_pairs([cases.story(9, 80, dct=False, types=("OCCURRENCE",))])
    settings = Settings((replace(VAGUER, prior=prior),), theta=0.01, solver=Solver.HIGHS)
    sizes, real = [], backends.run_highs

    def measured(program, seconds):
        sizes.append(len(program.gains))
        return real(program, seconds)

    monkeypatch.setattr(backends, "run_highs", measured)
    settled = cases.run(cases.story(0, 6), settings, pool=pool).report
    assert max(sizes) < 100
    monkeypatch.setattr("timeloom.core.constraints.exact.settle_pool", lambda problem: problem)
    whole = cases.run(cases.story(0, 6), settings, pool=pool).report
    assert max(sizes) > 300
    assert settled.objective == pytest.approx(whole.objective)
    assert settled.outcomes[0].after == whole.outcomes[0].after
