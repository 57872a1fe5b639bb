"""Find, fetch, check and load a pretrained encoder."""

from __future__ import annotations

import hashlib
import logging
import os
import threading
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from timeloom.core.bundle import Bundle
from timeloom.core.errors import TimeloomError
from timeloom.models.system import Progress


class _Pin(NamedTuple):
    revision: str
    digest: str  # as ``backbone_digest`` gives it


_PINS = {
    "FacebookAI/roberta-base": _Pin("e2da8e2f811d1448a5b465c236feacd80ffbac7b", "744bd4b4bb26324c"),
    "FacebookAI/roberta-large": _Pin(
        "722cf37b1afa9454edce342e7895e588b6ff1d59", "539230ac3eb4ac2e"
    ),
    "google-bert/bert-base-uncased": _Pin(
        "86b5e0934494bd15c9632b12f734a8a67f723594", "d7d19b4cb78f75f6"
    ),
}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# While it loads a model, transformers changes torch's defaults for every thread.
_LOADING = threading.Lock()
_REMEDY = (
    f"To work from a local copy, put the model's {', '.join(_FILES)} in a folder and set "
    "TIMELOOM_BACKBONE to that folder."
)


def pick_device() -> torch.device:
    """Choose CUDA if it works, and else the CPU, unless TIMELOOM_DEVICE names a device."""
    if wanted := os.environ.get("TIMELOOM_DEVICE"):
        try:
            return torch.empty(0, device=wanted).device
        except (RuntimeError, AssertionError) as error:
            raise TimeloomError(f"TIMELOOM_DEVICE={wanted!r} cannot be used: {error}") from None
    if torch.cuda.is_available():
        try:
            # A GPU that this build of torch has no kernels for fails only when it computes.
            probe = torch.ones(2, 2, device="cuda")
            (probe @ probe).cpu()
            return torch.device("cuda")
        except (RuntimeError, AssertionError) as error:
            logging.getLogger("timeloom").warning(
                "Running on the CPU, as the GPU failed: %s", error
            )
    return torch.device("cpu")


def backbone_folder(name: str, progress: Progress | None = None) -> Path:
    """The folder of a backbone. The network is used only if there is no copy on this machine."""
    if Path(name).is_absolute():
        return _checked(Path(name))
    if local := os.environ.get("TIMELOOM_BACKBONE"):
        named = Path(local, name.rpartition("/")[2])
        return _checked(named if named.is_dir() else Path(local))

    from huggingface_hub.constants import HF_HUB_CACHE

    revision = _PINS[name].revision if name in _PINS else None
    # A pinned copy has a known place, which spares every start the import of the hub's client.
    pinned = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", str(revision))
    if all((pinned / file).is_file() for file in _FILES):
        return pinned

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    bar = _download_bar(f"Downloading {name} (once)", progress) if progress else None
    try:
        paths = [hf_hub_download(name, file, revision=revision, tqdm_class=bar) for file in _FILES]
    except Exception as error:  # the hub's client raises many unrelated types
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise TimeloomError(f"Cannot download {name}: {cause} {_REMEDY}") from error
    return Path(paths[0]).parent


def backbone_digest(name: str, progress: Progress | None = None) -> str:
    """Identify a backbone by some of its word vectors, which a copy saved again keeps."""
    path = backbone_folder(name, progress) / "model.safetensors"
    try:
        with safe_open(path, "pt") as weights:
            key = min(k for k in weights.keys() if k.endswith("word_embeddings.weight"))  # noqa: SIM118
            rows = weights.get_slice(key)[:32]
    except (OSError, ValueError, SafetensorError) as error:
        raise TimeloomError(f"{path} is not the weights of a BERT or RoBERTa: {error}") from None
    return hashlib.sha256(rows.half().numpy().tobytes()).hexdigest()[:16]


def check_backbone(bundle: Bundle, progress: Progress | None = None) -> None:
    """Refuse another backbone than the bundle was trained on, which would give nonsense."""
    name = bundle.config.get("backbone", "none")
    wanted = bundle.config.get("backbone_digest") or (name in _PINS and _PINS[name].digest)
    if wanted and backbone_digest(name, progress) != wanted:
        raise TimeloomError(
            f"{bundle.name} was trained on {name}, and {backbone_folder(name)} holds another "
            f"model. Unset TIMELOOM_BACKBONE, or give it a subfolder {name.rpartition('/')[2]}."
        )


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
    from transformers.utils import logging as output

    output.set_verbosity_error()
    output.disable_progress_bar()
    depth = {"num_hidden_layers": layers} if layers else {}
    try:
        with _LOADING:
            model, report = AutoModel.from_pretrained(
                folder,
                add_pooling_layer=False,
                output_loading_info=True,
                use_kernels=False,
                **depth,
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

    furthest = 0.0

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, **options: Any) -> None:
            super().__init__(disable=True)
            self.size, self.done = options.get("total") or 0, options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest  # the hub's client may run two bars for one file
            self.done += n or 0
            if self.size > 10_000_000:
                furthest = max(furthest, min(self.done / self.size, 1.0))
                progress(message, furthest)

    return Bar
