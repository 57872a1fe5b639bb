"""Tune and Errors keep their labelled set through a change of page."""

import json

import pytest
from playwright.sync_api import expect

from timeloom.core.corpora.samples import samples


@pytest.mark.parametrize(
    ("name", "heading"), [("Tune", "Dev agreement"), ("Errors", "Agreement with")]
)
def test_an_upload_outlasts_a_change_of_page(page, name, heading):
    files = [
        {"name": f"{item.name}.json", "mimeType": "application/json"}
        | {"buffer": json.dumps(item.document.to_dict()).encode()}
        for item in samples()[2:5]
    ]
    page.goto(f"/{name.lower()}")
    expect(page.get_by_text(heading).first).to_be_visible()
    page.get_by_role("combobox", name="Labelled set").fill("Upload")
    page.get_by_role("option", name="Upload files").click()
    expect(page.get_by_text(heading)).to_have_count(0)
    page.locator(f".st-key-{name.lower()}-files input").set_input_files(files)
    expect(page.get_by_text(heading).first).to_be_visible()

    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".tl-list")).to_be_visible()
    page.get_by_role("link", name=name).click()
    expect(page.get_by_text("Using the 3 files that you uploaded before")).to_be_visible()
    expect(page.get_by_text(heading).first).to_be_visible()
