import json
import random
from dataclasses import replace
from itertools import combinations

import pytest

from tests.core.timeline.timeline_stories import dated, inferred, link, stated, story
from timeloom.core.dating.event_date import EventDate
from timeloom.core.document import DCT, Document, Provenance, Relation
from timeloom.core.relations.algebra import TIMEML
from timeloom.core.timeline import link_selection
from timeloom.core.timeline.answer import answer
from timeloom.core.timeline.build import build_timeline, with_timeline
from timeloom.core.timeline.rows import timeline_rows
from timeloom.core.timeline.table import event_rows

PERSON = Provenance.PERSON
DAYS = "[a] [b] [c] {Sunday=2024-05-12} {Friday=2024-05-17} {May=2024-05}"
SUNDAY, FRIDAY = stated("2024-05-12", "Sunday"), stated("2024-05-17", "Friday")


def rows(document):
    return {row["id"]: row for row in timeline_rows(document.timeline)}


def said(document, event, *keys):
    return tuple(rows(document)[event][key] for key in keys)


def test_a_row_holds_the_date_and_its_sentence():
    marked = "It rained. The canal was [opened] on {Sunday=2024-05-12}. Her aunt had [gout]."
    document = story(marked, gout={"extra": {"experiencer": "other"}})
    document = dated(document, opened=SUNDAY, gout=EventDate())
    header, table = event_rows(document)
    assert header[-8:] == (
        *("end", "date", "date_end", "date_basis", "date_source", "date_confidence"),
        *("sentence", "experiencer"),
    )
    assert [row[-7:] for row in table] == [
        ("2024-05-12", None, "stated", "Sunday", 0.9, "The canal was opened on Sunday.", None),
        (None, None, None, None, None, "Her aunt had gout.", "other"),
    ]
    stored = with_timeline(document, document.timeline)
    read = Document.from_dict(json.loads(json.dumps(stored.to_dict())))
    assert timeline_rows(read.timeline) == stored.extra["timeline"]


@pytest.mark.parametrize("section", [250, 1])
def test_no_link_overrules_a_date(section, monkeypatch):
    monkeypatch.setattr(link_selection, "SECTION_MENTIONS", section)
    document = dated(story(DAYS, link("b BEFORE a", 1.0)), a=SUNDAY, b=inferred("2024-05-17", 0.5))
    assert document.timeline.order("a", "b").label == "BEFORE"
    assert said(document, "b", "date", "when") == ("2024-05-17", "on 17 May 2024")


@pytest.mark.parametrize(
    ("links", "when"),
    [
        (["b IS_INCLUDED Sunday"], None),
        (["b SIMULTANEOUS a"], None),
        (["b INCLUDES Sunday"], None),
        (["b BEFORE a"], "by 12 May 2024"),
        (["b AFTER Friday"], "after 17 May 2024"),
    ],
)
def test_links_bound_an_undated_event_but_do_not_date_it(links, when):
    document = dated(story(DAYS, *(link(item, 0.99) for item in links)), a=SUNDAY, b=EventDate())
    assert said(document, "b", "date", "date_basis", "when") == (None, None, when)


def test_an_answer_rests_on_the_dates_when_they_settle_it():
    document = dated(story(DAYS, link("a BEFORE b", 0.99)), a=SUNDAY, b=FRIDAY, c=SUNDAY)
    found = answer(document.timeline, "a", "b")
    assert [step.basis for step in found.steps] == [
        "stated date, 90%",
        "the time values",
        "stated date, 90%",
    ]
    same_day = answer(document.timeline, "a", "c")
    assert (same_day.verb, same_day.dates) == (None, ("on 12 May 2024 (stated)",) * 2)


def test_an_event_that_nobody_judged_takes_its_date_from_links():
    document = story(DAYS, "a IS_INCLUDED Sunday", "b SIMULTANEOUS a", "c BEFORE a")
    keys = "date", "date_basis", "date_source"
    assert said(document, "a", *keys) == ("2024-05-12", "inferred", "Sunday")
    assert said(document, "b", *keys) == ("2024-05-12", "inferred", "Sunday")
    assert said(document, "c", *keys) == (None, None, None)


@pytest.mark.parametrize(
    ("judged", "time", "expected"),
    [
        (SUNDAY, "Friday", ("2024-05-17", "person", "on 17 May 2024")),
        (EventDate(), "Friday", ("2024-05-17", "person", "on 17 May 2024")),
        (SUNDAY, "Sunday", ("2024-05-12", "person", "on 12 May 2024")),
        (SUNDAY, "May", ("2024-05-12", "stated", "on 12 May 2024")),
    ],
)
def test_a_persons_link_outranks_a_stated_date(judged, time, expected):
    document = dated(story(DAYS, link(f"a IS_INCLUDED {time}", provenance=PERSON)), a=judged)
    assert said(document, "a", "date", "date_basis", "when") == expected


def test_a_person_may_say_that_an_undated_event_was_under_way():
    document = dated(story(DAYS, link("a INCLUDES Sunday", provenance=PERSON)), a=EventDate())
    assert said(document, "a", "date", "when") == (None, "under way on 12 May 2024")


def test_a_persons_order_removes_the_weaker_of_two_dates():
    document = story(DAYS, link("b BEFORE a", provenance=PERSON))
    document = dated(document, a=inferred("2024-05-12", 0.99), b=FRIDAY)
    assert [row["date"] for row in rows(document).values()] == ["2024-05-17", None, None]


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        (stated("2024", "Sunday"), ("in 2024", "2024-01-01", "2024-12-31", None)),
        (stated("1931", end="1934"), ("from 1931 to 1934", "1931-01-01", "1934-12-31", "1934")),
        (stated("1931", end="1920"), ("in 1931", "1931-01-01", "1931-12-31", None)),
        (stated("2014", open_ended=True), ("since 2014", "2014-01-01", None, None)),
        (stated("soon"), (None, None, None, None)),
    ],
)
def test_the_words_and_bounds_follow_the_date(date, expected):
    document = dated(story(DAYS, link("a IS_INCLUDED Friday", 0.99)), a=date)
    assert said(document, "a", "when", "earliest", "latest", "date_end") == expected


@pytest.mark.parametrize("more", ["", " She had gout in {2009=2009}."])
def test_a_source_with_no_value_places_an_event_among_the_days(more):
    def day(days):
        return {"extra": {"relative": {"anchor": "admission", "days": days, "span": 1}}}

    marked = "On {day 9} she [left]. On {day 3} she had [fever]." + more
    document = story(marked, link("left BEFORE DCT", 0.9), day_9=day(8), day_3=day(2))
    document = dated(document, left=stated(None, "day_9"), fever=stated(None, "day_3"))
    assert [(row["when"], row["date"]) for row in rows(document).values()] == [
        ("day 3", None),
        ("day 9", None),
    ]


def test_the_event_that_days_are_counted_from_keeps_its_day():
    relative = {"anchor": "admission", "days": 2, "span": 1, "mention": "admitted"}
    marked = "On {day 3} he had [fever]. He was [admitted] in [pain]."
    document = story(
        marked, link("pain SIMULTANEOUS admitted", 0.9), day_3={"extra": {"relative": relative}}
    )
    document = dated(document, admitted=EventDate(), pain=EventDate(), fever=stated(None, "day_3"))
    assert [row["when"] for row in rows(document).values()] == ["admission", "admission", "day 3"]


def test_an_undated_text_has_no_time_of_writing():
    links = link("dug BEFORE DCT", 0.9), link("planned AFTER DCT", 0.9)
    document = story("He [dug] it. It was [planned] in {1855=1855}.", *links)
    document = dated(document, dug=EventDate(), planned=stated("1855", "1855"))
    assert said(document, "dug", "when") == (None,)
    assert DCT not in story("He [dug] it.", links[0]).timeline.axis.anchors


def test_an_undated_event_stays_by_its_neighbours():
    marked = "She [died] in {1990=1990}. Many [mourned]. [Born] poor, she [wed] in {1930=1930}."
    none = EventDate()
    document = dated(
        story(marked), died=stated("1990"), wed=stated("1930"), mourned=none, Born=none
    )
    assert list(rows(document)) == ["Born", "wed", "died", "mourned"]


def test_a_counted_back_day_corrects_the_head():
    marked = "They [left] on {Tuesday}, {two days} after the dam [burst]."
    document = story(marked, date="2024-05-14", burst={"confidence": 0.9})
    document = dated(document, burst=stated("2024-05-14", "Tuesday"))
    assert said(document, "burst", "date", "date_basis") == ("2024-05-12", "inferred")


def test_rows_follow_the_dates_whatever_the_links():
    choices = [SUNDAY, FRIDAY, inferred("2024-05"), stated("2023", end="2024-05-12"), EventDate()]
    for seed in range(60):
        dice = random.Random(seed)
        bare = story("[d] [e] [f] " + DAYS, date=dice.choice([None, "2024-05-17"]))
        dates = {event.id: dice.choice(choices) for event in bare.events}
        words = [
            (dice.choice(TIMEML.labels), *dice.sample([*bare.by_id, DCT], 2)) for _ in range(15)
        ]
        links = tuple(link(f"{a} {label} {b}", dice.random()) for label, a, b in words)
        timeline = build_timeline(dated(replace(bare, relations=links), **dates))
        listed = timeline_rows(timeline)
        assert {row["id"]: row["date"] for row in listed} == {n: d.value for n, d in dates.items()}
        for above, below in combinations(listed, 2):
            assert timeline.label(above["id"], below["id"]) not in ("AFTER", "STARTS_AFTER")


@pytest.mark.parametrize(
    ("said_link", "confidence", "when"),
    [
        ("b BEFORE a", 0.9, None),
        ("b BEFORE a", 0.96, "by 12 May 2024"),
        ("b BEFORE DCT", 0.6, None),
        ("b BEFORE DCT", 0.8, "by 20 May 2024"),
    ],
)
def test_only_a_sure_link_bounds_an_undated_event(said_link, confidence, when):
    document = story(DAYS, link(said_link, confidence), date="2024-05-20")
    document = dated(document, a=SUNDAY, b=EventDate())
    assert said(document, "b", "when") == (when,)
    assert document.timeline.is_placed("b")


def test_a_time_that_is_not_on_the_calendar_dates_its_event_in_its_own_words():
    document = story("[a] {Sunday=2024-05-12} [b] {Easter=XXXX-04}", link("b BEFORE a", 0.99))
    document = dated(document, a=SUNDAY, b=stated(None, "Easter"))
    assert said(document, "b", "date", "when", "latest") == (None, "“Easter”", "2024-05-12")


@pytest.mark.parametrize(
    ("after", "links", "date_of_c", "order"),
    [
        (0.3, [], SUNDAY, "cab"),
        (0.15, [], SUNDAY, "abc"),
        (0.3, ["b BEFORE c"], SUNDAY, "abc"),
        (0.3, [], FRIDAY, "abc"),
    ],
)
def test_rows_of_one_day_follow_a_score_too_weak_for_a_link(after, links, date_of_c, order):
    scores = {"VAGUE": 0.9 - after, "AFTER": after, "BEFORE": 0.1}
    weak = Relation("a", "c", "VAGUE", "VAGUE", scores)
    document = dated(story(DAYS, weak, *links), a=SUNDAY, b=SUNDAY, c=date_of_c)
    assert "".join(rows(document)) == order
    assert document.timeline.label("a", "c") != "AFTER"
