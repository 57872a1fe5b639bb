from dataclasses import replace

import pytest

from tests.core.annotation.sheets import (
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
from timeloom.core.annotation.edits import Describe, Judge, Mark
from timeloom.core.annotation.intake import import_sheet, suggest_again
from timeloom.core.annotation.ledger import Ledger
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.sheet import RefusedError
from timeloom.core.document import Document, Kind, Relation, TreeEdge
from timeloom.sample_docs.catalogue import samples


def test_a_new_time_gets_its_value_and_a_new_event_its_pairs():
    sheet = after(blank(), mark("burst"), mark("Sunday", Kind.TIME))
    assert (sheet.mentions["t1"].type, sheet.mentions["t1"].value) == ("DATE", "2024-05-12")
    assert len(Review(sheet).questions()) == 2
    assert Review(sheet).document().relations == ()


def test_a_mention_can_be_named_by_its_span_before_it_has_an_id():
    new = mark("burst")
    sheet = after(
        blank(), new, Describe("describe", f"@{new.start}-{new.end}", "STATE", "2024", True)
    )
    event = sheet.mentions["e1"]
    assert (event.type, event.value, event.polarity) == ("STATE", "2024", "NEG")


def test_marking_over_suggestions_replaces_them_and_keeps_the_links_of_one():
    sheet = after(suggested(burst_fled="BEFORE"), mark("dam burst on Sunday"))
    assert sheet.mentions["burst"].text == "dam burst on Sunday"
    assert "Sunday" not in sheet.mentions
    assert labels_of(Review(sheet).document())["burst", "fled"] == ("BEFORE", "model")


def test_moving_a_mention_keeps_its_links_and_deleting_it_removes_them():
    sheet = after(suggested(), link("burst BEFORE fled"), edge("fled AFTER burst"))
    sheet = after(sheet, mark("dam burst", moved="burst"))
    assert list(labels_of(Ledger(sheet).reviewed())) == [("burst", "fled")]
    document = Review(after(sheet, Judge("reject", mentions=("burst",)))).document()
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
    sheet = after(suggested(), Describe("describe", "Sunday", value=value.lower()))
    assert sheet.mentions["Sunday"].value == value


def test_only_reviewed_items_are_gold_and_a_rejected_pair_has_no_label():
    sheet = after(suggested(), link("burst BEFORE fled"), link("burst VAGUE flooded", op="reject"))
    gold = Ledger(sheet).reviewed()
    assert [item.id for item in gold.mentions] == ["burst", "fled"]
    assert labels_of(gold) == {("burst", "fled"): ("BEFORE", "person")}
    assert gold.tree == ()
    assert ("burst", "flooded") not in labels_of(Review(sheet).document())


def test_mentions_are_complete_once_none_is_unreviewed():
    sheet = after(suggested(), Judge("accept", mentions=("burst", "Sunday", "flooded", "fled")))
    assert not replace(sheet, done=True).mentions_complete
    assert after(sheet, Judge("reject", mentions=("arrived",))).mentions_complete
    from_blank = after(blank(), mark("burst"))
    assert not from_blank.mentions_complete
    assert replace(from_blank, done=True).mentions_complete


def test_a_files_items_are_a_persons_unless_it_shows_a_model():
    gold = Document(TEXT, mentions=(mention("burst"), mention("fled")))
    gold = replace(gold, relations=(Relation("fled", "burst", "AFTER"),))
    assert len(import_sheet(gold).decisions) == 3
    assert import_sheet(gold).mentions_complete
    assert not import_sheet(gold, unreviewed=True).decisions
    assert not import_sheet(replace(gold, extra={"model_labelled": True})).decisions
    assert not import_sheet(samples()[0].document).decisions
    assert not import_sheet(replace(gold, relations=(guess("burst", "AFTER", "fled"),))).decisions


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
    return import_sheet(
        replace(document, relations=relations, tree=tree), unreviewed=True
    ).suggestions


def test_another_run_fits_around_the_decisions():
    sheet = after(
        suggested(),
        link("burst BEFORE fled"),
        Judge("reject", mentions=("flooded",)),
        mark("people"),
    )
    again = replace(sheet, suggestions=suggest_again(sheet, another_model))
    assert Ledger(again).reviewed().mentions == Ledger(sheet).reviewed().mentions
    assert labels_of(Review(again).document())["burst", "fled"] == ("BEFORE", "person")
    assert {(m.id, m.text) for m in again.unreviewed_mentions} == {
        ("arrived", "arrived"),
        ("e2", "crews"),
    }
    assert labels_of(Review(again).document())["e1", "arrived"][1] == "model"
    undone = replace(again, decisions={})
    assert "people" not in [item.text for item in undone.mentions.values()]
    assert undone.mentions["flooded"] == import_sheet(prediction()).mentions["flooded"]


def test_another_run_cannot_make_an_unfinished_document_look_complete():
    sheet = replace(after(suggested(), link("burst BEFORE fled")), done=True)
    assert not replace(sheet, suggestions=suggest_again(sheet, another_model)).mentions_complete
    finished = replace(after(blank(), mark("burst")), done=True)
    assert [item.text for item in suggest_again(finished, another_model).mentions] == ["burst"]
