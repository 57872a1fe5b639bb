"""What a date with no year, a bare hour or a plan counts from."""

import pytest

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans

WEDNESDAY = "2022-09-14"


def last_time(text, date=WEDNESDAY):
    spans = refine_spans(text, [])
    times = [Mention(f"t{n}", Kind.TIME, a, b, text[a:b], "") for n, (a, b) in enumerate(spans)]
    return resolve_times(Document(text, date=date, mentions=tuple(times))).times[-1]


WRECK = "On 9 May 2015 the ferry sank.\n\nShe left dry dock on 2 May. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The siege (4 June - 9 July 1644) failed. The town had been sold in 1630.\n\n"
            "The walls fell on 2 July.",
            "1644-07-02",
        ),
        (
            "It was a raid on the port, launched on 8 May 1943 by night. The navy had mined it "
            "in March 1941.\n\nThe boats withdrew on 10 May.",
            "1943-05-10",
        ),
        (WRECK + "At 06:10 on the day of the accident she sailed.", "2015-05-09T06:10"),
        (WRECK + "All was well.\n\nThe alarm rang at 07:45.", "2015-05-09T07:45"),
        (WRECK + "The tugs cast off at 07:45.", "2015-05-02T07:45"),
        (
            "On 9 May 2015 it failed. We used a copy from the night before. It ran at 13:20.",
            "2015-05-09T13:20",
        ),
        ("In 2016 it was cited under 29 CFR 1926. It paid the following March.", "2017-03"),
        ("In 1850 he left. It took him until 1854. He sold it in May of the next year.", "1855-05"),
        ("It failed on 12 September 2015. The previous inspection was on 3 March.", "2015-03-03"),
        ("It failed on 12 September 2015. A similar fault occurred on 3 February.", "2015-02-03"),
        ("It fell on 12 September 1812. A similar attack took Dover on 3 October.", "1812-10-03"),
        (
            "It failed on 12 September 2015. It was last serviced on 3 March. It was replaced on "
            "2 October.",
            "2015-10-02",
        ),
        ("In 60 BC he was consul. From 58 to 51 he was abroad.", "BC0051"),
        ("They met in June 1802. On the 12th of that month he sailed.", "1802-06-12"),
        ("It began on 3 June 1802. On the 17th a truce was made.", "1802-06-17"),
        ("1981 October - The dam opens.", "1981-10"),
        ("Hip replacement was performed on 4 May 2020. He walked on POD 2.", "2020-05-06"),
        ("On 4 May 2020 it ran from 19:00 to 03:00 the following day.", "2020-05-05T03:00"),
        ("On 4 May 2020 it landed at 1410. It left about 1845.", "2020-05-04T18:45"),
    ],
)
def test_an_undated_story_keeps_its_own_dates(text, expected):
    assert last_time(text, None).value == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Admitted: 5 Sep 2022\nDischarged: 9 Sep 2022\n\nShe fell at 08:15.", "2022-09-05T08:15"),
        (
            "He came in on 6 September 2022. Stones were seen in 2019.\n\n"
            "A scan the next morning was clear.",
            "2022-09-07TMO",
        ),
        ("He came in on 6 September 2022. Ulcer in 2004. He caught flu in July.", "2022-07"),
        ("PMH: asthma, appendectomy '97.", "1997"),
        ("She fell on Sat.", "2022-09-10"),
        ("She was seen Tues.", "2022-09-13"),
        ("Plan: fasting labs Friday.", "2022-09-16"),
        ("Nurse to call Monday.", "2022-09-19"),
        ("Wound check in 3 days.", "2022-09-17"),
        ("The wound healed in 3 days.", "P3D"),
        ("Further to our call on Monday, we will pay.", "2022-09-12"),
    ],
)
def test_a_note_stays_near_its_date(text, expected):
    assert last_time(text).value == expected


@pytest.mark.parametrize(
    ("text", "week", "day"),
    [
        ("It opened on 3 March 2021 and shut a week later.", "2021-W10", "2021-03-10"),
        ("Please repeat the test in two weeks.", "2022-W39", "2022-09-28"),
        ("It shut last week.", "2022-W36", None),
    ],
)
def test_a_count_of_weeks_keeps_its_day(text, week, day):
    time = last_time(text)
    assert (time.value, time.extra.get("day")) == (week, day)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kell agreed to a new deal with the club on Saturday.", "2022-09-10"),
        ("Kell agreed to meet the club on Saturday.", "2022-09-17"),
    ],
)
def test_what_was_agreed_to_is_to_come_only_if_it_is_a_verb(text, expected):
    assert last_time(text).value == expected


@pytest.mark.parametrize("day", ["April 7", "September 20"])
def test_a_history_does_not_go_on_from_the_date_in_its_heading(day):
    text = (
        "---\ndate: 2022-09-14\n---\n\nIn 1925 Kell took command. By 1926 the party had split.\n"
        f"In early 1927 the rivalry grew. Kell denounced them.\nOn {day}, he held a meeting."
    )
    assert last_time(text).value.startswith("1927-")


@pytest.mark.parametrize(("month", "year"), [("November", "2003"), ("March", "2008")])
def test_a_story_comes_back_from_a_month_that_it_foretold(month, year):
    text = (
        f"On 9 April 2003 the city fell. In {month} 2008, a crowd recalled the scene. "
        "The army declared the campaign over on 15 April."
    )
    assert last_time(text).value == f"{year}-04-15"


@pytest.mark.parametrize(("day", "value"), [("Dec. 16", "2008-12-16"), ("March 9", "2009-03-09")])
def test_a_report_with_its_own_dateline_tells_nothing_months_ahead_as_done(day, value):
    text = f"March 04, 2009\n\nThe order was issued yesterday. On {day}, the board waived the rule."
    assert last_time(text, None).value == value
