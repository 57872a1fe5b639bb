from html import unescape
from itertools import pairwise

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tests.core.annotation.drafts import after, link, mention, suggested
from tests.pages.stand_in_models import SHAPES, StandIn, write_bundles
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.store.gold import default_project, project_documents
from timeloom.core.annotation.store.journal import Request, apply
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.document import Document, Relation

STORY = "The pump *failed* on Sunday. Water flooded the yard, and crews arrived and drained it."


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    write_bundles(folder := tmp_path_factory.mktemp("bundles"))
    return folder


@pytest.fixture(autouse=True)
def stand_ins(bundles, tmp_path, monkeypatch):
    monkeypatch.setattr("timeloom.core.bundle._SHIPPED", bundles)
    monkeypatch.setattr("timeloom.models.system.load_system", lambda bundle, _: StandIn(bundle))
    for name in ("HOME", "CACHE"):
        monkeypatch.setenv(f"TIMELOOM_{name}", str(tmp_path / name))
    yield
    st.cache_resource.clear()


def visit(**query):
    script = """
from timeloom.pages.annotate import page as annotate
from timeloom.pages.widgets import messages
with messages.plain_errors():
    annotate.show()
"""
    page = AppTest.from_string(script, default_timeout=90)
    page.query_params.update({"annotator": "ana", **query})
    return checked(page.run())


def checked(page):
    assert not page.exception
    return page


def press(page, label):
    return checked(next(item for item in page.button if item.label == label).click().run())


def said(page):
    return unescape(" ".join(item.proto.body for item in page.get("html")))


@pytest.mark.parametrize("model", SHAPES)
def test_a_pasted_text_is_stored_only_when_added_and_erased_when_deleted(model, tmp_path):
    page = visit(model=model)
    page.text_area[0].set_value(STORY).run()
    assert not list(tmp_path.iterdir())
    page.text_area[0].set_value(STORY)
    press(page, "Add with suggestions")
    project = Project(default_project())
    apply(project, Request("tab", 1, 1, "ana", 1, link("m0 AFTER m2")))
    press(page, "Suggest")
    document = Review(project.draft(1, "ana")).document()
    assert len(document.mentions) == len(document.tree) == 5
    assert [item.label for item in document.relations if item.provenance == "person"] == ["AFTER"]
    for view in ("Timeline", "Tree", "Agreement", "Documents"):
        checked(page.segmented_control(key="annotate.view").set_value(view).run())
        assert "tl-error" not in said(page)
    assert page.dataframe[0].value.loc[0, ["Status", "Mentions"]].tolist() == ["in progress", 40]
    press(page, "Delete for good")
    (left,) = (file for file in tmp_path.rglob("*") if file.is_file())
    assert b"pump" not in left.read_bytes()


def test_one_click_brings_a_document_and_a_second_opens_the_same_one():
    page = press(visit(model="both"), "Annotate this document")
    checked(page.segmented_control(key="annotate.view").set_value("Add").run())
    press(page, "Annotate this document")
    project = Project(default_project())
    assert len(project.entries()) == 1
    assert project.draft(1, "ana").unreviewed_mentions
    assert project_documents(project.path) == ()


def test_differences_are_settled_with_a_click():
    project = Project(default_project(), create=True)
    for name, label in (("ana", "BEFORE"), ("ben", "AFTER")):
        project.add([after(suggested(), link(f"burst {label} fled", "fled VAGUE arrived"))], name)
    page = visit(view="Agreement")
    assert page.dataframe[0].value["Relation κ"].tolist() == ["0.33 (50% of 2 equal)"]
    press(page, "AFTER")
    assert page.subheader[0].value == "0 to settle"
    assert [item.label for item in project_documents(project.path)[0].relations] == [
        "AFTER",
        "VAGUE",
    ]


def test_a_projects_shares_become_the_priors():
    words = [mention(f"w{n}x", text=" ".join(f"w{n}x" for n in range(21))) for n in range(21)]
    labels = ["VAGUE"] * 5 + ["BEFORE"] * 15
    links = [
        Relation(a.id, b.id, label) for (a, b), label in zip(pairwise(words), labels, strict=True)
    ]
    text = " ".join(word.text for word in words)
    gold = Document(text, mentions=tuple(words), relations=tuple(links))
    Project(default_project(), create=True).add([import_draft(gold)], "ana")
    page = visit(model="both", view="Documents")
    press(checked(page.toggle[0].set_value(True).run()), "Use these priors")
    given = {
        item.triplet: item.prior for item in page.session_state["visit"].choices["constraints"]
    }
    assert given["OCCURRENCE", "OCCURRENCE", "VAGUE"] == 0.25


def test_a_link_cannot_make_a_file_outside_the_data_folder(tmp_path):
    page = visit(project=str(tmp_path / "elsewhere.sqlite"))
    assert "neither a project's file nor a name" in said(page)
    assert not list(tmp_path.iterdir())
