"""Explore and Compare on the shipped news model. Nothing here depends on its exact labels."""

import json
import re

from playwright.sync_api import expect

from timeloom.core.bundle import text_digest

STORY = (
    "A storm hit the coast on Monday and destroyed the pier. Crews arrived, cleared the road and "
    "restored power. The harbour reopened after divers inspected the wall."
)
# No model labels 95% of these pairs BEFORE, and with α at 0 the multiplier cannot yet move.
STRAINED = "constraints=OCCURRENCE.OCCURRENCE.BEFORE.0.95&alpha=0&consistent=false"
COLOURS = """frame => {
  const canvas = frame.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""


def text_box(page):
    return page.get_by_role("textbox", name="Your text")


def graph(page, key):
    frame = page.locator(f".st-key-{key} .tl-graph")
    expect(frame.locator("canvas")).to_be_visible()
    return frame


def wait_for(frame, test, argument=None):
    frame.page.wait_for_function(test, arg=[frame.element_handle(), argument])


def download(page, title):
    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as started:
        page.get_by_role("button", name=title).click()
    page.keyboard.press("Escape")
    return started.value.path().read_text(encoding="utf-8-sig")


def test_paste_see_both_graphs_move_a_slider_and_see_a_label_change(page):
    page.goto(f"/?{STRAINED}")
    expect(page.locator(".tl-text mark").first).to_be_visible()  # the worked sample
    page.get_by_role("radio", name="Paste").click()
    text_box(page).fill(STORY)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator(".tl-text")).to_have_text(STORY)
    event = page.locator(".tl-text mark.event").first
    event.click()
    expect(event).to_have_attribute("aria-pressed", "true")
    for view in ("Timeline", "Tree"):
        page.get_by_role("radio", name=view).click()
        frame = graph(page, f"explore-{view.lower()}")
        wait_for(frame, f"([frame]) => ({COLOURS})(frame) > 20")
        selected = "([frame, id]) => frame.graph.network.getSelectedNodes().includes(id)"
        wait_for(frame, selected, event.get_attribute("data-id"))
    page.get_by_role("radio", name="Relations").click()
    expect(page.get_by_text(f"the pairs of {event.inner_text()}")).to_be_visible()
    event.click()
    expect(page.get_by_text("every scored pair")).to_be_visible()
    summary = page.locator(".st-key-summary")
    expect(summary).to_contain_text("No label changed")

    page.get_by_role("slider", name="α, step size").press("End")
    expect(summary).to_contain_text(re.compile(r"α 0 → 10\) changed \d+ label"))
    expect(page.get_by_test_id("glide-cell-4-0")).to_have_text("constraint")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("BEFORE")
    expect(page.get_by_test_id("glide-cell-3-0")).not_to_have_text("BEFORE")
    assert event.inner_text() in download(page, "CSV: one row an event")


def test_markup_stays_text_in_every_view(page):
    words = ['<img src="/leak" onerror="window.ran=1">', "![x](/leak)", "**2*3*4**"]
    text = f"Then {words[0]} and {words[1]} and {words[2]} too."
    mentions = [
        {"id": word, "kind": "event", "type": "OCCURRENCE", "start": text.index(word)}
        | {"end": text.index(word) + len(word), "text": word}
        for word in words
    ]
    content = json.dumps({"id": words[1], "text": text, "mentions": mentions}).encode()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"/?{STRAINED}&alpha=5&origin=upload&view=relations")
    page.locator(".st-key-explore-file input").set_input_files(
        {"name": "notes.json", "mimeType": "application/json", "buffer": content}
    )
    page.get_by_text("Keep the file's mentions").click()
    expect(page.locator(".tl-text mark")).to_have_text(words)
    for number, word in enumerate(words):
        page.locator(".tl-text mark").nth(number).click()
        expect(page.get_by_text(f"the pairs of {word}")).to_be_visible()

    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".tl-quote")).to_have_text(text)
    assert not page.evaluate("window.ran")
    assert not [url for url in fetched if url.endswith("/leak")]


def test_eight_users_at_once_get_what_each_would_get_alone(new_page):
    towns = ["Arden", "Brisk", "Corve", "Dunlow", "Elsby", "Farrow", "Gault", "Harne"]
    texts = [
        f"A fire closed the school in {town}{', and crews arrived' * (number % 4)}. It reopened."
        for number, town in enumerate(towns)
    ]
    tabs, received = [new_page() for _ in towns], [[] for _ in towns]
    for tab, frames in zip(tabs, received, strict=True):
        tab.on("websocket", lambda line, f=frames: line.on("framereceived", lambda b: f.append(b)))
        tab.set_viewport_size({"width": 600, "height": 400})  # little to paint
        tab.goto("/?origin=paste", wait_until="commit")
    for tab, text in zip(tabs, texts, strict=True):
        text_box(tab).fill(text)
    for tab in tabs:
        tab.keyboard.press("Control+Enter")

    def outcome(tab, text):
        """What the timeline was given to draw, confidences included."""
        drawn = """subject => {
          const graphs = [...document.querySelectorAll(".tl-graph")].map(frame => frame.graph.data);
          const ready = graphs.length === 1 && graphs.every(data => data.subject === subject);
          return ready && JSON.stringify(graphs);
        }"""
        return tab.wait_for_function(drawn, arg=text_digest(text), polling=200).json_value()

    together = [outcome(tab, text) for tab, text in zip(tabs, texts, strict=True)]
    for town, frames in zip(towns, received, strict=True):
        assert [name for name in towns if name.encode() in b"".join(frames)] == [town]
    # With the others gone, one user takes every text in turn. Its own has by then been forgotten.
    for tab in tabs[:-1]:
        tab.close()
    for text, expected in zip(texts, together, strict=True):
        text_box(tabs[-1]).fill(text)
        tabs[-1].keyboard.press("Control+Enter")
        assert outcome(tabs[-1], text) == expected


def test_the_chronology_opens_the_entry_of_the_event_selected_in_the_text(page):
    page.goto("/?view=chronology")
    expect(page.locator(".tl-entry").first).to_be_visible()
    for event in (page.locator(".tl-text mark.event").nth(index) for index in (-1, 0)):
        event.click()
        opened = page.locator(".tl-entry[open]")
        expect(opened.locator("mark", has_text=event.inner_text()).first).to_be_attached()
        expect(opened.locator("summary")).to_be_in_viewport()
