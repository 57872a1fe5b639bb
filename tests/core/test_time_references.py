from dataclasses import replace

import pytest

from tests.core.test_event_dates import story
from timeloom.core.constraints.settings import Settings
from timeloom.core.dating.event_date import date_of
from timeloom.core.dating.references import References, resolve_in_scene
from timeloom.core.decode import resolve
from timeloom.core.document import DCT
from timeloom.core.scores import DateScores, Scores

CRASH = (
    "The cars [collided] on {5 December 2020}. On {17 July 2020} his licence was [suspended]. "
    "The road [reopened] at {23:40}. I [saw] him {the following afternoon}."
)


def unread(marked, date=None):
    document = story(marked, date)
    mentions = tuple(replace(item, value=None, extra={}) for item in document.mentions)
    return replace(document, mentions=mentions, notes=())


def values(document):
    return [time.value for time in document.times]


def test_a_sure_head_overrules_the_grammar_and_later_times_follow():
    resolved = resolve_in_scene(unread(CRASH), [DateScores("t3", ("t1",), (0.95,))], False)
    assert values(resolved)[2:] == ["2020-12-05T23:40", "2020-12-06TAF"]


def test_a_doubtful_head_leaves_the_grammars_reading():
    scores = [DateScores("t3", ("t1", "t2"), (0.4, 0.3))]
    assert values(resolve_in_scene(unread(CRASH), scores, False)) == values(story(CRASH))


def test_a_later_time_is_not_taken_back_before_the_year_that_it_follows():
    marked = "He [signed] on {21 May 1911}. He [resigned] in {1913}. He [died] {two days later}."
    resolved = resolve_in_scene(unread(marked), [DateScores("t3", ("t1",), (0.95,))], False)
    assert values(resolved) == ["1911-05-21", "1913", None]


@pytest.mark.parametrize(("lapse", "date"), [("two days later", "1913"), ("90 days later", None)])
def test_a_short_count_from_a_year_stays_in_it(lapse, date):
    document = unread(f"He [resigned] in {{1913}}. He [died] {{{lapse}}}.")
    scores = Scores(document, dates=(DateScores("died", ("t2",), (0.9,)),))
    assert date_of(resolve(scores, Settings()).by_id["died"]).value == date


def test_a_day_of_long_ago_is_not_moved_to_the_day_of_writing():
    marked = "In {480 BC} they [met]. In {479 BC} they [fought]. It [ended] {that same day}."
    scores = [DateScores("t3", (DCT,), (0.95,))]
    assert values(resolve_in_scene(unread(marked, "2009-12-19"), scores, False))[2] is None


def test_a_given_value_is_never_overruled():
    given = story(CRASH)
    assert resolve_in_scene(given, [DateScores("t3", ("t1",), (1.0,))], False).times == given.times


def test_an_event_takes_the_corrected_value_unless_a_way_of_reading_is_forced():
    dates = DateScores("t3", ("t1",), (0.95,)), DateScores("reopened", ("t3",), (0.9,))
    scores = Scores(unread(CRASH), dates=dates)
    assert date_of(resolve(scores, Settings()).by_id["reopened"]).value == "2020-12-05T23:40"
    forced = resolve(scores, Settings(reference="history"))
    assert forced.by_id["t3"].value == "2020-07-17T23:40"


@pytest.mark.parametrize(
    ("origin", "phrase", "value"),
    [
        ("23:50 on 3 May 2020", "00:10", "2020-05-04T00:10"),
        ("14:00 on 3 May 2020", "09:10", "2020-05-03T09:10"),
        ("3 May 2020", "two days later", "2020-05-05"),
        ("22 February 2019", "Saturday", "2019-02-23"),
        ("December 1971", "2 January", "1972-01-02"),
        ("9 January 2019", "October", "2019-10"),
        ("1971", "09:10", None),
        ("2019", "29 February", None),
    ],
)
def test_readings_from_a_reference(origin, phrase, value):
    document = story(f"It [began] in {{{origin}}}. It [ended] {{{phrase}}}.")
    assert References(document).reading(document.by_id["t2"], "t1") == value


def test_only_times_that_lean_on_the_story_need_a_reference():
    marked = "On {3 May 2020}, {yesterday}, {POD 2}, {daily}, for {two weeks}, and {that evening}."
    dependent = References(story(marked, "2020-05-09")).dependent
    assert [time.text for time in dependent] == ["that evening"]
