"""The loss: Han et al. 2020's c * L_E + L_R, with the side tasks added."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from timeloom.core.relations.algebra import VAGUE, LabelSet
from timeloom.models.single_pass.date_targets import DateTargets
from timeloom.models.single_pass.examples import Example
from timeloom.models.single_pass.network import Logits
from timeloom.models.single_pass.plan import Weights
from timeloom.models.windows import Indices

# Sums are divided by what a typical story holds, so a label counts the same in any document.
_WORDS, _EVENTS, _PAIRS, _CHILDREN = 100, 50, 100, 20


def example_loss(output: Logits, example: Example, weights: Weights, labels: LabelSet) -> Tensor:
    inside = output.tags.new_tensor([1, weights.inside, weights.inside])
    total = weights.mentions * _summed(output.tags, example.tags, weight=inside) / _WORDS
    for name, logits in output.attributes.items():
        total += weights.attributes * _summed(logits, example.attributes[name]) / _EVENTS

    pairs = weights.relations * _summed(output.relations, example.relations, weights.smoothing)
    pairs += weights.starts * _summed(output.starts, example.starts, weights.smoothing)
    pairs += weights.hints * _hint_loss(output.relations, example, labels)
    total += pairs / (_PAIRS * len(output.relations))
    if output.tree is not None:
        total += (
            weights.tree * _summed(output.tree, example.parents) / (_CHILDREN * len(output.tree))
        )
    for logits, section in zip(output.dates, example.dates, strict=True):
        total += weights.dates * _date_loss(logits, section) / _EVENTS
    return total


def _date_loss(logits: Tensor, section: DateTargets) -> Tensor:
    """Minus the log of the right candidates' total, so that any mention of the date will do."""
    right = torch.from_numpy(section.right).to(logits.device)
    known = right.any(1)
    chances = logits[:, :, known].log_softmax(3).masked_fill(~right[known], float("-inf"))
    return -chances.logsumexp(3).sum(2).mean()


def _summed(
    logits: Tensor, gold: Indices, smoothing: float = 0.0, weight: Tensor | None = None
) -> Tensor:
    targets = torch.from_numpy(gold).to(logits.device).expand(logits.shape[:-1])
    return functional.cross_entropy(
        logits.flatten(0, -2), targets.flatten(), weight, reduction="sum", label_smoothing=smoothing
    )


def _hint_loss(logits: Tensor, example: Example, labels: LabelSet) -> Tensor:
    """Minus log P(a hinted label | not VAGUE). Sparse corpora cannot say what is VAGUE."""
    hints = torch.from_numpy(example.hints).to(logits.device)
    hinted = hints.any(1)
    definite = logits[:, hinted][..., [label != VAGUE for label in labels.labels]].log_softmax(2)
    allowed = hints[hinted][:, [label != VAGUE for label in labels.labels]]
    return -definite.masked_fill(~allowed, float("-inf")).logsumexp(2).sum()
