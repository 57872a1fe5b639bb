"""The shape of a single-pass model. A recipe sets it and a bundle stores it."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

TENSES = ("NONE", "PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART")
ASPECTS = ("NONE", "PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE")
POLARITIES = ("POS", "NEG")
MODALS = ("NONE", "would", "could", "may", "might", "can", "should", "must", "other")


class Calibration(BaseModel):
    """Temperatures and shifts of logits, fitted on held-out documents."""

    pairs: float = 1.0
    starts: float = 1.0
    tree: float = 1.0
    vague: float = 0.0
    dates: float = 1.0
    dated: float = 0.0  # added to the log odds of a chosen date


class ModelConfig(BaseModel):
    model_config = ConfigDict(extra="ignore")

    backbone: str
    layers: int = Field(gt=0)
    frozen_layers: int = Field(ge=0)
    rank: int = Field(16, gt=0)
    window: int = Field(320, ge=32, le=510)
    width: int = Field(192, ge=8)
    members: int = Field(3, gt=0)
    dropout: float = Field(0.3, ge=0, lt=1)
    labels: Literal["news", "clinical"] = "news"
    event_types: tuple[str, ...] = Field(min_length=1)
    sentence_reach: int = Field(1, ge=0)
    mention_threshold: float = Field(0.5, gt=0, lt=1)  # the probability that puts a word in one
    vague_offset: float = Field(0.0, ge=-10, le=10)  # added to VAGUE's logit after calibration
    attributes: tuple[str, ...] = ()
    dct_pairs: bool = True
    parser: bool = True
    start_order: bool = True
    dating_members: int = Field(0, ge=0)  # 0 in a bundle with no dating head
    calibration: Calibration = Calibration()

    def classes(self) -> dict[str, tuple[str, ...]]:
        """What is predicted of each event, by the name of the ``Mention`` field."""
        known = {"tense": TENSES, "aspect": ASPECTS, "polarity": POLARITIES, "modality": MODALS}
        return {"type": self.event_types} | {
            name: values for name, values in known.items() if name in self.attributes
        }
