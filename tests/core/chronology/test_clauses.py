import re
from dataclasses import replace

import pytest

from tests.core.chronology.marked_stories import story
from timeloom.core.chronology.clauses import event_clauses
from timeloom.core.document import Kind, Mention

LONG = "The old cannery on the north quay at Port Ellery [burned] to the ground on Friday night"


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("We [restarted] `cart-v2` at noon.", "We restarted `cart-v2` at noon"),
        ("`cart-v2` [crashed] at noon.", "`cart-v2` crashed at noon"),
        ("The dam [burst] on Sunday.", "The dam burst on Sunday"),
        (
            '"We [heard] a roar. Then it was dark," Ana says. She was ill.',
            '"We heard a roar. Then it was dark," Ana says',
        ),
        (". The dam [burst].", "The dam burst"),
        ("The dam\n[burst]  on Sunday.[12]", "The dam burst on Sunday"),
        ("BRENNA (AP) \u2014 The dam [burst].", "The dam burst"),
        ("The dam [burst], and the town was flooded.", "The dam burst"),
        ("Rain was falling; the dam [burst] at noon.", "the dam burst at noon"),
        ("Ana was ill, but she [sailed] to the U.S.", "Ana was ill, but she sailed to the U.S."),
        ("Ana was ill and [sailed] home.", "Ana was ill and sailed home"),
        (
            "She [saw] Rome, Oslo, and Lima, where it was hot.",
            "She saw Rome, Oslo, and Lima, where it was hot",
        ),
        (
            "When the dam [burst], and the town was flooded, Ana was away.",
            "When the dam burst, and the town was flooded, Ana was away",
        ),
        (
            "Police allege that Ivo was paid, and the firm [hid] it.",
            "Police allege that Ivo was paid, and the firm hid it",
        ),
        (
            "Ana was sure that Ivo was paid, and that the firm [hid] it.",
            "Ana was sure that Ivo was paid, and that the firm hid it",
        ),
        (
            '"It was dark, and the dam [burst]," Ana says.',
            '"It was dark, and the dam burst," Ana says',
        ),
        (f"{LONG}, although nobody was inside.", LONG.replace("[burned]", "burned")),
        (
            f"{LONG}, which was wet, and cold.",
            LONG.replace("[burned]", "burned") + ", which was wet, and cold",
        ),
    ],
)
def test_a_clause_is_whole_and_has_its_subject(marked, wanted):
    document = story("a", marked)
    clause = event_clauses(document)["e1"]
    assert clause.text == wanted
    assert clause.text[slice(*clause.event)] == document.events[0].text


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("She [retired] in 1970 and [died] in 1987.", "She retired in 1970"),
        ("She [retired] in 1970 and [died] poor.", "She retired in 1970 and died poor"),
        ("She [quit] in 1970, and friends [left] in 1971.", "She quit in 1970"),
        (
            "Ana, who [quit] in 1970 and [left] in 1971, was poor.",
            "Ana, who quit in 1970 and left in 1971, was poor",
        ),
        (
            "Police allege he [stole] in 1970 and [fled] in 1971.",
            "Police allege he stole in 1970 and fled in 1971",
        ),
    ],
)
def test_a_line_stops_before_a_deed_with_a_date_of_its_own(marked, wanted):
    document = story("a", marked)
    years = re.finditer(r"\d{4}", document.text)
    times = (Mention(f"t{it[0]}", Kind.TIME, *it.span(), it[0], "DATE") for it in years)
    dated = replace(document, mentions=(*document.events, *times))
    assert event_clauses(dated)["e1"].text == wanted


def test_the_middle_of_a_long_quotation_is_quoted():
    words = "It was dark and cold, and nobody knew the way. " * 3
    marked = f'Ana [said], "{words}The roof [fell]. {words}We ran." Police [came].'
    clauses = event_clauses(story("a", marked)).values()
    assert [it.quoted for it in clauses] == [False, True, False]


def test_a_comma_ends_a_subordinate_clause_in_a_quotation_too():
    marked = '"While two [fled], the crew [caught] the rest," Ana says.'
    assert [it.subordinate for it in event_clauses(story("a", marked)).values()] == [True, False]
