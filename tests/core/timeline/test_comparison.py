import re

from tests.core.timeline.timeline_stories import story
from timeloom.core.relations.closure import Link
from timeloom.core.render.change_arcs import arcs_html
from timeloom.core.render.comparison import compare_timelines, displaced


def test_the_fewest_items_are_marked_as_moved():
    assert displaced("abcde", "bcdea") == {"a"}
    assert displaced("abcde", "abcde") == displaced("", "") == set()
    assert len(displaced("abcde", "edcba")) == 4


def test_an_event_moves_by_its_place_or_by_its_date():
    text = "It [rained], [froze], [thawed] and [dried] on {Monday=2024-05-13}."
    chain = "froze BEFORE thawed", "thawed BEFORE dried"
    first = story(text, *chain, "rained BEFORE froze")

    def moved(*links):
        second = story(text, *chain, *links)
        return compare_timelines(first.timeline, second.timeline, first.events, 480).changed

    assert moved("rained BEFORE froze") == ()
    assert moved("dried BEFORE rained") == ("rained",)
    assert moved("rained BEFORE froze", "dried IS_INCLUDED Monday") == ("dried",)


def test_arcs_keep_markup_as_text_and_shorten_what_lies_between():
    document = story(f"<b> It [fell] {'very ' * 60}far and [rose] <i>.")
    drawn = arcs_html(
        document,
        [
            Link("fell", "BEFORE", "rose"),
        ],
    )
    words = re.sub("<[^>]*>", " ", drawn).split()
    assert words[:3] == ["&lt;b&gt;", "It", "fell"] and words[-3:] == [
        "rose",
        "&lt;i&gt;.",
        "BEFORE",
    ]
    assert "…" in words and len(words) < 25
    assert "document date" in arcs_html(document, [Link("rose", "AFTER", "DCT")])
