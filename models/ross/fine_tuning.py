"""Fine-tune BERT-FT, in full or within a budget that a CPU can meet."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import safetensors.torch
import torch
from pydantic import BaseModel, ConfigDict, Field
from rich.progress import track
from torch import Tensor

from timeloom.core.document import Document
from timeloom.core.files.atomic import write_atomically
from timeloom.core.relations.algebra import TREE
from timeloom.models.backbone import pick_device
from timeloom.models.ross.config import RossConfig
from timeloom.models.ross.cross_encoder import CrossEncoder
from timeloom.models.ross.example import UNKNOWN, RankingExample, pose
from timeloom.models.ross.pseudo_sentences import Pair, pseudo_sentences
from timeloom.models.training.loop import Schedule, console, fit
from timeloom.models.training.run import TrainingRun

_WARM_UP_RATE = 1e-2
_CENTRING_PAIRS = 64


class Budget(BaseModel):
    """The defaults are the paper's training: every child, against all of its candidates."""

    model_config = ConfigDict(extra="forbid")

    batch: int = Field(default=4, gt=0)  # children a step
    children: int | None = Field(default=None, gt=0)  # train on a random sample of this many
    negatives: int | None = Field(default=None, gt=0)  # wrong parents drawn for each, once
    warm_up: int = Field(default=0, ge=0)  # epochs on the linguistic features alone
    bfloat16: bool = False  # twice as quick on a CPU that has it, and much slower on others


@dataclass(frozen=True, eq=False)
class Child:
    """An event with the candidate parents that it is trained against."""

    pairs: list[Pair]  # [slot]
    features: Tensor  # [slot, feature]
    allowed: Tensor  # [slot, label]
    weights: Tensor  # [slot]: how many of the candidates each stands for
    parent: int  # the right slot
    label: int


def fine_tune(
    config: RossConfig,
    documents: Sequence[Document],
    dev: Sequence[Document],
    validate: Callable[[CrossEncoder], Mapping[str, float]],
    schedule: Schedule,
    budget: Budget,
    run: TrainingRun,
) -> CrossEncoder:
    """Train, and keep the epoch that is best by the first of ``validate``'s figures on ``dev``."""
    encoder = CrossEncoder(config).to(pick_device()).eval()
    examples = [pose(document, document.sentences) for document in documents]

    def feature_loss(example: RankingExample) -> Tensor:
        return example.loss(encoder.ranking(example.features, 0.0))

    if budget.warm_up:
        warm_up = Schedule(budget.warm_up, {"ranking.": _WARM_UP_RATE}, stage="features")
        fit(encoder, examples, feature_loss, warm_up, run)
    torch.manual_seed(run.seed)  # a resumed run draws the same parents
    with torch.no_grad():
        children = [c for example in examples for c in _children(example, encoder, budget)]
        random.Random(run.seed).shuffle(children)
        children = children[: budget.children]
        pairs = [pair for child in children for pair in child.pairs]
        if pairs:
            encoder.centre = encoder.encode(pairs[:_CENTRING_PAIRS]).mean(0)
    batches = [children[n : n + budget.batch] for n in range(0, len(children), budget.batch)]
    best = run.work / "best.safetensors"

    def keep_if_best() -> Mapping[str, float]:
        figures = validate(encoder)
        if figures:
            _keep_if_best(best, encoder, next(iter(figures.values())))
        return figures

    with encoder.in_bfloat16() if budget.bfloat16 else nullcontext():
        if config.rank:
            pairs += [p for item in dev for p in encoder.candidates(pose(item, item.sentences))]
            for batch in track(encoder.batches(pairs), "frozen layers", console=console):
                encoder.remember(batch, persist=run.corpus is None)
        schedule = replace(schedule, stage="fine-tuning")
        fit(encoder, batches, lambda batch: _loss(encoder, batch), schedule, run, keep_if_best)
    if best.exists():
        encoder.load_state_dict(safetensors.torch.load(best.read_bytes()), strict=False)
    return encoder


def draw_parents(proposal: Tensor, parent: int, negatives: int | None) -> tuple[Tensor, Tensor]:
    """Draw the slots to encode, with weights under which their sum estimates that of all slots.

    This is sampled softmax. Without the weights, a parent would be
    punished for being drawn often, and the likely parents are drawn most.
    """
    weights = torch.ones(len(proposal))
    if negatives is not None and negatives < len(proposal) - 1:
        wrong = proposal.index_fill(0, torch.tensor(parent), 0)
        draws = torch.multinomial(wrong, negatives, replacement=True)
        weights = draws.bincount(minlength=len(weights)) * wrong.sum() / (negatives * wrong)
        weights[parent] = 1
    slots = weights.nonzero()[:, 0]
    return slots, weights[slots]


def _children(example: RankingExample, encoder: CrossEncoder, budget: Budget) -> list[Child]:
    texts = pseudo_sentences(example, encoder.config.context)
    likely = example.masked(encoder.ranking(example.features, 0.0)).softmax(1).cpu()
    found = []
    for row, gold in enumerate(example.gold.tolist()):
        if gold == UNKNOWN:
            continue
        place = int(example.children[row])
        parent, label = divmod(gold, len(TREE.labels))
        by_parent = likely[row].view(-1, len(TREE.labels)).sum(1)[: len(example.candidates[place])]
        # The floor bounds the weight of a parent that the features think impossible.
        slots, weights = draw_parents(by_parent + 0.02, parent, budget.negatives)
        pairs = [(texts[other], texts[place]) for other in example.parents[row, slots].tolist()]
        features, allowed = example.features[row, slots], example.allowed[row, slots]
        found.append(Child(pairs, features, allowed, weights, slots.tolist().index(parent), label))
    return found


def _loss(encoder: CrossEncoder, batch: Sequence[Child]) -> Tensor:
    pairs = [pair for child in batch for pair in child.pairs]
    logits = encoder.rank(pairs, torch.cat([child.features for child in batch])).cpu()
    losses = []
    for child, table in zip(batch, torch.split(logits, [len(c.pairs) for c in batch]), strict=True):
        weighted = (table + child.weights.log()[:, None]).masked_fill(~child.allowed, -torch.inf)
        losses.append(weighted.flatten().logsumexp(0) - table[child.parent, child.label])
    return torch.stack(losses).mean()


def _keep_if_best(path: Path, encoder: CrossEncoder, score: float) -> None:
    """Save the weights with their score, which a resumed run then has to match."""
    if not path.exists() or score >= safetensors.torch.load(path.read_bytes())["score"].item():
        kept = {name: weight.detach().cpu() for name, weight in encoder.trained_weights().items()}
        kept["score"] = torch.tensor(score, dtype=torch.double)
        write_atomically(path, safetensors.torch.save(kept))
