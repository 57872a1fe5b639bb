import itertools
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.core.constraints import cases
from timeloom.core.charts.svg import svg_file
from timeloom.core.charts.threshold import threshold_chart
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.pool import pool_pairs
from timeloom.core.constraints.priors import Priors, count_priors
from timeloom.core.constraints.settings import Constraint, Method, Scope, Settings
from timeloom.core.corpora.corpus import ScoredCorpus
from timeloom.core.decode import label_pairs
from timeloom.core.metrics.alignment import align_pairs
from timeloom.core.metrics.labels import common_labels, relabel
from timeloom.core.metrics.relations import relation_counts
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS
from timeloom.core.tuning.analysis import measure_effect, relax_threshold
from timeloom.core.tuning.grid import Grid
from timeloom.core.tuning.labelled_pairs import label_pairs_with_gold
from timeloom.core.tuning.reproduction import reproduce
from timeloom.core.tuning.selection import SelectionRules, SelectionVerdict, fold_deviation, select

PAPER = Settings(consistent=False, scope=Scope.INPUT)
RULES = SelectionRules(grid=Grid((0.5, 1.0), (0.8,), (0.02, 0.05)))


@pytest.fixture(scope="module")
def biased():
    part = cases.labelled(range(4))
    return label_pairs_with_gold([part], Bias(4)), count_priors(part.corpus.documents)


def test_greedy_selection_repairs_a_bias_and_the_gains_add_up(biased):
    dev, priors = biased
    selection = select(dev, priors, PAPER, RULES)
    assert [item.pairs for item in selection.candidates] == sorted(
        (item.pairs for item in selection.candidates), reverse=True
    )
    assert len(selection.best.settings.constraints) == 4
    assert selection.best.f1 == max(cell.f1 for cell in selection.cells if cell.converged)
    effect = measure_effect(dev, priors, selection.best.settings)
    assert effect.gain > 0.2
    assert sum(item.gain for item in effect.contributions) == pytest.approx(effect.gain)
    assert all(item.gap_change < 0 for item in effect.contributions)


def test_a_constraint_that_hurts_is_passed_over_and_the_next_is_tried(biased):
    dev, priors = biased
    first = select(dev, priors, PAPER, RULES).decisions[0].constraint
    wrong = Priors({**priors.counts, first.triplet: 100_000})
    verdicts = [
        d.verdict for d in select(dev, wrong, PAPER, replace(RULES, careful=False)).decisions
    ]
    assert verdicts == [SelectionVerdict.HURTS, *[SelectionVerdict.KEPT] * 3]


def test_the_curve_passes_through_the_selection_and_goes_on(biased):
    dev, priors = biased
    shares = [item.share for item in select(dev, priors, PAPER, RULES).candidates]
    selection = select(dev, priors, PAPER, replace(RULES, threshold=shares[1]))
    test = label_pairs_with_gold([cases.labelled([7])], Bias(4))
    points = relax_threshold(dev, test, priors, selection)
    assert [point.top for point in points] == [0, 1, 2, 3, 4]
    assert points[2].dev == selection.best.f1 < points[4].dev
    assert points[0].test == test.baseline.counts.f1
    assert [p.dev for p in relax_threshold(dev, None, priors, selection)] == [p.dev for p in points]
    drawing = ElementTree.fromstring(svg_file(threshold_chart(points), "<R&D>"))
    assert len(drawing.findall(".//*[@aria-roledescription='point']")) == 10
    assert "<R&D>" in drawing.itertext()


def test_the_stability_and_gap_rules():
    part = cases.labelled(range(4), CLINICAL)
    priors, rules = count_priors(part.corpus.documents), replace(RULES, method=Method.STABLE)
    dev = label_pairs_with_gold([part], Bias(4))
    chosen = select(dev, priors, PAPER, rules).best.settings.constraints
    assert [constraint.relation for constraint in chosen] == ["OVERLAP"] * 4

    as_printed = select(dev, priors, PAPER, replace(rules, stability=0.001))
    assert SelectionVerdict.UNSTABLE in {item.verdict for item in as_printed.decisions}
    assert not as_printed.best.settings.constraints
    unbiased = select(label_pairs_with_gold([part]), priors, PAPER, rules)
    assert {item.verdict for item in unbiased.decisions} == {SelectionVerdict.SMALL_GAP}
    assert fold_deviation(18_000, 36_000) > 0.001


@pytest.mark.parametrize("consistent", [False, True])
@pytest.mark.parametrize(("scheme", "dense"), [(NEWS, True), (NEWS, False), (MATRES, False)])
def test_a_trial_scores_what_decoding_and_evaluating_would(biased, scheme, dense, consistent):
    part = cases.labelled(range(2))
    corpus, collection = part.corpus, part.scores
    gold = [replace(item, relations=item.relations[::2]) for item in corpus.documents]
    gold = tuple(relabel(item, NEWS, scheme) for item in gold)
    constraints = tuple(
        replace(item.constraint, prior=0.1) for item in select(*biased, PAPER, RULES).decisions
    )
    settings = replace(PAPER, constraints=constraints, consistent=consistent)
    common = common_labels(scheme, NEWS)
    pairs = []
    for wanted, found in zip(gold, label_pairs(collection, None, settings), strict=True):
        predicted = relabel(replace(wanted, relations=found.relations), NEWS, common)
        pairs += align_pairs(wanted, predicted, common, dense=dense)
    corpus = replace(corpus, documents=gold, labels=scheme, dense=dense)
    trial = label_pairs_with_gold([ScoredCorpus(corpus, collection)]).run(Priors(), settings)
    assert trial.counts == relation_counts(pairs)


@pytest.mark.parametrize(
    ("labels", "numbered"),
    [
        (NEWS, ["Table 1", "Table 2", "Table 3", "Table 4", "Figure 3"]),
        (CLINICAL, ["Table 2", "Table 8", "Table 9"]),
    ],
)
def test_the_papers_tables_agree_with_each_other(labels, numbered):
    dev, test = cases.labelled([0], labels, Bias(4)), cases.labelled([1], labels, Bias(4))
    result = reproduce(dev, test, count_priors(dev.corpus.documents))
    found = {table.title.split(".")[0]: table for table in result.tables if "." in table.title}
    assert list(found) == numbered
    breakdown = found["Table 4" if labels is NEWS else "Table 8"]
    micro = next(row for row in breakdown.rows if row[0] == "Micro average")
    assert micro[1:] == found["Table 2"].rows[0][2:5] + found["Table 2"].rows[1][2:5]


@pytest.mark.parametrize("consistent", [False, True])
def test_with_a_pool_a_trial_labels_as_scope_reference_does(consistent):
    part = cases.labelled(range(3))
    corpus, collection = part.corpus, part.scores
    pool, bias = pool_pairs([cases.story(9, 80)]), Bias(3)
    wanted = [
        ("OCCURRENCE", "VAGUE", 0.2),
        ("OCCURRENCE", "AFTER", 0.3),
        ("REPORTING", "VAGUE", 0.7),
    ]
    constraints = tuple(Constraint("OCCURRENCE", *item) for item in wanted)
    settings = Settings(constraints, alpha=1, consistent=consistent)
    pairs = label_pairs_with_gold([ScoredCorpus(corpus, collection)], bias, pool)
    for document, scores in zip(
        pairs.documents(pairs.run(Priors(), settings)), collection, strict=True
    ):
        decoded = cases.run(scores, settings, pool=pool, bias=bias)
        assert cases.labels_of(document) == cases.labels_of(decoded)


def test_a_trial_includes_the_decoders_retry_after_repair():
    """Repair can push a share out of its band, and the decoder then solves again."""
    for seed, prior in itertools.product(range(4), (0.1, 0.2, 0.35)):
        part, pool = cases.labelled([seed]), pool_pairs([cases.story(9, 120)])
        settings = Settings(
            (Constraint("OCCURRENCE", "OCCURRENCE", "VAGUE", prior),), alpha=0.5, theta=0.02
        )
        pairs = label_pairs_with_gold([part], Bias(3), pool)
        (tuned,) = pairs.documents(pairs.run(Priors(), settings))
        decoded = cases.run(part.scores[0], settings, pool=pool, bias=Bias(3))
        assert cases.labels_of(tuned) == cases.labels_of(decoded)
