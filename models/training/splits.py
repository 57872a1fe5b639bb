"""A recipe that trains on one corpus, and its documents."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from timeloom.core.corpora.corpus import Corpus
from timeloom.core.corpora.load import available_corpora, load_corpus
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.models.training.loop import Schedule, console
from timeloom.models.training.run import TrainingRun


class CorpusPlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = ""
    architecture: str
    description: str = ""
    notice: str | None = None
    corpus: str
    pool: tuple[str, ...] = ()  # corpora whose dev documents join the reference pool
    epochs: int = Field(10, gt=0)
    rate: float = Field(1e-3, gt=0)
    averaging: float = Field(0.0, ge=0, lt=1)

    def schedule(self) -> Schedule:
        return Schedule(self.epochs, {"": self.rate}, averaging=self.averaging)


@dataclass(frozen=True)
class Splits:
    train: Corpus
    dev: tuple[Document, ...]
    pool: tuple[Document, ...]  # further held-out documents, whose labels are not used


def load_splits(plan: CorpusPlan, run: TrainingRun) -> Splits:
    """The user's corpus replaces the recipe's and its pool. It need not have a dev split."""
    train = load_corpus(run.corpus or plan.corpus, "train")
    try:
        dev = load_corpus(run.corpus or plan.corpus, "dev").documents
    except TimeloomError:
        if not run.corpus:
            raise
        dev = ()
    others: list[Document] = []
    for name in () if run.corpus else plan.pool:
        if name in available_corpora():
            others += load_corpus(name, "dev").documents
        else:
            console.print(f"The corpus {name} is not here, so the reference pool will be smaller.")
    seen = {document.text for document in train.documents}
    return Splits(train, *(tuple(d for d in part if d.text not in seen) for part in (dev, others)))
