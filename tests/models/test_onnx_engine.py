"""The eight-bit engine: its arithmetic, its cache, and the way back to torch."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from timeloom.core.document import Document
from timeloom.models.backbone import load_tokenizer
from timeloom.models.single_pass import onnx_graph
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.engine import TorchEngine, open_engine
from timeloom.models.single_pass.onnx_engine import OnnxEngine
from timeloom.models.single_pass.quantisation import quantise
from timeloom.models.windows import lay_out

TEXT = "The kiln cracked in March, and the potters moved to Leeds two weeks later. "


@pytest.fixture
def opened(tiny_backbone, monkeypatch, tmp_path):
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path))
    monkeypatch.delenv("TIMELOOM_ENGINE", raising=False)
    config = ModelConfig(backbone=tiny_backbone, layers=4, frozen_layers=2, event_types=("A",))
    generator = torch.Generator().manual_seed(0)
    adapter = {
        f"adapted.1.attention.output.dense.lora_{side}.weight": torch.randn(
            shape, generator=generator
        )
        / 3
        for side, shape in (("A", (2, 32)), ("B", (32, 2)))
    }
    return lambda: open_engine(config, adapter, "test", torch.device("cpu"), None)


def test_a_quantised_map_survives_outliers_and_cannot_saturate():
    generator = np.random.default_rng(0)
    rows, weights = (generator.normal(size=s).astype("f") for s in ((200, 64), (64, 48)))
    rows[:, 3], rows[:, 9] = rows[:, 3] * 30 + 200, 0
    weights[3] /= 30
    found = quantise(weights, np.ones(48, "f"), rows.mean(0), rows.std(0))
    evened = ((rows * found.gain + found.shift).reshape(-1, 16) @ found.rotation).reshape(200, 64)
    steps = np.abs(evened).max(1, keepdims=True) / 127
    product = np.rint(evened / steps) @ found.weights * found.scales * steps + found.bias
    assert np.std(product - (rows @ weights + 1)) < 0.02 * (rows @ weights).std(0).mean()
    assert np.abs(found.weights.astype(int).reshape(-1, 2, 48).sum(1)).max() * 255 < 2**15


def test_onnx_agrees_with_torch(opened, tiny_backbone, monkeypatch):
    windows = lay_out(Document(TEXT * 3), load_tokenizer(tiny_backbone), 160).windows
    fast = opened()
    monkeypatch.setenv("TIMELOOM_ENGINE", "torch")
    exact = opened()
    assert isinstance(fast, OnnxEngine) and isinstance(exact, TorchEngine)
    for found, expected in zip(fast.encode(windows), exact.encode(windows), strict=True):
        assert torch.allclose(found[0], expected[0], atol=0.01)
        assert torch.allclose(found[1], expected[1], rtol=0.01)


def test_the_shipped_encoder_loses_little_in_eight_bits(news, monkeypatch):
    system = news.load_weights()
    windows = lay_out(Document(TEXT), system.tokenizer, 320).windows
    monkeypatch.setenv("TIMELOOM_ENGINE", "torch")
    found, expected = (
        item.heads.standardise(next(item.engine.encode(windows))[0])
        for item in (system, type(system)(news.bundle, None))
    )
    assert torch.cosine_similarity(found, expected).mean() > 0.998


@pytest.mark.parametrize("suffix", ["onnx", "weights"])
def test_a_damaged_engine_is_built_again(opened, tmp_path, suffix):
    opened()
    (file,) = tmp_path.glob(f"engines/*.{suffix}")
    whole = file.read_bytes()
    file.unlink()
    file.write_bytes(whole[:2000])
    assert isinstance(opened(), OnnxEngine)
    assert file.read_bytes() == whole


def test_a_failed_build_falls_back_and_waits_a_day(opened, monkeypatch, tmp_path, caplog):
    tries = []

    def fail(*_):
        tries.append(1)
        raise OSError("no space")

    with monkeypatch.context() as patch:
        patch.setattr(onnx_graph, "write_graph", fail)
        assert isinstance(opened(), TorchEngine) and isinstance(opened(), TorchEngine)
    assert len(tries) == 1
    assert caplog.text.count("Running on torch, as ONNX failed: no space") == 2
    (note,) = tmp_path.glob("engines/*.failed")
    assert str(note) in caplog.text
    os.utime(note, (0, 0))
    assert isinstance(opened(), OnnxEngine) and not note.exists()


def test_a_built_engine_starts_without_the_libraries_that_built_it(news):
    news.load_weights()
    program = (
        "import sys, timeloom; timeloom.load()('It rained.');"
        "print({'transformers', 'onnx', 'scipy', 'huggingface_hub.file_download'} & {*sys.modules})"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.strip() == "set()", result.stderr


def test_telemetry_is_off_before_the_runtime_is_imported(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("import os; print(os.getenv('ORT_DISABLE_TELEMETRY'))")
    program = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r});"
        "import timeloom.models.single_pass.onnx_engine"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == "1"
