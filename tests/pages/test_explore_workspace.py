"""Explore's sources, dates, views and selection, on stand-in models."""

import pytest

from tests.pages.test_explore_and_compare import (  # noqa: F401  (two are fixtures)
    STORY,
    bundles,
    paste,
    result,
    run,
    said,
    systems,
    turn_to,
    visit,
)
from timeloom.core.bundle import available_bundles
from timeloom.pages.state.uploads import UploadedFile, Uploads

OTHER = "She coughed and rested."


def files(app, *listed):
    typed = [(name, content.encode(), "text/plain") for name, content in listed]
    return run(app.file_uploader(key="explore.file").set_value(typed))


def type_date(app, date):
    return run(app.text_input(key="explore.date").set_value(date))


def shown(app):
    document = result(app).source.document
    return document.text, document.date


def test_a_bad_or_empty_file_leaves_the_others_alone():
    good = ("notes.txt", STORY), ("notes.txt", OTHER)
    app = files(visit(origin="upload"), *good)
    run(app.selectbox(key="explore.document").select_index(1))
    type_date(app, "2024-05-14")
    app.session_state["explore.place"].selected = "m0"
    files(app, *good, ("bad.json", "{"), ("blank.txt", " \n"))
    assert "bad.json" in said(app, "error") and "blank.txt" in said(app, "error")
    assert shown(app) == (OTHER, "2024-05-14")
    assert app.session_state["explore.place"].selected == "m0"
    assert shown(run(app.selectbox(key="explore.document").select_index(0))) == (STORY, None)
    assert not said(files(app, *good), "error")


def test_uploads_outlast_the_uploaders_list():
    uploads = Uploads()
    uploads.follow([UploadedFile("a.txt", b"It fell."), UploadedFile("bad.json", b"{")])
    uploads.unlist()
    uploads.follow([UploadedFile("a.ann", b"T1\tOCCURRENCE 3 7\tfell\n")])
    (document,) = uploads.documents.values()
    assert [event.text for event in document.events] == ["fell"] and not uploads.errors
    uploads.remove_chosen()
    assert not uploads.documents and uploads.chosen is None


@pytest.mark.parametrize(
    ("typed", "date"),
    [("14 May 2024", "2024-05-14"), ("14/05/2024", "2024-05-14"), ("3/4/2024", "2024-03-04")],
)
def test_the_date_box_takes_dates_as_people_type_them(typed, date):
    app = type_date(paste(visit(), STORY), typed)
    assert shown(app) == (STORY, date)
    assert ("For 3 Apr 2024" in said(app, "warning")) == (typed == "3/4/2024")


def test_a_new_text_is_offered_the_last_date_but_does_not_inherit_it():
    app = paste(type_date(visit(origin="paste"), "2024-05-14"), STORY)
    assert shown(app) == (STORY, "2024-05-14")
    assert shown(paste(app, OTHER)) == (OTHER, None)
    assert shown(run(app.button(key="explore.again").click())) == (OTHER, "2024-05-14")


def test_a_new_text_does_not_silently_inherit_the_model():
    app = paste(visit(model="ward", origin="paste"), STORY)
    assert "as the last one was" not in said(app)
    assert "the ward model, as the last one was" in said(paste(app, OTHER))
    assert result(run(app.button(key="explore.usual").click())).bundle.name != "ward"


def test_a_samples_model_stays_with_the_sample(monkeypatch):
    known = {**available_bundles(), "clinical": available_bundles()["ward"]}
    monkeypatch.setattr("timeloom.pages.state.session.available_bundles", lambda: known)
    app = run(visit().selectbox(key="picker.sample").set_value("pneumonia"))
    assert result(app).bundle.name == "ward"
    assert result(paste(app, STORY)).bundle.name != "ward"
    run(app.segmented_control(key="explore.origin").set_value("sample"))
    assert result(app).bundle.name == "ward"


def test_the_link_restores_the_view_and_the_selection():
    app = visit(view="ask", selected="m0")
    assert app.segmented_control(key="explore.view").value == "ask"
    assert any(box.value == "m0" for box in app.selectbox)
    turn_to(turn_to(app, "compare"), "explore")
    assert app.query_params == {"view": "ask", "selected": "m0"}
    assert visit(view="nonsense", selected="nobody").query_params == {}


def test_ask_forgets_its_events_when_the_mentions_change():
    def lists(app):
        return [box for box in app.selectbox if box.key.startswith("explore-ask")]

    def answered(app):
        return any('class="tl-answer"' in element.proto.body for element in app.get("html"))

    app = paste(visit(view="ask"), STORY)
    for side in (0, 1):
        run(lists(app)[side].select_index(side))
    assert answered(app)
    run(app.selectbox(key="sidebar.model").set_value("pairs-only"))
    assert not answered(app) and [box.value for box in lists(app)] == [None, None]
