"""Ranges, lists, years BC, and the attributes beside a value."""

from datetime import datetime

import pytest

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.formats.i2b2.writer import write_i2b2
from timeloom.core.formats.timeml.writer import write_timeml
from timeloom.core.times.calendar import value_seconds
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans


def read(text, date="2022-09-14"):
    spans = enumerate(refine_spans(text, []))
    times = tuple(Mention(f"t{n}", Kind.TIME, a, b, text[a:b], "") for n, (a, b) in spans)
    return resolve_times(Document(text, date=date, mentions=times))


def spelled(document):
    """The values, with ".." after the start of a range."""
    pieces = [f"{t.value}{'..' if 'range_end' in t.extra else ' '}" for t in document.times]
    return "".join(pieces).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She taught from 1921 to 1926.", "1921..1926"),
        ("She taught from 1921 until her death in 1926.", "1921..1926"),
        ("She taught in 1983-87.", "1983..1987"),
        ("They won in 2007\u201308.", "2007..2008"),
        ("They won in 1999-00.", "1999..2000"),
        (
            "Today between 10:05 and 10:40 it was down.",
            "2022-09-14 2022-09-14T10:05..2022-09-14T10:40",
        ),
        ("It ran from July 2 to 5, 2015.", "2015-07-02..2015-07-05"),
        ("It ran on March 3-5, 2012.", "2012-03-03..2012-03-05"),
        ("It ran 12\u201314 April 1861.", "1861-04-12..1861-04-14"),
        ("It ran from 28 December to 3 January 1990.", "1989-12-28..1990-01-03"),
        ("It shut from 1 to 4 pm on Monday.", "2022-09-12T13:00..2022-09-12T16:00"),
        ("It shut from 11:15 to 1:30 p.m. yesterday.", "2022-09-13T11:15..2022-09-13T13:30"),
        ("He ruled between 336 and 323 BC.", "BC0336..BC0323"),
        ("He ruled from 1479 to 1425 BCE.", "BC1479..BC1425"),
        ("It dates from the 2nd or 3rd century BC.", "BC01 BC02"),
        ("They met on 7 and 8 May 2001.", "2001-05-07 2001-05-08"),
        ("They met on May 2, 9 and 16, 2001.", "2001-05-02 2001-05-09 2001-05-16"),
        ("They met in February, May and July 2001.", "2001-02 2001-05 2001-07"),
        ("The vote was moved from 2 May 2001 to 9 May 2001.", "2001-05-02 2001-05-09"),
        ("On May 2, 14 people left.", "2022-05-02"),
        ("The toll rose on May 2 to 14 people.", "2022-05-02"),
        ("He fell on 9 August 48 BC. Two years later it ended.", "BC0048-08-09 BC0046"),
        ("He was born in 4 BC. Ten years later he left.", "BC0004 0007"),
    ],
)
def test_members_share_their_parts_and_only_a_range_is_linked(text, expected):
    assert spelled(read(text)) == expected


def test_seconds_run_through_the_start_of_the_era():
    assert value_seconds("0001") == (0, 365 * 86400)
    assert value_seconds("BC0001") == (-366 * 86400, 0)
    assert value_seconds("2024-05-14")[0] == (datetime(2024, 5, 14) - datetime.min).total_seconds()
    assert value_seconds("BC04") == (value_seconds("BC0499")[0], value_seconds("BC0400")[1])
    for year in (1, 2, 5, 44, 101, 401, 431, 3000):
        start, end = value_seconds(f"BC{year:04}")
        assert (start, end) == (
            value_seconds(f"BC{year:04}-01-01")[0],
            value_seconds(f"BC{year:04}-12")[1],
        )
    assert [value_seconds(each) for each in (None, "P3W", "BC0000", "BC0044-13")] == [None] * 4


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("Take it twice a day.", {"freq": "2X"}),
        ("Take it three times daily.", {"freq": "3X"}),
        ("They meet every Monday.", {"quant": "EVERY"}),
        ("It began in the early 1970s.", {"mod": "START"}),
        ("It began at the end of 1970.", {"mod": "END"}),
        ("It took nearly two years.", {"mod": "LESS_THAN"}),
        ("It began more than two years ago.", {"mod": "BEFORE"}),
        ("On or about May 2, 2001, he left.", {"mod": "APPROX"}),
        ("It shut at 16:00 (UTC+1) on 2 May 2021.", {"zone": "UTC+1"}),
        ("It shut at 4 p.m. EST on 2 May 2021.", {"zone": "EST"}),
        ("It shut at 2021-05-02T16:00:00Z.", {"zone": "UTC"}),
    ],
)
def test_attributes(text, extra):
    assert [time.extra for time in read(text).times] == [extra]


def test_the_writers_emit_the_attributes():
    document = read("She took it twice a day for more than two weeks, then every Monday.")
    timeml, i2b2 = (
        next(iter(write(document).files.values())).decode() for write in (write_timeml, write_i2b2)
    )
    assert all(each in timeml for each in ('freq="2X"', 'mod="MORE_THAN"', 'quant="EVERY"'))
    assert all(each in i2b2 for each in ('val="RPT12H"', 'mod="MORE"', 'val="RP1W"'))
