from itertools import islice

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from tests.core.chronology.marked_stories import dam_stories, entry_of, story
from timeloom._bench.chronology import affairs
from timeloom._chronology import chronology
from timeloom.core.chronology.candidates import PARTNERS, candidate_pairs
from timeloom.core.chronology.clustering import cluster_mentions
from timeloom.core.chronology.head import load_head
from timeloom.core.chronology.mention_table import MentionTable
from timeloom.core.chronology.pair_features import pair_features
from timeloom.core.document import Document, Kind, Mention
from timeloom.core.errors import TimeloomError
from timeloom.core.metrics.clusters import b_cubed


def words_of(found):
    return sorted([mention.event.text for mention in entry.mentions] for entry in found)


def test_each_event_is_one_entry_with_its_best_date():
    found = chronology(dam_stories())
    assert [(it.date, it.date_basis, it.told_by.event.text, it.documents) for it in found] == [
        ("1961", "stated", "built", ["a"]),
        ("2024-05-12", "stated", "burst", ["a", "b"]),
        ("2024-05-12", "inferred", "destroyed", ["a", "b"]),
        ("2024-05-20", "stated", "arrested", ["b"]),
    ]
    assert [entry.told_by.event.text for entry in found.top(1)] == ["burst"]


def test_different_words_for_one_event_are_merged():
    found = chronology(
        [
            story("a", "A strong {earthquake} [killed] 22 people in Aceh province on Tuesday."),
            story("b", "The strong {quake} in Aceh province [killed] 22 people on Tuesday."),
        ]
    )
    assert words_of(found) == [["earthquake", "quake"], ["killed", "killed"]]


def test_sources_that_disagree_on_a_date_are_both_kept():
    entry = entry_of(chronology(dam_stories("2024-05-11")), "burst").to_dict()
    (other,) = entry["other_dates"]
    assert {entry["date"], other["date"]} == {"2024-05-11", "2024-05-12"}
    assert [it["document"] for it in other["mentions"]] == ["b" if "11" in other["date"] else "a"]


@pytest.mark.parametrize("date", ["2024-05", "2024", "~2024-05-13"])
def test_a_coarser_or_a_guessed_date_is_no_disagreement(date):
    entry = entry_of(chronology(dam_stories(date)), "burst")
    assert (entry.date, entry.date_basis, entry.other_dates) == ("2024-05-12", "stated", ())


@pytest.mark.parametrize("date", ["2009-03-02", "2024-04"])
def test_dates_far_apart_mean_two_events(date):
    assert words_of(chronology(dam_stories(date))).count(["burst"]) == 2


def test_one_text_with_two_dates_means_two_events_even_through_an_undated_mention():
    text = (
        "Rebels [attacked|2020-06-01] the fort of Karsk. Rebels [attacked] the fort of Karsk. "
        "Rebels [attacked|2020-06-02] the fort of Karsk."
    )
    assert [entry.date for entry in chronology(story("a", text))] == ["2020-06-01", "2020-06-02"]


def test_undated_mentions_do_not_bridge_two_events_days_apart():
    def reports(name, date):
        text = f"Crowds [marched|{date}] in Karsk. Police watched as the crowds [marched] in Karsk."
        return [story(f"{name}{number}", text) for number in range(2)]

    found = chronology([*reports("a", "~2020-06-01"), *reports("b", "2020-06-05")])
    assert [entry.date for entry in found] == ["2020-06-01", "2020-06-05"]


def test_what_did_not_happen_is_not_merged_with_what_did():
    found = chronology(
        [
            story("a", "Mayor Lena Voss of Brenna [resigned] on Monday."),
            story("b", "Mayor Lena Voss of Brenna has not [resigned|not] on Monday."),
        ]
    )
    assert sorted(entry.status for entry in found) == ["asserted", "negated"]


def test_a_phase_verb_joins_its_event():
    text = "Crews [began|2024-05-13] {digging} on Monday. The council [began] to {vote}."
    found = chronology(story("a", text))
    assert words_of(found) == [["began", "digging"], ["began", "vote"]]
    assert entry_of(found, "digging").date == "2024-05-13"


def test_documents_that_share_an_id_are_told_apart():
    found = chronology([dam_stories()[0]] * 3)
    assert [document.id for document in found.documents] == ["a", "a-2", "a-3"]
    assert all(entry.documents == ["a", "a-2", "a-3"] for entry in found)


def test_an_event_with_hundreds_of_mentions_stays_whole():
    assert [len(it.mentions) for it in chronology(dam_stories() * 60)] == [60, 120, 120, 60]


@pytest.mark.parametrize(
    ("text", "span"),
    [("!!", (0, 1)), ("undone", (2, 6)), ("a   b", (1, 3)), ("\U0001f30b x", (0, 1))],
)
def test_a_mention_that_is_no_word_still_gets_its_entry(text, span):
    event = Mention("e1", Kind.EVENT, *span, text[slice(*span)], "")
    (entry,) = chronology([Document(text, mentions=(event,)), story("empty", "")])
    assert entry.mentions[0].event.id == "e1"


def test_no_documents_give_no_entries():
    assert chronology([]).to_dict()["entries"] == []


def test_candidates_are_bounded_and_features_symmetric():
    table = MentionTable(list(islice(affairs(dam_stories()), 200)), load_head().words)
    first, second = candidate_pairs(table, np.arange(len(table)))
    assert len(table) < len(first) <= (PARTNERS + 1) * len(table)
    np.testing.assert_allclose(
        pair_features(table, first, second), pair_features(table, second, first), atol=1e-5
    )


@pytest.mark.parametrize("seed", range(5))
def test_clustering_is_average_link_when_every_pair_is_proposed(seed, monkeypatch):
    monkeypatch.setattr("timeloom.core.chronology.clustering._ROUNDS", 1)
    pairs = np.triu_indices(14, 1)
    chances = np.random.default_rng(seed).uniform(0.05, 1, len(pairs[0]))
    found = cluster_mentions(
        range(14), lambda _: (*pairs, lambda *_: chances), lambda *_: True, 0.6
    )
    labels = fcluster(linkage(1 - chances, "average"), 0.4, "distance")
    assert sorted(found) == sorted(np.flatnonzero(labels == it).tolist() for it in set(labels))


def test_b_cubed_leaves_out_the_singletons_of_each_side():
    score = b_cubed(
        dict(zip("abcde", "11123", strict=True)), dict(zip("abcde", "xxyyz", strict=True))
    )
    assert score.precision == pytest.approx((1 + 1 + 1 / 2 + 0) / 4)
    assert score.recall == pytest.approx((2 / 3 + 2 / 3 + 1 / 3) / 3)


def test_a_folder_that_holds_no_head_is_named(tmp_path):
    with pytest.raises(TimeloomError, match="Cannot read the merging head"):
        chronology(dam_stories(), head=tmp_path)
