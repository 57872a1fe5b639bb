"""Times that count from a told event, an anchor or the scene, read by the grammar alone."""

import re

import pytest

from timeloom.core.dating.candidates import offers
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans


def dates(marked, date=None):
    """The date that each time offers, by its words. Braces mark the events."""
    text, events = re.sub("[{}]", "", marked), []
    for n, found in enumerate(re.finditer(r"\{(\w+)\}", marked)):
        start = found.start() - 2 * n
        events.append(Mention(f"e{n}", Kind.EVENT, start, start + len(found[1]), found[1], "X"))
    spans = refine_spans(text, [])
    times = [Mention(f"t{n}", Kind.TIME, a, b, text[a:b], "") for n, (a, b) in enumerate(spans)]
    document = resolve_times(Document(text, date=date, mentions=(*events, *times)))
    found = offers(document)
    return {time.text: found[time.id].value for time in document.times if time.id in found}


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (
            "Ada Kemp (2 May 1901 - 9 June 1970) was a potter. She moved in 1930. "
            "A museum {opened} four years after her {death}.",
            "four years",
            "1974",
        ),
        (
            "The mill {burned} on 3 March 1911. It dated from 1840. "
            "They {left} two days after the {burning}.",
            "two days",
            "1911-03-05",
        ),
        ("It {reopened} in 1988, six years after a {flood} ruined it.", "six years", "1982"),
        ("They sailed in 1950. They landed two days before Christmas.", "two days", "1950-12-23"),
        ("He joined in 1961 and kept the books from then until 1980.", "then", "1961"),
        (
            "The hall opened in 1924. A pier followed three summers later.",
            "three summers later",
            "1927",
        ),
        (
            "At 1610 on 4 May 2019 she boarded, and 20 minutes later they left.",
            "20 minutes later",
            "2019-05-04T16:30",
        ),
        ("On 6 May 2021 the shift began at 2 p.m. At 6.40 he left.", "6.40", "2021-05-06T18:40"),
        (
            "On the evening of 6 May 2021 it rained. The dam broke at 04:15.",
            "04:15",
            "2021-05-07T04:15",
        ),
        (
            "At 0910 on 8 May 2020 the crane fell. Its driver went home on 11 May.\n\n"
            "An ambulance came at 0925.",
            "0925",
            "2020-05-08T09:25",
        ),
        (
            "On 8 May 2020 a tank burst.\n\nIt was tested on 2 June 2017. On 6 May it was filled.",
            "6 May",
            "2020-05-06",
        ),
    ],
)
def test_a_story_counts_from_what_it_has_told(text, words, expected):
    assert dates(text)[words] == expected


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (
            "Admitted 3/2/24.\nA boy presented with a 4 day history of swelling.",
            "4 day",
            "2024-02-27",
        ),
        ("Clinic visit. Sore throat x3d.", "x3d", "2024-03-16"),
        ("Colonoscopy in 6-8 wks.", "6", "2024-04-30"),
        ("Wound is clean. RTC 2 wks.", "2 wks", "2024-04-02"),
        (
            "Hospital stay: 3/4/24 - 3/12/24\nHe walked on hospital day 3.",
            "hospital day 3",
            "2024-03-06",
        ),
        ("PROCEDURE: open colectomy, 3/5/24\nDrain out POD 2.", "POD 2", "2024-03-07"),
        ("POD#3 s/p appendectomy.", "POD#3", "2024-03-16"),
        (
            "Admit 3/9/24\nShe fell at 07:30 on the morning of admission.",
            "07:30",
            "2024-03-09T07:30",
        ),
        ("The visit will be Friday.", "Friday", "2024-03-22"),
        ("| 12 Mar 02:00 | The licence expires |", "12 Mar 02:00", "2024-03-12T02:00"),
        ("She rang on New Year's Eve 2019. We met on 2 January.", "2 January", "2020-01-02"),
        ("Li Na (Sales), March 4, 2024, 09:15:\nIt broke yesterday.", "yesterday", "2024-03-03"),
        (
            "Minutes of 5 March 2024\nIt was refused on 1 March. The meeting closed at 9 pm.",
            "9 pm",
            "2024-03-05T21:00",
        ),
    ],
)
def test_notes_and_mail_count_from_their_own_days(text, words, expected):
    found = dates(text, "2024-03-19")
    assert next(value for key, value in found.items() if words in key) == expected


def test_a_dose_and_a_price_offer_no_date():
    assert dates("Amoxicillin 500 mg x7d. By 3 p.m. it had closed at 10.47.", "2024-03-19") == {
        "3 p.m.": "2024-03-19T15:00"
    }


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Admit date: 3/4/24\nTo OR HD2 for repair. POD1 fever.", "POD1", "2024-03-06"),
        ("TURP 3/4/24, home POD2.", "POD2", "2024-03-06"),
        ("Lap chole 12/9, home POD1.", "POD1", "2023-12-10"),
        (
            "On 2 May 2020 it lapsed at 14:10. It had been issued in 2018. "
            "A pager {rang} four minutes after the {lapse}.",
            "four minutes",
            "2020-05-02T14:14",
        ),
        ("Hysterectomy tomorrow. Visit POD7.", "POD7", "2024-03-21"),
        ("Resection took place on 4 March. On day 2 he ate.", "day 2", "2024-03-06"),
        ("ORIF 3/4/24. POD 1 pain. She walked on day three.", "day three", "2024-03-07"),
        ("Admit to ward. CT in AM.", "in AM", "2024-03-14TMO"),
        ("Last dose 3/14. Labs Monday.", "Monday", "2024-03-18"),
        ("Plan: home Friday, bed confirmed.", "Friday", "2024-03-15"),
        ("Leave Sat to Sun, please.", "Sat", "2024-03-16"),
        ("TURBT 17/1/24. Haematuria Nov 23.", "Nov 23", "2023-11"),
        ("Seen on 1/17/24. Haematuria Nov 23.", "Nov 23", "2023-11-23"),
        ("Stay 2/3-2/10, seen on 2/12.", "2/3", "2024-02-03"),
        ("On 3/1 she was well. CA-125 2/27 was 61.", "2/27", "2024-02-27"),
        ("PMH: C-section 2005, asthma.", "2005", "2005"),
        ("He fell on 2 March and was kept in overnight.", "overnight", "2024-03-02TNI"),
        ("It opens a week today.", "a week today", "2024-03-20"),
        ("It opened in 2012 with stone cut in the fifties.", "the fifties", "195"),
        ("They landed on 17 May 1944. The town fell on the 20th.", "the 20th", "1944-05-20"),
        ("On 2 May 2020 at 9:10 p.m. it smoked. At 11 the crew left.", "11", "2020-05-02T23:00"),
        (
            "On 2 May 2020 at 14:10 the gas lit. The pump {stopped} two minutes after the {flash}.",
            "two minutes",
            "2020-05-02T14:12",
        ),
        ("Mar 9, 00:40 UTC\nThe copy finished at 23:10.", "23:10", "2024-03-08T23:10"),
    ],
)
def test_terse_wording_in_notes_and_reports(text, words, expected):
    assert dates(text, "2024-03-13")[words] == expected


@pytest.mark.parametrize(
    ("rest", "words", "expected"),
    [
        (" at 8:15 a.m.", "8:15 a.m.", "2023-03-14T08:15"),
        (" at noon.", "noon", "2023-03-14T12:00"),
        (", and left at 4 p.m.", "4 p.m.", "2023-03-16T16:00"),
        (" at 8:15 a.m. They left at 4 p.m.", "4 p.m.", "2023-03-16T16:00"),
    ],
)
def test_an_hour_of_the_event_counted_from_is_on_its_day(rest, words, expected):
    text = "Divers {found} the bus on Thursday, two days after the bridge {fell}" + rest
    assert dates(text, "2023-03-17")[words] == expected


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("He was forced to resign in 1913.", None),
        ("He said that it would lapse in 1913.", "1911-05-23"),
        ("It bound him until 1913.", "1911-05-23"),
    ],
)
def test_days_do_not_count_from_a_day_that_the_story_has_left_by_years(between, expected):
    text = f"Kell signed the treaty on 21 May 1911. {between} Two days later he {{left}}."
    assert dates(text)["Two days later"] == expected
