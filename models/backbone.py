"""Finding, fetching and loading a pretrained encoder."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from timeloom.core.errors import TimeloomError
from timeloom.models.system import Progress

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# While it loads a model, transformers changes torch's defaults for every thread.
_LOADING = threading.Lock()
_REMEDY = (
    f"To work from a local copy, put the model's {', '.join(_FILES)} in a folder and set "
    "TIMELOOM_BACKBONE to that folder."
)


def pick_device() -> torch.device:
    """CUDA or MPS when present, unless TIMELOOM_DEVICE names another."""
    if wanted := os.environ.get("TIMELOOM_DEVICE"):
        try:
            return torch.empty(0, device=wanted).device
        except (RuntimeError, AssertionError) as error:
            raise TimeloomError(f"TIMELOOM_DEVICE={wanted!r} cannot be used: {error}") from None
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def backbone_folder(name: str, progress: Progress | None = None) -> Path:
    """The folder of a backbone. The network is used only if there is no copy on this machine."""
    if Path(name).is_absolute():
        return _checked(Path(name))
    if local := os.environ.get("TIMELOOM_BACKBONE"):
        named = Path(local, name.rpartition("/")[2])
        return _checked(named if named.is_dir() else Path(local))

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    bar = _download_bar(f"Downloading {name} (once)", progress) if progress else None
    try:
        paths = [hf_hub_download(name, file, tqdm_class=bar) for file in _FILES]
    except Exception as error:  # the hub's client raises many unrelated types
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise TimeloomError(f"Cannot download {name}: {cause} {_REMEDY}") from error
    return Path(paths[0]).parent


def load_tokenizer(name: str, progress: Progress | None = None) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(backbone_folder(name, progress) / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is just text
    return tokenizer


def load_backbone(name: str, layers: int | None = None, progress: Progress | None = None) -> Any:
    """A frozen BERT or RoBERTa model on the CPU, cut to its first ``layers``."""
    folder = backbone_folder(name, progress)
    if progress:
        progress("Loading the model", None)
    from transformers import AutoModel
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    depth = {"num_hidden_layers": layers} if layers else {}
    try:
        with _LOADING:
            model, report = AutoModel.from_pretrained(
                folder, add_pooling_layer=False, output_loading_info=True, **depth
            )
    except Exception as error:  # as above
        raise TimeloomError(f"Cannot load the backbone in {folder}: {error}") from error
    if report["missing_keys"]:
        raise TimeloomError(f"The model in {folder} is not {name}: it lacks some of its layers.")
    return model.requires_grad_(False).eval()


def _checked(folder: Path) -> Path:
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise TimeloomError(f"The backbone folder {folder} has no {missing[0]}. {_REMEDY}")
    return folder


def _download_bar(message: str, progress: Progress) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, **options: Any) -> None:
            super().__init__(disable=True)
            self.size, self.done = options.get("total") or 0, options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.done += n or 0
            if self.size > 10_000_000:
                progress(message, min(self.done / self.size, 1.0))

    return Bar
