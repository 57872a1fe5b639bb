from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.annotation.drafts import after, edge, guess, labels_of, link, mention, suggested
from timeloom._bench import annotation as bench
from timeloom.core.annotation.draft import Draft, Key, Part, pair_key
from timeloom.core.annotation.edits import Describe
from timeloom.core.annotation.facts import DOCUMENT_DATE, Facts
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.annotation.passages import passages, within
from timeloom.core.annotation.posteriors import UNANSWERED, PairTable, posteriors
from timeloom.core.annotation.questions import worth
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.store.export import export_draft
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.relations.algebra import NEWS
from timeloom.core.relations.closure import Link, close
from timeloom.core.timeline.build import timeline_of

EVENTS = ("burst", "flooded", "fled", "arrived")
CHAIN = link("burst BEFORE flooded", "flooded BEFORE fled")


def solved(draft):
    return labels_of(Review(draft).document())


def tree_of(draft):
    return {e.child: (e.label, e.parent) for e in Review(draft).document().tree}


def test_with_no_decision_the_suggestions_stand_as_they_are():
    draft = suggested(burst_flooded="BEFORE", flooded_fled="BEFORE", burst_fled="AFTER")
    assert Review(draft).document().relations == draft.suggestions.relations


def test_what_follows_is_inferred_and_cites_its_reasons():
    draft = after(suggested("AFTER"), CHAIN)
    assert solved(draft)["burst", "fled"] == ("BEFORE", "inferred")
    assert solved(draft)["burst", "flooded"] == ("BEFORE", "person")
    assert Facts(draft).support("burst", "BEFORE", "fled") == (
        pair_key("burst", "flooded"),
        pair_key("flooded", "fled"),
    )
    assert pair_key("burst", "fled") not in Review(draft).questions()


def test_a_person_can_override_an_inference_and_withdraw_again():
    draft = after(suggested(), CHAIN, link("burst VAGUE fled"))
    assert solved(draft)["burst", "fled"] == ("VAGUE", "person")
    assert not Facts(draft).clashes
    draft = after(draft, link("fled VAGUE burst", op="withdraw"))
    assert solved(draft)["burst", "fled"] == ("BEFORE", "inferred")


def test_a_link_set_backwards_is_read_in_text_order():
    assert (
        solved(after(suggested(), link("fled INCLUDES burst")))["burst", "fled"][0] == "IS_INCLUDED"
    )


def test_the_clash_is_the_shortest_cycle_and_nothing_is_inferred_from_it():
    long_way = link("burst BEFORE flooded", "flooded BEFORE fled", "fled BEFORE arrived")
    draft = after(suggested(), long_way, link("burst BEFORE fled"), link("arrived BEFORE burst"))
    clash = (pair_key("arrived", "burst"), pair_key("burst", "fled"), pair_key("fled", "arrived"))
    assert Facts(draft).clashes == [clash]
    assert solved(draft)["burst", "arrived"] == ("AFTER", "person")
    assert ("flooded", "arrived") not in labels_of(PairStates(draft).reviewed())


def test_dates_and_tree_edges_are_reasoned_with():
    dated = after(
        suggested("BEFORE"),
        Describe("describe", "burst", value="2024-06"),
        Describe("describe", "fled", value="2024-05-13"),
    )
    assert solved(dated)["burst", "fled"] == ("AFTER", "inferred")
    assert solved(dated)["burst", "DCT"] == ("AFTER", "inferred")
    (clash,) = Facts(after(dated, edge("burst BEFORE DCT"))).clashes
    assert set(clash) == {Key(Part.EDGE, "burst"), Key(Part.MENTION, "burst"), DOCUMENT_DATE}


@given(
    st.lists(st.sampled_from(NEWS.labels), min_size=6, max_size=6),
    st.lists(
        st.tuples(st.permutations(EVENTS), st.sampled_from(NEWS.labels)), min_size=1, max_size=3
    ),
)
def test_suggestions_are_solved_around_the_pins(guesses, answers):
    names = [f"{a}_{b}" for a, b in combinations(EVENTS, 2)]
    pins = [f"{a} {label} {b}" for (a, b, *_), label in answers]
    draft = after(suggested(**dict(zip(names, guesses, strict=True))), *map(link, pins))
    shown = solved(draft)
    source, label, target = pins[-1].split()
    assert shown.get((source, target)) in (None, (label, "person"))
    assert shown.get((target, source)) in (None, (NEWS.inverse(label), "person"))
    if not Facts(draft).clashes:
        closure, refused = close([Link(a, said, b) for (a, b), (said, _) in shown.items()], NEWS)
        assert not refused
        for pair, (said, provenance) in shown.items():
            assert provenance == "person" or closure.label(*pair) in (None, said)


def test_no_suggestion_orders_what_a_person_called_vague():
    draft = after(suggested("BEFORE"), link("burst VAGUE fled"))
    links = [Link(a, label, b) for (a, b), (label, _) in solved(draft).items()]
    assert close(links, NEWS)[0].label("burst", "fled") is None
    assert timeline_of(export_draft(draft)).label("burst", "fled") is None


def test_a_person_outranks_the_model_in_tree_and_timeline():
    draft = after(suggested("BEFORE"), link("flooded BEFORE burst"))
    assert tree_of(draft)["flooded"] == ("OVERLAP", "Sunday")
    assert timeline_of(export_draft(draft)).label("flooded", "burst") == "BEFORE"


def test_reparenting_below_a_descendant_moves_the_suggested_edge():
    tree = tree_of(after(suggested(), edge("burst BEFORE flooded")))
    assert tree["burst"] == ("BEFORE", "flooded")
    assert tree["flooded"] == ("OVERLAP", "Sunday")


def star(answers):
    """Node 0 is paired with four others, and the last pair is apart from them all."""
    ends = np.array([(0, 1), (0, 2), (0, 3), (0, 4), (5, 6)])
    scores = np.tile([0.45, 0.05, 0.05, 0.05, 0.05, 0.35], (5, 1))
    return PairTable(NEWS, ends, np.zeros(5, dtype=int), scores, np.array(answers))


def test_a_mention_that_proves_vague_is_expected_to_stay_so():
    vague = NEWS.index("VAGUE")
    believed = posteriors(star([vague, vague, vague, UNANSWERED, UNANSWERED]))
    assert believed[3].argmax() == vague
    assert believed[3, vague] > believed[4, vague] + 0.1


def test_of_two_equally_doubtful_pairs_the_one_that_tells_more_is_asked():
    ends = np.array([(0, 1), (1, 2), (0, 2), (3, 4)])
    scores = np.tile([0.4, 0, 0, 0, 0, 0.6], (4, 1))
    answers = np.array([NEWS.index("BEFORE"), *[UNANSWERED] * 3])
    pair_table = PairTable(NEWS, ends, np.zeros(4, dtype=int), scores, answers)
    gains = worth(pair_table, pair_table.with_answers(scores), np.array([0, 5, 5, 5]))
    assert gains[0] == -np.inf
    assert gains[3] == pytest.approx(0.4)
    # The two open sides weigh 0.16, 0.24 and 0.36; knowing one lifts the other's guess by 0.12.
    assert gains[1] == pytest.approx(0.4 + 0.12 / 0.76)


def test_the_replay_counts_decisions_and_reasoning_saves_some():
    text = "a b c d e f g h"
    mentions = tuple(mention(word, text=text) for word in text.split())
    pairs = list(combinations(text.split(), 2))
    gold = Document(text, mentions=mentions, relations=tuple(Relation(*p, "BEFORE") for p in pairs))
    wrong = replace(gold, relations=tuple(guess(a, "VAGUE", b, 0.5) for a, b in pairs))
    draft = bench.draft_for(gold, wrong)
    assert bench.without_reasoning(draft, gold) == 26  # 90% of 28, rounded up
    assert 0 < bench.replay(draft, gold, bench.most_worth_asking) < 14
    assert bench.replay(bench.draft_for(gold, gold), gold, bench.most_worth_asking) == 0


def test_every_pair_of_a_long_text_lies_within_a_passage():
    sentence = "The river rose again over the low fields of the valley that year. "
    text = sentence * 600
    starts = range(sentence.index("rose"), len(text), len(sentence))
    mentions = tuple(Mention(f"e{n}", Kind.EVENT, n, n + 4, "rose", "STATE") for n in starts)
    draft = import_draft(Document(text, mentions=mentions), unreviewed=True)
    draft = replace(draft, worked_on=True)
    spans = passages(draft)
    assert len(spans) == 5
    assert {key for span in spans for key in PairStates(within(draft, span)).pairs} == set(
        PairStates(draft).pairs
    )


def test_an_empty_draft_is_solved():
    review = Review(Draft(Document(""), worked_on=True))
    assert review.questions() == []
    assert review.document() == Document("")
