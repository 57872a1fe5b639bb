"""The two canvases on Explore, and the exported page, as a browser shows them."""

from playwright.sync_api import expect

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
    events = timeline.read("graph.data.nodes.map(node => node.id).filter(id => id[0] == 'e')")
    for event in events[:2]:
        timeline.click(event)
        timeline.until(f"graph.data.selected[0] == '{event}'")
    expect(page.locator(".tl-answer")).to_be_visible()

    timeline.frame.get_by_label("Zoom in").click()
    scale, drawn = timeline.read(
        "[graph.network.getScale(), JSON.stringify(graph.data.edges).length]"
    )
    page.get_by_role("slider", name="Least confidence").press("End")
    timeline.until(f"JSON.stringify(graph.data.edges).length != {drawn}")
    assert timeline.read("graph.network.getScale()") == scale

    tree = Canvas(page, "Temporal dependency tree")
    before = tree.read("graph.nodes.size")
    tree.click(tree.read("graph.data.nodes.find(node => node.title?.endsWith('away')).id"))
    tree.until(f"graph.nodes.size > {before}")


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
