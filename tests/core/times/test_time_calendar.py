from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.times.calendar import Grain, Period, period_of, value_bounds
from timeloom.core.times.dateline import find_dateline
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans


@pytest.mark.parametrize(
    ("value", "start", "end"),
    [
        ("2024-02-29", "2024-02-29", "2024-03-01"),
        ("2020-W53", "2020-12-28", "2021-01-04"),
        ("2013-W11-WE", "2013-03-16", "2013-03-18"),
        ("2013-W11-2", "2013-03-12", "2013-03-13"),
        ("2023-Q4", "2023-10-01", "2024-01-01"),
        ("2023-H1", "2023-01-01", "2023-07-01"),
        ("2013-WI", "2012-12-01", "2013-03-01"),
        ("199", "1990-01-01", "2000-01-01"),
        ("199X", "1990-01-01", "2000-01-01"),
        ("18", "1800-01-01", "1900-01-01"),
        ("2024-05-15TAF", "2024-05-15T12", "2024-05-15T18"),
        ("2024-05-15T24:00", "2024-05-16", "2024-05-16T00:01"),
        ("2024-05-15T09:41:07+02:00", "2024-05-15T09:41:07", "2024-05-15T09:41:08"),
    ],
)
def test_bounds(value, start, end):
    assert value_bounds(value) == (datetime.fromisoformat(start), datetime.fromisoformat(end))


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        "P3W",
        "PRESENT_REF",
        "XXXX-07",
        "1998-XX",
        "2023-04-31",
        "2023-Q5",
        "2023-05TEV",
        "BC0044",
        "9999",
    ],
)
def test_values_without_bounds(value):
    assert value_bounds(value) is None


@given(
    st.datetimes(datetime(1000, 1, 1), datetime(3000, 1, 1)),
    st.sampled_from([grain for grain in Grain if grain not in (Grain.WEEKEND, Grain.MILLENNIUM)]),
)
def test_a_period_holds_its_moment_and_is_read_back_from_its_value(moment, grain):
    period = Period.around(moment, grain)
    assert period.start <= moment < period.end
    assert period_of(period.value) == period


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("LEEDS, May 14, 2024 (Wire) - The mill closed.", "2024-05-14"),
        ("NEW YORK, Jan. 5, 2021 /Newswire/ -- It closed.", "2021-01-05"),
        ("Mill to close\nBy A. Writer | 14 May 2024\n\nIt closed.", "2024-05-14"),
        ("Mill to close\n\nTuesday, May 14, 2024\n\nIt closed.", "2024-05-14"),
        ("From: a\nDate: Thu, 07 Mar 2024 14:02:11 -0500\n\nHello.", "2024-03-07"),
        ("Published: 2024-05-14\nIt closed on 1 May 2020.", "2024-05-14"),
        ("DOB: 04/17/1950\nVisit date: 05/14/2024", "2024-05-14"),
        ("On May 14, 2024, the mill closed.", None),
        ("The mill closed on\n14 May 2024.", None),
        ("Ann Lee (3 May 1900 - 4 June 1980) was a weaver.", None),
        ("LEEDS, May 14 (Wire) - The mill closed.", None),
        ("Date: April 31, 2023", None),
        ("", None),
    ],
)
def test_datelines(text, date):
    assert find_dateline(text) == date


def test_a_dateline_follows_the_day_first_setting():
    assert find_dateline("Date: 03/04/2020", day_first=True) == "2020-04-03"


WORDS = (
    "the last next every of on at in , . - 0 00 2 13 31 99 999999999 1.5 0001 1999 9999 0th 5th "
    "first half a few second day days week weekend months quarter years century millennia ago "
    "later before after admission POD May Feb Monday winter Easter night noon midnight "
    "4:30 pm today now "
    "99th 1/2/03 0/0/00 2020-W99 90s underwent surgery was admitted will had \n"
)


@given(
    st.lists(st.sampled_from(WORDS.split(" ")), min_size=30, max_size=120),
    st.sampled_from([None, "2013-03-22", "0001-01-01", "9999-12-31T23:59:59"]),
    st.integers(1, 4),
)
def test_any_jumble_of_time_words_resolves_without_an_error(words, date, width):
    text = " ".join(words)
    starts = [
        0,
        *[index + 1 for index, character in enumerate(text) if character == " "],
        len(text),
    ]
    cuts = starts[::width]
    tagged = list(pairwise(cuts))
    refined = refine_spans(text, tagged)
    edges = [edge for span in refined for edge in span]
    assert edges == sorted(edges)
    for spans in (tagged, refined):
        times = [Mention(f"t{a}", Kind.TIME, a, b, text[a:b], "") for a, b in spans]
        document = resolve_times(Document(text, date=date, mentions=tuple(times)))
        assert {time.type for time in document.times} <= {"DATE", "TIME", "DURATION", "SET"}
        assert all(time.value for time in document.times) or document.notes
