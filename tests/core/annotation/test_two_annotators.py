from collections import Counter
from dataclasses import replace

import pytest

from tests.core.annotation.drafts import after, blank, edge, labels_of, link, mark, suggested
from timeloom.core.annotation.agreement import agreement, cohen_kappa
from timeloom.core.annotation.differences import NOBODY, Comparison
from timeloom.core.annotation.edits import Describe, Judge
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.document import Kind
from timeloom.core.metrics.alignment import Match


@pytest.fixture
def drafts():
    """They marked the words in another order, so their ids differ."""
    ana = after(blank(), mark("burst"), mark("flooded"), mark("fled"), mark("arrived"))
    ana = after(ana, link("e1 BEFORE e2", "e1 VAGUE e3"), edge("e2 AFTER e1"))
    ben = after(blank(), mark("fled"), mark("flooded"), mark("dam burst"))
    ben = after(ben, link("e2 AFTER e3", "e3 BEFORE e1"), edge("e2 AFTER e3"))
    return {"ana": replace(ana, done=True), "ben": replace(ben, done=True)}


def gold(drafts, rulings):
    return PairStates(Comparison(drafts).merged(rulings).draft).reviewed()


def test_kappa_on_a_worked_example():
    table = Counter({("y", "y"): 20, ("y", "n"): 5, ("n", "y"): 10, ("n", "n"): 15})
    assert cohen_kappa(table) == pytest.approx(0.4)
    assert cohen_kappa(Counter()) is None
    assert cohen_kappa(Counter({("y", "y"): 3})) is None


def test_agreement_matches_mentions_by_span(drafts):
    found = agreement([tuple(drafts.values())])
    assert found.spans[Kind.EVENT, Match.STRICT].f1 == pytest.approx(4 / 7)
    assert found.spans[Kind.EVENT, Match.OVERLAP].f1 == pytest.approx(6 / 7)
    assert found.relations == {("BEFORE", "BEFORE"): 1, ("VAGUE", "BEFORE"): 1}
    assert found.edges.recall == 1


def test_open_differences_stay_out_of_gold(drafts):
    assert [item.key[:3] for item in Comparison(drafts).differences] == [
        ("mention", "e1", ""),
        ("mention", "e4", ""),
        ("link", "e1", "e3"),
    ]
    assert [item.text for item in gold(drafts, {}).mentions] == ["flooded", "fled"]
    assert gold(drafts, {}).relations == ()
    assert not Comparison(drafts).merged({}).draft.mentions_complete


def test_rulings_settle_them_until_an_opinion_changes(drafts):
    span, extra, pair = (item.topic for item in Comparison(drafts).differences)
    rulings = {span: "ben", extra: NOBODY, pair: "ana"}
    settled = gold(drafts, rulings)
    assert [item.text for item in settled.mentions] == ["dam burst", "flooded", "fled"]
    assert {pair: label for pair, (label, _) in labels_of(settled).items()} == {
        ("e1", "e2"): "BEFORE",
        ("e1", "e3"): "VAGUE",
    }
    assert len(settled.tree) == 1
    assert Comparison(drafts).merged(rulings).draft.mentions_complete
    drafts["ben"] = after(drafts["ben"], link("e3 INCLUDES e1"))
    assert [item.key.part for item in Comparison(drafts).unsettled(rulings)] == ["link"]


def test_a_mention_that_is_ruled_out_takes_its_differences_with_it(drafts):
    span, extra, _ = (item.topic for item in Comparison(drafts).differences)
    assert Comparison(drafts).unsettled({span: NOBODY, extra: "ana"}) == []


def test_what_one_has_not_reviewed_is_no_difference_but_a_rejection_is():
    ana = after(suggested(), link("burst BEFORE fled"), Describe("describe", "flooded", "STATE"))
    ben = after(suggested(), Judge("reject", mentions=("flooded",)))
    drafts = {"ana": ana, "ben": ben}
    assert [item.key.first for item in Comparison(drafts).differences] == ["flooded"]
    assert labels_of(gold(drafts, {})) == {("burst", "fled"): ("BEFORE", "person")}


def test_a_contradiction_between_annotators_stays_out_of_gold_until_one_part_is_dropped():
    drafts = {
        "ana": after(suggested(), link("burst BEFORE flooded")),
        "ben": after(suggested(), link("flooded BEFORE fled")),
        "cy": after(suggested(), link("fled BEFORE burst")),
    }
    merged = Comparison(drafts).merged({})
    (contradiction,) = merged.contradictions
    assert (merged.open, len(contradiction.members), gold(drafts, {}).relations) == (1, 3, ())
    member = next(m for m, _ in contradiction.members if "cy" in m.held)
    rulings = {member.drop_topic: NOBODY}
    assert Comparison(drafts).merged(rulings).open == 0
    assert labels_of(gold(drafts, rulings))["burst", "flooded"] == ("BEFORE", "person")


def test_agreement_leaves_out_inferred_links():
    both = after(suggested(), link("burst BEFORE flooded", "flooded BEFORE fled"))
    assert agreement([(both, both)]).relations == {("BEFORE", "BEFORE"): 2}


def test_a_date_is_disputed_only_by_those_who_judged_it():
    accepted = after(suggested(), Judge("accept", mentions=("burst",)))
    drafts = {"ana": accepted, "ben": after(accepted, Describe("describe", "burst", value="2024"))}
    assert gold(drafts, {}).by_id["burst"].value == "2024"
    drafts["ana"] = after(accepted, Describe("describe", "burst", value="none"))
    assert Comparison(drafts).merged({}).open == 1
    assert agreement([tuple(drafts.values())]).dates.gold == 1
