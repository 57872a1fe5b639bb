import json

import pytest

from tests.pages.test_explore_and_compare import (  # noqa: F401  (two are fixtures)
    STORY,
    bundles,
    paste,
    result,
    run,
    said,
    slide,
    systems,
    turn_to,
    upload,
    visit,
)
from timeloom.core.constraints.settings import Constraint, Reference, Solver

STRAINED = {"constraints": "*.*.VAGUE.0.5", "alpha": "0.5", "gamma": "0.9"}


def component(app, key):
    (found,) = (item for item in app.get("bidi_component") if item.proto.id.endswith(key))
    return json.loads(found.proto.json)


def html(app):
    return " ".join(item.proto.body for item in app.get("html"))


def test_it_opens_on_the_constraints_changes_with_one_explained():
    app = visit("compare", **STRAINED)
    changes = result(app, "compare").decoded.report.changes
    for cause in ("constraint", "consistency"):
        wanted = {f"{item.source} {item.target}": item for item in changes if item.cause == cause}
        listed = component(app, "compare-list")
        assert {row[0] for row in listed["rows"]} == wanted.keys() != set()
        chosen = wanted[listed["selected"]]
        assert f"<b>{chosen.baseline}</b>" in html(app) and f"<b>{chosen.label}</b>" in html(app)
        assert chosen.explanation in html(app) and 'class="tl-quote"' in html(app)
        run(app.segmented_control(key="compare.cause").set_value("consistency"))


def test_a_link_restores_the_view_the_selection_and_the_rows_that_are_off():
    query = {**STRAINED, "constraints_off": "OCCURRENCE.REPORTING.VAGUE", "bias": "3"}
    app = visit("compare", compared="astronomer", **query)
    run(app.selectbox(key="constraints.label").set_value("BEFORE"))
    run(app.button(key="constraints.add").click())
    run(app.segmented_control(key="compare.cause").set_value("consistency"))
    last = component(app, "compare-list")["rows"][-1][0]
    app.session_state["compare.place"].select(last)
    other = visit("compare", **run(app).query_params)
    assert result(other, "compare").decoded.document == result(app, "compare").decoded.document
    assert result(other, "compare").source.document.id == "astronomer"
    assert component(other, "compare-list")["selected"] == last
    assert [card["on"] for card in component(other, "-constraints")["cards"]] == [True, True, False]
    assert "Simulated bias" in said(other)
    assert result(turn_to(other, "explore")).decoded.report.bias is None


def test_stepping_starts_at_the_baseline_and_ends_at_the_answer():
    query = {**STRAINED, "view": "iterations", "consistent": "false"}
    assert not component(visit("compare", iteration="1", **query), "compare-flips")["rows"]
    second = component(visit("compare", iteration="2", **query), "compare-flips")["rows"]
    assert second and all(marked for *_, marked in second)
    app = visit("compare", **query)
    changes = result(app, "compare").decoded.report.changes
    labels = {row[0]: row[3] for row in component(app, "compare-flips")["rows"]}
    assert all(labels[f"{item.source} {item.target}"] == item.label for item in changes)


def test_a_faulty_link_is_named_and_leaves_the_card_that_mends_it():
    app = visit("compare", gamma="7", bias="nan", model="../x", constraints="A.B.VAGUE")
    assert all(fault in said(app, "warning") for fault in ("gamma=7", "bias=nan", "'../x'"))
    assert "unknown type 'A'" in said(app, "error")
    assert [card["id"] for card in component(app, "-constraints")["cards"]] == ["A.B.VAGUE"]
    assert not said(visit("compare", view="x", iteration="²", by="y", selected="z"), "error")


def test_settings_and_constraints_load_from_files():
    app = visit("compare")
    header = "\ufeffSource_Type;target_type;relation;prior\r\n"
    upload(app, "constraints.file", "c.csv", f"{header}occurrence;reporting;vague;45%".encode())
    assert component(app, "-constraints")["cards"][0]["prior"] == 0.45
    upload(app, "constraints.file", "d.csv", f"{header}occurrence;reporting;soon;".encode())
    assert "d.csv, row 2" in said(app, "error")
    settings = {"alpha": 30, "solver": "highs", "consistent": False}
    upload(app, "sidebar.file", "s.json", json.dumps(settings).encode())
    assert component(app, "sidebar-steps")["sliders"][0]["value"] == 30
    assert result(app, "compare").settings.solver is Solver.HIGHS
    assert "gamma" in said(upload(app, "sidebar.file", "t.json", b'{"gamma": 2}'), "warning")


def test_tree_constraints_change_the_second_tree_and_not_its_rows():
    app = visit("compare", view="trees")
    run(app.button(key="compare.commonest").click())
    changed = result(app, "compare").decoded.tree_report.changed
    assert changed and f"{len(changed)} edges changed" in html(app)
    old, new = (component(app, f"compare-{side}-tree") for side in ("baseline", "constrained"))
    assert [(n["id"], n["y"]) for n in old["nodes"]] == [(n["id"], n["y"]) for n in new["nodes"]]
    parents = {edge.child: edge.parent for edge in result(app, "compare").decoded.document.tree}
    assert all(parents.get(edge["from"], "ROOT") == edge["to"] for edge in new["edges"])
    assert {e["from"] for e in old["edges"] if parents.get(e["from"], "ROOT") != e["to"]} <= {
        *changed
    }


def test_every_page_starts_from_the_same_constraints():
    app = visit()
    assert result(app).settings == result(turn_to(app, "compare"), "compare").settings


def test_edited_constraints_follow_a_like_model_and_wait_out_another():
    app = visit("compare", constraints="REPORTING.I_ACTION.VAGUE.0.3", alpha="2")
    edited = result(app, "compare").settings
    assert edited.constraints == (Constraint("REPORTING", "I_ACTION", "VAGUE", 0.3),)
    for model in ("pairs-only", "ward", "both"):
        run(app.selectbox(key="sidebar.model").set_value(model))
        assert (result(app, "compare").settings == edited) == (model != "ward")


def test_time_values_are_kept_until_their_own_setting_moves():
    app = paste(visit(), STORY)
    scores = result(app).scores
    assert result(slide(app, theta=0.1)).scores is scores and len(scores.resolved) == 1
    run(app.selectbox(key="sidebar.reference").set_value(Reference.HISTORY))
    assert app.query_params["reference"] == "history" and len(scores.resolved) == 2


def test_advice_follows_the_trace():
    assert "smaller α" in said(visit("compare", **{**STRAINED, "alpha": "10", "gamma": "1"}))
    assert "larger α" in said(visit("compare", **{**STRAINED, "alpha": "0.01"}))


@pytest.mark.parametrize(
    "text", ["It rained.", "On Sunday.", "Hello.", "It rained, stopped. " * 25]
)
def test_compare_takes_a_pasted_text_of_any_size(text):
    app = paste(visit("compare", **STRAINED), text)
    assert result(app, "compare").source.document.text == text
    for view in ("iterations", "shares", "timelines", "trees", "conflicts"):
        assert not said(run(app.segmented_control(key="compare.view").set_value(view)), "error")


@pytest.mark.parametrize("model", ["both", "ward"])
def test_defaults_that_change_nothing_open_on_a_labelled_preview_that_one_click_applies(model):
    app = visit("compare", model=model)
    solved = result(app, "compare")
    assert not solved.decoded.report.changed_by("constraint") and not solved.settings.constraints
    assert "comes with no constraints. Below is a preview" in said(app)
    previewed = component(app, "compare-list")["rows"]
    assert previewed and "constraints" not in app.query_params
    run(app.button(key="compare.offer").click())
    assert component(app, "compare-list")["rows"] == previewed and "preview" not in said(app)
    assert len(result(app, "compare").decoded.report.changed_by("constraint")) == len(previewed)


def test_a_visitors_own_idle_constraint_gets_a_reason_and_an_offer_that_keeps_it():
    app = visit("compare", constraints="OCCURRENCE.REPORTING.VAGUE.0.2", alpha="0")
    assert not component(app, "compare-list")["rows"]
    assert "change no label here: " in said(app) and "would change" in said(app)
    run(app.button(key="compare.offer").click())
    assert component(app, "compare-list")["rows"]
    assert [card["on"] for card in component(app, "-constraints")["cards"]] == [True, False]
