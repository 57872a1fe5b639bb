"""The encoder on ONNX Runtime, exported on first use and kept in the cache folder."""

from __future__ import annotations

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import torch
from filelock import FileLock
from torch import Tensor

from timeloom.core.files.paths import cache_folder
from timeloom.models.single_pass.encoder import Encoder
from timeloom.models.system import Progress
from timeloom.models.windows import Window

# The runtime reports to its maker as soon as it is imported, before any call could stop it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

_KEPT_ENGINES = 4  # each is as large as the backbone


class OnnxEngine:
    def __init__(self, key: str, build: Callable[[], Encoder], progress: Progress | None) -> None:
        name = hashlib.sha256(f"{key} {onnxruntime.__version__}".encode()).hexdigest()[:16]
        path = cache_folder() / "engines" / f"{name}.onnx"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("lock")):
            if not path.exists():
                encoder = build()
                if progress:
                    progress("Tuning the model for this machine (once)", None)
                _export(encoder, path)
                del encoder
            path.touch()
            engines = sorted(path.parent.glob("*.onnx"), key=lambda file: -file.stat().st_mtime)
            for stale in engines[_KEPT_ENGINES:]:
                stale.unlink()
            self._session = _open(path)

    def encode(self, windows: Iterable[Window]) -> Iterator[tuple[Tensor, Tensor]]:
        for window in windows:
            features, attention = self._session.run(None, {"tokens": window.tokens[None]})
            yield torch.from_numpy(features[0]), torch.from_numpy(attention[0])


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.log_severity_level = 3
    # Threads that spin between windows would take the cores from the heads.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception:
        path.unlink()  # so that the next run builds it again
        raise


def _export(encoder: Encoder, path: Path) -> None:
    partial = path.with_suffix(".part")
    try:
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            torch.onnx.export(
                encoder,
                (torch.zeros(1, 8, dtype=torch.long),),
                partial,
                input_names=["tokens"],
                dynamic_axes={"tokens": {1: "length"}},
                opset_version=20,
                dynamo=False,
            )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
