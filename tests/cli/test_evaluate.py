import json
import sys
from dataclasses import replace

import pytest

from tests.core.evaluation.annotated import annotated
from tests.core.evaluation.scripted import GOLD, score_table, scripted_bundle
from timeloom._cli import main
from timeloom.core.bundle import text_digest


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    """Runs the command on a folder whose dev split holds one document."""
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    scripted_bundle(tmp_path / "model")
    training = annotated("burst VAGUE flooded, said VAGUE failed, burst BEFORE arrived")
    for split, document in (("dev", GOLD), ("train", replace(training, text=GOLD.text + " End."))):
        (tmp_path / "notes" / split).mkdir(parents=True)
        (tmp_path / "notes" / split / "a.json").write_text(json.dumps(document.to_dict()))

    def run(*arguments, status=0):
        given = ["--model", "model", "--corpus", "notes", "--split", "dev", *arguments]
        monkeypatch.setattr(sys, "argv", ["timeloom", "evaluate", *given])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed

    return run


def counts(score):
    return score["correct"], score["predicted"], score["gold"]


def test_both_starts_with_baseline_beside_constrained(evaluate):
    result = json.loads(evaluate("--json").out)
    assert (result["format"], result["documents"]) == ("timeloom-evaluation/1", 1)
    raw, given = result["predicted"], result["gold"]
    assert counts(raw["events.span"]["baseline"]) == (4, 5, 5)
    assert raw["events.type_of_found"]["baseline"]["value"] == 0.75
    assert counts(raw["relations"]["constrained"]) == (4, 4, 6)
    # The sixth gold pair is not among the candidates, and counts as missed.
    assert counts(given["relations"]["baseline"]) == (3, 5, 6)
    assert counts(given["relations"]["constrained"]) == (4, 5, 6)
    assert given["relations"]["mcnemar"] == {"fixed": 1, "broken": 0, "p": 1}
    assert given["timeline.right"]["constrained"]["whole"] > 0
    assert "events.span" not in given


def test_rules_take_their_labels_from_the_training_split(evaluate):
    given = json.loads(evaluate("--json", "--mentions", "gold").out)["gold"]
    assert given["rules.majority"]["title"].endswith("VAGUE")
    assert counts(given["rules.majority"]["baseline"]) == (1, 5, 6)
    assert counts(given["rules.text_order"]["baseline"]) == (2, 5, 6)


def test_gold_time_values_are_not_handed_to_the_model(evaluate, tmp_path):
    moved = replace(GOLD, date="2024-06-14")
    scripted_bundle(tmp_path / "model", moved)
    (tmp_path / "notes" / "dev" / "a.json").write_text(json.dumps(moved.to_dict()))
    given = json.loads(evaluate("--json", "--mentions", "gold").out)["gold"]
    assert counts(given["times.value"]["baseline"]) == (0, 1, 1)


def test_settings_reach_the_constrained_system(evaluate):
    result = json.loads(evaluate("--json", "--mentions", "gold", "--no-consistent").out)
    assert "predicted" not in result
    assert result["gold"]["relations"]["difference"]["value"] == 0


def test_the_table_and_the_warning_about_training(evaluate, tmp_path):
    assert evaluate().err == ""
    scripted_bundle(tmp_path / "model", training_texts=[text_digest(GOLD.text)])
    printed = evaluate()
    assert "trained on 1 of these 1 documents (dam *1*)" in printed.err
    assert "From raw text" in printed.out and "fixes 1 and breaks 0" in printed.out


def test_text_with_no_annotation_is_refused(evaluate, tmp_path):
    (tmp_path / "plain.txt").write_text(GOLD.text)
    assert "has no annotation" in evaluate("--corpus", "plain.txt", status=1).err


def test_imported_scores_with_a_prior_from_the_training_split(evaluate, tmp_path):
    (tmp_path / "scores.csv").write_text(score_table())
    (tmp_path / "rule.csv").write_text(
        "source_type,target_type,relation,prior\nOCCURRENCE,OCCURRENCE,VAGUE,\n"
    )
    printed = evaluate("--scores", "scores.csv", "--constraints", "rule.csv", "--json")
    result = json.loads(printed.out)
    assert counts(result["gold"]["relations"]["baseline"]) == (3, 5, 6)
    assert result["settings"]["constraints"][0]["prior"] == pytest.approx(2 / 3)
    assert "skipped" in printed.err  # five pairs are too few for a ratio
    assert not any(key.startswith(("tree", "time")) for key in result["gold"])


def test_imported_scores_need_gold_from_somewhere(evaluate, tmp_path):
    (tmp_path / "scores.csv").write_text(score_table())
    assert "no gold labels" in evaluate("--scores", "scores.csv", "--corpus", "", status=1).err
