import json
from dataclasses import replace

import numpy as np
import pytest

import timeloom
from tests.core.store.test_project import Tab
from tests.core.test_event_dates import story
from tests.core.test_time_references import CRASH
from timeloom.core.annotation.edits import Describe
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.dating.event_date import EventDate, with_date
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.times.resolve import resolve_times
from timeloom.models.backbone import load_tokenizer
from timeloom.models.single_pass.date_choices import list_date_choices
from timeloom.models.single_pass.date_targets import date_targets
from timeloom.models.single_pass.graph import Graph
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
    ((choices, right, judged),) = date_targets(gold, gold, choices_of(gold, tiny_backbone))
    years = {row: item.value for row, item in enumerate(gold.mentions)}
    values = [
        sorted(str(years.get(row)) for row in rows[mask])
        for rows, mask in zip(choices.times.rows, right, strict=True)
    ]
    assert values == [["1990", "1990"], ["1990", "1990", "None"], [], ["None"]]
    assert np.array_equal(judged, [True, False, True, True])


@pytest.fixture
def on_torch(monkeypatch):
    monkeypatch.setenv("TIMELOOM_ENGINE", "torch")


def test_a_projects_corrected_date_retrains_the_head(tmp_path, tiny_backbone, run_cli, on_torch):
    def predicted(name):
        return timeloom.load(tmp_path / name)(told(1990, 1995), keep_mentions=True)

    def dates(name):
        return {row["id"]: row["date"] for row in predicted(name).to_dict()["timeline"]}

    recipe, first = tmp_path / "tiny.toml", tmp_path / "first.json"
    recipe.write_text(RECIPE.format(backbone=tiny_backbone))
    first.write_text(json.dumps(told(1990, 1995, dated=["1990", "1995"]).to_dict()))
    run = run_cli("train", recipe, "--corpus", first, "--out", tmp_path / "a")
    assert run.code == 0, run.err
    assert dates("a") == {"e0": "1990", "e1": "1995"}

    project = Project(tmp_path / "p.sqlite", create=True)
    project.add([import_draft(predicted("a"), unreviewed=True)], "ana")
    Tab(project).send(Describe("describe", "e1", value="1990"))
    run = run_cli(
        "train", recipe, "--from", tmp_path / "a", "--corpus", project.path, "--out", tmp_path / "b"
    )
    assert run.code == 0, run.err
    assert dates("b")["e1"] == "1990"


def test_a_times_reference_is_learned_from_the_date_of_its_event(tiny_backbone):
    document = story(CRASH)
    reopened = with_date(document.by_id["reopened"], EventDate("2020-12-05T23:40"))
    saw = with_date(document.by_id["saw"], EventDate("2020-12-06"))
    (targets,) = date_targets(
        replace(document, mentions=(reopened, saw)), document, choices_of(document, tiny_backbone)
    )
    names, choices = [*(item.id for item in document.mentions), "DCT", "none"], targets.choices
    right = {
        names[row]: [names[slot] for slot in slots[mask]]
        for row, slots, mask in zip(choices.events, choices.times.rows, targets.right, strict=True)
        if mask.any()
    }
    assert right == {"t3": ["t1"], "t4": ["t3", "t1"], "reopened": ["t3"], "saw": ["t4"]}
