import pytest

from timeloom._chronology import chronology
from timeloom.core.chronology.sample import sample_collection


@pytest.fixture(scope="module")
def found(news):
    return chronology(news.pipe(sample_collection()))


def test_the_sources_disagree_on_the_memo_alone(found):
    (memo,) = [entry for entry in found if entry.other_dates]
    assert {memo.date, memo.other_dates[0].date} == {"2022-11-10", "2022-11-14"}


def test_the_opening_view_has_no_line_twice_under_one_date(found):
    lines = [(entry.date, entry.summary) for entry in found.without_repeats().main(20)]
    assert len(set(lines)) == len(lines) >= 20
