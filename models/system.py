"""The scoring interface, and the architectures behind it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Protocol

from timeloom.core.bundle import Bundle
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.scores import Scores

# What is being done, and the share of it that is done if that is known.
Progress = Callable[[str, float | None], None]

# Each is a package with ``system.load(bundle, progress)`` and ``training.train(recipe, run)``.
_PACKAGES = {"single-pass": "single_pass", "han": "han", "ross": "ross"}


class System(Protocol):
    def score(self, documents: Sequence[Document], keep_mentions: bool) -> list[Scores]:
        """With ``keep_mentions``, score the documents' own mentions, every one a tree node."""


def architecture_module(architecture: object, part: str) -> ModuleType:
    if not isinstance(architecture, str) or architecture not in _PACKAGES:
        raise TimeloomError(
            f"Unknown architecture {architecture!r}; use one of {', '.join(_PACKAGES)}."
        )
    return importlib.import_module(f"timeloom.models.{_PACKAGES[architecture]}.{part}")


def load_system(bundle: Bundle, progress: Progress | None = None) -> System:
    module = architecture_module(bundle.config.get("architecture"), "system")
    system: System = module.load(bundle, progress)
    return system
