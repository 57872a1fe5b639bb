import shutil
from pathlib import Path

import pytest

from tests.core.chronology.marked_stories import dam_stories, entry_of, story
from timeloom.core.annotation.store.export import export_documents
from timeloom.core.annotation.store.project import Project
from timeloom.core.chronology.build import merge_documents
from timeloom.core.chronology.decisions import DecisionKind, EntryDecision, typed_date
from timeloom.core.chronology.sources import MentionKey
from timeloom.core.chronology.store import ChronologyStore
from timeloom.core.errors import TimeloomError

RELEASED = Path(__file__).parents[1] / "store" / "version-1.sqlite"


@pytest.fixture(scope="module")
def merged():
    return merge_documents(dam_stories())


def on(merged, verdict, *words, date=""):
    keys = (entry_of(merged.chronology(), word).mentions[0].key for word in words)
    return EntryDecision(verdict, tuple(keys), date)


def test_a_fixed_date_moves_the_entry_and_keeps_what_the_sources_say(merged):
    found = merged.chronology([on(merged, DecisionKind.DATE, "burst", date="1950..1952")])
    first = found.entries[0]
    assert (first.date, first.date_end, first.date_basis) == ("1950", "1952", "person")
    assert [other.date for other in first.other_dates] == ["2024-05-12"]
    assert merged.chronology([on(merged, DecisionKind.DATE, "built")]).entries[-1].date is None


def test_merging_splitting_and_leaving_out(merged):
    found = merged.chronology([on(merged, DecisionKind.MERGE, "burst", "destroyed")])
    assert len(entry_of(found, "burst").mentions) == 4
    found = merged.chronology([on(merged, DecisionKind.SPLIT, "destroyed")])
    assert [(it.date, it.documents) for it in found.search("houses")] == [
        ("2024-05-12", ["b"]),
        (None, ["a"]),
    ]
    leave = on(merged, DecisionKind.LEAVE_OUT, "burst")
    found = merged.chronology([leave])
    assert (len(found), [it.told_by.event.text for it in found.left_out]) == (3, ["burst"])
    assert len(merged.chronology([leave, on(merged, DecisionKind.PUT_BACK, "burst")])) == 4


def test_a_decision_on_a_mention_that_is_gone_changes_nothing(merged):
    gone = [EntryDecision(verdict, (MentionKey("a", 1),)) for verdict in DecisionKind]
    assert merged.chronology(gone).to_dict() == merged.chronology().to_dict()


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("12 May 2024", "2024-05-12"),
        (" 1952 ", "1952"),
        ("May 1952", "1952-05"),
        ("431 BC", "BC0431"),
        ("2024-05-12 09:10", "2024-05-12T09:10"),
        ("2024-05-12TMO", "2024-05-12TMO"),
        ("1931 to 1934", "1931..1934"),
        ("1931-1934", "1931..1934"),
        ("", ""),
    ],
)
def test_dates_are_read_as_people_type_them(typed, value):
    assert typed_date(typed) == value


@pytest.mark.parametrize(
    "typed", ["soon", "Tuesday", "03/04/2024", "31 June 2024", "1934 to 1931", "1931.."]
)
def test_a_date_that_is_unclear_is_refused(typed):
    with pytest.raises(TimeloomError):
        typed_date(typed)


def test_filters(merged):
    found = merged.chronology()
    assert [it.date for it in found.search("ivo KELL")] == ["2024-05-20"]
    assert [it.date for it in found.between(end="1999")] == ["1961"]
    assert [it.date for it in found.between("13 May 2024", "May 2024")] == ["2024-05-20"]
    assert len(found.from_sources(["a"])) == 3
    assert [it.date_basis for it in found.main(1)] == ["stated"] * 3


def test_a_line_is_shown_once_unless_it_states_two_dates():
    text = "Ana [won|1990] and [kept] the cup. Ivo was [born|1931] in 1931 and [died|1999] in 1999."
    found = merge_documents([story("a", text)]).chronology()
    assert [it.date for it in found.without_repeats()] == ["1931", "1990", "1999"]
    assert entry_of(found, "kept").repeats == entry_of(found, "won").id


def test_a_project_keeps_decisions_and_forgets_those_of_a_deleted_document(merged, tmp_path):
    path = tmp_path / "dam.sqlite"
    made = [
        on(merged, DecisionKind.DATE, "built", date="1962"),
        on(merged, DecisionKind.LEAVE_OUT, "arrested"),
    ]
    ChronologyStore(path, create=True).add(merged.documents, made[:1])
    ChronologyStore(path).decide(made[1])
    store = ChronologyStore(path)
    reopened = merge_documents(store.documents()).chronology(store.decisions())
    assert reopened.to_dict() == merged.chronology(made).to_dict()
    store.undo(made[0])
    assert store.decisions() == made[1:]
    store.project.delete(store.entries[1].number)
    assert ChronologyStore(path).decisions() == []
    with pytest.raises(TimeloomError, match="no longer in the project"):
        store.decide(made[1])


def test_a_project_of_version_1_gains_decisions_and_loses_nothing(tmp_path):
    path = Path(shutil.copy(RELEASED, tmp_path))
    before = [document.to_dict() for document in export_documents(Project(path))]
    store = ChronologyStore(path)
    entry = merge_documents(store.documents()).chronology(store.decisions()).entries[0]
    assert path.read_bytes() == RELEASED.read_bytes()
    decision = EntryDecision(DecisionKind.DATE, (entry.mentions[0].key,), "1066")
    store.decide(decision)
    assert ChronologyStore(path).decisions() == [decision]
    assert [document.to_dict() for document in export_documents(Project(path))] == before
