import shutil
from html import unescape
from itertools import pairwise
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tests.core.annotation.drafts import after, edge, link, mention, prediction, suggested
from tests.pages.stand_in_models import SHAPES, StandIn, write_bundles
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.store.gold import default_project, known_projects, project_documents
from timeloom.core.annotation.store.journal import Request, apply
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.document import Document, Relation
from timeloom.pages.annotate.handover import INCOMING
from timeloom.pages.chronology.uploads import keep_project
from timeloom.pages.state import access
from timeloom.pages.state.model_runs import InputText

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
    page.query_params.update({k: v for k, v in {"annotator": "ana", **query}.items() if v})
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
    left = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert left
    assert not any(b"pump" in content for content in left)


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
    press(checked(page.toggle[-1].set_value(True).run()), "Use these priors")
    given = {
        item.triplet: item.prior for item in page.session_state["visit"].choices["constraints"]
    }
    assert given["OCCURRENCE", "OCCURRENCE", "VAGUE"] == 0.25


def test_a_link_cannot_make_a_file_outside_the_data_folder(tmp_path):
    page = visit(project=str(tmp_path / "elsewhere.sqlite"))
    assert "neither a project's file nor a name" in said(page)
    assert not list(tmp_path.iterdir())


def test_following_a_link_changes_no_file(tmp_path):
    folder = default_project().parent
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "core/store/version-1.sqlite", folder / "old.sqlite")
    (folder / "empty.sqlite").touch()

    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = files()
    for view in ("Text", "Tree", "Agreement", "Settled", "Documents"):
        assert "tl-error" not in said(visit(project="old", view=view))
    for name in ("empty", "new"):
        assert visit(project=name).text_area
    assert files() == before


def paste(page, text=STORY, date=""):
    page.text_area[0].set_value(text)
    next(box for box in page.text_input if box.label == "Date").set_value(date)
    return press(page, "Add blank")


def test_the_project_and_the_annotator_are_remembered_and_names_stay_distinct():
    paste(visit(project="floods", annotator="ben"), date="3 May 2024")
    page = paste(visit(annotator=None, view="Add"), STORY + " More rain fell.")
    assert page.text_input(key="annotate.annotator").value == "ben"
    checked(
        page.text_input(key="annotate.name").set_value("The pump *failed* on Sunday. Water").run()
    )
    assert "Another document is called" in said(page)
    project = Project(default_project().with_stem("floods"))
    assert [(entry.id[-9:], entry.date) for entry in project.entries()] == [
        ("ay. Water", "2024-05-03"),
        ("Water (2)", None),
    ]
    checked(page.text_input(key="annotate.name").set_value("Second").run())
    assert project.entries()[1].id == "Second"
    assert not default_project().exists()


def from_explore(page, document):
    page.session_state["visit"].source = InputText(document)
    page.session_state[INCOMING] = True
    return checked(page.run())


def test_an_uploaded_annotation_is_not_swapped_without_asking():
    page = from_explore(visit(model="both"), prediction())
    assert not default_project().exists()
    press(page, "The file's annotation")
    press(page, "Suggest")
    project = Project(default_project())
    assert "burst" in project.draft(1, "ana").mentions
    press(page, "Replace them")
    assert "burst" not in project.draft(1, "ana").mentions


def test_a_merged_cycle_is_listed_and_settled():
    project = Project(default_project(), create=True)
    for name, words in (("ana", "burst OVERLAP fled"), ("ben", "fled OVERLAP burst")):
        project.add([after(suggested(), edge(words))], name)
    page = visit(view="Agreement")
    assert page.subheader[0].value == "1 to settle"
    assert press(page, "Drop").subheader[0].value == "0 to settle"
    assert [(e.child, e.parent) for e in project_documents(project.path)[0].tree] == [
        ("fled", "burst")
    ]


@pytest.fixture
def shared(monkeypatch):
    option = st.get_option
    monkeypatch.setattr(
        st, "get_option", lambda name: "0.0.0.0" if name == "server.address" else option(name)
    )


def test_a_shared_server_opens_paths_only_where_allowed(shared, tmp_path, monkeypatch):
    outside = Project(tmp_path / "other" / "p.sqlite", create=True)
    outside.add([suggested()], "ana")
    Project(default_project().with_stem("team"), create=True).add([suggested()], "ana")
    roundabout = default_project().parent / "../../other/p.sqlite"
    for path in (outside.path, roundabout, tmp_path / "absent.sqlite"):
        page = visit(project=str(path))
        assert "This server is shared" in said(page)
        assert not page.selectbox
    assert visit(project="team").selectbox[0].options == ["dam"]
    monkeypatch.setenv("TIMELOOM_PROJECT_FOLDERS", str(outside.path.parent))
    assert visit(project=str(outside.path)).selectbox[0].options == ["dam"]


def test_on_a_shared_server_a_visitors_text_is_their_own(shared):
    Project(default_project().with_stem("team"), create=True).add([suggested()], "ana")
    first = from_explore(visit(model="both", project="team"), Document(STORY, "pasted"))
    secret = first.session_state["annotate.place"]["project"]
    assert [path.stem for path in known_projects()] == ["team"]
    assert len(Project(known_projects()[0]).entries()) == 1
    second = visit()
    assert not second.selectbox
    assert "project" not in second.query_params
    assert [item.label for item in second.button[:2]] == ["Your own", "team"]
    assert visit(project=secret).selectbox[0].options == ["The pump *failed* on Sunday. Water"]
    assert "no project at this link" in said(visit(project="~" + "0" * 32))


def test_explore_says_when_a_corrected_version_exists():
    script = """
from tests.core.annotation.drafts import prediction
from timeloom.pages.annotate.handover import show_corrected
show_corrected(prediction())
"""
    project = Project(default_project().with_stem("floods"), create=True)
    project.add([suggested()], "ana")
    page = checked(AppTest.from_string(script, default_timeout=90).run())
    assert not said(page)
    apply(project, Request("tab", 1, 1, "ana", 0, link("burst BEFORE fled")))
    assert "A corrected one is in the project “floods”" in said(checked(page.run()))


def test_the_chronology_keeps_to_the_same_projects_on_a_shared_server(shared, tmp_path):
    outside = Project(tmp_path / "other" / "p.sqlite", create=True)
    outside.add([suggested()], "ana")
    script = """
from timeloom.pages.chronology import page
from timeloom.pages.widgets import messages
with messages.plain_errors():
    page.show()
"""
    page = AppTest.from_string(script, default_timeout=90)
    page.query_params["project"] = str(outside.path)
    assert "This server is shared" in said(checked(page.run()))
    name = keep_project("mine.sqlite", outside.path.read_bytes())
    assert access.is_private(name)
    assert (access.path_of(name).exists(), known_projects()) == (True, [])
