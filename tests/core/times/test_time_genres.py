"""Histories, logs, mail, court papers and hospital notes, read by the grammar alone."""

import pytest

from timeloom.core.constraints.settings import Reference
from timeloom.core.constraints.settings_file import settings_from_dict
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.times.resolve import resolve_times
from timeloom.core.times.spans import refine_spans

WEDNESDAY = "2022-09-14"


def read(text, date=WEDNESDAY, tagged=(), **options):
    spans = refine_spans(text, [(text.index(w), text.index(w) + len(w)) for w in tagged])
    times = [Mention(f"t{n}", Kind.TIME, a, b, text[a:b], "") for n, (a, b) in enumerate(spans)]
    return resolve_times(Document(text, date=date, mentions=tuple(times)), **options)


def values(document):
    return " ".join(str(time.value) for time in document.times)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Costs fell in 2019Q2, in Q3'20 and in 2H21.", "2019-Q2 2020-Q3 2021-H2"),
        ("It was made in Oct/2016 and sold in Feb2018.", "2016-10 2018-02"),
        ("She was born on 4/22/27.", "1927-04-22"),
        ("The lease will end on 4/22/47.", "2047-04-22"),
        ("It ran from May 17 16:30 to May 21 10:12.", "2022-05-17T16:30 2022-05-21T10:12"),
        ("Rent is due within ninety (90) days.", "P90D"),
        ("Signed this 9th day of June, 2020.", "2020-06-09"),
        ("It stopped on August nine.", "2022-08-09"),
        ("The vote will be a week from Friday.", "2022-09-23"),
        ("It closed the week before last.", "2022-W35"),
        ("It broke last night at 11.", "2022-09-13T23:00"),
        ("It docked on 3 May 2020, 1740.", "2020-05-03T17:40"),
        (
            "On 3 May 2020 it left at 1930 and sank at 2210.",
            "2020-05-03 2020-05-03T19:30 2020-05-03T22:10",
        ),
        ("On 3 May 2020 I arrived at about 1425 hours.", "2020-05-03 2020-05-03T14:25"),
        ("ED course:\n1310 X-ray\n1355 Splint applied", "2022-09-14T13:10 2022-09-14T13:55"),
        ("Amoxicillin TID x10d, morphine q4h.", "P1D P10D PT4H"),
        ("Cough for 2/52, fever for 3/7.", "P2W P3D"),
        ("Repeat scan in 2-4 wks.", "2022-09-28 2022-10-12"),
        ("PMH: stroke 2011, stent 8/2017.", "2011 2017-08"),
        ("Seen on 17/08. Bloods on 02/09.", "2022-08-17 2022-09-02"),
        ("| 1961 | Mill built |\n| 1974 | Mill sold |", "1961 1974"),
        ("The town fell in 212 BC. In 209 it was retaken.", "BC0212 BC0209"),
        ("Bede (died 26 May 735) was ordained in 702.", "0735-05-26 0702"),
    ],
)
def test_terse_and_formal_wording(text, expected):
    assert values(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "tagged"),
    [
        ("Highs stayed in the 80s.", "the 80s"),
        ("Her pulse dropped to the 40s.", "the 40s"),
        ("Mix the resin 1:20 and stir.", "1:20"),
        ("Pain was 7/10 on arrival.", "7/10"),
        ("Add 3/4 cup of milk.", "3/4"),
        ("Flight 1862 was diverted.", "1862"),
        ("He sued under 42 U.S.C. § 1983.", "1983"),
        ("It breached the Theft Act 1968.", "1968"),
        ("See Roe v. Doe, 12 F.3d 345 (2d Cir. 1994).", "1994"),
        ("Others agree (Okafor et al., 2015).", "2015"),
        ("It breached Directive 2009/125.", "2009"),
        ("He served in the Second World War.", "Second"),
    ],
)
def test_readings_numbers_and_citations_are_no_times_even_if_tagged(text, tagged):
    assert read(text, tagged=[tagged]).times == ()


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("In 2015 the yard shut in May and reopened in October.", "2015-10"),
        ("Police said it began in 2016, in April.", "2016-04"),
        ("It fitted the valves in 2016 and last tested them in June.", "2022-06"),
        ("In May 1931 she left. On 9 June she wed.", "1931-06-09"),
        ("In May 1931 she left, as her aunt (born 1870) had. On 9 June she wed.", "1931-06-09"),
        ("In May 1931 she met Jo, who was jailed on 2 May 1920. In July they wed.", "1931-07"),
        ("In May 1931 she read the 1902 report. Two years later she left.", "1933"),
        ("He came on 2 May 2021. He had a graft in 1990. On 4 May he bled.", "2021-05-04"),
        ('In May 1931 she left. In June 1931 she wrote, "I wed last year."', "1930"),
        ("In 1643 it fell. The feud had begun in 1638. Two years later they armed.", "1640"),
        ("In March 218 BC he set out. In October he crossed.", "BC0218-10"),
        ("## 1987\n\nIt rained yesterday, he said. The dam broke on 4 March.", "1987-03-04"),
        ("## 3 March 2020\n\nIt leaked yesterday.", "2020-03-02"),
        (
            "## 3 March 2020\n\n- 09:10 Found a fault made on 1 March\n- 09:30 Fixed",
            "2020-03-03T09:30",
        ),
        (
            "- 3 March 2020: It leaked.\n- 5 March 2020: Fixed.\n\nI checked yesterday.",
            "2022-09-13",
        ),
        (
            "Fine.\n\nOn 3 March 2020 at 09:00, Al <a@b.example> wrote:\n> It leaked yesterday.",
            "2020-03-02",
        ),
        (
            "On 3 March 2020 at 09:00, Al wrote:\n> It leaks.\n\nI fixed it yesterday.",
            "2022-09-13",
        ),
        ("Now POD#3, doing well. Drain out POD#1.", "2022-09-12"),
    ],
)
def test_each_time_takes_its_reference_from_its_own_scene(text, last):
    assert read(text).times[-1].value == last


def test_an_admission_date_serves_as_the_reference_and_dates_the_counts():
    note = "Admit date: 5/20/2021\nDOB: 1/30/1950\n\nFell yesterday.\n"
    note += "5/22: ORIF. POD#1 walked. HD#5 home."
    document = read(note, None)
    assert values(document) == "2021-05-20 1950-01-30 2021-05-19 2021-05-22 2021-05-23 2021-05-24"
    assert "date of admission, 2021-05-20" in document.notes[-1]


def test_the_user_can_force_news_or_history():
    text = "The mill closed in 1987, he said. Prices rose in February."
    assert values(read(text, reference="history")) == "1987 1987-02"
    assert (
        values(read("In May 1931 she left. In June she wed.", reference="news"))
        == "1931-05 2022-06"
    )


def test_the_reference_is_an_optional_setting():
    assert settings_from_dict({"day_first": True}).reference is Reference.AUTO
    assert settings_from_dict({"reference": "history"}).reference is Reference.HISTORY
    with pytest.raises(TimeloomError, match="auto, news, history"):
        settings_from_dict({"reference": "diary"})


def test_a_follow_up_counts_from_the_discharge():
    note = "Admit date: 5/20/2021\nDischarge date: 5/28/2021\n\nFollow up in 3 days."
    assert read(note, None).times[-1].value == "2021-05-31"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It ran 9-11am on 4 May 2010.", "2010-05-04T09:00 2010-05-04T11:00"),
        ("We meet Tues-Thurs next week.", "2022-09-20 2022-09-22"),
        ("It burned on the night of 14/15 November 1940.", "1940-11-14TNI"),
        ("It froze in the winter of 1943-44.", "1944-WI"),
        (
            "It began on 3 May 1851 and fell in June. He left two days later.",
            "1851-05-03 1851-06 None",
        ),
        ("Admitted\n\n21/02/2022\n\nPain on HD 3.", "2022-02-21 2022-02-23"),
        ("In late 1950 they came. By January they had won.", "1950 1951-01"),
        (
            "In the siege (October 1870 - January 1871) he flew on 24 November.",
            "1870-10 1871-01 1870-11-24",
        ),
        ("It will shut in March.", "2023-03"),
        ("It broke two Mondays ago.", "2022-09-05"),
        ("It stood AD 800-814, and c.1350.", "0800 0814 1350"),
        ("Send it EOD Friday.", "2022-09-16"),
        ("It could open as early as Tuesday.", "2022-09-20"),
        ("Rest, f/u in 2-3 mos.", "2022-11 2022-12"),
        ("RTC 4-6 weeks.", "2022-10-12 2022-10-26"),
        ("LMP 8/7/22, EDD 5/13.", "2022-08-07 2023-05-13"),
        ("Li Bai (c. 701-762) was a poet.", "0701 0762"),
        ("It erupted in the year 79.", "0079"),
        ("The 2020 census missed the class of '98 in end-2021.", "2020 1998 2021"),
        ("Seen 3 Mar 19, then on 5-Mar.", "2019-03-03 2019-03-05"),
        ("On 3 May 2020 it left. At 1425Z it sank.", "2020-05-03 2020-05-03T14:25"),
        ("He won in 2:03:45. Platelets 1990. See Smith v. Jones (1999).", ""),
    ],
)
def test_compact_forms(text, expected):
    assert values(read(text)) == expected


def test_an_era_is_no_hedge():
    assert "mod" not in read("He died on 15 March 44 B.C. in Rome.").times[0].extra
