import json
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.core.timeline.timeline_stories import link, story
from timeloom.core.document import Document, Provenance, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import MATRES, TIMEML
from timeloom.core.relations.closure import Closure, Link
from timeloom.core.scores import PairScores
from timeloom.core.timeline import link_selection as sieve
from timeloom.core.timeline.build import build_timeline, timeline_of, with_timeline
from timeloom.core.timeline.evidence import ORDERS, Basis
from timeloom.core.timeline.table import event_rows

PERSON = Provenance.PERSON
DAYS = "[a] [b] [c] [d] {Sunday=2024-05-12} {Friday=2024-05-17} {May=2024-05}"


def starts(*pairs):
    rows = [[confidence, 0, 0, 1 - confidence] for _, _, confidence in pairs]
    return PairScores(MATRES, tuple(pair[:2] for pair in pairs), np.array(rows))


def test_dates_order_events_that_no_link_joins():
    timeline = timeline_of(story(DAYS, "a IS_INCLUDED Friday", "b IS_INCLUDED Sunday"))
    order = timeline.order("a", "b")
    assert order.label == "AFTER"
    assert [(step.source, step.label, step.target) for step in order.chain] == [
        ("b", "IS_INCLUDED", "Sunday"),
        ("Sunday", "BEFORE", "Friday"),
        ("a", "IS_INCLUDED", "Friday"),
    ]
    assert timeline.order("a", "c").label is None
    assert not timeline.is_placed("c")


def test_events_on_one_day_stay_unordered():
    timeline = timeline_of(story(DAYS, "a SIMULTANEOUS Sunday", "b SIMULTANEOUS Sunday"))
    assert timeline.label("a", "b") is None


@pytest.mark.parametrize(
    ("links", "kind", "when", "earliest", "latest"),
    [
        (["a IS_INCLUDED May"], "on", "in May 2024", "2024-05-01", "2024-05-31"),
        (
            ["a IS_INCLUDED May", "a IS_INCLUDED b", "b IS_INCLUDED Sunday"],
            *("on", "on 12 May 2024", "2024-05-12", "2024-05-12"),
        ),
        (["a BEFORE Sunday"], "before", "before 12 May 2024", None, "2024-05-11"),
        (["a BEFORE b", "b IS_INCLUDED Sunday"], "before", "by 12 May 2024", None, "2024-05-12"),
        (["a AFTER Friday"], "after", "after 17 May 2024", "2024-05-18", None),
        (
            ["a AFTER Sunday", "a BEFORE Friday"],
            *("between", "after 12 May 2024, before 17 May 2024", "2024-05-13", "2024-05-16"),
        ),
        (
            ["a IS_INCLUDED May", "a BEFORE Sunday"],
            *("on", "in May 2024, before 12 May 2024", "2024-05-01", "2024-05-11"),
        ),
        (["a INCLUDES Sunday"], "ongoing", "under way on 12 May 2024", None, None),
        (["a BEFORE b"], None, None, None, None),
    ],
)
def test_bounds_are_the_tightest_that_follow(links, kind, when, earliest, latest):
    bounds = timeline_of(story(DAYS, *links)).bounds("a")
    assert (bounds.kind, bounds.when) == (kind, when)
    assert (bounds.earliest, bounds.latest) == (earliest, latest)


def test_the_least_confident_link_of_a_cycle_gives_way():
    links = link("a BEFORE b", 0.9), link("b BEFORE c", 0.6), link("c BEFORE a", 0.8)
    timeline = build_timeline(story(DAYS, *links))
    assert [(lost.source, lost.target) for lost in timeline.overruled] == [("b", "c")]
    assert timeline.label("c", "b") == "BEFORE"
    assert timeline.at_least(0.85).label("c", "b") is None


def test_a_person_outranks_a_certain_model():
    links = link("a BEFORE b", 1.0), link("b BEFORE c", 0.99), link("c BEFORE a", 0.01, PERSON)
    assert build_timeline(story(DAYS, *links)).label("a", "c") == "AFTER"


def test_a_persons_date_outranks_a_models():
    document = story(DAYS, link("a IS_INCLUDED Sunday", 1.0), a={"value": "2019-03"})
    assert build_timeline(document).bounds("a").when == "in Mar 2019"


def test_a_persons_links_outrank_a_guessed_time_value():
    words = "a IS_INCLUDED Friday", "b IS_INCLUDED Sunday", "a BEFORE b"
    timeline = timeline_of(story(DAYS, *(link(item, provenance=PERSON) for item in words)))
    assert timeline.label("a", "b") == "BEFORE"
    assert not timeline.overruled


@pytest.mark.parametrize(
    "chain", [("a BEFORE b", "b BEFORE c"), ("a IS_INCLUDED Sunday", "c IS_INCLUDED Friday")]
)
def test_no_model_orders_a_pair_that_a_person_left_open(chain):
    links = [link(item, 0.9) for item in chain] + [link("a VAGUE c", provenance=PERSON)]
    assert build_timeline(story(DAYS, *links), starts(("a", "c", 1))).label("a", "c") is None


def test_start_orders_chain_but_say_nothing_of_ends():
    scores = starts(("a", "b", 0.95), ("b", "c", 0.95), ("c", "d", 0.51))
    timeline = build_timeline(story(DAYS, "c IS_INCLUDED Sunday"), scores)
    assert timeline.label("a", "c") == "STARTS_BEFORE"
    assert timeline.label("c", "d") is None
    assert (timeline.bounds("a").latest, timeline.bounds("a").starts_by) == (None, "2024-05-12")


def test_a_minor_events_edge_is_weaker():
    tree = [TreeEdge("a", "b", "BEFORE", 0.9)]
    for main, label in ((True, "BEFORE"), (False, "AFTER")):
        document = story(DAYS, link("a AFTER b", 0.8), tree=tree, a={"main": main})
        assert build_timeline(document).label("a", "b") == label


def test_a_models_past_includes_the_documents_own_day():
    links = link("a BEFORE DCT", 0.99), link("a IS_INCLUDED Sunday", 0.7), link("b AFTER DCT", 0.9)
    timeline = build_timeline(story(DAYS, *links, date="2024-05-12"))
    assert timeline.bounds("a").when == "on 12 May 2024"
    assert timeline.label("a", "b") == "BEFORE"


def test_days_counted_from_an_origin_make_an_axis():
    def day(days, **more):
        return {"extra": {"relative": {"anchor": "admission", "days": days, "span": 1, **more}}}

    document = story(
        "He was [admitted]. On {day 9} he [left], and on {day 3} he had [fever].",
        *("day_9 OVERLAP left", "day_3 OVERLAP fever"),
        day_9=day(8, mention="admitted"),
        day_3=day(2),
    )
    timeline = build_timeline(document)
    assert timeline.label("admitted", "fever") == timeline.label("fever", "left") == "BEFORE"
    assert (timeline.bounds("fever").when, timeline.bounds("fever").earliest) == ("day 3", None)
    on_the_calendar = replace(
        document, date="2024-05-14", tree=(TreeEdge("left", "DCT", "BEFORE"),)
    )
    assert build_timeline(on_the_calendar).label("fever", "left") == "BEFORE"


@pytest.mark.parametrize(
    ("days", "words"),
    [(-3, "−3 days"), (0.25, "+6 hours"), (3.25, "+3 days"), (14, "+2 weeks"), (152, "+5 months")],
)
def test_an_offset_is_named_from_its_origin(days, words):
    relative = {"relative": {"anchor": "surgery", "days": days, "span": 1}}
    document = story("{Then} she [left].", "Then OVERLAP left", Then={"extra": relative})
    assert timeline_of(document).bounds("left").when == f"surgery {words}"


def test_rows_survive_json_with_their_start_orders():
    document = story(DAYS, "a IS_INCLUDED Sunday")
    stored = with_timeline(document, build_timeline(document, starts(("b", "a", 0.9))))
    read = Document.from_dict(json.loads(json.dumps(stored.to_dict())))
    assert [row["id"] for row in read.extra["timeline"]] == ["b", "a", "c", "d"]
    assert with_timeline(read, timeline_of(read)).extra == stored.extra
    assert timeline_of(read).order("b", "a").chain[0].basis is Basis.STARTS


@pytest.mark.parametrize("stored", [7, "text", [None, {"id": "gone", "start_links": [[1], "x"]}]])
def test_foreign_keys_and_labels_are_passed_over(stored):
    document = story(
        DAYS, "a CAUSES b", "a BEFORE a", "a BEFORE ROOT", May={"extra": {"relative": stored}}
    )
    header, rows = event_rows(replace(document, extra={"timeline": stored}))
    assert [row[header.index("placed")] for row in rows] == ["no"] * 4


def test_an_unknown_id_is_named():
    with pytest.raises(TimeloomError, match="'z'"):
        timeline_of(story(DAYS)).order("a", "z")


@pytest.mark.parametrize("section", [250, 2])
def test_it_agrees_with_the_closure_on_random_links(section, monkeypatch):
    monkeypatch.setattr(sieve, "SECTION_MENTIONS", section)
    calendar = ["Sunday BEFORE Friday", "May INCLUDES Sunday", "May INCLUDES Friday"]
    for seed in range(120):
        dice = random.Random(seed)
        bare = story("[e] [f] [g] [h] " + DAYS)
        nodes = list(bare.by_id)
        words = [(dice.choice(TIMEML.labels), *dice.sample(nodes, 2)) for _ in range(22)]
        links = [link(f"{a} {label} {b}", dice.random()) for label, a, b in words]
        timeline = build_timeline(replace(bare, relations=tuple(links)))
        closure = Closure(ORDERS)
        assert all(closure.add(Link(*item.split())) for item in calendar)
        assert all(closure.add(Link(*kept[:3])) for kept in timeline.links)
        for lost in timeline.overruled:
            assert not closure.allows(lost.source, lost.meaning, lost.target)
        for a, b in combinations(nodes, 2):
            for meaning in ORDERS.meanings.values():
                assert timeline.points.entails(a, meaning, b) == closure.entails(a, meaning, b)


@pytest.mark.parametrize(
    ("lapse", "expected"),
    [
        (", {two days} after", ("on 12 May 2024", "2024-05-12", "2024-05-12")),
        (", just {a day} before", ("on 15 May 2024", "2024-05-15", "2024-05-15")),
        (", {three weeks} after", ("about 23 Apr 2024", "2024-04-20", "2024-04-26")),
        (", {three hours} after", (None, None, None)),
        (", {more than two days} after", (None, None, None)),
        (", {9,000 years} after", (None, None, None)),
        (" and again {two days} after", (None, None, None)),
    ],
)
def test_a_date_and_a_lapse_date_the_event_counted_from(lapse, expected):
    marked = f"They [left] on {{Tuesday}}{lapse} the dam [burst]."
    bounds = timeline_of(story(marked, date="2024-05-14")).bounds("burst")
    assert (bounds.when, bounds.earliest, bounds.latest) == expected


def test_an_imported_lapse_that_runs_off_the_calendar_dates_nothing():
    relative = {"anchor": "event:burst", "days": -3e6, "span": 3e6}
    marked = "On {Tuesday=2024-05-14}, {ages} before the dam [burst]."
    document = story(marked, ages={"extra": {"relative": relative}})
    assert timeline_of(document).bounds("burst").when is None
