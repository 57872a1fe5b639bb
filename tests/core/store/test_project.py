import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from itertools import count
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from tests.core.annotation.drafts import (
    TEXT,
    after,
    blank,
    edge,
    labels_of,
    link,
    mark,
    prediction,
    suggested,
)
from timeloom.core.annotation.differences import Comparison
from timeloom.core.annotation.draft import CLINICAL_SCHEME
from timeloom.core.annotation.edits import Describe, Judge
from timeloom.core.annotation.facts import Facts
from timeloom.core.annotation.store.archive import zip_archive
from timeloom.core.annotation.store.export import export_documents
from timeloom.core.annotation.store.gold import project_documents
from timeloom.core.annotation.store.journal import HistoryStep, Request, apply, steps
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.constraints.priors import count_priors
from timeloom.core.constraints.settings import DEFAULTS
from timeloom.core.corpora.load import load_corpus
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.registry import FORMATS
from timeloom.core.score_cache import cached_path, store_scores
from timeloom.core.scores import Scores

FIXTURE = Path(__file__).with_name("version-1.sqlite")


class Tab:
    """Sends edits as a browser does, and sees others' only when it looks."""

    def __init__(self, project, name="tab", annotator="ana"):
        self.project, self.name, self.annotator, self.serials = project, name, annotator, count(1)
        self.look()

    def look(self):
        self.seen = self.project.draft(1, self.annotator).revision

    def send(self, edit, settings=DEFAULTS):
        self.last = Request(self.name, next(self.serials), 1, self.annotator, self.seen, edit)
        return apply(self.project, self.last, settings)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "new" / "p ?#%.sqlite", create=True)
    project.add([suggested()], "ana")
    return project


def gold_labels(project):
    documents = project_documents(project.path)
    return {pair: label for d in documents for pair, (label, _) in labels_of(d).items()}


def test_an_edit_sent_twice_counts_once(project):
    tab = Tab(project)
    tab.send(link("burst BEFORE fled"))
    first = tab.last
    tab.send(link("burst AFTER fled"))
    tab.send(HistoryStep("undo"))
    apply(project, tab.last)
    apply(project, first)
    assert gold_labels(project) == {("burst", "fled"): "BEFORE"}
    assert steps(project, 1, "ana") == (1, 1)


def test_undo_and_redo_outlive_the_process_that_made_the_edits(project):
    tab = Tab(project)
    tab.send(link("burst BEFORE fled"))
    before = project.draft(1, "ana").decisions
    tab.send(Judge("reject", mentions=("burst",)))
    later = Tab(Project(project.path), "later")
    assert later.send(HistoryStep("undo")).needs_any_tab
    later.send(HistoryStep("undo", any_tab=True))
    assert project.draft(1, "ana").decisions == before
    later.send(HistoryStep("undo", any_tab=True))
    assert "nothing to undo" in later.send(HistoryStep("undo")).refusal
    later.send(HistoryStep("redo"))
    assert project.draft(1, "ana").decisions == before
    later.send(mark("people"))
    assert "nothing to redo" in later.send(HistoryStep("redo")).refusal


def test_two_tabs_merge_what_they_can_and_refuse_the_rest(project):
    one, two = Tab(project, "one"), Tab(project, "two")
    one.send(link("burst BEFORE fled"))
    assert "another tab" in two.send(HistoryStep("undo")).refusal
    assert "another tab" in two.send(link("burst AFTER fled")).refusal
    assert "another tab" in two.send(Judge("reject", mentions=("fled",))).refusal
    assert two.send(link("burst VAGUE arrived")).refusal is None
    assert gold_labels(project) == {("burst", "fled"): "BEFORE", ("burst", "arrived"): "VAGUE"}
    two.look()
    assert two.send(link("burst AFTER fled")).refusal is None
    assert gold_labels(project)["burst", "fled"] == "AFTER"


WRITER = """
import sys
from timeloom.core.annotation.edits import Mark
from timeloom.core.annotation.store.journal import Request, apply
from timeloom.core.annotation.store.project import Project
project, first = Project(sys.argv[1]), int(sys.argv[2])
for serial, start in enumerate(range(first, 4000, 4), 1):
    edit = Mark("mark", start, start + 1, "a")
    assert apply(project, Request(sys.argv[2], serial, 1, "ana", 0, edit)).changed
    print(start, flush=True)
"""


def test_processes_that_are_killed_lose_no_confirmed_edit(tmp_path):
    path = tmp_path / "p.sqlite"
    Project(path, create=True).add([import_draft(Document("a " * 2000))], "ana")
    command = [sys.executable, "-c", WRITER, path]
    writers = [subprocess.Popen([*command, first], stdout=subprocess.PIPE) for first in "02"]
    confirmed = set()
    for writer in writers:
        with writer:
            confirmed |= {int(writer.stdout.readline()) for _ in range(15)}
            writer.send_signal(signal.SIGKILL)
            confirmed |= set(map(int, writer.stdout))
    assert confirmed <= {item.start for item in Project(path).draft(1, "ana").mentions.values()}


def test_new_suggestions_leave_decisions_alone(project):
    tab = Tab(project)
    tab.send(link("burst BEFORE fled"))
    draft = project.draft(1, "ana")
    renewed = replace(draft, suggestions=suggested("AFTER").suggestions)
    with pytest.raises(TimeloomError, match="news labels"):
        project.suggest(1, "ana", replace(renewed, scheme=CLINICAL_SCHEME))
    project.suggest(1, "ana", renewed)
    assert project.draft(1, "ana").decisions == draft.decisions
    assert project.draft(1, "ana").suggestions.relations[0].label == "AFTER"
    with pytest.raises(TimeloomError, match="edited while"):
        project.suggest(1, "ana", renewed)


def test_a_second_annotator_does_not_see_the_first(tmp_path):
    project = Project(tmp_path / "p.sqlite", create=True)
    project.add(
        [
            import_draft(
                Document(TEXT, mentions=(replace(prediction().mentions[0], confidence=None),))
            )
        ],
        "ana",
    )
    assert list(project.draft(1, "ana").mentions) == ["burst"]
    assert not project.draft(1, "ben").suggestions.mentions


def test_a_difference_is_settled_once(project):
    Tab(project).send(link("burst BEFORE fled"))
    Tab(project, "other", "ben").send(link("burst AFTER fled"))
    assert gold_labels(project) == {}
    assert "1 difference" in next(export_documents(project)).notes[0]
    (difference,) = Comparison(project.drafts(1)).differences
    project.rule(1, {difference.topic: "ben"}, "cy")
    with pytest.raises(TimeloomError, match="cy has just settled"):
        project.rule(1, {difference.topic: "ana"}, "ana")
    assert gold_labels(project) == {("burst", "fled"): "AFTER"}
    assert labels_of(next(export_documents(project, "ana")))["burst", "fled"][0] == "BEFORE"


def test_a_project_is_a_corpus_of_what_was_reviewed(project):
    with pytest.raises(TimeloomError, match="no reviewed annotation"):
        load_corpus(project.path)
    Tab(project).send(link("burst BEFORE flooded", "fled AFTER flooded"))
    corpus = load_corpus(project.path)
    assert not corpus.dense
    assert corpus.documents[0].extra["mentions_complete"] is False
    assert count_priors(corpus.documents).counts == {("OCCURRENCE", "OCCURRENCE", "BEFORE"): 3}


def test_deleting_erases_the_text_and_its_cached_scores(project, monkeypatch, tmp_path):
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path / "cache"))
    project.add([import_draft(Document("Another text stays."))], "ana")
    tab = Tab(project)
    tab.send(mark("people"))
    tab.send(HistoryStep("undo"))
    store_scores(cached := cached_path("bundle", prediction(), False), Scores(prediction()))
    project.delete(1)
    (file,) = project.path.parent.iterdir()
    assert not any(word in file.read_bytes() for word in (b"people", b"flooded", b"crews"))
    assert not cached.exists()
    assert [item.text for item in export_documents(project)] == ["Another text stays."]
    assert "no longer in the project" in tab.send(mark("people")).refusal


def test_a_date_changed_elsewhere_is_not_overwritten(project):
    project.set_date(1, "2024-05-14", "2024-05-15")
    with pytest.raises(TimeloomError, match="changed elsewhere"):
        project.set_date(1, "2024-05-14", None)
    assert project.entries()[0].date == "2024-05-15"


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Timeloom"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a Timeloom project"),
        (lambda path: run_sql(path, "DROP TABLE history"), "damaged"),
        (lambda path: rewrite(path, lambda data: data[: len(data) // 2]), "damaged"),
        (lambda path: rewrite(path, lambda data: data[:-100]), "damaged"),
        (lambda path: rewrite(path, lambda d: d[:8192] + b"\xff" * 4096 + d[12288:]), "damaged"),
        (lambda path: rewrite(path, lambda data: data.replace(b"towns", b"tawns")), "damaged"),
        (lambda path: rewrite(path, lambda data: data.replace(b'"kind"', b'"kind\0')), "damaged"),
        (lambda path: path.write_text("My notes."), "not a Timeloom project"),
        (lambda path: path.write_text("x"), "not a Timeloom project"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(project, harm, cause):
    harm(project.path)
    before = project.path.read_bytes()
    with pytest.raises(TimeloomError, match=cause):
        list(export_documents(Project(project.path)))
    with pytest.raises(TimeloomError, match=cause):
        Project(project.path, create=True).add([blank()], "ana")
    assert [file.read_bytes() for file in project.path.parent.iterdir()] == [before]


def test_version_1_opens_with_everything_in_it(tmp_path):
    project = Project(shutil.copy(FIXTURE, tmp_path))
    assert [(e.id, list(e.revisions), set(e.done)) for e in project.entries()] == [
        ("dam", ["ana", "ben"], {"ana"}),
        ("note", [], set()),
    ]
    (gold,) = project_documents(project.path)
    assert gold.text == TEXT
    assert (gold.by_id["fled"].polarity, gold.by_id["fled"].value) == ("NEG", "2024-05-13")
    assert labels_of(gold) == {
        ("burst", "flooded"): ("BEFORE", "person"),
        ("burst", "fled"): ("BEFORE", "inferred"),
        ("burst", "DCT"): ("BEFORE", "inferred"),
        ("flooded", "fled"): ("BEFORE", "person"),
        ("flooded", "DCT"): ("BEFORE", "inferred"),
        ("fled", "DCT"): ("BEFORE", "inferred"),
    }
    assert [(e.child, e.parent) for e in gold.tree] == [("flooded", "burst")]
    assert json.dumps([document.to_dict() for document in export_documents(project)])
    tab = Tab(project, "new")
    tab.send(HistoryStep("redo"))
    tab.send(Describe("describe", "e1", "STATE"))
    assert project.draft(1, "ana").mentions["e1"].text == "people"


def test_a_tab_undoes_its_own_edits_and_drops_one_that_another_has_built_on(project):
    one, two = Tab(project, "one"), Tab(project, "two")
    one.send(Describe("describe", "arrived", "STATE"))
    one.send(mark("people"))
    two.look()
    two.send(link("burst BEFORE e1"))
    one.look()
    assert "another tab has since" in one.send(HistoryStep("undo")).refusal
    assert one.send(HistoryStep("undo")).refusal is None
    assert project.draft(1, "ana").mentions["arrived"].type == "OCCURRENCE"
    assert gold_labels(project) == {("burst", "e1"): "BEFORE"}


@pytest.mark.parametrize("seed", range(8))
def test_accepting_in_bulk_makes_no_contradiction(project, seed):
    random = Random(seed)
    labels = ["BEFORE", "AFTER", "INCLUDES", "SIMULTANEOUS", "VAGUE"]
    links = tuple((r.source, random.choice(labels), r.target) for r in prediction().relations)
    assert Facts(after(suggested(), Judge("accept", links=links))).clashes
    tab = Tab(project)
    assert "Left out" in tab.send(Judge("accept", links=links, bulk=True)).remark
    assert gold_labels(project)[links[0][0], links[0][2]] == links[0][1] or links[0][1] == "VAGUE"
    edges = tuple((e.child, e.label, e.parent) for e in prediction().tree)
    tab.send(Judge("accept", edges=edges, bulk=True))
    assert not Facts(project.draft(1, "ana")).clashes


def test_a_renamed_and_redated_document_is_still_known_by_its_file(tmp_path):
    project = Project(tmp_path / "p.sqlite", create=True)
    project.add([blank()], "ana")
    project.rename(1, "The weir")
    project.set_date(1, "2024-05-14", "2024-05-15")
    assert project.add([blank()], "ana") == [(1, "present")]


@pytest.mark.parametrize("format_", FORMATS)
def test_a_project_with_a_merged_cycle_is_archived_in_every_format(project, format_):
    Tab(project).send(edge("burst OVERLAP fled"))
    Tab(project, "other", "ben").send(edge("fled OVERLAP burst"))
    project.add([replace(blank(), suggestions=replace(prediction(), date=None))], "ana")
    with ZipFile(BytesIO(zip_archive(export_documents(project), format_))) as archive:
        assert {Path(name).stem for name in archive.namelist()} == {"dam", "dam-2", "_notes"}
        assert b"1 difference" in archive.read("_notes.log")
