"""Run the encoder on torch, or in eight bits on ONNX Runtime where that is installed."""

from __future__ import annotations

import importlib.util
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from timeloom.core.errors import TimeloomError
from timeloom.models.backbone import backbone_folder, load_backbone, load_tokenizer
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.encoder import Encoder
from timeloom.models.system import Progress
from timeloom.models.windows import Window, lay_out

Encoded = tuple[Tensor, Tensor]  # features [token, width] and attention [map, token, token]
_BATCH, _SORTED_TOGETHER = 8, 32


class Engine(Protocol):
    def encode(self, windows: Iterable[Window]) -> Iterator[Encoded]:
        """One result for each window, in order."""


class TorchEngine:
    """An accelerator takes batches of like length in half precision. A CPU gains nothing from
    either, and one window at a time keeps a result independent of its neighbours."""

    def __init__(self, encoder: Encoder, device: torch.device, batch: int | None = None) -> None:
        precision = torch.float if device.type == "cpu" else torch.half
        self._encoder, self._device = encoder.to(device, precision), device
        self._batch = batch or (1 if device.type == "cpu" else _BATCH)

    def encode(self, windows: Iterable[Window]) -> Iterator[Encoded]:
        stream = iter(windows)
        while group := list(islice(stream, _SORTED_TOGETHER if self._batch > 1 else 1)):
            by_length = sorted(group, key=lambda window: len(window.tokens))
            results: dict[Window, Encoded] = {}
            for start in range(0, len(group), self._batch):
                batch = by_length[start : start + self._batch]
                results.update(zip(batch, self._run(batch), strict=True))
            yield from (results.pop(window) for window in group)

    def _run(self, batch: list[Window]) -> list[Encoded]:
        rows = [torch.from_numpy(window.tokens) for window in batch]
        tokens = pad_sequence(rows, batch_first=True, padding_value=-1).to(self._device)
        features, attention = self._encoder(tokens.clamp(0), tokens < 0 if len(rows) > 1 else None)
        return list(zip(features, attention, strict=True))


def open_engine(
    config: ModelConfig,
    adapter: Mapping[str, Tensor],
    fingerprint: str,
    device: torch.device,
    progress: Progress | None,
) -> Engine:
    def build() -> Encoder:
        backbone = load_backbone(config.backbone, config.layers, progress)
        encoder = Encoder(backbone, config.frozen_layers)
        try:
            encoder.merge_adapter(adapter)
        except (RuntimeError, AttributeError, KeyError):
            raise TimeloomError(
                f"The backbone in {backbone_folder(config.backbone)} does not fit this bundle, "
                f"which was trained on {config.backbone}."
            ) from None
        return encoder.eval()

    def write(path: Path, weights: str) -> None:
        from timeloom.models.single_pass.onnx_graph import write_graph

        encoder = build()
        if progress:
            progress("Tuning the model for this machine (once)", None)
        write_graph(encoder, sample_windows(config), path, weights)

    wanted = os.environ.get("TIMELOOM_ENGINE") != "torch" and device.type == "cpu"
    if wanted and all(importlib.util.find_spec(name) for name in ("onnx", "onnxruntime")):
        try:
            from timeloom.models.single_pass.onnx_engine import cached_engine

            weights = (backbone_folder(config.backbone) / "model.safetensors").resolve()
            return cached_engine(f"{fingerprint} {weights} {weights.stat().st_size}", write)
        except TimeloomError:
            raise
        except Exception as error:  # whatever went wrong, torch can do the work
            logging.getLogger("timeloom").warning("Running on torch, as ONNX failed: %s", error)
    return TorchEngine(build(), device)


def sample_windows(config: ModelConfig) -> list[Window]:
    """Lay out the sample texts, on which quantisation measures the encoder's activations."""
    from timeloom.core.corpora.samples import samples

    tokenizer = load_tokenizer(config.backbone)
    return [lay_out(item.document, tokenizer, config.window).windows[0] for item in samples()]
