import ipaddress
import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from timeloom._collection import extraction
from timeloom._scorer import Scorer
from timeloom.core.bundle import open_bundle
from timeloom.core.formats.output import Output

TEXTS = [
    "The dam burst on Sunday and towns flooded.",
    "Crews arrived, dug, searched, failed, rested, returned, found and rescued two dogs.",
    "The mayor resigned yesterday after voters protested.",
]


@pytest.fixture(autouse=True)
def loaded_once(news, monkeypatch):
    monkeypatch.setattr("timeloom._scorer.Scorer", lambda _: news._scorer)


@pytest.fixture
def stories(tmp_path):
    lines = [json.dumps({"id": "story", "text": text}) for text in TEXTS]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    return tmp_path / "in.jsonl"


@pytest.fixture
def all_vague(tmp_path):
    path = tmp_path / "constraints.csv"
    path.write_text("source_type,target_type,relation,prior\nOCCURRENCE,OCCURRENCE,VAGUE,1\n")
    return ["--constraints", path, "--scope", "input", "--no-consistent"]


def documents(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_document_is_the_same_alone_and_in_a_batch(run_cli, stories, news):
    found = documents(run_cli("extract", stories, "--date", "2024-05-14"))
    alone = [news(text, "2024-05-14").to_dict() | {"id": "story"} for text in TEXTS]
    assert found == json.loads(json.dumps(alone))


def test_a_documents_own_date_wins(run_cli):
    line = json.dumps({"text": TEXTS[2], "date": "2020-01-02"}).encode()
    (found,) = documents(run_cli("extract", "-", "--date", "2024-05-14", stdin=line))
    assert "2020-01-01" in [mention.get("value") for mention in found["mentions"]]


def test_given_mentions_are_kept_and_all_become_nodes(run_cli):
    mentions = [
        {"id": "mine", "kind": "event", "start": 4, "end": 7, "text": "dam", "type": "STATE"},
        {
            "id": "other",
            "kind": "event",
            "start": 34,
            "end": 41,
            "text": "flooded",
            "type": "STATE",
        },
    ]
    line = json.dumps({"text": TEXTS[0], "mentions": mentions}).encode()
    (found,) = documents(run_cli("extract", "-", "--keep-mentions", stdin=line))
    for mention in found["mentions"]:
        del mention["dating"]
    assert found["mentions"] == mentions
    assert {edge["child"] for edge in found["tree"]} == {"mine", "other"}
    assert ("mine", "other") in {(link["source"], link["target"]) for link in found["relations"]}


def test_a_bad_document_is_reported_and_the_rest_go_on(run_cli, stories):
    first, *rest = stories.read_text().splitlines()
    stories.write_text("\n".join([first, "{broken", *rest]))
    result = run_cli("extract", stories)
    assert (result.code, [item["text"] for item in documents(result)]) == (1, TEXTS)
    assert "line 2" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--date", "2024-13-01"], "does not exist"),
        (["--model", "absent"], "no model 'absent'"),
        (["--gamma", "1.5"], "gamma"),
        (["--format", "yaml"], "yaml"),
        (["--workers", "2"], "--ray"),
    ],
)
def test_bad_options_name_the_cause(run_cli, stories, arguments, cause):
    result = run_cli("extract", stories, *arguments)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err


def test_a_binary_file_is_refused_before_the_model_loads(run_cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "load", lambda *_: pytest.fail("the model was loaded"))
    (tmp_path / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    result = run_cli("extract", tmp_path / "photo.txt")
    assert result.code == 1
    assert "photo.txt" in result.err


@pytest.mark.parametrize("two_passes", [False, True])
def test_an_interrupted_run_resumes(run_cli, stories, all_vague, tmp_path, monkeypatch, two_passes):
    arguments = ["extract", stories, "--out", tmp_path / "out", *all_vague * two_passes]
    write, written = Output.write, []

    def interrupted(self, document, stem):
        written.append(document.text)
        if len(written) == 2:
            raise KeyboardInterrupt
        write(self, document, stem)

    monkeypatch.setattr(Output, "write", interrupted)
    assert run_cli(*arguments).code == 130
    result = run_cli(*arguments)
    assert written == [TEXTS[0], TEXTS[1], TEXTS[1], TEXTS[2]]
    assert "2 written, 1 done before" in result.err
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "story-2.json",
        "story-3.json",
        "story.json",
    ]


def test_two_passes_equal_solving_the_collection_in_memory(run_cli, stories, all_vague, news):
    from timeloom._cli.options import settings_from_options
    from timeloom.core.constraints.settings import Scope
    from timeloom.core.document import Document

    bundle = open_bundle("news")
    settings = settings_from_options(
        bundle, constraints=str(all_vague[1]), scope=Scope.INPUT, consistent=False
    )
    together = extraction.decode_all(
        [news._scorer.score(Document(text)) for text in TEXTS], bundle, settings
    )
    found = documents(run_cli("extract", stories, *all_vague))
    assert [item["relations"] for item in found] == [
        d.document.to_dict()["relations"] for d in together
    ]
    assert any(link["label"] != link["baseline"] for item in found for link in item["relations"])


def test_ray_gives_the_same_results_and_stays_on_this_machine(
    run_cli, stories, all_vague, tmp_path, monkeypatch
):
    stories.write_text("\n".join([stories.read_text()] * 6))  # more than one batch
    arguments = ["extract", stories, *all_vague]
    expected = documents(run_cli(*arguments))
    command = [sys.executable, "-m", "timeloom", *arguments, "--ray", "local", "--workers", "2"]
    addresses, commands = set(), set()
    with (tmp_path / "out").open("w") as out:
        process = psutil.Popen(command, stdout=out, stdin=subprocess.DEVNULL, env=os.environ)
        while process.poll() is None:
            try:
                for child in process.children(recursive=True):
                    commands.update(child.cmdline())
                    addresses.update(
                        end.ip for c in child.net_connections() for end in (c.laddr, c.raddr) if end
                    )
            except psutil.Error:
                pass
            time.sleep(0.5)
    assert process.returncode == 0
    found = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    for ours, theirs in zip(found, expected, strict=True):
        assert [m["text"] for m in ours["mentions"]] == [m["text"] for m in theirs["mentions"]]
        for left, right in zip(ours["relations"], theirs["relations"], strict=True):
            assert left["label"] == right["label"]
            assert left["scores"] == pytest.approx(right["scores"], abs=1e-4)
    assert addresses
    assert all(ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in addresses), (
        addresses
    )
    assert not any(word.endswith("dashboard.py") for word in commands)
    monkeypatch.setattr("timeloom._pipeline.Pipeline.score", lambda *_, **__: pytest.fail("scored"))
    merged = run_cli("chronology", (tmp_path / "out").rename(tmp_path / "out.jsonl"))
    burst = next(it for it in json.loads(merged.out)["entries"] if it["event"] == "burst")
    assert (merged.code, len(burst["mentions"])) == (0, 6)


@pytest.mark.parametrize(("flags", "day"), [((), "2020-04-03"), (("--month-first",), "2020-03-04")])
def test_month_first_overrules_the_order_that_a_text_shows(run_cli, flags, day):
    done = run_cli("extract", "-", *flags, stdin=b"It shut on 03/04/2020 and sold on 25/12/2020.")
    values = [item.get("value") for item in json.loads(done.out)["mentions"]]
    assert list(filter(None, values)) == [day, "2020-12-25"]
