"""Store and load the merging head: two small pair networks and a table of words."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from timeloom.core.arrays import Floats
from timeloom.core.chronology.words import Vectors, WordTable
from timeloom.core.errors import TimeloomError
from timeloom.core.files.replacing import write_output

FORMAT = "timeloom-merging/4"
SHIPPED = Path(__file__).parents[2] / "models" / "trained" / "merging"
SETTINGS = "head.json"
_WEIGHTS, _WORDS = "model.safetensors", "words.safetensors"
_STAGES = ("first", "second")


@dataclass(frozen=True, eq=False)
class PairNetwork:
    """One hidden layer of rectified units over the features of a pair."""

    hidden: Vectors  # (feature, unit)
    hidden_bias: Vectors
    output: Vectors  # (unit,)
    output_bias: Vectors

    def logits(self, features: Vectors) -> Floats:
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(units @ self.output + self.output_bias, dtype=np.float64)


@dataclass(frozen=True, eq=False)
class MergingHead:
    """The first network judges a pair alone, and the second beside each one's likely partners.

    Clusters merge while the mean probability of their pairs is ``threshold`` or more.
    """

    words: WordTable
    first: PairNetwork
    second: PairNetwork
    threshold: float

    def save(self, folder: Path) -> None:
        stems = np.frombuffer("\n".join(self.words.stems).encode(), dtype=np.uint8)
        words = {"stems": stems, "vectors": self.words.vectors}
        weights = {
            f"{stage}.{name}": np.ascontiguousarray(array)
            for stage in _STAGES
            for name, array in vars(getattr(self, stage)).items()
        }
        write_output(folder / _WORDS, safetensors.numpy.save(words))
        write_output(folder / _WEIGHTS, safetensors.numpy.save(weights))
        settings = {"format": FORMAT, "threshold": self.threshold}
        write_output(folder / SETTINGS, json.dumps(settings, indent=1) + "\n")


def load_head(folder: str | os.PathLike[str] | None = None) -> MergingHead:
    """Open a head that ``timeloom train merging`` wrote, or else the shipped one."""
    return _shipped() if folder is None else _read(Path(folder))


@cache
def _shipped() -> MergingHead:
    return _read(SHIPPED)


def _read(folder: Path) -> MergingHead:
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        if settings["format"] != FORMAT:
            raise ValueError(f"its format is {settings['format']!r}, not {FORMAT}")
        words = safetensors.numpy.load_file(folder / _WORDS)
        weights = safetensors.numpy.load_file(folder / _WEIGHTS)
        first, second = (
            PairNetwork(*(weights[f"{stage}.{item.name}"] for item in fields(PairNetwork)))
            for stage in _STAGES
        )
        return MergingHead(
            WordTable(words["stems"].tobytes().decode().split("\n"), words["vectors"]),
            first,
            second,
            float(settings["threshold"]),
        )
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise TimeloomError(f"Cannot read the merging head in {folder}: {error}.") from None
