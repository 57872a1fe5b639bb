from dataclasses import replace

import numpy as np
import pytest

from tests.core.constraints import cases
from timeloom.core.bundle import write_config, write_pool, write_priors
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.pool import pool_pairs
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Constraint, Scope, Settings
from timeloom.core.decode import decode, decode_all, fit_collection, unconstrained
from timeloom.core.document import Document, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import NEWS
from timeloom.core.scores import PairScores, Scores

LESS_VAGUE = Constraint("OCCURRENCE", "OCCURRENCE", "VAGUE")
SETTINGS = Settings((LESS_VAGUE,), alpha=0.5)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    counts = {LESS_VAGUE.triplet: 1, ("OCCURRENCE", "OCCURRENCE", "BEFORE"): 9}
    write_priors(folder, Priors(counts), Priors())
    write_pool(folder, pool_pairs([cases.story(9, 300)]), None)
    return write_config(folder, {"event_types": ["OCCURRENCE", "REPORTING"]})


def test_a_decoded_document_is_complete_and_round_trips(bundle):
    scores = cases.story(0)
    kept = scores.pairs.probabilities.copy()
    decoded = decode(scores, bundle, SETTINGS)
    document = decoded.document
    assert tuple((link.source, link.target) for link in document.relations) == scores.pairs.pairs
    assert all(
        link.baseline == max(link.scores, key=link.scores.get) for link in document.relations
    )
    assert sum(link.label != link.baseline for link in document.relations) == len(
        decoded.report.changes
    )
    assert cases.is_consistent(cases.links_of(document.relations), NEWS)
    assert len(document.tree) == len(document.extra["timeline"]) == 30
    assert document.extra["inference"]["constraints"][0]["multiplier"] < 0
    assert Document.from_dict(document.to_dict()) == document
    assert decode(scores, bundle, SETTINGS).document == document
    assert (scores.pairs.probabilities == kept).all()


def test_the_baseline_changes_nothing_but_pins(bundle):
    pins = (Relation("e1", "e0", "SIMULTANEOUS"),)
    scores = cases.story(0)
    scores = replace(scores, document=replace(scores.document, relations=pins))
    report = decode(scores, bundle, unconstrained(SETTINGS)).report
    assert [(c.source, c.label, c.cause) for c in report.changes] == [("e0", "SIMULTANEOUS", "pin")]


def test_scope_reference_does_not_depend_on_the_other_documents(bundle):
    collection = [cases.story(seed, 12) for seed in range(3)]
    together = decode_all(collection, bundle, SETTINGS)
    assert together[1].document == decode(collection[1], bundle, SETTINGS).document


def test_scope_input_pools_the_documents_whole_or_in_two_steps(bundle):
    collection, settings = (
        [cases.story(s, 12) for s in range(6)],
        replace(SETTINGS, scope=Scope.INPUT),
    )
    assert decode(collection[0], bundle, settings).report.outcomes[0].status == "skipped"
    together = decode_all(collection, bundle, settings)
    (outcome,) = together[0].report.outcomes
    assert outcome.multiplier < 0 and outcome.pool_after.pairs == 0
    fitted = fit_collection(pool_pairs(collection), bundle, settings)
    for scores, whole in zip(collection, together, strict=True):
        streamed = decode(scores, bundle, settings, fitted=fitted)
        assert streamed.document.relations == whole.document.relations


@pytest.mark.parametrize("solver", ["lagrangian", "highs"])
@pytest.mark.parametrize(("text", "said"), [(" ", "empty"), ("Blue sky.", "No events")])
def test_nothing_to_order_gives_a_plain_note(bundle, text, said, solver):
    scores = Scores(Document(text), PairScores(NEWS, (), np.zeros((0, 6))), ())
    decoded = decode(scores, bundle, replace(SETTINGS, solver=solver))
    assert not decoded.document.relations
    assert [said in note for note in decoded.document.notes] == [True]


def test_an_unknown_type_or_label_is_refused(bundle):
    for constraint in (replace(LESS_VAGUE, target_type="TEST"), replace(LESS_VAGUE, relation="X")):
        with pytest.raises(TimeloomError, match="unknown"):
            decode(cases.story(0), bundle, Settings((constraint,)))


def test_a_simulated_bias_travels_with_the_document(bundle):
    notes = decode(cases.story(0), bundle, SETTINGS, bias=Bias(8)).document.notes
    assert notes[0].startswith("Simulated bias")
