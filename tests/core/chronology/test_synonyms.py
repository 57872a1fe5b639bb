import pytest

from tests.core.chronology.marked_stories import story
from timeloom.core.chronology.sources import source_mentions


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Voss [died] at home.", "Voss [passed] away at home.", True),
        ("Voss [died] at home.", "The law [passed] at noon.", False),
        ("The law was [approved].", "Voss [passed] away at home.", False),
        ("They [wed] in May.", "The {marriage} was in May.", True),
        ("They [zorbed] in May.", "The {zorbing} was in May.", True),
    ],
)
def test_mentions_share_a_sense_by_their_longest_phrase(one, other, alike):
    first, second = (source_mentions(story("a", it))[0] for it in (one, other))
    assert bool(first.senses & second.senses) is alike
