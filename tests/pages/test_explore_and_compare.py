import io
import threading
import tomllib
import zipfile
from html import unescape
from pathlib import Path

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from tests.pages.stand_in_models import SHAPES, StandIn, write_bundles
from timeloom._cli.app import streamlit_options
from timeloom.core.constraints.settings import Constraint, Reference, Solver
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.core.formats.registry import write_document
from timeloom.core.render.text_marks import marked_text
from timeloom.pages.state import link
from timeloom.pages.state import model_runs as scoring
from timeloom.pages.widgets.archive import as_one_file

ROOT = Path(__file__).parents[2]
STORY = "The pump failed on Sunday. Water flooded the yard, and crews arrived and drained it."


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles")
    write_bundles(folder)
    return folder


@pytest.fixture(autouse=True)
def systems(bundles, tmp_path, monkeypatch):
    """The stand-ins that have been loaded, by name."""
    loaded = {}

    def load(bundle, progress):
        return loaded.setdefault(bundle.name, StandIn(bundle))

    monkeypatch.setattr("timeloom.core.bundle._SHIPPED", bundles)
    monkeypatch.setattr("timeloom.models.system.load_system", load)
    monkeypatch.setenv("TIMELOOM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path / "cache"))
    st.cache_resource.clear()
    yield loaded
    st.cache_resource.clear()


def visit(page="explore", **query):
    app = AppTest.from_string("from timeloom.pages.shell import main\nmain()", default_timeout=90)
    app.query_params.update(query)
    return turn_to(app, page)


def turn_to(app, page):
    app._page_hash = calc_hash(page)  # switch_page takes only pages that are files
    return run(app)


def run(widget):
    app = widget.run()
    assert not app.exception
    return app


def paste(app, text):
    if not app.text_area:
        run(app.segmented_control(key="explore.origin").set_value("paste"))
    return run(app.text_area(key="explore.text").set_value(text))


def upload(app, key, name, content):
    return run(app.file_uploader(key=key).set_value((name, content, "text/plain")))


def slide(app, **values):
    """Stands in for the sliders, which are components and so run only in a browser."""
    app.session_state["visit"].choices.update(values)
    return run(app)


def said(app, tone=""):
    bodies = (element.proto.body for element in app.get("html"))
    return unescape(" ".join(body for body in bodies if f'class="tl-message tl-{tone}' in body))


def result(app, page="explore"):
    return app.session_state[f"{page}.solved"]


@pytest.mark.parametrize("model", SHAPES)
def test_both_pages_work_with_every_shape_of_model(model):
    app = visit(model=model)
    assert result(app).decoded.document.tree
    for view in ("chronology", "tree", "ask", "relations"):
        run(app.segmented_control(key="explore.view").set_value(view))
    assert bool(app.dataframe) == (model != "tree-only")
    assert ("Not for *clinical* decisions." in said(app)) == (model == "ward")
    assert (result(app).source.document.id == "pneumonia") == (model == "ward")
    run(turn_to(app, "compare").segmented_control(key="sidebar.preset").set_value("Paper"))
    assert len(result(app, "compare").decoded.report.outcomes) == 4 * (model != "tree-only")
    assert not said(app, "error")
    for view in ("iterations", "shares", "timelines", "trees", "conflicts"):
        run(app.segmented_control(key="compare.view").set_value(view))
        assert not said(app, "error")
    assert ("cannot conflict" in said(app)) == (model != "both")


def test_a_slider_solves_again_without_the_model_and_says_what_it_did(systems):
    app = paste(visit(), STORY)
    slide(app, theta=0.1)
    assert "(θ 0.05 → 0.1) changed no label: no constraint is on" in said(app)
    calls = systems["both"].calls
    run(app.segmented_control(key="sidebar.preset").set_value("Paper"))
    slide(slide(app, alpha=5), alpha=1.0)
    assert "α 5 → 1" in said(app) and "iteration" in said(app)
    assert result(app).settings.alpha == 1 and systems["both"].calls == calls


def test_pasted_and_uploaded_text_stays_off_the_disk_and_out_of_the_link(tmp_path):
    app = visit()
    before = sorted(tmp_path.rglob("*"))
    assert any(path.suffix == ".npz" for path in before)
    paste(app, STORY)
    assert result(app).decoded.document.events
    run(app.segmented_control(key="explore.origin").set_value("upload"))
    upload(app, "explore.file", "notes.txt", "She coughed and rested.".encode("utf-16"))
    assert [event.text for event in result(app).decoded.document.events] == ["coughed", "rested"]
    assert sorted(tmp_path.rglob("*")) == before and app.query_params == {"origin": "upload"}
    assert MultiPartParser.spool_max_size > MAX_FILE_BYTES


def test_a_session_remembers_few_texts():
    app = visit()
    for number in range(scoring.REMEMBERED + 1):
        paste(app, f"Note {number}.")
    assert len(app.session_state["scoring.jobs"]) == scoring.REMEMBERED


def test_bad_and_empty_input_gets_a_plain_message():
    app = paste(visit(), " ")
    assert "no text yet" in said(app)
    assert "No events were found" in said(paste(app, "A quiet day."))
    assert "the limit is 1,000,000" in said(paste(app, "a" * 1_000_001), "error")
    paste(app, STORY)
    run(app.text_input(key="explore.date").set_value("2023-02-30"))
    assert "'2023-02-30' does not exist" in said(app, "error")
    run(app.segmented_control(key="explore.origin").set_value("upload"))
    assert "bad.json" in said(upload(app, "explore.file", "bad.json", b"{"), "error")


def test_the_dateline_is_shown_as_the_date_and_day_first_is_a_setting():
    app = paste(visit(), f"LEEDS, May 14, 2024 - {STORY} It was fitted on 03/04/2020.")

    def values():
        return [time.value for time in result(app).decoded.document.times]

    assert values()[1] == "2020-03-04"
    assert app.text_input(key="explore.date").placeholder == "2024-05-14"
    run(app.toggle(key="sidebar.day_first").set_value(True))
    assert values() == ["2024-05-12", "2020-04-03"]


def test_a_download_shows_progress_and_a_failure_is_tried_again(monkeypatch):
    shown, html = threading.Event(), st.delta_generator.DeltaGenerator.html

    def spy(self, body):
        if "Downloading it… 40%" in body:
            shown.set()
        return html(self, body)

    def fail(bundle, progress):
        progress("Downloading it", 0.4)
        shown.wait(30)
        raise TimeloomError("Cannot download it. Set TIMELOOM_BACKBONE.")

    with monkeypatch.context() as patch:
        patch.setattr(st.delta_generator.DeltaGenerator, "html", spy)
        patch.setattr("timeloom.models.system.load_system", fail)
        app = visit()
    assert shown.is_set() and "TIMELOOM_BACKBONE" in said(app, "error")
    assert result(run(app)).decoded.document.events


def test_every_choice_survives_the_link():
    choices = {
        "constraints": (Constraint("A", "B", "VAGUE", 0.125), Constraint("*", "DCT", "AFTER")),
        "tree_constraints": (),
        "theta": 1e-05,
        "solver": Solver.GUROBI,
        "consistent": False,
        "iterations": 7,
        "reference": Reference.HISTORY,
    }
    assert link.read_query(link.write_query(choices)) == (choices, [])


def test_segments_join_up_to_the_text_and_brat_comes_as_one_archive():
    text = "😀 It rained hard."
    spans = {"e1": (5, 16), "e2": (12, 16)}
    mentions = [Mention(k, Kind.EVENT, a, b, text[a:b], "STATE") for k, (a, b) in spans.items()]
    document = Document(text, mentions=tuple(mentions))
    assert (
        "".join(s if isinstance(s, str) else s.text for s in marked_text(document.timeline)) == text
    )
    name, content = as_one_file("rain", write_document(document, "brat"))
    assert name == "rain.zip"
    assert zipfile.ZipFile(io.BytesIO(content)).read("rain.txt").decode() == text


def test_the_command_is_as_private_as_the_checkout():
    checkout = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert checkout == tomllib.loads((ROOT / "pages/streamlit.toml").read_text())
    assert checkout["server"]["address"] == "127.0.0.1"
    options = streamlit_options("0.0.0.0", None)
    assert options["browser.gatherUsageStats"] is False
    assert options["browser.serverAddress"] == "localhost"


def test_an_unforeseen_error_shows_neither_its_traceback_nor_its_message():
    script = "from timeloom.pages.shell import report_error\nreport_error(KeyError('her name'))"
    message = said(run(AppTest.from_string(script)), "error")
    assert "KeyError" in message and "her name" not in message
