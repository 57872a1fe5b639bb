import json

import numpy as np
import pytest

import timeloom
from timeloom.core.bundle import open_bundle
from timeloom.core.dating.event_date import EventDate, with_date
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.times.resolve import resolve_times
from timeloom.models.backbone import load_tokenizer
from timeloom.models.single_pass.date_choices import list_date_choices
from timeloom.models.single_pass.date_targets import date_targets
from timeloom.models.single_pass.graph import Graph
from timeloom.models.training.finish import read_weights
from timeloom.models.windows import lay_out

RECIPE = """
architecture = "single-pass"
averaging = 0.0
[model]
backbone = "{backbone}"
layers = 2
frozen_layers = 1
rank = 2
width = 16
members = 1
dating_members = 1
dropout = 0.0
event_types = ["OCCURRENCE"]
[[data]]
corpus = "own"
tasks = ["mentions", "dates"]
[[stages]]
name = "heads"
epochs = 30
head_rate = 1e-2
"""


def told(*years, dated=()):
    """One sentence a year, each with an event e0, e1... and a time t0, t1..."""
    mentions = []
    for n, year in enumerate(years):
        value = dated[n] if n < len(dated) else None
        mentions += [
            Mention(f"e{n}", Kind.EVENT, 17 * n + 3, 17 * n + 7, "fell", "OCCURRENCE", value),
            Mention(f"t{n}", Kind.TIME, 17 * n + 11, 17 * n + 15, str(year), "DATE"),
        ]
    return Document("".join(f"It fell in {year}. " for year in years), mentions=tuple(mentions))


def choices_of(document, backbone):
    layout = lay_out(document, load_tokenizer(backbone), 64)
    return list(list_date_choices(document, Graph.of(document.mentions, layout)))


def test_candidates_stay_bounded_and_hold_the_events_own_time(tiny_backbone):
    sections = choices_of(resolve_times(told(*range(1500, 2000))), tiny_backbone)
    assert sum(len(section.events) for section in sections) == 500
    for section in sections:
        assert section.times.rows.shape[1] < 32
        assert (section.times.rows == section.events[:, None] + 1).any(axis=1).all()


def test_targets_take_any_mention_of_the_date_and_limits_from_links(tiny_backbone):
    gold = resolve_times(told(1990, 1995, 1990, 1999, dated=["1990", None, "1234"]))
    undatable = with_date(gold.mentions[6], EventDate())
    mentions = (*gold.mentions[:6], undatable, gold.mentions[7])
    gold = Document(gold.text, mentions=mentions, relations=(Relation("e1", "t1", "BEFORE"),))
    (choices,) = choices_of(gold, tiny_backbone)
    _, right, judged = date_targets(gold, gold, choices)
    values = [
        sorted(str(choices.offers[row] and choices.offers[row].value) for row in rows[mask])
        for rows, mask in zip(choices.times.rows, right, strict=True)
    ]
    assert values == [["1990", "1990"], ["1990", "1990", "None"], [], ["None"]]
    assert np.array_equal(judged, [True, False, True, True])


@pytest.fixture
def on_torch(monkeypatch):
    monkeypatch.setenv("TIMELOOM_ENGINE", "torch")


def test_a_persons_dates_train_the_head_and_then_retrain_it(
    tmp_path, tiny_backbone, run_cli, on_torch
):
    def corpus(name, dates):
        (tmp_path / name).write_text(json.dumps(told(1990, 1995, dated=dates).to_dict()))
        return tmp_path / name

    def dates(folder):
        document = timeloom.load(folder)(told(1990, 1995), keep_mentions=True)
        return {row["id"]: row["date"] for row in document.to_dict()["timeline"]}

    (tmp_path / "tiny.toml").write_text(RECIPE.format(backbone=tiny_backbone))
    first, second = corpus("a.json", ["1990", "1995"]), corpus("b.json", ["1990", "1990"])
    run = run_cli("train", tmp_path / "tiny.toml", "--corpus", first, "--out", tmp_path / "a")
    assert run.code == 0, run.err
    assert dates(tmp_path / "a") == {"e0": "1990", "e1": "1995"}
    run = run_cli("train", "--from", tmp_path / "a", "--corpus", second, "--out", tmp_path / "b")
    assert run.code == 0, run.err
    before, after = (read_weights(open_bundle(tmp_path / name)) for name in "ab")
    key = "heads.daters.0.first.weight"
    assert (before[key] - after[key]).abs().max() > 1e-3
