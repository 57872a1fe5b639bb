"""Explore as a workspace, and the exported page, as a browser shows them."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_compare import STRAINED, hold
from tests.core.timeline.timeline_stories import story
from timeloom.core.document import TreeEdge
from timeloom.core.render.page import html_page


class Canvas:
    def __init__(self, page, name):
        self.page = page
        self.frame = page.locator(f'.tl-graph:has([aria-label^="{name}"])')
        expect(self.frame.locator("canvas")).to_be_visible()

    def read(self, expression):
        return self.frame.evaluate(f"({{graph}}) => {expression}")

    def until(self, expression):
        self.page.wait_for_function(f"({{graph}}) => {expression}", arg=self.frame.element_handle())

    def click(self, node):
        place = "({graph}, id) => graph.network.canvasToDOM(graph.nodes.get(id))"
        self.frame.locator("canvas").click(position=self.frame.evaluate(place, node))


def test_selecting_folding_and_zoom(page):
    page.goto("/")
    timeline = Canvas(page, "Timeline")
    expect(page.locator(".st-key-notes .tl-message")).to_have_count(0)
    events = timeline.read("graph.data.nodes.map(node => node.id).filter(id => id[0] == 'e')")
    for event in events[:2]:
        timeline.click(event)
        timeline.until(f"graph.data.selected[0] == '{event}'")

    timeline.frame.get_by_label("Zoom in").click()
    scale, drawn = timeline.read("[graph.network.getScale(), JSON.stringify(graph.data).length]")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("slider", name="Minimum confidence").press("End")
    timeline.until(f"JSON.stringify(graph.data).length != {drawn}")
    assert timeline.read("graph.network.getScale()") == scale
    page.keyboard.press("Escape")

    page.get_by_role("radio", name="Ask").click()
    expect(page.locator(".tl-answer")).to_be_visible()
    page.get_by_role("radio", name="Tree").click()
    tree = Canvas(page, "Temporal dependency tree")
    before = tree.read("graph.nodes.size")
    folded = tree.read("graph.data.nodes.find(node => node.title?.endsWith('away')).id")
    tree.read(f"graph.reveal({folded!r})")
    tree.click(folded)
    tree.until(f"graph.nodes.size > {before}")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_a_small_screen_beside_the_text(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/?sample=ferry-strike")
    parts = {"Timeline": "canvas", "Tree": "canvas", "Relations": ".stDataFrame", "Ask": "input"}
    for view, part in parts.items():
        page.get_by_role("radio", name=view).click()
        shown = page.locator(f".st-key-workspace-view-{view.lower()} {part}").first
        for whole in (shown, *map(page.locator, (".tl-text", ".tl-facts", ".st-key-summary"))):
            expect(whole).to_be_in_viewport(ratio=0.99)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 720
        assert page.locator(".tl-text").bounding_box()["height"] > 300
        expect(page.locator(".tl-graph")).to_have_count(int(part == "canvas"))
        if part == "canvas":
            assert page.locator(".tl-graph").evaluate("({graph}) => graph.view().scale") >= 1


def test_a_selection_scrolls_the_other_pane_and_survives_a_reload(page):
    in_view = """(({ y }, { top, height }) => top < y && y < top + height)(
      graph.nodes.get(graph.data.selected[0]) ?? {}, graph.view())"""
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/?sample=ferry-strike")
    timeline = Canvas(page, "Timeline")
    lowest = timeline.read("graph.data.nodes.at(-1).id")
    page.locator(f'.tl-text mark[data-id="{lowest}"]').click()
    timeline.until(in_view)
    assert timeline.read("graph.view().top") > 0

    drawn = timeline.read("[...graph.nodes.keys()]")
    marks = page.locator(".tl-text mark:is(.stated, .inferred)[data-source^='t']")
    dated = [mark.get_attribute("data-id") for mark in marks.all()]
    event = [node for node in dated if node in drawn and node != lowest][-1]
    page.locator(".tl-text").evaluate("panel => panel.scrollTop = 0")
    timeline.read(f"graph.reveal({event!r})")
    timeline.click(event)
    mark = page.locator(f'.tl-text mark[data-id="{event}"]')
    expect(mark).to_be_in_viewport()
    words = page.locator(".tl-text mark.dating").inner_text()
    expect(page.locator(".tl-facts")).to_contain_text(words)

    page.get_by_role("radio", name="Tree").click()
    expect(page).to_have_url(re.compile("view=tree"))
    page.reload()
    Canvas(page, "Temporal dependency tree").until(in_view)
    expect(mark).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("previews", ["answered", "refused"])
def test_the_timeline_follows_a_held_slider_and_stays_when_it_is_let_go(page, previews):
    statuses, summary = set(), page.locator(".st-key-summary")
    page.on("response", lambda answer: "preview" in answer.url and statuses.add(answer.status))
    if previews == "refused":
        page.route("**/timeloom-preview?*", lambda ask: ask.continue_(headers={"X-Preview": "old"}))
    page.goto(f"/?sample=ferry-strike&{STRAINED}&alpha=0")
    timeline = Canvas(page, "Timeline")
    picture = "JSON.stringify([graph.data.nodes, graph.data.edges, graph.data.scene])"
    before = timeline.read(picture)

    hold(page, "α, step size", 1)
    expect(summary).to_contain_text(re.compile(r"α 0 → 10\) changed \d+ label"))
    timeline.until(f"{picture} != {json.dumps(before)}")
    held, words = timeline.read(picture), summary.inner_text()
    assert statuses == {200 if previews == "answered" else 410}
    page.mouse.up()
    expect(page).to_have_url(re.compile("alpha=10"))
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    assert (timeline.read(picture), summary.inner_text()) == (held, words)


def test_uploads_survive_a_bad_file_and_a_change_of_page(page):
    def add(name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        page.locator(".st-key-explore-file input").set_input_files(file)

    text, date = page.locator(".tl-text"), page.get_by_label("Date of the document")
    page.goto("/?origin=upload")
    add("notes.txt", b"The pump failed on Sunday.")
    expect(text).to_contain_text("pump")
    date.fill("14 May 2024")
    date.press("Enter")
    expect(text.locator("mark.time")).to_have_attribute("title", "12 May 2024")
    page.get_by_role("link", name="Compare").click()
    expect(text).to_have_count(0)
    page.get_by_role("link", name="Explore").click()
    page.get_by_role("button", name="Files").click()
    add("bad.json", b"{")
    expect(page.locator(".tl-error")).to_contain_text("bad.json")
    expect(date).to_have_value("14 May 2024")
    add("notes.txt", b"The crew arrived.")
    expect(text).to_contain_text("crew")
    expect(date).to_have_value("")
    expect(page.get_by_role("combobox", name="Document")).to_have_value("2. notes")


def test_the_exported_page_keeps_text_as_text(page, tmp_path):
    markup = "<img src=http://127.0.0.1:9/x onerror=boom()></script><b>"
    document = story(
        f"R&D [fell] {markup} on {{Monday=2024-05-13}}, then [rose].",
        "fell BEFORE rose",
        tree=[TreeEdge("fell", "Monday", "OVERLAP")],
    )
    (path := tmp_path / "page.html").write_text(html_page(document), encoding="utf-8")
    page.goto(path.as_uri())
    assert page.locator(".text").text_content() == document.text
    assert page.locator("img, b").count() == 0
    page.locator("mark", has_text="fell").click()
    expect(page.locator("svg .item.chosen")).to_have_count(2)
