import pytest

from tests.core.chronology.marked_stories import story
from timeloom.core.chronology.clauses import event_clauses

LONG = "The old cannery on the north quay at Port Ellery [burned] to the ground on Friday night"


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("We [restarted] `cart-v2` at noon.", "We restarted `cart-v2` at noon"),
        ("`cart-v2` [crashed] at noon.", "`cart-v2` crashed at noon"),
        ("The dam [burst] on Sunday.", "The dam burst on Sunday"),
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
