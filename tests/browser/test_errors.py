import json
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_a_cell_opens_its_sentences_and_a_tag_and_a_chart_can_be_kept(page):
    page.set_viewport_size({"width": 1440, "height": 1600})  # scrolling closes an open list
    page.goto("/errors")
    expect(page.get_by_role("heading", name="Agreement with the annotation")).to_be_visible()
    settle(page)
    page.set_default_timeout(20_000)
    assert "accuracy" not in page.get_by_test_id("stMain").text_content().lower()

    cell = page.locator(".st-key-errors_matrix_0 [data-pick]").first
    wanted, found = json.loads(cell.get_attribute("data-pick"))
    size = int(cell.get_attribute("aria-label").split()[-1].replace(",", ""))
    cell.press("Enter")
    expect(page.get_by_role("radio", name=f"All {size:,}", exact=True)).to_be_checked()
    expect(page.locator(".tl-answers").first).to_contain_text(f"Annotation{wanted}A")
    expect(page.locator(".tl-case").first.locator("mark")).to_have_count(2)

    settle(page)
    tags = page.get_by_test_id("stMultiSelect").first
    # The second is a fuzzy match of the first, and must not be taken for it.
    for name in ("<b>my kind</b>", "mkd"):
        page.get_by_placeholder("Add a tag").first.fill(name)
        page.keyboard.press("Enter")
        expect(tags).to_contain_text(name)
        settle(page)
    page.get_by_role("combobox", name="Slice by").click()
    page.get_by_role("option", name="Your tags").click()
    expect(page.locator(".st-key-errors_slices")).to_contain_text("<b>my kind</b>")

    settle(page)
    page.get_by_role("button", name="Export").last.click()
    with page.expect_download() as download:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="SVG").nth(1).click()
    drawing = ElementTree.fromstring(Path(download.value.path()).read_bytes())
    words = " ".join(drawing.itertext())
    assert "model-labelled" in words and f"and A {found}" in words
