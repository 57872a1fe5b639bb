import json
import shutil
from pathlib import Path

import pytest
import torch

import timeloom
from timeloom.core.bundle import available_bundles, open_bundle
from timeloom.models import backbone as backbones
from timeloom.models.backbone import backbone_folder, load_backbone, load_tokenizer
from timeloom.models.recipe import read_recipe
from timeloom.models.single_pass import training
from timeloom.models.single_pass.encoder import Encoder
from timeloom.models.single_pass.engine import TorchEngine
from timeloom.models.system import load_system
from timeloom.models.training import loop
from timeloom.models.training.finish import read_weights
from timeloom.models.training.run import TrainingRun
from timeloom.models.windows import lay_out

RECIPE = """
architecture = "single-pass"
averaging = 0.5
[model]
backbone = "{backbone}"
layers = 3
frozen_layers = 1
rank = 2
width = 32
members = 2
dropout = 0.0
event_types = ["OCCURRENCE", "STATE"]
[[data]]
corpus = "own"
tasks = ["mentions", "relations", "tree"]
[[stages]]
name = "heads"
epochs = {epochs}
head_rate = 1e-2
[[stages]]
name = "adapter"
epochs = 2
head_rate = 1e-3
adapter_rate = 1e-3
"""


def story(first, joiner, second):
    text = f"it {first} {joiner} it {second}."
    mentions = [
        {"id": name, "kind": "event", "type": "OCCURRENCE", "start": at, "end": at + len(word)}
        for name, word in (("a", first), ("b", second))
        for at in [text.index(word)]
    ]
    label = joiner.upper()
    return {
        "text": text,
        "mentions": mentions,
        "relations": [{"source": "a", "target": "b", "label": label}],
        "tree": [
            {"child": "b", "parent": "DCT", "label": "BEFORE"},
            {"child": "a", "parent": "b", "label": label},
        ],
    }


@pytest.fixture(scope="module", autouse=True)
def on_torch():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIMELOOM_ENGINE", "torch")
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "stories.jsonl"
    stories = [story("rained", "before", "dried"), story("flooded", "after", "poured")]
    path.write_text("\n".join(map(json.dumps, stories)))
    return path


def recipe_file(folder, backbone, epochs):
    (folder / "tiny.toml").write_text(RECIPE.format(backbone=backbone, epochs=epochs))
    return folder / "tiny.toml"


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_backbone, corpus, run_cli):
    folder = tmp_path_factory.mktemp("trained")
    recipe = recipe_file(folder, tiny_backbone, 40)
    result = run_cli("train", recipe, "--corpus", corpus, "--out", folder / "tiny")
    assert result.code == 0, result.err
    assert "heads 40/40" in result.err
    return folder / "tiny"


def test_it_learns_its_training_sentences(trained):
    document = timeloom.load(trained)("it flooded after it poured.")
    assert [event.text for event in document.events] == ["flooded", "poured"]
    assert document.relations[0].baseline == "AFTER"
    assert (document.tree[0].parent, document.tree[0].label) == ("e2", "AFTER")
    assert "timeloom train tiny.toml" in (trained / "README.md").read_text()


def test_it_learns_them_in_bfloat16_too(trained, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    monkeypatch.setenv("TIMELOOM_DEVICE", "cpu")
    networks, fit = [], training.fit_network
    monkeypatch.setattr(training, "fit_network", lambda *a: networks.append(a[0]) or fit(*a))
    run = TrainingRun(tmp_path / "out", tmp_path, "", corpus=str(corpus), base=open_bundle(trained))
    training.train(read_recipe("fine-tune"), run)
    assert {weight.dtype for weight in networks[0].parameters()} == {torch.bfloat16, torch.float32}
    before, after = (read_weights(open_bundle(path)) for path in (trained, tmp_path / "out"))
    assert any(not torch.equal(before[key], after[key]) for key in before if ".lora_B." in key)
    document = timeloom.load(tmp_path / "out")("it flooded after it poured.")
    assert document.relations[0].baseline == "AFTER"


def test_training_goes_on_from_a_bundle_into_the_model_list(trained, corpus, run_cli):
    result = run_cli("train", "--from", trained, "--corpus", corpus)
    folder = Path(result.out.strip())
    assert available_bundles()["tiny-stories"] == folder
    before, after = (read_weights(open_bundle(path)) for path in (trained, folder))
    assert not torch.equal(before["heads.word.weight"], after["heads.word.weight"])
    assert timeloom.load(folder)("it rained before it dried.").relations[0].baseline == "BEFORE"
    shutil.rmtree(folder)


def test_an_interrupted_run_resumes_to_the_same_weights(
    tmp_path, tiny_backbone, corpus, monkeypatch
):
    recipe = read_recipe(str(recipe_file(tmp_path, tiny_backbone, 2)))
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(training, "samples", tuple)
    runs = [TrainingRun(tmp_path / n / "out", tmp_path / n, "", corpus=str(corpus)) for n in "ab"]
    training.train(recipe, runs[0])
    steps, loss = [], training.example_loss

    def failing(*arguments):
        steps.append(None)
        if len(steps) == 6:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(training, "example_loss", failing)
    with pytest.raises(KeyboardInterrupt):
        training.train(recipe, runs[1])
    training.train(recipe, runs[1])
    assert len(steps) == 8 + 1
    whole, resumed = (read_weights(open_bundle(run.out)) for run in runs)
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_the_i2b2_recipe_runs_from_records_to_the_closure_score(tmp_path, tiny_backbone, run_cli):
    records = Path(__file__).parent.parent / "fixtures" / "i2b2"
    recipe = read_recipe("i2b2")
    recipe["model"] |= {"backbone": tiny_backbone, "layers": 2, "frozen_layers": 1, "width": 16}
    recipe["stages"] = [stage | {"epochs": 1} for stage in recipe["stages"]]
    training.train(recipe, TrainingRun(tmp_path / "out", tmp_path, "", corpus=str(records)))
    bundle = open_bundle(tmp_path / "out")
    assert len(bundle.event_types) == 6
    assert {label for *_, label in bundle.priors.counts} == {"BEFORE", "AFTER", "OVERLAP"}
    result = run_cli(
        "evaluate", "--model", bundle.folder, "--corpus", records, "--split", "test", "--json"
    )
    assert any(key.startswith("awareness") for key in json.loads(result.out)["gold"])


def test_windows_overlap_and_own_every_word_once(tiny_backbone):
    layout = lay_out(
        timeloom.Document("The river rose. " * 40 + "up " * 200), load_tokenizer(tiny_backbone), 64
    )
    owned = [word for window in layout.windows for word in range(window.own, window.end)]
    assert owned == list(range(len(layout.words)))
    assert all(len(window.tokens) <= 64 for window in layout.windows)
    assert all(window.start < window.own for window in layout.windows[1:])


def test_our_layers_equal_the_backbones_alone_and_in_a_padded_batch(tiny_backbone):
    backbone = load_backbone(tiny_backbone)
    windows = lay_out(
        timeloom.Document("It rose. The towns flooded. " * 9), load_tokenizer(tiny_backbone), 48
    ).windows
    assert len({len(window.tokens) for window in windows}) > 1
    batched = TorchEngine(Encoder(backbone, 1), torch.device("cpu"), batch=3).encode(windows)
    for window, (features, _) in zip(windows, batched, strict=True):
        states = backbone(
            torch.tensor(window.tokens)[None], output_hidden_states=True
        ).hidden_states
        assert torch.allclose(features[: len(window.tokens)], sum(states[-3:])[0] / 3, atol=1e-5)


def test_a_failed_download_says_how_to_use_a_folder(monkeypatch, tiny_backbone):
    def refuse(*_, **__):
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(timeloom.TimeloomError, match=r"no route.*TIMELOOM_BACKBONE"):
        backbone_folder("absent/model")
    monkeypatch.setenv("TIMELOOM_BACKBONE", tiny_backbone)
    assert backbone_folder("absent/model") == Path(tiny_backbone)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name a recipe"),
        (["nwes"], "no recipe 'nwes'"),
        (["i2b2"], "--corpus"),
        (["news", "--fold", "4/3"], "as 1/3"),
    ],
)
def test_a_bad_training_command_names_the_cause(run_cli, arguments, cause):
    result = run_cli("train", *arguments)
    assert result.code == 1
    assert cause in result.err


def test_another_backbone_than_the_bundles_is_refused(monkeypatch, tiny_backbone):
    monkeypatch.setenv("TIMELOOM_BACKBONE", tiny_backbone)
    for name in ("han", "news"):
        with pytest.raises(timeloom.TimeloomError, match="holds another model"):
            load_system(open_bundle(name))


def test_a_new_bundle_records_its_backbone(trained, tiny_backbone):
    assert open_bundle(trained).config["backbone_digest"] == backbones.backbone_digest(
        tiny_backbone
    )


def test_a_gpu_that_fails_gives_way_to_the_cpu(monkeypatch, caplog):
    def fail(*_, **__):
        raise RuntimeError("no kernel image")

    monkeypatch.delenv("TIMELOOM_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    assert backbones.pick_device().type == "cpu"
    assert "no kernel image" in caplog.text


def test_download_progress_never_runs_backwards():
    shares = []
    bar = backbones._download_bar("Downloading", lambda _, share: shares.append(share))
    first, second = bar(total=20_000_000), bar(total=20_000_000)
    first.update(10_000_000)
    second.update(1_000_000)
    assert shares == [0.5, 0.5]
