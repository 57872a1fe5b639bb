import json

import pytest

from tests.core.chronology.marked_stories import dam_stories
from timeloom.core.chronology.decisions import DecisionKind, EntryDecision
from timeloom.core.chronology.sample import FOLDER
from timeloom.core.chronology.sources import MentionKey
from timeloom.core.chronology.store import ChronologyStore


@pytest.fixture
def extracted(tmp_path, monkeypatch):
    """A folder of what ``extract`` wrote. Loading a model fails the test."""
    monkeypatch.setattr("timeloom._scorer.Scorer.load", lambda *_: pytest.fail("a model loaded"))
    for document in dam_stories():
        (tmp_path / f"{document.id}.json").write_text(json.dumps(document.to_dict()))
    return tmp_path


def test_extracted_documents_need_no_model(run_cli, extracted):
    result = run_cli("chronology", extracted, "--top", "2")
    assert (result.code, result.err) == (0, "")
    assert len(json.loads(result.out)["entries"]) == 2


def test_a_bad_file_is_reported_and_the_rest_go_on(run_cli, extracted):
    (extracted / "aa.docx").write_bytes(b"PK\x03\x04 cut short")
    result = run_cli("chronology", extracted, "--format", "md")
    assert result.code == 1
    assert "aa.docx" in result.err
    assert "4 entries from 2 documents" in result.out


def test_a_format_says_what_it_leaves_out(run_cli, extracted):
    result = run_cli("chronology", extracted / "a.json", "--format", "ics")
    assert (result.out.count("BEGIN:VEVENT"), result.code) == (2, 0)
    assert "left out 1" in result.err


def test_a_project_brings_its_decisions(run_cli, extracted):
    stories, path = dam_stories(), extracted / "dam.sqlite"
    decision = EntryDecision(
        DecisionKind.DATE, (MentionKey("a", stories[0].events[0].start),), "1900"
    )
    ChronologyStore(path, create=True).add(stories, [decision])
    first = json.loads(run_cli("chronology", path).out)["entries"][0]
    assert (first["date"], first["date_basis"], first["event"]) == ("1900", "person", "burst")


def test_the_top_entries_retell_the_sample(run_cli):
    entries = json.loads(run_cli("chronology", FOLDER, "--top", "20").out)["entries"]
    told = {((entry["date"] or "")[:10], entry["event"][:6]) for entry in entries}
    assert told >= {("2023-03-14", "collap"), ("2023-06-06", "arrest"), ("2024-02-22", "senten")}
    leading = max(entries, key=lambda entry: entry["importance"])
    assert len({mention["document"] for mention in leading["mentions"]}) == 7


def test_a_merging_head_needs_a_folder_of_its_own(run_cli):
    result = run_cli("train", "merging")
    assert result.code
    assert "give --out" in result.err
