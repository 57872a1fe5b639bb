from dataclasses import replace

import pytest

from tests.core.constraints import cases
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.pool import pool_pairs
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Constraint, Settings, Solver
from timeloom.core.document import Relation

EVERY_SOLVER = pytest.mark.parametrize("solver", list(Solver))
PLAIN = Settings(alpha=0.5, consistent=False)


def on(label, prior=None):
    return Constraint("OCCURRENCE", "OCCURRENCE", label, prior)


def report_of(*constraints, events=30, pins=(), pool=None, bias=None, priors=None, **options):
    scores = cases.story(0, events, types=("OCCURRENCE",))
    settings = replace(PLAIN, constraints=constraints, **options)
    return cases.run(scores, settings, pins, pool, priors, bias).report


@EVERY_SOLVER
def test_several_constraints_on_one_type_pair_are_met(solver):
    report = report_of(on("VAGUE", 0.1), on("BEFORE", 0.4), solver=solver)
    assert [outcome.status for outcome in report.outcomes] == ["met", "met"]
    for outcome in report.outcomes:
        assert abs(outcome.after.value - outcome.prior) <= 0.05 + 1e-9
        assert abs(outcome.before.value - outcome.prior) > 0.05
    assert report.converged and not report.warnings


def test_a_change_gives_its_constraint_multiplier_and_scores():
    report = report_of(on("VAGUE", 0.1))
    multiplier = report.outcomes[0].multiplier
    for change in report.changes:
        assert change.multipliers == {on("VAGUE", 0.1): multiplier}
        assert change.after["VAGUE"] == pytest.approx(change.before["VAGUE"] + multiplier)
        assert max(change.after, key=change.after.get) == change.label
        assert f"λ = {multiplier:+.3f}" in change.explanation
    assert report.summary.startswith(f"{len(report.changes)} of 140 labels changed")


def test_an_empty_prior_is_the_corpuss():
    priors = Priors({on("VAGUE").triplet: 1, on("BEFORE").triplet: 3})
    assert report_of(on("VAGUE"), priors=priors).outcomes[0].prior == 0.25
    (outcome,) = report_of(on("VAGUE")).outcomes
    assert outcome.status == "skipped" and "no prior" in outcome.reason


def test_a_run_that_did_not_converge_says_so_everywhere():
    report = report_of(on("VAGUE", 0.05), alpha=0.001, iterations=3)
    assert not report.converged and not report.to_dict()["converged"]
    assert report.outcomes[0].status == "not met"
    assert "Did not converge in 3 iterations" in report.summary
    assert "did not converge" in report.warnings[0]


def test_a_share_that_the_repair_moves_out_of_the_band_is_not_met():
    report = report_of(on("BEFORE", 0.6), theta=0.02, consistent=True)
    assert report.converged
    assert report.outcomes[0].status == "not met"
    assert "consistent" in report.outcomes[0].reason and "1 constraint not met" in report.summary


def test_few_pairs_are_skipped_alone_and_count_with_the_pool():
    alone = report_of(on("VAGUE", 0.05), events=5)
    assert alone.outcomes[0].status == "skipped" and "10 pairs" in alone.outcomes[0].reason
    assert "every constraint was skipped" in alone.summary

    pool = pool_pairs([cases.story(1, 100, types=("OCCURRENCE",))])
    pooled = report_of(on("VAGUE", 0.05), events=5, pool=pool, alpha=1)
    (outcome,) = pooled.outcomes
    assert (outcome.status, outcome.text_after.pairs, outcome.pool_after.pairs) == ("met", 10, 390)
    assert len(pooled.changes) == outcome.text_before.count - outcome.text_after.count > 0


@EVERY_SOLVER
def test_priors_that_sum_past_one_name_each_other(solver):
    report = report_of(on("VAGUE", 0.7), on("BEFORE", 0.7), solver=solver)
    first, second = report.outcomes
    assert first.status == second.status == "infeasible"
    assert "BEFORE" in first.reason and "VAGUE" in second.reason
    assert report.dual_bound is None and report.optimum is None


@EVERY_SOLVER
def test_a_band_with_no_whole_count_is_infeasible(solver):
    (outcome,) = report_of(on("VAGUE", 0.333), theta=0, solver=solver).outcomes
    assert outcome.status == "infeasible" and "whole number" in outcome.reason


@EVERY_SOLVER
def test_pins_outrank_a_constraint_that_they_make_infeasible(solver):
    pins = [Relation(f"e{n}", f"e{n + 1}", "VAGUE") for n in range(20)]
    (outcome,) = report_of(on("VAGUE", 0.0), pins=pins, solver=solver).outcomes
    assert outcome.status == "infeasible" and "20 pinned labels" in outcome.reason
    assert outcome.after.count >= 20


def test_an_exact_solver_names_consistency_when_that_is_what_clashes():
    # A chain of pins entails BEFORE on every pair, though it leaves most of them unpinned.
    pins = [Relation(f"e{n}", f"e{n + 1}", "BEFORE") for n in range(8)]
    report = report_of(on("VAGUE", 0.5), events=9, pins=pins, solver="highs", consistent=True)
    (outcome,) = report.outcomes
    assert outcome.status == "infeasible" and outcome.after.count == 0
    assert outcome.reason == "It clashes with consistency and the pinned labels."


def test_the_summary_says_why_nothing_changed():
    assert "no constraint is switched on" in report_of().summary
    assert "already within θ" in report_of(on("VAGUE", 0.5), theta=0.5).summary


def test_a_simulated_bias_reaches_text_and_pool_and_is_labelled():
    pool = pool_pairs([cases.story(1, 100, types=("OCCURRENCE",))])
    kept = pool.probabilities.copy()
    plain, biased = (report_of(on("VAGUE", 0.4), pool=pool, bias=bias) for bias in (None, Bias(8)))
    assert biased.outcomes[0].text_before.value > plain.outcomes[0].text_before.value + 0.3
    assert biased.outcomes[0].pool_before.value > plain.outcomes[0].pool_before.value + 0.3
    assert biased.summary.startswith("Simulated bias") and plain.bias is None
    assert (pool.probabilities == kept).all()
