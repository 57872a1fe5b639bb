"""A trained model's folder. All but the weights is read here, so without torch."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from timeloom.core.constraints.pool import PairPool, TreePool
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.constraints.settings_file import read_settings
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.document import DCT, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.files.paths import home_folder
from timeloom.core.relations.algebra import LABEL_SETS, LabelSet

FORMAT = "timeloom-bundle/1"
CONFIG, WEIGHTS, SETTINGS, CARD = "config.json", "model.safetensors", "settings.json", "README.md"
_PRIORS, _POOL = "priors.json", "pool.safetensors"
_SHIPPED = Path(__file__).parent.parent / "models" / "trained"


@dataclass(frozen=True, eq=False)
class Bundle:
    folder: Path
    config: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def labels(self) -> LabelSet:
        """The labels of its pair scores."""
        return LABEL_SETS[self.config.get("labels", "news")]

    @property
    def event_types(self) -> tuple[str, ...]:
        return tuple(self.config.get("event_types", ()))

    @property
    def sentence_reach(self) -> int:
        """How many sentences apart the two mentions of a candidate pair may be."""
        return int(self.config.get("sentence_reach", 1))

    @property
    def notice(self) -> str | None:
        """What a user must be told wherever its results are shown."""
        return self.config.get("notice")

    def vocabulary(self, other_types: Iterable[str] = ()) -> Vocabulary:
        """Its labels, and the types that it predicts or has priors for."""
        counted = sorted({name for triplet in self.priors.counts for name in triplet[:2]})
        if not self.event_types and not counted:
            return Vocabulary(self.labels.labels)
        types = [*self.event_types, "TIME", DCT, *counted, *other_types]
        return Vocabulary(self.labels.labels, tuple(dict.fromkeys(filter(None, types))))

    def trained_on(self, document: Document) -> bool:
        return text_digest(document.text) in self.config.get("training_texts", ())

    @cached_property
    def fingerprint(self) -> str:
        """Changes with its config and weights, and with those of a bundle that it relies on."""
        digest = hashlib.sha256(json.dumps(self.config, sort_keys=True).encode())
        files = [self.folder / WEIGHTS]
        match self.config:
            case {"model": {"mentions_from": str(name)}}:
                other = available_bundles().get(name, Path(name))
                files += [other / CONFIG, other / WEIGHTS]
        for file in filter(Path.exists, files):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    @cached_property
    def settings(self) -> Settings:
        path = self.folder / SETTINGS
        return read_settings(path) if path.exists() else Settings()

    @cached_property
    def priors(self) -> Priors:
        return self._priors("pairs")

    @cached_property
    def tree_priors(self) -> Priors:
        return self._priors("tree")

    @cached_property
    def pool(self) -> PairPool | None:
        arrays = self._pool("pairs")
        return PairPool(**arrays) if arrays else None

    @cached_property
    def tree_pool(self) -> TreePool | None:
        arrays = self._pool("tree")
        return TreePool(**arrays) if arrays else None

    def _priors(self, task: str) -> Priors:
        path = self.folder / _PRIORS
        rows = _read_json(path).get(task, {}) if path.exists() else {}
        return Priors({tuple(key.split("\t")): count for key, count in rows.items()})

    def _pool(self, task: str) -> dict[str, Any]:
        if not (path := self.folder / _POOL).exists():
            return {}
        try:
            stored = safetensors.numpy.load_file(path)
        except (OSError, SafetensorError) as error:
            raise TimeloomError(f"{path} is damaged: {error}.") from None
        types = np.array(stored["types"].tobytes().decode().split("\n"))
        return {
            key.partition(".")[2]: types[array] if key.endswith("_types") else array.astype(float)
            for key, array in stored.items()
            if key.startswith(f"{task}.")
        }


def available_bundles() -> dict[str, Path]:
    """The shipped bundles, then the user's own, by name."""
    found: dict[str, Path] = {}
    for root in (_SHIPPED, home_folder() / "bundles"):
        for config in sorted(root.glob(f"*/{CONFIG}"), key=lambda p: (p.parent.name != "news", p)):
            found.setdefault(config.parent.name, config.parent)
    return found


def open_bundle(model: str | Path) -> Bundle:
    """A bundle by its name or its folder."""
    known = available_bundles()
    folder = known[model] if isinstance(model, str) and model in known else Path(model)
    if not (folder / CONFIG).is_file():
        raise TimeloomError(
            f"There is no model {str(model)!r}. Name one of {', '.join(known)}, "
            f"or a bundle's folder, which holds a {CONFIG}."
        )
    config = _read_json(folder / CONFIG)
    if config.get("format") != FORMAT:
        raise TimeloomError(
            f"{folder / CONFIG} has the format {config.get('format')!r}, and this version of "
            f"Timeloom reads {FORMAT}."
        )
    if str(config.get("labels", "news")) not in LABEL_SETS:
        raise TimeloomError(f"{folder / CONFIG} names an unknown label set, {config['labels']!r}.")
    return Bundle(folder.resolve(), config)


def text_digest(text: str) -> str:
    """Identifies a text whatever its spacing, without holding any of it."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def write_config(folder: Path, config: Mapping[str, Any]) -> Bundle:
    write_atomically(folder / CONFIG, json.dumps({"format": FORMAT, **config}, indent=1) + "\n")
    return open_bundle(folder)


def write_priors(folder: Path, pairs: Priors, tree: Priors) -> None:
    tables = {
        task: {"\t".join(key): count for key, count in sorted(priors.counts.items())}
        for task, priors in (("pairs", pairs), ("tree", tree))
    }
    write_atomically(folder / _PRIORS, json.dumps(tables, indent=1) + "\n")


def write_pool(folder: Path, pairs: PairPool | None, tree: TreePool | None) -> None:
    arrays = {
        f"{task}.{name}": array
        for task, pool in (("pairs", pairs), ("tree", tree))
        if pool
        for name, array in vars(pool).items()
        if isinstance(array, np.ndarray)
    }
    named = [array for key, array in arrays.items() if key.endswith("_types")]
    types = sorted({str(name) for array in named for name in array.flat})
    stored = {
        key: np.searchsorted(types, array).astype(np.uint8)
        if key.endswith("_types")
        else array.astype(np.float16)
        for key, array in arrays.items()
    }
    stored["types"] = np.frombuffer("\n".join(types).encode(), dtype=np.uint8)
    write_atomically(folder / _POOL, safetensors.numpy.save(stored))


def _read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise TimeloomError(f"Cannot read {path}: {error}.") from None
    if not isinstance(data, dict):
        raise TimeloomError(f"{path} must hold a JSON object.")
    return data
