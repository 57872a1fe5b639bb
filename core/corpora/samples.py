"""List the sample documents: fiction written for this project, model-labelled."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from timeloom.core.document import Document

FICTION_NOTE = "The samples are fiction: their places, organisations and people are invented."

FOLDER = Path(__file__).parents[2] / "sample_docs"
_Model = Literal["news", "clinical"]
_ENTRIES: tuple[tuple[str, str, _Model], ...] = (
    ("dam-burst", "News: a dam bursts", "news"),
    ("ferry-strike", "News: a ferry strike ends", "news"),
    ("museum-theft", "News: a stolen painting turns up", "news"),
    ("checkout-outage", "Incident report: a checkout outage", "news"),
    ("siege-of-varn", "History: the siege of Varn", "news"),
    ("astronomer", "Biography: a comet hunter", "news"),
    ("pneumonia", "Clinical: pneumonia with an effusion", "clinical"),
    ("appendicitis", "Clinical: appendicitis, with no dates", "clinical"),
    ("lymphoma", "Clinical: lymphoma over three years", "clinical"),
)


@dataclass(frozen=True)
class Sample:
    """``model`` names the bundle that suits the text, and whose labels the annotation uses."""

    name: str
    title: str
    model: _Model
    document: Document


@cache
def samples() -> tuple[Sample, ...]:
    """Every sample. The first is the one that a new user sees."""
    return tuple(Sample(name, title, model, _read(name)) for name, title, model in _ENTRIES)


def _read(name: str) -> Document:
    path = FOLDER / "annotation" / f"{name}.json"
    return Document.from_dict(json.loads(path.read_text(encoding="utf-8")))
