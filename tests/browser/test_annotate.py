import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.test_timeline_views import Canvas
from tests.core.annotation.drafts import after, dated, edge, labels_of, link, mention, suggested
from timeloom.core.annotation.pair_states import PairStates
from timeloom.core.annotation.store.journal import Request, apply
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.document import Document

# The box of some words of the text, found as a reader would: by the words, across any markup.
BOX = """words => {
    const text = document.querySelector(".an-text");
    const first = text.textContent.indexOf(words);
    const range = document.createRange();
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    for (let node, passed = 0; (node = walker.nextNode()); passed += node.length) {
        const [start, end] = [first - passed, first + words.length - passed];
        if (start >= 0 && start < node.length) range.setStart(node, start);
        if (end > 0 && end <= node.length) range.setEnd(node, end);
    }
    return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "p.sqlite", create=True)
    awkward = Document("👩‍🔬\r\n<img src=x> 🌊 Rain fell on 3 May 2021 and rivers rose.", "awkward")
    project.add([suggested("BEFORE"), import_draft(awkward), dated()], "ana")
    return project


def visit(page, project, document=1, server=""):
    query = urlencode({"project": project.path, "document": document, "annotator": "ana"})
    page.goto(f"{server}/annotate?{query}")
    saved(page)


def saved(page):
    expect(page.locator(".an-saved")).to_have_text("All saved")


def select(page, words):
    box = page.evaluate(BOX, words)
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=3)
    page.mouse.up()


def word(page, text):
    return page.locator(".an-mention", has_text=text)


def relate(page, first, second, key):
    page.keyboard.press("Escape")
    word(page, first).click()
    word(page, second).click(modifiers=["Shift"])
    page.keyboard.press(key)


def decided(project, document=1):
    links = labels_of(PairStates(project.draft(document, "ana")).reviewed())
    return {pair: label for pair, (label, provenance) in links.items() if provenance == "person"}


def test_mouse_selections_after_emoji_and_across_a_highlight(page, project):
    visit(page, project, 2)
    for words, keys in (("fell", "e"), ("May", "t"), ("3 May 2021", "r"), ("ose", "e3n")):
        select(page, words)
        page.keyboard.type(keys)
    select(page, "Rain fell on")
    page.keyboard.press("e")
    saved(page)
    found = project.draft(2, "ana").mentions.values()
    assert [(item.text, item.type, item.value, item.polarity) for item in found] == [
        ("Rain fell on", "OCCURRENCE", None, None),
        ("fell", "OCCURRENCE", None, None),
        ("3 May 2021", "DATE", "2021-05-03", None),
        ("rose", "STATE", None, "NEG"),
    ]
    assert page.locator(".an-text img").count() == 0


def test_a_burst_of_keys_and_a_refresh_lose_nothing(page, project):
    visit(page, project)
    page.keyboard.type("m2\n\n3nx4\n5\n " + "v" * 7 + "uu")
    page.keyboard.press("Shift+U")
    page.reload()
    saved(page)
    draft = project.draft(1, "ana")
    assert [(item.id, item.type, item.provenance) for item in draft.mentions.values()] == [
        ("burst", "REPORTING", "person"),
        ("Sunday", "DATE", "person"),
        ("fled", "I_ACTION", "person"),
        ("arrived", "I_STATE", "person"),
    ]
    assert list(decided(project).values()) == ["VAGUE"] * 6

    page.keyboard.press("Escape")
    page.locator(".an-mention", has_text="burst").click()
    page.keyboard.type("d2024-0")
    page.reload()
    expect(page.locator(".an-value input")).to_be_focused()
    page.keyboard.type("5-12\n")
    saved(page)
    assert project.draft(1, "ana").mentions["burst"].value == "2024-05-12"


def test_inference_clash_reparenting_bulk_and_a_second_tab(page, new_page, project):
    visit(page, project)
    relate(page, "burst", "flooded", "b")
    relate(page, "flooded", "fled", "b")
    relate(page, "fled", "burst", "Shift")
    expect(page.locator(".an-heading .an-chip")).to_have_text("Inferred")
    page.keyboard.press("b")
    expect(page.locator(".an-clash .an-line")).to_have_count(3)
    page.keyboard.press("u")
    expect(page.locator(".an-clash")).to_have_count(0)
    relate(page, "arrived", "Sunday", "p")
    page.keyboard.press("a")
    saved(page)
    (edge, _) = PairStates(project.draft(1, "ana")).reviewed().tree
    assert (edge.child, edge.label, edge.parent) == ("arrived", "AFTER", "Sunday")

    other = new_page()
    visit(other, project)
    relate(other, "fled", "arrived", "s")
    saved(other)
    relate(page, "fled", "arrived", "v")
    expect(page.locator(".an-message")).to_contain_text("another tab")
    assert decided(project)["fled", "arrived"] == "SIMULTANEOUS"

    page.get_by_label("Kind of suggestion").select_option("link")
    page.locator(".an-bulk button", has_text="Accept").click()
    expect(page.locator(".an-meter", has_text="Pairs")).to_contain_text("14/14")


def box(page):
    return page.locator(".an-value input")


def button(page, name):
    return page.locator(".an-bench").get_by_role("button", name=name).first


def with_real_focus(page):
    """Playwright otherwise tells every tab that it has the focus."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setFocusEmulationEnabled", {"enabled": False})


def turn_to(page, other):
    page.bring_to_front()
    page.wait_for_function("document.hasFocus()")
    other.wait_for_function("!document.hasFocus()", polling=100)


def test_two_tabs_neither_overwrite_nor_undo_each_other(page, new_page, project):
    def date():
        return project.draft(3, "ana").mentions["burst"].value

    other = new_page()
    for tab in (page, other):
        visit(tab, project, 3)
        with_real_focus(tab)
    turn_to(other, page)
    word(other, "burst").click()
    other.keyboard.type("d1999")
    turn_to(page, other)
    word(page, "burst").click()
    page.keyboard.type("d3 May 2024\n")
    saved(page)
    turn_to(other, page)
    expect(button(other, "Undo")).to_be_enabled()
    other.locator(".an-text").click(position={"x": 300, "y": 250})
    expect(other.locator(".an-message")).to_contain_text("Not saved: another tab")
    assert date() == "2024-05-03"

    word(other, "burst").click()
    other.keyboard.type("d4 May 2024\n")
    expect(other.locator(".an-message")).to_have_count(0)
    other.keyboard.press("d")
    turn_to(page, other)
    expect(box(page)).to_have_value("2024-05-04")
    page.keyboard.type("d5 May 2024\n")
    saved(page)
    turn_to(other, page)
    expect(box(other)).to_have_value("2024-05-05")
    other.locator(".an-text").click(position={"x": 300, "y": 250})
    relate(other, "fled", "arrived", "b")
    saved(other)
    assert date() == "2024-05-05"

    turn_to(page, other)
    page.reload()
    saved(page)
    page.keyboard.press("u")
    expect(page.locator(".an-message")).to_have_text("Undone.")
    assert (date(), decided(project, 3)) == ("2024-05-04", {("fled", "arrived"): "BEFORE"})


def test_a_plain_click_selects_and_a_double_click_counts_once(page, project):
    visit(page, project)
    word(page, "burst").click()
    button(page, "Accept Enter").dblclick()
    page.keyboard.press("m")
    button(page, "Accept Enter").dblclick()
    word(page, "flooded").click()
    page.keyboard.press("p")
    word(page, "Sunday").click()
    page.keyboard.press("a")
    word(page, "fled").click()
    page.keyboard.press("x")
    select(page, "people")
    page.keyboard.press("e")
    word(page, "arrived").click()
    page.keyboard.press("x")
    word(page, "burst").click()
    page.keyboard.press("l")
    word(page, "people").click()
    page.keyboard.press("b")
    saved(page)
    draft = project.draft(1, "ana")
    assert [item.text for item in draft.mentions.values()] == [
        "burst",
        "Sunday",
        "flooded",
        "people",
    ]
    assert PairStates(draft).reviewed().tree[0].parent == "Sunday"
    assert decided(project) == {("burst", "e1"): "BEFORE"}


def test_dates_are_reviewed_in_turn_and_follow_the_documents(page, project):
    visit(page, project, 3)
    page.keyboard.press("c")
    expect(box(page)).to_have_value("2024-05-12")
    page.keyboard.type("\nd1931 to 1934\nx")
    saved(page)
    button(page, "Mark done").click()
    expect(page.locator(".an-message")).to_contain_text("2 mentions, 1 event date")
    assert not project.draft(3, "ana").done
    page.get_by_role("button", name="Name and date").click()
    page.get_by_label("Date of the document").fill("21 May 2024")
    page.keyboard.press("Enter")
    expect(page.locator(".an-anchor").first).to_have_text("Document date: 2024-05-21")
    expect(box(page)).to_have_value("2024-05-21")
    events = PairStates(project.draft(3, "ana")).reviewed().events
    assert [event.value for event in events] == ["2024-05-19", "1931..1934", None]


def test_next_and_contradictions_cross_passages(page, project):
    text = "Rain fell, wind rose. " + "Nothing more is known. " * 600 + "Crews came, roads opened."
    words = [
        mention(name, text=text, confidence=0.9) for name in ("fell", "rose", "came", "opened")
    ]
    draft = import_draft(Document(text, "long", mentions=tuple(words)))
    clashing = [edge("fell AFTER rose", "came AFTER opened")]
    clashing += [link("fell BEFORE rose", "came BEFORE opened")]
    project.add(
        [draft, after(replace(draft, suggestions=replace(draft.suggestions, id="b")), *clashing)],
        "ana",
    )
    visit(page, project, 4)
    page.keyboard.type("m\n\n")
    expect(page.locator(".an-title")).to_have_text("came")
    page.keyboard.type("\n\n")
    expect(page.locator(".an-message")).to_have_text("No mention is left to review.")
    visit(page, project, 5)
    for shown, first in (("1 of 2", "fell"), ("2 of 2", "came")):
        button(page, "Next contradiction").click()
        expect(page.locator(".an-clash")).to_contain_text(shown)
        expect(page.locator(".an-mention[data-role=first]")).to_have_text(first)


def test_the_tree_is_edited_in_its_view_and_a_download_is_never_stale(page, project):
    visit(page, project)
    page.get_by_role("radio", name="Tree").click()
    tree = Canvas(page, "Temporal dependency tree")
    tree.click("arrived")
    expect(page.locator(".an-title")).to_have_text("arrived hangs from fled")
    button(page, "Other parent").click()
    tree.click("burst")
    expect(page.locator(".an-title")).to_have_text("arrived hangs from burst")
    page.locator(".an-option", has_text="overlap").click()
    saved(page)
    page.get_by_role("radio", name="Documents").click()
    download = page.get_by_role("button", name="Download this document")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    apply(project, Request("elsewhere", 1, 1, "ana", 99, edge("fled AFTER burst")))
    with page.expect_download() as saving:
        download.click()
    edges = Document.from_dict(json.loads(saving.value.path().read_bytes())).tree
    assert {(e.child, e.label, e.parent) for e in edges if e.provenance == "person"} == {
        ("arrived", "OVERLAP", "burst"),
        ("fled", "AFTER", "burst"),
    }


@contextmanager
def own_server(port, folder):
    """One that a test may kill, unlike the server that all of them share."""
    command = [sys.executable, "-m", "timeloom", "app", "--port", str(port)]
    environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_a_killed_server_loses_neither_saved_nor_waiting_edits(page, project, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with own_server(port, tmp_path) as address:
        visit(page, project, server=address)
        relate(page, "burst", "flooded", "a")
        saved(page)
        relate(page, "fled", "arrived", "Shift")
    page.keyboard.press("i")
    expect(page.locator(".an-saved")).to_have_text("1 edit not saved yet")
    assert decided(project) == {("burst", "flooded"): "AFTER"}
    with own_server(port, tmp_path):
        saved(page)
        assert decided(project) == {("burst", "flooded"): "AFTER", ("fled", "arrived"): "INCLUDES"}
    with own_server(port, tmp_path):
        page.wait_for_timeout(3000)  # it reconnects with nothing to send
        relate(page, "burst", "flooded", "b")
        saved(page)
        page.keyboard.press("u")
        saved(page)
        assert decided(project)["burst", "flooded"] == "AFTER"
