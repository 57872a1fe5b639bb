import io
import json
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.core.chronology.marked_stories import dam_stories

SPAN = "list => (({ start, end }) => end - start)(list.parentElement.entryList.timeline)"


def drop_stories(page):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("broken.docx", b"PK\x03\x04 cut short")
        for story in dam_stories("2024-05-11"):
            packed.writestr(
                f"{story.id}.json", json.dumps({**story.to_dict(), "id": f"<i>{story.id}"})
            )
    page.goto("/chronology?project=none")
    page.get_by_role("radio", name="Files").click()
    upload = {"name": "dam.zip", "mimeType": "application/zip", "buffer": archive.getvalue()}
    page.locator(".st-key-chronology-workspace input[type=file]").set_input_files(upload)
    expect(page.locator(".tl-entry")).to_have_count(4)


def opened(page, words):
    entry = page.locator(".tl-entry", has=page.locator("summary b", has_text=words)).first
    if entry.get_attribute("open") is None:
        entry.locator("summary").click()
    return entry


def test_a_person_corrects_entries_and_a_project_keeps_that(page):
    drop_stories(page)
    entries = page.locator(".tl-entry")
    expect(page.locator(".tl-warning")).to_contain_text("broken.docx")
    expect(entries.nth(1)).to_contain_text("Sources disagree")
    expect(opened(page, "burst").locator("blockquote small").last).to_contain_text("<i>b")

    opened(page, "built").get_by_label("Date of the entry").fill("June 2030")
    page.get_by_role("button", name="Set date").click()
    expect(entries.last).to_contain_text("Jun 2030set by a person")
    opened(page, "destroyed").get_by_role("button", name="Split off").first.click()
    expect(entries).to_have_count(5)
    page.get_by_role("button", name="Undo").click()
    expect(entries).to_have_count(4)
    opened(page, "destroyed").get_by_role("button", name="Merge with").click()
    entries.locator("summary", has_text="burst").click()
    expect(entries).to_have_count(3)

    page.get_by_role("button", name="Save").first.click()
    page.get_by_label("Project name").fill("dam")
    page.get_by_role("button", name="Save in this project").click()
    page.wait_for_url("**project=dam*")
    opened(page, "arrested").get_by_role("button", name="Leave out").click()
    expect(entries).to_have_count(2)
    page.reload()
    expect(entries).to_have_count(2)
    expect(entries.last).to_contain_text("Jun 2030")


def test_the_timeline_zooms_to_minutes_and_the_download_searches(page, tmp_path):
    drop_stories(page)
    workspace = page.locator(".tl-chronology")
    expect(workspace.locator("canvas")).to_be_visible()
    assert workspace.evaluate(SPAN) > 60 * 365 * 86400e3
    workspace.locator("canvas").hover()
    page.mouse.wheel(0, -6000)
    page.wait_for_function(f"list => ({SPAN})(list) < 600e3", arg=workspace.element_handle())

    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="HTML").click()
    download.value.save_as(saved := Path(tmp_path, "chronology.html"))
    page.keyboard.press("Escape")
    page.get_by_placeholder("Search by name").fill("kell")
    page.keyboard.press("Enter")
    expect(page.locator(".tl-entry")).to_have_count(1)

    page.goto(saved.as_uri())
    page.get_by_label("Search").fill("kell")
    expect(page.locator("li:visible")).to_have_count(1)
    page.locator("li:visible summary").click()
    page.locator("li:visible blockquote a").click()
    expect(page.locator(":target")).to_have_text("arrested")


def correct_date(page, typed, shows, result):
    """Type in the one document's date. The table is a canvas, so the keyboard finds the cell."""
    page.get_by_role("button", name="1 document").click()
    table = page.get_by_test_id("stDataFrame")
    expect(table.locator("td").first).to_have_text("dam")
    table.click(position={"x": 30, "y": 52})
    expect(table.locator("td").first).to_have_attribute("aria-selected", "true")
    page.keyboard.press("ArrowRight")
    expect(table.locator("td").nth(1)).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(typed)
    page.keyboard.press("Enter")
    # Streamlit sends an edit after a short pause, and drops it if the menu has closed by then.
    expect(shows).to_contain_text(result)
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.get_by_role("button", name="1 document").click()
    expect(table).to_have_count(0)


def test_a_corrected_document_date_moves_its_entries_and_a_project_keeps_it(page):
    page.goto("/chronology?project=none")
    page.get_by_role("radio", name="Files").click()
    upload = {"name": "dam.txt", "mimeType": "text/plain", "buffer": b"The dam burst yesterday."}
    page.locator(".st-key-chronology-workspace input[type=file]").set_input_files(upload)
    when = page.locator(".tl-entry .when")
    expect(when).to_contain_text("Undated")
    correct_date(page, "14 May 2024", when, "13 May 2024")
    correct_date(page, "some day", page.locator(".tl-warning"), "some day")
    expect(when).to_contain_text("13 May 2024")

    page.get_by_role("button", name="Save").first.click()
    page.get_by_label("Project name").fill("redated")
    page.get_by_role("button", name="Save in this project").click()
    page.wait_for_url("**project=redated*")
    correct_date(page, "2020-03-01", when, "29 Feb 2020")
    page.reload()
    expect(when).to_contain_text("29 Feb 2020")


def test_explore_lists_the_entries_of_one_text(page):
    page.goto("/?view=chronology")
    entry = page.locator(".tl-entry").first
    entry.locator("summary").click()
    word = entry.locator("summary b").inner_text()
    expect(page.locator(".tl-text mark[aria-pressed=true]")).to_have_text(word)
    expect(entry.locator("blockquote").first).to_be_visible()
