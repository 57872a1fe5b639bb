import csv
import datetime
import io
import json

import lxml.html
import pytest
from icalendar import Calendar
from markdown_it import MarkdownIt

from tests.core.chronology.marked_stories import dam_stories, story
from timeloom._chronology import chronology
from timeloom.core.errors import TimeloomError

ODD = "=SUM(A1) <img src=x> 2*3*4 Café &amp; `co` a\\b, $5 | www.example.org opened"


@pytest.fixture(scope="module")
def found():
    odd = story("<b>odd</b>", ODD.replace("opened", "[opened|2001-02-03T04:05]."))
    old = story("old", "Athens [fought|BC0431..BC0404] Sparta. Nobody [wept].")
    return chronology([*dam_stories("2024-05-11"), odd, old])


def test_json_has_every_event_in_one_entry_in_order_of_time(found):
    data = json.loads(found.export())
    assert data["format"] == "timeloom-chronology/1"
    assert data["documents"][0] == {"id": "a", "date": "2024-05-14"}
    listed = [(it["document"], it["id"]) for entry in data["entries"] for it in entry["mentions"]]
    assert sorted(listed) == sorted((it.id, e.id) for it in found.documents for e in it.events)
    dates = [entry["date"] for entry in data["entries"]]
    assert (dates[:3], dates[-1]) == (["BC0431", "1961", "2001-02-03T04:05"], None)


def test_csv_runs_no_formula(found):
    rows = list(csv.DictReader(io.StringIO(found.export("csv"), newline="")))
    assert [row["id"] for row in rows] == [entry.id for entry in found]
    assert (rows[2]["summary"], rows[3]["sources"]) == (f"'{ODD}", "a; b")


def test_markdown_shows_text_as_text(found):
    page = lxml.html.fromstring(MarkdownIt().enable("strikethrough").render(found.export("md")))
    items = page.findall(".//li")
    parts = [(item.text or "", item[0].text, item[0].tail[:-1]) for item in items]
    assert parts == [entry.summary_parts() for entry in found]
    assert {node.tag for item in items for node in item.iter()} == {"li", "strong", "em"}
    assert "sources disagree" in items[3].text_content()


def test_the_page_loads_nothing_and_every_link_leads_to_its_words(found):
    page = lxml.html.fromstring(found.export("html"))
    assert not page.xpath("//img | //*[@src] | //link")
    assert ODD in page.get_element_by_id("c3").text_content()
    quotations = page.findall(".//blockquote")
    assert len(quotations) == sum(len(entry.mentions) for entry in found)
    for quotation in quotations:
        target = page.get_element_by_id(quotation.find("a").get("href")[1:])
        assert target.text == quotation.find("mark").text
        assert page.get_element_by_id(target.get("href")[1:]) in quotation.iterancestors()


def test_the_page_heads_a_source_with_the_date_of_its_dateline():
    found = chronology(story("a", "March 5, 2025\n\nThe ferry [sank]."))
    assert lxml.html.fromstring(found.export("html")).findtext(".//h2/small") == "5 Mar 2025"


def test_the_calendar_spans_each_date_and_keeps_its_ids(found):
    events = Calendar.from_ical(found.export("ics")).walk("VEVENT")
    assert [(it.start, it.end) for it in events[:2]] == [
        (datetime.date(1961, 1, 1), datetime.date(1962, 1, 1)),
        (datetime.datetime(2001, 2, 3, 4, 5), datetime.datetime(2001, 2, 3, 4, 6)),
    ]
    assert events[1]["summary"] == ODD
    uids = {event["uid"] for event in events}
    assert len(uids) == len(found) - 2
    assert Calendar.from_ical(found.top(1).export("ics")).walk("VEVENT")[0]["uid"] in uids


def test_timelinejs_has_dates_at_their_precision_and_no_markup(found):
    events = json.loads(found.export("timelinejs"))["events"]
    assert [event["start_date"] for event in events[:3]] == [
        {"year": -431},
        {"year": 1961},
        {"year": 2001, "month": 2, "day": 3, "hour": 4, "minute": 5},
    ]
    assert events[0]["end_date"] == {"year": -404}
    assert lxml.html.fromstring(events[2]["text"]["headline"]).text == ODD


def test_an_unknown_format_is_named(found):
    with pytest.raises(TimeloomError, match="no chronology format 'pdf'"):
        found.export("pdf")
