"""Timeloom: English text in; its events, dates, timeline and temporal dependency tree out.

The names in ``__all__`` are the public interface. Every submodule is private.
"""

import importlib as _importlib
import typing as _typing
from pathlib import Path as _Path

# In a checkout, core/, models/ and pages/ lie beside this folder. A wheel has them inside it.
if not (_Path(__file__).parent / "core").is_dir():
    __path__.append(str(_Path(__file__).parent.parent))

from timeloom._chronology import chronology
from timeloom._files import read, write
from timeloom._pipeline import Pipeline, load
from timeloom.core.constraints.settings import Constraint
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError

__version__ = "0.1.0"
__all__ = [
    "Constraint",
    "Document",
    "Pipeline",
    "TimeloomError",
    "chronology",
    "constrain",
    "evaluate",
    "load",
    "read",
    "write",
]

# These need NumPy or more, so each is imported when it is first asked for.
_ON_USE = {"constrain": "core.constraints.matrix", "evaluate": "_evaluation"}

if _typing.TYPE_CHECKING:
    from timeloom._evaluation import evaluate
    from timeloom.core.constraints.matrix import constrain
else:

    def __getattr__(name: str) -> object:
        if name not in _ON_USE:
            raise AttributeError(f"module 'timeloom' has no attribute {name!r}")
        return getattr(_importlib.import_module(f"timeloom.{_ON_USE[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
