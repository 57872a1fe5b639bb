import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.core.annotation.drafts import labels_of, suggested
from timeloom.core.annotation.pair_states import PairStates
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
    project.add([suggested("BEFORE"), import_draft(awkward)], "ana")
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


def relate(page, first, second, key):
    page.keyboard.press("Escape")
    for word in (first, second):
        page.locator(".an-mention", has_text=word).click()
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
