import json
import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.core.constraints import cases
from timeloom._cli import build
from timeloom._scorer import Scorer
from timeloom.core.bundle import text_digest, write_config, write_priors
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.priors import Priors, count_priors
from timeloom.core.constraints.settings_file import read_settings
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_writing import table_to_csv
from timeloom.core.relations.algebra import NEWS

SPLITS = {"train": [0], "dev": [1, 2], "test": [3]}


def timeloom(*arguments):
    command = [str(argument) for argument in arguments]
    return CliRunner().invoke(build(command[0]), command, catch_exceptions=False)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder of labelled stories, and a bundle whose scores for them lean towards VAGUE."""
    scored, rows = {}, []
    for split, seeds in SPLITS.items():
        part = cases.labelled(seeds, bias=Bias(4))
        corpus, collection = part.corpus, part.scores
        (tmp_path / "stories" / split).mkdir(parents=True)
        for gold, scores in zip(corpus.documents, collection, strict=True):
            gold = replace(gold, text=f"{gold.text} {gold.id}")
            scored[gold.id] = replace(scores, document=replace(gold, relations=()))
            (tmp_path / "stories" / split / f"{gold.id}.json").write_text(
                json.dumps(gold.to_dict())
            )
            for link, row in zip(gold.relations, scores.pairs.probabilities.tolist(), strict=True):
                types = [getattr(gold.by_id.get(e), "type", "") for e in (link.source, link.target)]
                rows.append([gold.id, split, link.source, link.target, *types, link.label, *row])
        if split == "train":
            write_priors(tmp_path / "model", count_priors(corpus.documents), Priors())
            write_config(tmp_path / "model", {"training_texts": [text_digest(gold.text)]})
    header = ["document", "split", "source", "target", "source_type", "target_type", "gold"]
    (tmp_path / "scores.csv").write_text(table_to_csv([*header, *NEWS.labels], rows))
    read = []

    def score(self, document, **_):
        read.append(document.id)
        return scored[document.id]

    monkeypatch.setattr(Scorer, "score", score)
    monkeypatch.chdir(tmp_path)
    return read


def test_tune_writes_settings_from_held_out_documents_only(desk):
    splits = ["--split", "dev", "--split", "train"]
    result = timeloom("tune", "--model", "model", "--corpus", "stories", *splits, "--out", "s.json")
    assert desk == ["story1", "story2"]
    assert "Left out 1 document" in result.stderr and "Selection steps" in result.stdout
    settings = read_settings("s.json")
    assert settings.constraints and settings.consistent and settings.scope == "reference"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--corpus", "stories", "--split", "test"],
        ["--corpus", "stories", "--split", "all"],
        ["--corpus", "stories/test"],
        ["--corpus", "platinum"],
        ["--scores", "scores.csv", "--split", "test"],
    ],
)
def test_tune_refuses_a_test_split(desk, arguments):
    with pytest.raises(TimeloomError, match="test"):
        timeloom("tune", "--model", "model", *arguments)
    assert not desk


def test_imported_scores_tune_alike_with_and_without_their_corpus(desk):
    alone = timeloom("tune", "--scores", "scores.csv")
    joined = timeloom("tune", "--scores", "scores.csv", "--corpus", "stories")
    assert "train rows" in alone.stderr and "train split" in joined.stderr
    first, second = (json.loads(result.stdout) for result in (alone, joined))
    assert first["constraints"] == second["constraints"] != []
    assert all(constraint["prior"] for constraint in first["constraints"])
    assert first["scope"] == "input" and not desk


def test_reproduce_prints_the_tables_and_writes_the_figure(desk, tmp_path):
    result = timeloom("reproduce", "--model", "model", "--corpus", "stories", "--out", "paper")
    assert (tmp_path / "paper" / "model.md").read_text() == result.stdout
    for types in ("predicted", "gold"):
        assert f"## With {types} event types" in result.stdout
        assert (tmp_path / "paper" / f"model-figure-3-{types}-types.svg").is_file()


def test_priors_can_be_counted_from_other_documents(desk):
    arguments = ["tune", "--model", "model", "--corpus", "stories"]
    usual, own = (
        json.loads(timeloom(*arguments, *more).stdout)["constraints"][0]
        for more in ([], ["--priors", "stories/dev"])
    )
    counted = count_priors(cases.labelled(SPLITS["dev"]).corpus.documents)
    assert usual["prior"] is None
    assert own["prior"] == counted.share(own["source_type"], own["target_type"], own["relation"])


def test_adapting_chooses_on_dev_alone_and_scores_test_only_when_asked(desk):
    arguments = ["tune", "--model", "model", "--corpus", "stories", "--adapt"]
    blind = timeloom(*arguments)
    assert desk == ["story1", "story2"] and "Test F1" not in blind.stderr
    scored = timeloom(*arguments, "--score-test")
    assert desk[-1] == "story3" and scored.stdout == blind.stdout
    constraints = json.loads(scored.stdout)["constraints"]
    assert constraints and all(item["source_type"] == "*" for item in constraints)
    figures = dict(re.findall(r"\| (\w+) settings +\| +[\d.]+ \| +([\d.]+) \|", scored.stderr))
    assert float(figures["Chosen"]) > float(figures["Current"]) + 2
    assert "Plain prior correction" in scored.stderr


def test_adapting_needs_a_document_to_leave_out(desk):
    with pytest.raises(TimeloomError, match="two labelled documents"):
        timeloom("tune", "--model", "model", "--corpus", "stories/dev/story1.json", "--adapt")
