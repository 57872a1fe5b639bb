"""The training sections of a single-pass recipe."""

from __future__ import annotations

from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from timeloom.models.single_pass.graph import STYLES


class Task(StrEnum):
    """What a corpus teaches."""

    MENTIONS = "mentions"  # spans, and the attributes of events
    EVENTS = "events"  # the head words of events, beside those that the base bundle finds
    RELATIONS = "relations"  # pair labels, in the model's own scheme
    HINTS = "hints"  # links from another scheme: which order, but not whether it is VAGUE
    STARTS = "starts"  # MATRES's order of start points
    TREE = "tree"
    MAIN = "main"  # the tree's events are the main ones, and all others are not
    DATES = "dates"  # of events, and from them the references of times
    REFERENCES = "references"  # from the values of times alone


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TrainingCorpus(_Strict):
    corpus: str
    tasks: tuple[Task, ...]
    validation: tuple[Task, ...] = ()  # which tasks its dev split scores
    repeat: int = Field(1, gt=0)  # times that each of its documents is seen in an epoch
    limit: int | None = Field(None, gt=0)  # documents
    # Annotators differ in where they hang an event. The parser is told whose tree it is learning,
    # and predicts in style 0.
    style: int = Field(0, ge=0, lt=STYLES)
    stages: tuple[str, ...] | None = None  # all, unless named


class Stage(_Strict):
    """With no adapter rate the encoder is frozen, and is run once for all of the stage's epochs."""

    name: str = Field(pattern=r"^\w+$")
    epochs: int = Field(gt=0)
    head_rate: float = Field(0, ge=0)
    dating_rate: float | None = Field(None, ge=0)  # by default, the other heads' rate
    adapter_rate: float = Field(0, ge=0)


class Weights(_Strict):
    mentions: float = 1.0  # Han et al. 2020's c
    inside: float = 1.0  # their w: a word in a mention against one outside
    attributes: float = 0.5
    relations: float = 1.0
    hints: float = 0.5
    starts: float = 0.5
    tree: float = 1.0
    dates: float = 1.0
    smoothing: float = Field(default=0.05, ge=0, lt=1)


class Plan(BaseModel):
    data: tuple[TrainingCorpus, ...] = Field(min_length=1)
    stages: tuple[Stage, ...] = Field(min_length=1)
    weights: Weights = Weights()
    averaging: float = Field(0.995, ge=0, lt=1)
