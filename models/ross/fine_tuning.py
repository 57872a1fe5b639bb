"""Fine-tune BERT-FT, in full or within a budget that a CPU can meet."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

import torch
from pydantic import BaseModel, ConfigDict, Field
from torch import Tensor

from timeloom.core.document import Document
from timeloom.core.relations.algebra import TREE
from timeloom.models.backbone import pick_device
from timeloom.models.ross.config import RossConfig
from timeloom.models.ross.cross_encoder import CrossEncoder, Pair, pseudo_sentences
from timeloom.models.ross.example import UNKNOWN, RankingExample, pose
from timeloom.models.training.loop import Schedule, fit
from timeloom.models.training.run import TrainingRun

_WARM_UP_RATE = 1e-2
_CENTRING_PAIRS = 24


class Budget(BaseModel):
    """The defaults are the paper's training: every child, against all of its candidates."""

    model_config = ConfigDict(extra="forbid")

    batch: int = Field(default=4, gt=0)  # children a step
    children: int | None = Field(default=None, gt=0)  # train on a random sample of this many
    negatives: int | None = Field(default=None, gt=0)  # draw this many wrong parents for each
    warm_up: int = Field(default=0, ge=0)  # epochs on the linguistic features alone
    bfloat16: bool = False  # twice as quick on a CPU that has it, and much slower on others


@dataclass(frozen=True, eq=False)
class Child:
    pairs: list[Pair]  # [slot]
    features: Tensor  # [slot, feature]
    allowed: Tensor  # [slot, label]
    parent: int  # the right slot
    label: int
    proposal: Tensor  # [slot]: how often each wrong parent is drawn


def fine_tune(
    config: RossConfig,
    documents: Sequence[Document],
    schedule: Schedule,
    budget: Budget,
    run: TrainingRun,
) -> CrossEncoder:
    encoder = CrossEncoder(config).to(pick_device()).eval()
    examples = [pose(document, document.sentences) for document in documents]

    def feature_loss(example: RankingExample) -> Tensor:
        return example.loss(encoder.ranking(example.features, 0.0))

    if budget.warm_up:
        warm_up = Schedule(budget.warm_up, {"ranking.": _WARM_UP_RATE}, stage="features")
        fit(encoder, examples, feature_loss, warm_up, run)
    with torch.no_grad():
        children = [child for example in examples for child in _children(example, encoder)]
        random.Random(run.seed).shuffle(children)
        children = children[: budget.children]
        if sample := [child.pairs[child.parent] for child in children[:_CENTRING_PAIRS]]:
            encoder.centre = encoder.encode(sample).mean(0)
    batches = [children[n : n + budget.batch] for n in range(0, len(children), budget.batch)]

    def loss(batch: list[Child]) -> Tensor:
        return batch_loss(encoder, batch, budget.negatives)

    with encoder.in_bfloat16() if budget.bfloat16 else nullcontext():
        fit(encoder, batches, loss, replace(schedule, stage="fine-tuning"), run)
    return encoder


def batch_loss(encoder: CrossEncoder, batch: Sequence[Child], negatives: int | None) -> Tensor:
    drawn = [(child, *draw_parents(child, negatives)) for child in batch]
    logits = encoder.rank(
        [child.pairs[slot] for child, slots, _ in drawn for slot in slots.tolist()],
        torch.cat([child.features[slots] for child, slots, _ in drawn]),
    ).cpu()
    losses = []
    tables = torch.split(logits, [len(slots) for _, slots, _ in drawn])
    for (child, slots, weights), table in zip(drawn, tables, strict=True):
        weighted = (table + weights.log()[:, None]).masked_fill(~child.allowed[slots], -torch.inf)
        losses.append(
            weighted.flatten().logsumexp(0) - table[slots == child.parent][0, child.label]
        )
    return torch.stack(losses).mean()


def draw_parents(child: Child, negatives: int | None) -> tuple[Tensor, Tensor]:
    """The slots to encode, with weights under which their sum estimates the sum over all slots.

    This is sampled softmax. Without the weights, a parent would be
    punished for being drawn often, and the likely parents are drawn most.
    """
    weights = torch.ones(len(child.pairs))
    if negatives is not None and negatives < len(child.pairs) - 1:
        draws = torch.multinomial(child.proposal, negatives, replacement=True)
        weights = draws.bincount(minlength=len(weights)) / (negatives * child.proposal)
        weights[child.parent] = 1
    slots = weights.nonzero()[:, 0]
    return slots, weights[slots]


def _children(example: RankingExample, encoder: CrossEncoder) -> list[Child]:
    texts = pseudo_sentences(example)
    likely = example.masked(encoder.ranking(example.features, 0.0)).softmax(1).cpu()
    found = []
    for row, gold in enumerate(example.gold.tolist()):
        if gold == UNKNOWN:
            continue
        place = int(example.children[row])
        parent, label = divmod(gold, len(TREE.labels))
        parents = example.parents[row, : len(example.candidates[place])].tolist()
        # The floor bounds the weight of a parent that the features think impossible.
        proposal = likely[row].view(-1, len(TREE.labels)).sum(1)[: len(parents)] + 0.005
        proposal[parent] = 0
        pairs = [(texts[other], texts[place]) for other in parents]
        features, allowed = example.features[row], example.allowed[row]
        found.append(Child(pairs, features, allowed, parent, label, proposal / proposal.sum()))
    return found
