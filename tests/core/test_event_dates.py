import re
from dataclasses import replace

from timeloom.core.dating.choose import date_events
from timeloom.core.dating.event_date import DateBasis, EventDate, date_of, with_date
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.scores import DateScores
from timeloom.core.times.resolve import resolve_times


def story(marked, date=None):
    """[event] and {time}. An event's id is its word, and times are t1, t2 and so on."""
    text, mentions, times = "", [], 0
    for plain, bracket, words in re.findall(r"([^\[{]*)(?:([\[{])(.*?)[\]}])?", marked, re.S):
        text += plain
        if bracket:
            times += bracket == "{"
            name, kind = (words, Kind.EVENT) if bracket == "[" else (f"t{times}", Kind.TIME)
            mentions.append(Mention(name, kind, len(text), len(text) + len(words), words, ""))
            text += words
    return resolve_times(Document(text, date=date, mentions=tuple(mentions)))


def dated(document, event, **chances):
    scores = [DateScores(event, tuple(chances), tuple(chances.values()))]
    return date_of(date_events(document, scores).by_id[event])


def test_times_with_one_value_add_up_and_the_one_in_the_clause_is_cited():
    document = story("It rained on {5 May 2020}. The dam [burst] on {May 5, 2020}.")
    assert dated(document, "burst", t1=0.45, t2=0.3) == EventDate(
        "2020-05-05", None, DateBasis.STATED, "t2", 0.75
    )


def test_an_unlikely_date_is_no_date():
    assert dated(story("It [flooded] before {2020}."), "flooded", t1=0.15) == EventDate()


def test_a_decade_or_a_century_dates_its_own_event_where_the_head_gives_no_date():
    document = story(
        "It was [built] in {the 12th century}. During {the 1720s} it [burned] and was [sold]. "
        "It [closed] before {the 1890s}. It [fell] in {the 1950s}, on {3 May 1952}."
    )
    assert dated(document, "built", t1=0.0) == EventDate("11", None, DateBasis.STATED, "t1")
    assert dated(document, "burned", t2=0.0).value == "172"
    assert dated(document, "sold", t2=0.0) == dated(document, "closed", t3=0.0) == EventDate()
    assert dated(document, "fell", t5=0.9).value == "1952-05-03"


def test_doubt_between_two_days_leaves_their_month():
    document = story("Talks ran on {5 May 2020} and {9 May 2020} as a deal was [signed].")
    date = dated(document, "signed", t1=0.4, t2=0.4)
    assert (date.value, date.basis, date.confidence) == ("2020-05", DateBasis.INFERRED, 0.8)


def test_either_end_of_a_range_gives_all_of_it_and_since_stays_open():
    document = story("She [studied] from {1931} to {1934}. He has [taught] since {2014}.")
    date = dated(document, "studied", t1=0.2, t2=0.7)
    assert (date.value, date.end, date.source, date.open_ended) == ("1931", "1934", "t1", False)
    assert dated(document, "taught", t3=0.9).open_ended


def test_a_date_is_stated_in_its_clause_or_entry_and_inferred_beyond():
    document = story(
        "On {3 June 2021} the pump, which was old, [failed], but nobody [noticed].\n\n"
        "- {4 June 2021}: Crews came. They [replaced] it."
    )
    assert dated(document, "failed", t1=0.9).basis is DateBasis.STATED
    assert dated(document, "noticed", t1=0.9).basis is DateBasis.INFERRED
    assert dated(document, "replaced", t2=0.9).basis is DateBasis.STATED


def test_the_documents_date_is_inferred_and_never_dates_a_mere_possibility():
    document = story("It [rained] and may [flood].", "2024-05-14")
    possible = replace(document.events[1], modality="may")
    document = replace(document, mentions=(document.events[0], possible))
    assert dated(document, "rained", DCT=0.9).value == "2024-05-14"
    assert dated(document, "flood", DCT=0.9) == EventDate()


def test_a_day_of_an_undated_note_places_an_event_without_dating_it():
    date = dated(story("He was admitted. On {day 3} he [improved]."), "improved", t1=0.9)
    assert (date.value, date.source) == (None, "t1")


def test_a_person_who_finds_no_date_is_not_overruled():
    document = story("It [fell] in {2020}.")
    judged = with_date(document.events[0], EventDate(basis=DateBasis.PERSON))
    document = replace(document, mentions=(judged, *document.times))
    assert dated(document, "fell", t1=0.99).value is None


def test_a_birth_a_death_and_what_ends_a_range_take_one_end_of_it():
    document = story("Ann Lee ({1842}–{1919}) was [born] in Cork and [died] in Perth.")
    born, died = (dated(document, event, t1=0.9) for event in ("born", "died"))
    assert [(date.value, date.end) for date in (born, died)] == [("1842", None), ("1919", None)]
    document = story("It rusted from {1967} to {1983}, when a club [rescued] it.")
    assert dated(document, "rescued", t2=0.9) == EventDate("1983", None, "stated", "t2", 0.9)


def test_the_confidence_is_calibrated_after_the_choice():
    scores = [DateScores("fell", ("t1",), (0.9,))]
    (event,) = date_events(story("It [fell] in {2020}."), scores, (2.0, 0.0)).events
    assert date_of(event).confidence == 0.75


def test_a_persons_range_may_be_left_open():
    (event,) = story("She has [taught].").events
    values = ("2014", "2014..", "2014..2016")
    assert [date_of(replace(event, value=v)).open_ended for v in values] == [False, True, False]


def test_a_count_of_weeks_from_a_day_dates_an_event_to_the_day():
    document = story("He left on {4 May 2020}. He [returned] {a week later}.")
    assert (document.by_id["t2"].value, dated(document, "returned", t2=0.9).value) == (
        "2020-W20",
        "2020-05-11",
    )
