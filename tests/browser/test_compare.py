"""Compare on the shipped news model. Nothing here depends on its exact labels."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_explore_in_browser import STORY, graph, text_box

STRAINED = "constraints=*.*.VAGUE.0.1&alpha=0.5&gamma=0.9"
VIEW = "frame => [frame.graph.network.getScale(), frame.graph.network.getViewPosition()]"


def hold(page, name, share):
    """Drag a slider to a share of its length, and keep the button down."""
    box = page.get_by_role("slider", name=name).bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, middle, steps=5)


@pytest.fixture
def laptop(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    return page


def test_one_screen_holds_it_all_and_follows_a_prior_while_it_is_dragged(laptop):
    page, summary = laptop, laptop.locator(".st-key-summary")
    page.goto(f"/compare?{STRAINED}")
    for part in (".tl-card", ".tl-list", ".tl-sides", ".tl-reason", ".tl-quote", ".st-key-summary"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    labels = page.locator(".tl-list").get_by_role("option").first.locator("b")
    expect(labels.first).to_have_text("VAGUE")

    hold(page, "Prior of", 0.9)
    expect(labels.last).to_have_text("VAGUE")
    expect(summary).to_contain_text("Your last move")
    assert "VAGUE.0.1" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"VAGUE\.0\.[89]"))

    page.locator(".tl-list").get_by_role("option").nth(2).click()
    expect(page).to_have_url(re.compile("selected="))
    reason = page.locator(".tl-reason").inner_text()
    page.reload()
    expect(page.locator(".tl-reason")).to_have_text(reason)


def test_a_row_that_is_off_is_saved_and_edits_outlast_the_page(laptop):
    page = laptop
    page.goto(f"/compare?{STRAINED}&origin=paste")
    text_box(page).fill(STORY)
    page.get_by_role("button", name="Analyse").click()
    page.locator(".tl-card").get_by_role("checkbox").click()
    expect(page).to_have_url(re.compile("constraints_off"))
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".tl-text")).to_have_text(STORY)
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".tl-card")).to_have_attribute("data-status", "off")
    page.get_by_role("button", name="CSV").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Save CSV").click()
    assert "*,*,VAGUE,0.1,false" in started.value.path().read_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("There are no constraints")).to_be_visible()


def test_a_heading_keeps_its_own_line_and_a_dateline_takes_no_room(laptop):
    page = laptop
    page.goto(f"/compare?{STRAINED}&origin=paste")
    text_box(page).fill(f"Date: 14 May 2024\nStorm destroys pier\n\n{STORY}")
    page.get_by_role("button", name="Analyse").click()
    page.locator(".tl-list").get_by_role("option", name="destroys").first.click()
    expect(page.locator(".tl-quote br")).to_have_count(1)
    expect(page.get_by_placeholder("2024-05-14")).to_be_visible()
    expect(page.locator(".st-key-workspace-offers button")).to_have_count(0)
    assert text_box(page).evaluate("box => box.scrollTop") == 0


def test_iterations_are_stepped_through_and_a_slider_keeps_the_zoom(laptop):
    page = laptop
    page.goto(f"/compare?{STRAINED}&view=iterations")
    step = page.get_by_role("slider", name="Iteration")
    step.press("Home")
    expect(page.get_by_text("Every pair has its highest-scoring label")).to_be_visible()
    step.press("ArrowRight")
    expect(page.locator(".tl-list .tl-marked").first).to_be_visible()

    page.get_by_role("radio", name="Timelines").click()
    constrained = graph(page, "compare-constrained-timeline")
    page.locator(".st-key-compare-constrained-timeline").get_by_title("Zoom in").click()
    scale = constrained.evaluate(VIEW)[0]
    page.get_by_role("slider", name="α, step size").press("Home")
    expect(page.get_by_text("0 events moved")).to_be_visible()
    assert constrained.evaluate(VIEW)[0] == scale > 1.15
