from dataclasses import replace

import pytest

from tests.core.annotation.drafts import (
    TEXT,
    after,
    blank,
    edge,
    guess,
    labels_of,
    link,
    mark,
    mention,
    prediction,
    suggested,
)
from timeloom.core.annotation.draft import RefusedError
from timeloom.core.annotation.edits import Describe, Judge, Mark
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.suggestions import import_draft, suggest_again
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document, Kind, Relation, TreeEdge


def test_a_new_time_gets_its_value_and_a_new_event_its_pairs():
    draft = after(blank(), mark("burst"), mark("Sunday", Kind.TIME))
    assert (draft.mentions["t1"].type, draft.mentions["t1"].value) == ("DATE", "2024-05-12")
    assert len(Review(draft).questions()) == 2
    assert Review(draft).document().relations == ()


def test_a_mention_can_be_named_by_its_span_before_it_has_an_id():
    new = mark("burst")
    draft = after(
        blank(), new, Describe("describe", f"@{new.start}-{new.end}", "STATE", "2024", True)
    )
    event = draft.mentions["e1"]
    assert (event.type, event.value, event.polarity) == ("STATE", "2024", "NEG")


def test_marking_over_suggestions_replaces_them_and_keeps_the_links_of_one():
    draft = after(suggested(burst_fled="BEFORE"), mark("dam burst on Sunday"))
    assert draft.mentions["burst"].text == "dam burst on Sunday"
    assert "Sunday" not in draft.mentions
    assert labels_of(Review(draft).document())["burst", "fled"] == ("BEFORE", "model")


def test_moving_a_mention_keeps_its_links_and_deleting_it_removes_them():
    draft = after(suggested(), link("burst BEFORE fled"), edge("fled AFTER burst"))
    draft = after(draft, mark("dam burst", moved="burst"))
    assert list(labels_of(PairStates(draft).reviewed())) == [("burst", "fled")]
    document = Review(after(draft, Judge("reject", mentions=("burst",)))).document()
    assert {item.provenance for item in (*document.relations, *document.tree)} == {"model"}
    assert len(document.tree) == len(document.mentions) == 4


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Mark("mark", 11, 16, "burst"), "does not match"),
        (Mark("mark", 3, 3, ""), "does not match"),
        (Describe("describe", "burst", type="DATE"), "not a type"),
        (Describe("describe", "burst", value="2024-02-30"), "not a date"),
        (Describe("describe", "burst", value="P3D"), "not a date"),
        (Describe("describe", "Sunday", value="2024-13-01"), "not a date"),
        (Describe("describe", "Sunday", value="tomorrow"), "not a date"),
        (Describe("describe", "gone"), "no longer there"),
        (link("burst OVERLAP fled"), "not one of"),
        (link("burst BEFORE burst"), "different"),
        (edge("Sunday BEFORE burst"), "hangs from the root"),
        (edge("burst BEFORE fled", "fled BEFORE arrived", "arrived BEFORE burst"), "hangs below"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, cause):
    with pytest.raises(RefusedError, match=cause):
        after(suggested(), edit)


@pytest.mark.parametrize(
    "value", ["P3D", "PT2H", "XXXX-05", "PAST_REF", "2024-W20", "199", "T09:30"]
)
def test_a_time_takes_any_timex_value(value):
    draft = after(suggested(), Describe("describe", "Sunday", value=value.lower()))
    assert draft.mentions["Sunday"].value == value


def test_only_reviewed_items_are_gold_and_a_rejected_pair_has_no_label():
    draft = after(suggested(), link("burst BEFORE fled"), link("burst VAGUE flooded", op="reject"))
    gold = PairStates(draft).reviewed()
    assert [item.id for item in gold.mentions] == ["burst", "fled"]
    assert labels_of(gold) == {("burst", "fled"): ("BEFORE", "person")}
    assert gold.tree == ()
    assert ("burst", "flooded") not in labels_of(Review(draft).document())


def test_mentions_are_complete_once_none_is_unreviewed():
    draft = after(suggested(), Judge("accept", mentions=("burst", "Sunday", "flooded", "fled")))
    assert not replace(draft, done=True).mentions_complete
    assert after(draft, Judge("reject", mentions=("arrived",))).mentions_complete
    from_blank = after(blank(), mark("burst"))
    assert not from_blank.mentions_complete
    assert replace(from_blank, done=True).mentions_complete


def test_a_files_items_are_a_persons_unless_it_shows_a_model():
    gold = Document(TEXT, mentions=(mention("burst"), mention("fled")))
    gold = replace(gold, relations=(Relation("fled", "burst", "AFTER"),))
    assert len(import_draft(gold).decisions) == 3
    assert import_draft(gold).mentions_complete
    assert not import_draft(gold, unreviewed=True).decisions
    assert not import_draft(replace(gold, extra={"model_labelled": True})).decisions
    assert not import_draft(samples()[0].document).decisions
    assert not import_draft(replace(gold, relations=(guess("burst", "AFTER", "fled"),))).decisions


def another_model(document, keep_mentions):
    """It finds other words under other ids, and says AFTER of everything."""
    if not keep_mentions:
        words = enumerate(("dam burst", "flooded", "fled", "arrived", "crews"), 1)
        document = replace(
            document, mentions=tuple(replace(mention(w), id=f"e{n}") for n, w in words)
        )
    ids = [item.id for item in document.mentions]
    relations = tuple(guess(a, "AFTER", b) for n, a in enumerate(ids) for b in ids[n + 1 :])
    tree = tuple(TreeEdge(name, "DCT", "AFTER") for name in ids)
    return import_draft(
        replace(document, relations=relations, tree=tree), unreviewed=True
    ).suggestions


def test_another_run_fits_around_the_decisions():
    draft = after(
        suggested(),
        link("burst BEFORE fled"),
        Judge("reject", mentions=("flooded",)),
        mark("people"),
    )
    again = replace(draft, suggestions=suggest_again(draft, another_model))
    assert PairStates(again).reviewed().mentions == PairStates(draft).reviewed().mentions
    assert labels_of(Review(again).document())["burst", "fled"] == ("BEFORE", "person")
    assert {(m.id, m.text) for m in again.unreviewed_mentions} == {
        ("arrived", "arrived"),
        ("e2", "crews"),
    }
    assert labels_of(Review(again).document())["e1", "arrived"][1] == "model"
    undone = replace(again, decisions={})
    assert "people" not in [item.text for item in undone.mentions.values()]
    assert undone.mentions["flooded"] == import_draft(prediction()).mentions["flooded"]


def test_another_run_cannot_make_an_unfinished_document_look_complete():
    draft = replace(after(suggested(), link("burst BEFORE fled")), done=True)
    assert not replace(draft, suggestions=suggest_again(draft, another_model)).mentions_complete
    finished = replace(after(blank(), mark("burst")), done=True)
    assert [item.text for item in suggest_again(finished, another_model).mentions] == ["burst"]
