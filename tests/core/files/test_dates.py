import pytest

from timeloom.core.errors import TimeloomError
from timeloom.core.files.dates import parse_date


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((day, "2021-08-17") for day in ("17/08/2021", "8/17/21", "17.8.2021", "20210817")),
        *((day, "2021-08-17") for day in ("Aug 17 2021", "17-Aug-21", "2021/8/17", " 2021-8-17")),
        ("Tuesday, August 17th, 2021", "2021-08-17"),
        ("2021/03/04", "2021-03-04"),
        ("20210304", "2021-03-04"),
        ("04/04/2021", "2021-04-04"),
        ("8/17/68", "1968-08-17"),
        ("3 May 1832", "1832-05-03"),
        ("8/17/2021 4:05 PM", "2021-08-17T16:05"),
        ("2021-08-17 16:05:00", "2021-08-17T16:05:00"),
        ("2021-08-17T16:05:00.000Z", "2021-08-17T16:05:00.000Z"),
        ("Tue, 17 Aug 2021 23:30:09 -0700 (PDT)", "2021-08-17T23:30:09-07:00"),
        ("Tue Aug 17 2021 09:00:00 GMT+0200", "2021-08-17T09:00+02:00"),
        ("17 Aug 2021 09:00 IST", "2021-08-17T09:00"),
    ],
)
def test_spellings_that_mean_one_day(text, expected):
    assert {parse_date(text, order) for order in (None, True, False)} == {expected}


def test_day_first_settles_an_ambiguous_date():
    assert parse_date("05/06/2021", True) == "2021-06-05"
    assert parse_date("05/06/2021", False) == "2021-05-06"
    with pytest.raises(TimeloomError, match=r"ambiguous: 5 June 2021 or 6 May 2021.*--day-first"):
        parse_date("05/06/2021", None)


@pytest.mark.parametrize(
    "text",
    ["", "soon", "May 2021", "2021", "17 August", "Monday", "44425", "31/02/2021", "2021-02-30", 5],
)
def test_what_names_no_day_is_refused(text):
    with pytest.raises(TimeloomError, match="The date"):
        parse_date(text, True)


def test_an_impossible_zone_is_refused():
    with pytest.raises(TimeloomError, match="does not name one day"):
        parse_date("17 Aug 2021 09:30 +9900", None)


def test_a_unix_time_stamp_is_named_as_one():
    with pytest.raises(TimeloomError, match="Unix time stamp"):
        parse_date("1715677200000")
