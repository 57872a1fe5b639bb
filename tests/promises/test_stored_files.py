"""What version 0.1 stored still opens. Projects and error tags are tested beside their stores."""

import json
from pathlib import Path

import pytest

import timeloom

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-0.1"
PREDICTION = json.loads((RELEASE / "prediction.json").read_bytes())


def test_a_bundle_predicts_what_it_did(monkeypatch):
    monkeypatch.setenv("TIMELOOM_BACKBONE", str(RELEASE / "tiny-bert"))
    monkeypatch.setenv("TIMELOOM_ENGINE", "torch")
    pipeline = timeloom.load(RELEASE / "bundle", settings=RELEASE / "bundle" / "settings.json")
    then, now = timeloom.Document.from_dict(PREDICTION), pipeline(PREDICTION["text"], "2024-05-14")
    assert [(m.id, m.text, m.type) for m in now.mentions] == [
        (m.id, m.text, m.type) for m in then.mentions
    ]
    assert now.relations
    for old, new in zip(then.relations, now.relations, strict=True):
        assert (new.label, new.scores) == (old.label, pytest.approx(old.scores, abs=1e-3))
    for old, new in zip(then.tree, now.tree, strict=True):
        assert (new.child, new.parent, new.label) == (old.child, old.parent, old.label)


def test_a_prediction_opens_whole():
    (document,) = timeloom.read(RELEASE / "prediction.json")
    assert document.to_dict() == PREDICTION
    assert document.timeline.order("e1", "e2").label == "AFTER"
