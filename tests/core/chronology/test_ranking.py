import pytest

from tests.core.chronology.marked_stories import story
from timeloom.core.chronology.build import MergedMentions
from timeloom.core.chronology.sources import source_mentions


def ranked(marked, *same):
    """The entries of one text, the most important first. ``same`` lists the merged mentions."""
    mentions = source_mentions(document := story("a", marked))
    alone = [(place,) for place in range(len(mentions)) if not any(place in it for it in same)]
    clusters = tuple(tuple(mentions[place] for place in it) for it in (*same, *alone))
    return sorted(MergedMentions((document,), clusters).chronology(), key=lambda it: -it.importance)


def test_what_a_higher_line_tells_in_passing_gives_way_to_news():
    entries = ranked(
        "The quake [destroyed|2020-06-01] the port of Karsk and [hurt|2020-06-01] ten people. "
        "Officials now count ten people [hurt|2020-06-01] in all. "
        "The only road north was [closed|2020-06-01] by rocks.",
        (1, 2),
    )
    assert [it.summary[:9] for it in entries[:2]] == ["The quake", "The only "]


def test_a_line_about_an_event_of_another_date_is_not_the_summary():
    entries = ranked(
        "A judge [jailed|2007-05-03] Ivo Kell of Karsk for the {robbery|2005} of the bank. "
        "The {robbery|~2005} of the bank took only four minutes.",
        (1, 2),
    )
    (robbery,) = [it for it in entries if it.date == "2005"]
    assert robbery.summary == "The robbery of the bank took only four minutes"


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("First [Published|2013-06-13]: June 13, 2013 4:59 PM EDT.", 1),
        ("[Published|1859] in 1859, the book sold out within a day.", 0),
    ],
)
def test_a_time_stamp_is_no_news(line, place):
    entries = ranked(f"{line} The town council [met] behind closed doors.")
    assert entries[place].told_by.event.text == "Published"
