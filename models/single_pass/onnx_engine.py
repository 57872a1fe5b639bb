"""Run the encoder on ONNX Runtime, from a graph that is built on first use and then cached."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import torch
from filelock import FileLock
from torch import Tensor

from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import cache_folder
from timeloom.models.windows import Window

# The runtime reports to its maker as soon as it is imported, before any call could stop it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Writer = Callable[[Path, str], None]  # takes the graph's path, and the name of its weights' file

_GRAPH_VERSION = 2  # raised when the graph changes, so that cached ones are built again
_KEPT_ENGINES = 8  # each is about 140 MB
_RETRY_SECONDS = 24 * 60 * 60


class OnnxEngine:
    def __init__(self, graph: Path) -> None:
        onnxruntime.disable_telemetry_events()  # for older Windows builds
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        # Threads that spin between windows would take the cores from the heads.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, windows: Iterable[Window]) -> Iterator[tuple[Tensor, Tensor]]:
        for window in windows:
            features, attention = self._session.run(None, {"tokens": window.tokens})
            yield torch.from_numpy(features), torch.from_numpy(attention)


def cached_engine(key: str, write: Writer) -> OnnxEngine:
    """Open the engine that ``key`` names, building its graph if it is missing or damaged."""
    identity = f"{key} {_GRAPH_VERSION} {onnxruntime.__version__}"
    path = cache_folder() / "engines" / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.onnx"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("lock")):
        try:
            engine = OnnxEngine(path)
        except Exception:  # the runtime's errors share no other base
            engine = _build_engine(path, write)
        path.touch()
        engines = sorted(path.parent.glob("*.onnx"), key=lambda file: -file.stat().st_mtime)
        for stale in engines[_KEPT_ENGINES:]:
            _remove(stale)
    return engine


def _build_engine(path: Path, write: Writer) -> OnnxEngine:
    """Write and open a graph. A failure is noted, and stands for a day in place of another try."""
    note = path.with_suffix(".failed")
    if note.exists() and time.time() - note.stat().st_mtime < _RETRY_SECONDS:
        raise RuntimeError(f"{note.read_text(encoding='utf-8')} (Delete {note} to try again now.)")
    try:
        _remove(path)
        write(path, path.with_suffix(".weights").name)
        return OnnxEngine(path)
    except TimeloomError:  # the bundle or the backbone is at fault, whatever the engine
        raise
    except Exception as error:
        _remove(path)
        note.write_text(str(error) or type(error).__name__, encoding="utf-8")
        raise


def _remove(path: Path) -> None:
    with contextlib.suppress(PermissionError):  # Windows keeps a file that another process maps
        for suffix in (".weights", ".failed", ".onnx"):
            path.with_suffix(suffix).unlink(missing_ok=True)
