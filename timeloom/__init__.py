"""Timeloom: English text in; its events, dates, timeline and temporal dependency tree out.

The names in ``__all__`` are the public interface. Every submodule is private.
"""

from pathlib import Path as _Path

# In a checkout, core/, models/ and pages/ lie beside this folder. A wheel has them inside it.
if not (_Path(__file__).parent / "core").is_dir():
    __path__.append(str(_Path(__file__).parent.parent))

from timeloom._pipeline import Pipeline, load
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError

__version__ = "0.1.0"
__all__ = ["Document", "Pipeline", "TimeloomError", "load"]
