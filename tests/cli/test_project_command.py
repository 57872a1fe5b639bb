import json
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.core.annotation.drafts import TEXT, mention, prediction
from timeloom.core.annotation.store.gold import project_documents
from timeloom.core.document import Document, Relation, TreeEdge

GOLD = Document(
    TEXT + "\r\n\0",
    "../dam",
    mentions=(mention("fled"), mention("burst", extra={"note": "x"}), mention("flooded")),
    relations=(
        Relation("flooded", "burst", "AFTER"),
        Relation("burst", "flooded", "BEFORE"),
        Relation("flooded", "fled", "IBEFORE"),
    ),
    tree=(TreeEdge("fled", "burst", "AFTER"), TreeEdge("burst", "ROOT", "DEPENDS_ON")),
    extra={"source": "written for this test"},
)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store.db"


@pytest.fixture
def add(run_cli, store):
    def run(documents, *options):
        lines = "".join(json.dumps(document.to_dict()) + "\n" for document in documents)
        return run_cli("project", "add", store, "-", *options, stdin=lines.encode())

    return run


@pytest.fixture
def export(run_cli, store):
    def run(*options):
        done = run_cli("project", "export", store, *options)
        assert done.code == 0, done.err
        return [Document.from_dict(json.loads(line)) for line in done.out.split("\n") if line]

    return run


def items(document):
    every = (*document.mentions, *document.relations, *document.tree)
    return [replace(item, provenance=None) for item in every]


def test_documents_come_back_as_they_went_in(add, export):
    predicted = replace(prediction(), tree=prediction().tree[:2])
    given = [GOLD, predicted, Document("Only text.", "dam"), Document("", "empty")]
    assert "Added 4 documents" in add(given).err
    for before, after in zip(given, export(), strict=True):
        assert (after.id, after.date, after.text) == (before.id, before.date, before.text)
        assert items(after) == items(before)
        assert before.extra.items() <= after.extra.items()


def test_only_a_persons_labels_are_gold_after_any_number_of_round_trips(add, export, store):
    add([GOLD, prediction()])
    exported = export()
    store.unlink()
    add(exported)
    (gold,) = project_documents(store)
    assert (gold.id, gold.extra["mentions_complete"]) == (GOLD.id, True)
    assert [len(document.mentions) for document in export("--reviewed")] == [3, 0]


def test_adding_again_replaces_nothing(add, export):
    add([GOLD], "--annotator", "ana")
    assert "Skipped 2" in add([GOLD, Document(GOLD.text, GOLD.id)], "--annotator", "ana").err
    other = replace(GOLD, relations=(Relation("burst", "flooded", "AFTER"),), tree=())
    assert "both are kept" in add([other], "--annotator", "ana").err
    assert "annotation to 1" in add([other], "--annotator", "ben").err
    assert [len(document.relations) for document in export("--annotator", "ana")] == [3, 1]
    assert "Left out until settled" in export()[0].notes[-1]


def test_each_document_gets_a_file_inside_the_folder(add, run_cli, store, tmp_path):
    add([prediction(), replace(prediction(), date="2024-05-15"), replace(GOLD, text=TEXT)])
    out = tmp_path / "out"
    assert run_cli("project", "export", store, "--format", "timeml", "--out", out).code == 0
    assert len(list(out.glob("*.tml"))) == len(list(tmp_path.rglob("*.tml"))) == 3


def test_bad_input_is_named_and_makes_no_store(run_cli, store, tmp_path):
    for arguments, cause in (
        (["add", store, tmp_path / "missing.txt"], "missing.txt"),
        (["add", store, "-", "--annotator", " "], "name"),
        (["add", tmp_path, "-"], "is a folder"),
        (["export", store], "no project"),
    ):
        done = run_cli("project", *arguments, stdin=b"Some text.")
        assert (done.code, cause in done.err) == (1, True), done.err
    assert not list(tmp_path.iterdir())


def test_processes_can_create_and_fill_one_store_at_once_without_a_model(store, export):
    script = (
        "import sys; sys.modules['torch'] = None; from timeloom._cli import main; "
        "sys.argv[:1] = ['timeloom', 'project', 'add']; main()"
    )
    command = [sys.executable, "-c", script, store, "-"]
    adders = [subprocess.Popen(command, stdin=subprocess.PIPE) for _ in range(3)]
    for number, adder in enumerate(adders):
        adder.stdin.write(f"Story {number}.".encode())
        adder.stdin.close()
    assert [adder.wait() for adder in adders] == [0, 0, 0]
    assert sorted(document.text for document in export()) == ["Story 0.", "Story 1.", "Story 2."]


def test_day_first_settles_the_dates_of_added_documents(run_cli, store, export):
    line = b'{"text": "It fell.", "date": "03/04/2024"}'
    assert "--day-first" in run_cli("project", "add", store, "-", stdin=line).err
    assert run_cli("project", "add", store, "-", "--day-first", stdin=line).code == 0
    assert [document.date for document in export()] == ["2024-04-03"]
