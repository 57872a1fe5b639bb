"""``timeloom.constrain`` and its command, on scores that no model of ours made."""

import csv
import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import timeloom
from timeloom import Constraint

LABELS = ["BEFORE", "AFTER", "VAGUE"]
RANDOM = np.random.default_rng(0)
SCORES = RANDOM.dirichlet([1, 1, 3], 300)
SOURCES, TARGETS = RANDOM.choice(["ACT", "SAY"], (2, 300))
FEWER = Constraint("ACT", "SAY", "VAGUE", 0.3)
COVERED = (SOURCES == "ACT") & (TARGETS == "SAY")


def constrain(**changes):
    given = {"probabilities": SCORES, "labels": LABELS, "constraints": [FEWER]}
    types = {"source_types": SOURCES, "target_types": TARGETS}
    return timeloom.constrain(**given | types | changes)


def test_it_is_algorithm_1():
    multiplier, step, steps = 0.0, 5.0, 0
    while True:
        chosen = (SCORES + np.outer(COVERED, [0, 0, multiplier])).argmax(1)
        gap, steps = 0.3 - np.mean(chosen[COVERED] == 2), steps + 1
        if abs(gap) <= 0.05:
            break
        multiplier, step = multiplier + step * gap, step * 0.7
    result = constrain()
    assert result.labels == [LABELS[label] for label in chosen] != result.baseline
    assert result.multipliers == {FEWER: pytest.approx(multiplier)}
    assert (result.converged, len(result.trace), result.notes) == (True, steps, ())


@pytest.mark.parametrize("solver", ["highs", "gurobi"])
def test_an_exact_solver_keeps_the_likeliest_rows(solver):
    margins = (SCORES[:, 2] - SCORES[:, :2].max(1))[COVERED]
    best = margins >= np.sort(margins)[-int(0.35 * len(margins))]
    labels = np.array(constrain(solver=solver).labels)
    assert ((labels[COVERED] == "VAGUE") == best).all()
    assert (labels == np.array(LABELS)[SCORES.argmax(1)])[~COVERED].all()


def test_lists_frames_and_generators_serve_as_well():
    expected = constrain().labels
    assert constrain(probabilities=SCORES.tolist(), constraints=iter([FEWER])).labels == expected
    rounded = replace(FEWER, prior=np.float32(0.3))
    assert constrain(constraints=[rounded], iterations=np.int64(20)).converged
    frame = pd.DataFrame(SCORES, columns=LABELS, index=range(600, 300, -1))
    assert constrain(probabilities=frame[LABELS[::-1]]).labels == expected
    types = pd.Series(SOURCES, frame.index, dtype="category")
    assert (
        constrain(probabilities=frame, labels=frame.columns, source_types=types).labels == expected
    )


@pytest.mark.parametrize("solver", ["lagrangian", "highs"])
def test_a_few_rows_or_none_are_enough(solver):
    rows = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6]]
    half = [Constraint("*", "*", "no", 0.5)]
    result = timeloom.constrain(rows, ["yes", "no"], ["a"] * 4, ["b"] * 4, half, solver=solver)
    assert result.labels == ["no", "no", "yes", "yes"]
    assert timeloom.constrain([], ["yes", "no"], [], [], half, solver=solver).labels == []


def test_a_constraint_that_covers_no_row_is_noted():
    result = constrain(constraints=[Constraint("ACTS", "SAY", "VAGUE", 0.3)])
    assert result.labels == result.baseline
    assert len(result.notes) == 1 and "No row has these two types" in result.notes[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"probabilities": SCORES.T}, r"shape \(3, 300\)"),
        ({"probabilities": SCORES[0]}, r"shape \(3,\)"),
        ({"probabilities": [[1, 0, 0], [1]]}, "matrix of numbers"),
        ({"probabilities": np.log(SCORES)}, "softmax"),
        ({"probabilities": SCORES * np.nan}, "Row 0"),
        ({"labels": ["A", "A", "B"]}, "each once"),
        ({"labels": set(LABELS)}, "in order"),
        ({"labels": {"AFTER": 1, "BEFORE": 0, "VAGUE": 2}}, "in order"),
        ({"labels": "BEFORE"}, "list of names"),
        ({"source_types": SOURCES[1:]}, "299 entries"),
        ({"target_types": [None] * 300}, "holds None"),
        ({"constraints": [Constraint("ACT", "SAY", "DURING", 0.3)]}, "unknown label 'DURING'"),
        ({"constraints": [Constraint("ACT", "SAY", "VAGUE")]}, "needs a prior"),
        ({"constraints": [("ACT", "SAY", "VAGUE", 0.3)]}, "Constraint"),
        ({"solver": "cplex"}, "lagrangian, highs, gurobi"),
        ({"theta": -1}, "theta"),
        ({"beta": 1}, "Unknown option 'beta'"),
    ],
)
def test_bad_input_names_the_cause(changes, cause):
    with pytest.raises(timeloom.TimeloomError, match=cause):
        constrain(**changes)


def test_importing_is_light_and_constraining_needs_no_torch():
    program = (
        "import sys, timeloom\n"
        "assert not {'numpy', 'pandas'} & set(sys.modules)\n"
        "timeloom.constrain([[1, 0]], ['A', 'B'], ['x'], ['x'], [], solver='highs')\n"
        "assert not {'torch', 'transformers', 'streamlit'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture
def files(tmp_path):
    table = pd.DataFrame(SCORES, columns=[f"p_{label}" for label in LABELS])
    table = table.assign(source_type=SOURCES, target_type=TARGETS)
    table.to_csv(tmp_path / "scores.csv", index=False)
    header = "source_type,target_type,relation,prior\n"
    (tmp_path / "given.csv").write_text(header + "act,say,vague,30%\n")
    (tmp_path / "counted.csv").write_text(header + "ACT,SAY,VAGUE,\n")
    return tmp_path, table


def test_the_command_writes_the_same_labels(files, run_cli):
    folder, _ = files
    command = ("constrain", folder / "scores.csv", "--constraints", folder / "given.csv")
    result = run_cli(*command)
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert list(rows[0]) == ["source_type", "target_type", "baseline", "label"]
    assert [row["label"] for row in rows] == constrain().labels
    assert result.code == 0 and "(ACT, SAY, VAGUE) is met" in result.err
    assert run_cli(*command, "--out", folder / "labels.csv").out == ""
    assert (folder / "labels.csv").read_bytes().decode() == result.out


def test_the_command_counts_priors_from_training_rows_alone(files, run_cli):
    folder, table = files
    command = ("constrain", folder / "scores.csv", "--constraints", folder / "counted.csv")
    assert "needs a prior" in run_cli(*command).err
    table = table.assign(document=[f"d{row}" for row in range(300)], source="e1", target="e2")
    train = table.assign(split="train", gold="BEFORE")
    pd.concat([train, table.assign(split="test", gold="VAGUE")]).to_csv(command[1], index=False)
    result = run_cli(*command, "--split", "test", "--theta", 0)
    written = pd.read_csv(io.StringIO(result.out))
    assert list(written.document) == list(table.document)
    assert "VAGUE" not in set(written.label[COVERED]) and "train rows" in result.err
