"""A bracketed life span puts its person on the timeline."""

import pytest

from timeloom.core.times.life_spans import life_names
from timeloom.core.times.spans import refine_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A poet (23 June 1912 \u2013 7 June 1954) wrote it.", ["poet"]),
        ("Ada Kemp OBE (born Ada Roe; 1901-1970) was a potter.", ["Kemp"]),
        ("Marcus Varro (2 May 116 BC - 9 June 27 BC) wrote on farming.", ["Varro"]),
        ("She taught at Leeds College (1930-1960) and retired.", []),
        ("The Siege of Orrin (3 May 1704 - 19 August 1704) was brief.", []),
    ],
)
def test_a_life_is_told_from_a_post_or_a_siege(text, expected):
    assert [text[start:end] for start, end in life_names(text, refine_spans(text, []))] == expected


def test_the_timeline_has_the_life_from_birth_to_death(news):
    document = news("Ada Kemp (23 June 1912 - 7 June 1954) was a poet.")
    (row,) = [row for row in document.to_dict()["timeline"] if row["text"] == "Kemp"]
    assert (row["phrase"], row["date"], row["date_end"]) == ("Ada Kemp", "1912-06-23", "1954-06-07")
