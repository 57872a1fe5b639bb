"""Fit the merging head's two networks to topics whose mentions are clustered."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt
from scipy.special import expit

from timeloom.core.arrays import Floats
from timeloom.core.chronology.candidates import candidate_pairs
from timeloom.core.chronology.head import PairNetwork
from timeloom.core.chronology.mention_table import MentionTable
from timeloom.core.chronology.pair_features import dots, pair_features
from timeloom.core.chronology.pair_scores import HOPELESS, Profiles
from timeloom.core.chronology.words import Vectors, WordTable
from timeloom.core.document import Document

_UNLIKE = 0.25


class MergingPlan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    dimensions: PositiveInt
    units: PositiveInt
    members: PositiveInt  # networks whose log-odds are averaged
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: float = Field(ge=0)
    easy_share: float = Field(gt=0, le=1)  # of the negative pairs with unlike words, those kept


class TopicPairs:
    """Every pair of one topic's mentions, with its features and whether it is one event."""

    def __init__(self, documents: Sequence[Document], words: WordTable) -> None:
        self.table = table = MentionTable(documents, words)
        names = [event.extra["cluster"] for document in documents for event in document.events]
        self.clusters = np.unique(names, return_inverse=True)[1]
        self.first, self.second = first, second = np.triu_indices(len(table), 1)
        self.same = self.clusters[first] == self.clusters[second]
        self.features = pair_features(table, first, second)
        unlike = dots(table.trigger_vectors, first, second) < _UNLIKE
        self.easy = ~self.same & unlike & (table.head[first] != table.head[second])
        self._candidates = candidate_pairs(table, np.arange(len(table)))

    def second_examples(self, network: PairNetwork) -> tuple[Vectors, Floats]:
        """Give the second network's features and labels, on the pairs that would reach it."""
        logits = network.logits(self.features)
        chances = np.zeros((len(self.table),) * 2)
        chances[self.first, self.second] = expit(logits)
        profiles = Profiles(self.table, *self._candidates, chances[self._candidates])
        kept = logits > HOPELESS
        pairs = self.first[kept], self.second[kept]
        features = profiles.features(*pairs, self.features[kept], logits[kept])
        return features, self.same[kept].astype(float)


def fit_networks(
    topics: Sequence[TopicPairs], plan: MergingPlan, seed: int
) -> tuple[PairNetwork, PairNetwork]:
    torch.manual_seed(seed)
    easy = np.concatenate([topic.easy for topic in topics])
    kept = ~easy | (np.random.default_rng(seed).random(len(easy)) < plan.easy_share)
    first = _fit(
        np.vstack([topic.features for topic in topics])[kept],
        np.concatenate([topic.same for topic in topics])[kept].astype(float),
        np.where(easy[kept], 1 / plan.easy_share, 1.0),
        plan,
    )
    features, labels = zip(*(topic.second_examples(first) for topic in topics), strict=True)
    same = np.concatenate(labels)
    return first, _fit(np.vstack(features), same, np.ones(len(same)), plan)


def _fit(features: Vectors, labels: Floats, weights: Floats, plan: MergingPlan) -> PairNetwork:
    """Train the members, and lay them side by side as one network over unscaled features."""
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.05
    arrays = (features - mean) / spread, labels, weights / weights.mean()
    inputs, targets, shares = (torch.tensor(array, dtype=torch.float32) for array in arrays)
    members = [_train_member(inputs, targets, shares, plan) for _ in range(plan.members)]
    hidden, bias, output, offset = map(np.concatenate, zip(*members, strict=True))
    scaled = (hidden / spread).T
    return PairNetwork(
        scaled, bias - mean @ scaled, output.ravel() / plan.members, offset.mean(keepdims=True)
    )


def _train_member(
    inputs: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor, plan: MergingPlan
) -> list[Vectors]:
    network = torch.nn.Sequential(
        torch.nn.Linear(inputs.shape[1], plan.units),
        torch.nn.ReLU(),
        torch.nn.Linear(plan.units, 1),
    )
    optimiser = torch.optim.Adam(
        network.parameters(), plan.learning_rate, weight_decay=plan.weight_decay
    )
    steps = plan.epochs * -(-len(inputs) // plan.batch_size)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, steps)
    for _ in range(plan.epochs):
        for batch in torch.randperm(len(inputs)).tensor_split(steps // plan.epochs):
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                network(inputs[batch])[:, 0], targets[batch], weights[batch]
            )
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
    return [parameter.detach().numpy() for parameter in network.parameters()]
