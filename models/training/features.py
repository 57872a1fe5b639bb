"""A disk cache for the output of frozen layers, which never changes between epochs or runs."""

from __future__ import annotations

import hashlib
from collections.abc import Callable

import safetensors.torch
import torch
from torch import Tensor

from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.paths import cache_folder


def cached_features(key: str, compute: Callable[[], Tensor], *, persist: bool = True) -> Tensor:
    """``compute()`` in half precision on the CPU. ``key`` names the model, layer and input.

    Features give away their text, so a user's own documents are not persisted.
    """
    path = cache_folder() / "features" / hashlib.sha256(key.encode()).hexdigest()[:32]
    if path.exists():
        return safetensors.torch.load(path.read_bytes())["features"]
    with torch.no_grad():
        features = compute().half().cpu().contiguous()
    if persist:
        write_atomically(path, safetensors.torch.save({"features": features}))
    return features
