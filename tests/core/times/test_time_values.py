"""Sentences in, spans and values out, with no tagger unless a case marks its spans."""

import re

import pytest

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans

FRIDAY = "2013-03-22"
TYPES = {Kind.EVENT: "OCCURRENCE", Kind.TIME: ""}


def unmark(marked):
    """Text and mentions from "[a time]" and "{an event}" or "{an event:TENSE}"."""
    text, mentions = "", []
    for piece in re.split(r"(\[.*?\]|\{.*?\})", marked):
        if piece[:1] in ("[", "{"):
            kind = Kind.TIME if piece[0] == "[" else Kind.EVENT
            piece, _, tense = (
                (piece[1:-1], "", "") if piece[0] == "[" else piece[1:-1].partition(":")
            )
            name = f"{kind.value[0]}{sum(m.kind is kind for m in mentions) + 1}"
            end = len(text) + len(piece)
            mentions.append(
                Mention(name, kind, len(text), end, piece, TYPES[kind], tense=tense or None)
            )
        text += piece
    return text, tuple(mentions)


def given(marked, date=FRIDAY, **options):
    text, mentions = unmark(marked)
    return resolve_times(Document(text, date=date, mentions=mentions), **options)


def found(marked, date=FRIDAY):
    """The marked times are what a tagger found."""
    text, mentions = unmark(marked)
    spans = refine_spans(text, [(m.start, m.end) for m in mentions if m.kind is Kind.TIME])
    times = [Mention(f"t{n}", Kind.TIME, a, b, text[a:b], "") for n, (a, b) in enumerate(spans, 1)]
    events = [mention for mention in mentions if mention.kind is Kind.EVENT]
    return resolve_times(Document(text, date=date, mentions=(*times, *events)))


def values(document):
    return [time.value for time in document.times]


def offsets(document):
    relative = [time.extra["relative"] for time in document.times]
    return [(each["anchor"], each["days"]) for each in relative]


@pytest.mark.parametrize(
    ("date", "text", "span", "value"),
    [
        (
            "2024-05-14T09:41:07",
            "The crew returns tomorrow evening.",
            "tomorrow evening",
            "2024-05-15TEV",
        ),
        ("2023-11-20", "Profits fell in February.", "February", "2023-02"),
        ("2023-11-20", "The plant will open in February.", "February", "2024-02"),
        ("2021-01-06", "Sales dipped last week.", "last week", "2020-W53"),
        ("2024-03-13", "She resigned last Friday.", "last Friday", "2024-03-08"),
        (
            "2020-07-01",
            "The alarm rang on 06/21/2020 7:15 PM.",
            "06/21/2020 7:15 PM",
            "2020-06-21T19:15",
        ),
        ("2024-05-14", "The road is open now.", "now", "PRESENT_REF"),
        ("2024-05-14", "The form is dated April 31, 2023.", "April 31, 2023", None),
        ("2024-05-14", "He took the tablets for three weeks.", "three weeks", "P3W"),
        ("2024-12-30", "It ships this week.", "this week", "2025-W01"),
        ("2024-03-31", "It closed a month ago today.", "a month ago today", "2024-02-29"),
        ("2024-03-05", "He fell on 29 February.", "29 February", "2024-02-29"),
        (
            FRIDAY,
            "It rained on the\r\n4th of\r\nJuly 1999.",
            "the\r\n4th of\r\nJuly 1999",
            "1999-07-04",
        ),
        (FRIDAY, "It took 3\u2005weeks.", "3\u2005weeks", "P3W"),
        (FRIDAY, "\U0001f389\U0001f389 We launched yesterday.", "yesterday", "2013-03-21"),
    ],
)
def test_the_grammar_alone_finds_the_span_and_its_value(date, text, span, value):
    assert [(time.text, time.value) for time in found(text, date).times] == [(span, value)]


def table(rows):
    return [tuple(row.strip().split(" = ")) for row in re.split(r";|\n", rows) if row.strip()]


DATES = """
2024-03-07 = 2024-03-07; 2024/03/07 = 2024-03-07; 07-Mar-2024 = 2024-03-07; 7MAR04 = 2004-03-07
25.12.2019 = 2019-12-25; 6/21/98 = 1998-06-21; 03/2024 = 2024-03; 2024-W10 = 2024-W10
Sept. 11, 2001 = 2001-09-11; Thursday 28 March = 2013-03-28
the day before yesterday = 2013-03-20; Friday last week = 2013-03-15; next Friday = 2013-03-29
last Friday = 2013-03-15; last March = 2012-03; March last year = 2012-03; next March = 2014-03
three days ago = 2013-03-19; a fortnight ago = 2013-W10; two decades ago = 1993
two months from now = 2013-05; a week ago Friday = 2013-03-15; earlier this month = 2013-03
the end of the year = 2013; mid-January = 2013-01; the week of March 4 = 2013-W10
last weekend = 2013-W11-WE; next weekend = 2013-W12-WE; last summer = 2012-SU
this summer = 2013-SU; this winter = 2013-WI; next autumn = 2013-FA; Q3 2012 = 2012-Q3
the first quarter of next year = 2014-Q1; the second half of 2011 = 2011-H2
the mid-1980s = 198; the '60s = 196; the nineties = 199; the 19th century = 18
44 BC = BC0044; AD 79 = 0079; last Christmas = 2012-12-25; Easter Monday 2019 = 2019-04-22
Good Friday 1981 = 1981-04-17; Thanksgiving 2012 = 2012-11-22
the first Monday of May 2020 = 2020-05-04; the last day of February 2012 = 2012-02-29
a few years ago = PAST_REF; 66 million years ago = MA66; 10,000 years ago = KA10
"""
TIMES = """
2024-03-07T14:02:11Z = 2024-03-07T14:02:11; 2024-03-07 14:02:11,123 = 2024-03-07T14:02:11
07/Mar/2024:14:02:11 +0000 = 2024-03-07T14:02:11; Thu Mar  7 14:02:11 2024 = 2024-03-07T14:02:11
Thu, 07 Mar 2024 14:02:11 -0500 = 2024-03-07T14:02:11; 20240307T1402Z = 2024-03-07T14:02
15:00 GMT on Tuesday = 2013-03-19T15:00; 7.30pm tonight = 2013-03-22T19:30
12 a.m. yesterday = 2013-03-21T00:00; noon on Monday = 2013-03-18T12:00
midnight on Monday = 2013-03-18T24:00; half past six this evening = 2013-03-22T18:30
ten o'clock last night = 2013-03-21T22:00; 3 in the afternoon = 2013-03-22T15:00
last night = 2013-03-21TNI; the early hours of Sunday = 2013-03-17TMO
"""
DURATIONS = """
two and a half years = P2Y6M; an hour and a half = PT1H30M; half an hour = PT30M
2 hours and 30 minutes = PT2H30M; a decade = P10Y; a few days = PXD; a couple of weeks = P2W
the past week = P1W; the next year = P1Y; nearly twenty-five years = P25Y; 48 h = PT48H
two hundred and ten days = P210D; the coming months = PXM
"""
SETS = """
every Monday = XXXX-WXX-1; Fridays = XXXX-WXX-5; each morning = XXXX-XX-XXTMO; twice a day = P1D
every other week = P2W; every 6 hours = PT6H; every summer = XXXX-SU; each July = XXXX-07
every Tuesday at 9 am = XXXX-WXX-2T09:00
"""


@pytest.mark.parametrize(
    ("kind", "words", "value"),
    [
        (kind, *row)
        for kind, rows in {"DATE": DATES, "TIME": TIMES, "DURATION": DURATIONS, "SET": SETS}.items()
        for row in table(rows)
    ],
)
def test_forms(kind, words, value):
    times = found(f"It rained {'for' if kind == 'DURATION' else 'at'} {words}.").times
    assert [(time.text, time.type, time.value) for time in times] == [(words, kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "Dr. May said the drug may help.",
        "Dr. [May] said the drug [may] help.",
        "They march 5 abreast, and prices fall in a second wave.",
        "Version 1.2.10 at 192.168.1.20 costs $1999.",
        "BP was 120/80, the ratio 1:20, the score 3-1, and the text John 3:16.",
        "It was seen in 2000 cases, at doses from 1500 mg.",
        "She told USA Today and the Sunday Times.",
        "A [67-year-old] man, whose son is 12 years old.",
        "Now that it is over, [the board] can rest.",
    ],
)
def test_look_alikes_are_not_times(text):
    assert found(text).times == ()


@pytest.mark.parametrize(
    ("marked", "spans"),
    [
        ("It sank on [March] 4, [1999].", ["March 4, 1999"]),
        ("It sank [on Monday,] they said.", ["Monday"]),
        ("It sank [Monday and Tuesday].", ["Monday", "Tuesday"]),
        ("It took nearly four [years].", ["nearly four years"]),
        ("It sank [two days after] the storm.", ["two days"]),
        ("Rome fell in [476], and [recently] rose.", ["476", "recently"]),
    ],
)
def test_a_taggers_edges_are_mended(marked, spans):
    assert [time.text for time in found(marked).times] == spans


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("He was arrested on [December 5].", "2012-12-05"),
        ("He is due in court on [Tuesday].", "2013-03-26"),
        ("She said on [Tuesday] that she will go.", "2013-03-19"),
        ("She said that she will go on [Tuesday].", "2013-03-26"),
        ("On [Tuesday] the court will rule.", "2013-03-26"),
        ("It has been shut since [June].", "2012-06"),
        ("The trial was adjourned until [2 April].", "2013-04-02"),
        ("They will discuss the [March 11] attack.", "2013-03-11"),
        ("It will open in [three weeks].", "2013-W15"),
        ("It will be the first win in [three weeks].", "P3W"),
        ("They {set:PAST} sail in [April].", "2012-04"),
        ("They {set:FUTURE} sail in [April].", "2013-04"),
        ("Talks {continue:PRESENT} on [Sunday].", "2013-03-24"),
        ("It has until [Monday] to pay.", "2013-03-25"),
    ],
)
def test_the_verb_picks_the_side_of_the_date(marked, value):
    assert values(given(marked)) == [value]


@pytest.mark.parametrize(
    ("marked", "last"),
    [
        ("It sank on [4 May 1999]. [Two days later] it was found.", "1999-05-06"),
        ("It sank on [Monday]. [The next morning] it was found.", "2013-03-19TMO"),
        ("It sank on [Monday], police said [today]. It was found [the next day].", "2013-03-19"),
        ("She left in [1950] and wed [the following June].", "1951-06"),
        ("He marched in [June 1642]. In [September] he won.", "1642-09"),
        ("He won in [December 1642]. In [January] he died.", "1643-01"),
        ("It passed in [June 2001] and will lapse in [May].", "2013-05"),
        ("The mill closed in [1987]. Prices rose in [February].", "2013-02"),
        (
            "On [Monday] it broke, though we had tested it on [Sunday]. At [14:09] it ran.",
            "2013-03-18T14:09",
        ),
        ("On [Monday] at [23:50] it failed. At [00:10] it ran.", "2013-03-19T00:10"),
        ("It failed at [14:09 on Monday], and ran [four minutes later].", "2013-03-18T14:13"),
        ("Sales rose in [Q3 2012], against [a year earlier].", "2011-Q3"),
    ],
)
def test_earlier_times_anchor_later_ones(marked, last):
    assert values(given(marked))[-1] == last


def test_a_time_borrows_from_the_next():
    assert values(given("It ran from [November] to [July 2010].")) == ["2009-11", "2010-07"]
    assert values(given("It ran at [9 a.m.] on [Monday].")) == ["2013-03-18T09:00", "2013-03-18"]


def test_without_a_date_relative_times_stay_open_and_say_so():
    document = found("The mill closed in 1987. Prices rose last year.", None)
    assert [(t.text, t.value) for t in document.times] == [("1987", "1987"), ("last year", None)]
    assert document.notes == ('Left unresolved, because the document has no date: "last year".',)


def test_a_dateline_serves_when_no_date_is_given_and_a_note_says_so():
    document = found("LEEDS, May 14, 2024 (Wire) - The mill closed yesterday.", None)
    assert (document.date, values(document)) == (None, ["2024-05-14", "2024-05-13"])
    assert "2024-05-14" in document.notes[0]


@pytest.mark.parametrize(
    "words", ["April 31, 2023", "29 February 2023", "25:61", "2023-13-01", "99999 years from now"]
)
def test_an_impossible_time_has_no_value_and_a_note(words):
    document = given(f"It is dated [{words}].")
    assert values(document) == [None]
    assert "no such date" in document.notes[0]


def test_day_first_is_a_setting_and_only_a_real_ambiguity_is_flagged():
    marked = "Signed [03/04/2020], [12/25/2020], [05/05/2020] and [2020-03-04]."
    american, british = given(marked), given(marked, day_first=True)
    assert values(american) == ["2020-03-04", "2020-12-25", "2020-05-05", "2020-03-04"]
    assert values(british) == ["2020-04-03", *values(american)[1:]]
    assert [time.extra.get("ambiguous") for time in british.times] == [
        ["2020-04-03", "2020-03-04"],
        None,
        None,
        None,
    ]
    assert "month first" in american.notes[0]
    assert "03/04/2020" in british.notes[0]


def test_a_given_value_is_kept_and_anchors_what_follows():
    text = "It sank on Monday. The next day it rose."
    mentions = (
        Mention("t1", Kind.TIME, 11, 17, "Monday", "DATE", "1912-04-15"),
        Mention("t2", Kind.TIME, 19, 31, "The next day", ""),
    )
    document = resolve_times(Document(text, date=FRIDAY, mentions=mentions))
    assert values(document) == ["1912-04-15", "1912-04-16"]


def test_resolving_again_changes_nothing_and_a_new_date_clears_the_note():
    once = given("Signed [03/04/2020] and sent [yesterday].", None)
    assert set(resolve_times(once).notes) == set(once.notes)
    assert resolve_times(once).mentions == once.mentions
    dated = resolve_times(Document.from_dict(once.to_dict() | {"date": FRIDAY}))
    assert (dated.times[1].value, dated.times[1].extra) == ("2013-03-21", {})
    assert [note.split(",")[0] for note in dated.notes] == ["Ambiguous"]


def test_undated_clinical_times_share_the_axis_of_their_anchor():
    document = found(
        "She was {admitted} with pain that began 3 days prior to presentation. On day 3 she "
        "underwent surgery. On POD 2 she bled, and the next day it stopped.",
        None,
    )
    assert values(document) == [None] * 4
    assert offsets(document) == [("admission", days) for days in (-3, 2, 4, 5)]
    assert document.times[1].extra["relative"]["mention"] == "e1"
    assert "POD 2" in document.notes[0]


def test_anchors_that_the_text_never_relates_stay_apart():
    document = found("On POD 2 he bled. Two weeks after discharge he fell.", None)
    assert [anchor for anchor, _ in offsets(document)] == ["surgery", "discharge"]


def test_months_later_is_a_range_around_the_count():
    relative = (
        found("On day 1 he bled. Five months later he fell.", None).times[1].extra["relative"]
    )
    assert 130 < relative["days"] < 152 < relative["days"] + relative["span"] < 175


def test_a_dated_anchor_gives_calendar_values():
    text = (
        "He was admitted on 4 March 2024. On day 3 he underwent surgery. He was discharged on "
        "POD 4 and seen two weeks after admission."
    )
    assert values(found(text, None)) == ["2024-03-04", "2024-03-06", "2024-03-10", "2024-W12"]


def test_a_duration_that_marks_a_point_keeps_its_length_and_gains_an_offset():
    document = given("They left [two days] after the dam {burst}.")
    assert (values(document), offsets(document)) == (["P2D"], [("event:e1", 2)])
    document = given("On [day 2] she fell. After [three days] she walked.", None)
    assert (document.times[1].value, offsets(document)[1]) == ("P3D", ("admission", 4))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("The talks are expected in [December].", {"December": "2013-12"}),
        ("Banks are not due to reopen until Tuesday.", {"Tuesday": "2013-03-26"}),
        ("A vote is likely Tuesday.", {"Tuesday": "2013-03-26"}),
        ("Police are investigating the shooting on Tuesday.", {"Tuesday": "2013-03-19"}),
        ("He may go to prison when he is sentenced on June 14.", {"June 14": "2013-06-14"}),
        ("The vote has been pushed back to June.", {"June": "2013-06"}),
        ("The bank gave them until Monday to agree.", {"Monday": "2013-03-25"}),
        ("They rejected it despite a Monday deadline.", {"Monday": "2013-03-25"}),
        ("They missed a Monday deadline.", {"Monday": "2013-03-18"}),
        ("Snow is forecast for Monday.", {"Monday": "2013-03-25"}),
        ("A hundred die in a typical [year].", {"year": "P1Y"}),
        ("The vote is on Sunday.", {"Sunday": "2013-03-24"}),
        ("The game on Saturday is sold out.", {"Saturday": "2013-03-23"}),
        ("The game on Monday is under review.", {"Monday": "2013-03-18"}),
        ("It will report fourth-quarter results.", {"fourth-quarter": "2012-Q4"}),
        ("It will open in the fourth quarter.", {"the fourth quarter": "2013-Q4"}),
        ("A charge fell in the 2008 second quarter.", {"2008 second quarter": "2008-Q2"}),
        ("It earned less in the [2008 quarter].", {"2008 quarter": "2008"}),
        ("Its fiscal third-quarter profit fell.", {"fiscal third-quarter": "2012-Q3"}),
        ("The budget for [fiscal year 2014] passed.", {"fiscal year 2014": "2014"}),
        ("Sales rose in the [2011 financial year].", {"the 2011 financial year": "2011"}),
        ("It fell for the third straight year.", {"the third straight year": "P3Y"}),
        ("It left a week or so ago.", {"a week or so ago": "2013-W11"}),
        ("They meet on [Tuesday nights].", {"Tuesday nights": "XXXX-WXX-2TNI"}),
        ("They objected that four days was harsh.", {"four days": "P4D"}),
        ("It grew in the last half of the 1980s.", {"the last half of the 1980s": "198"}),
        ("It imports [three-quarters] of its food.", {}),
        ("It imports three quarters of its food.", {}),
        ("They march on [Founders Day].", {}),
        (
            "It burned in the early hours of Monday morning.",
            {"the early hours of Monday morning": "2013-03-18TMO"},
        ),
        (
            "Claims fell in [the week] ending March 9.",
            {"the week": "2013-W10", "March 9": "2013-03-09"},
        ),
        (
            "Profit fell in the third quarter from the year-ago quarter.",
            {"the third quarter": "2012-Q3", "the year-ago quarter": "2011-Q3"},
        ),
        (
            "The firm, founded in May 1998, said that it had sold the unit in January.",
            {"May 1998": "1998-05", "January": "2013-01"},
        ),
    ],
)
def test_the_wording_of_news_and_accounts(marked, expected):
    assert {time.text: time.value for time in found(marked).times} == expected
