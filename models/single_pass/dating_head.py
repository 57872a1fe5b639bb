"""Rank the times of a document, its date and "no date" for each event."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from timeloom.models.single_pass.date_choices import DateChoices
from timeloom.models.single_pass.date_features import EVENT_FEATURES, TIME_FEATURES
from timeloom.models.single_pass.graph import Graph
from timeloom.models.single_pass.reading import PairInput, WordAttention, pair_input

_WIDTH, _BALLOTS = 128, 3
_IMPOSSIBLE = -1e4


class DatingInput(NamedTuple):
    times: PairInput
    neighbours: PairInput
    time_slots: Tensor  # [event, slot]: which are filled
    neighbour_slots: Tensor  # [event, neighbour]
    neighbour_of: Tensor  # [event, neighbour]: its place among the events
    same_value: Tensor  # [event, neighbour, slot, the neighbour's slot]


def dating_input(
    choices: DateChoices, graph: Graph, attention: WordAttention, device: torch.device
) -> DatingInput:
    times, near, values = choices.times, choices.neighbours, choices.values
    places = np.searchsorted(choices.events, near.rows)
    # A reference agrees with an event on the same day, where an event needs the same date.
    asks = choices.is_time[:, None]
    own = np.where(asks, choices.days, values)
    theirs = np.where(asks[..., None], choices.days[places], values[places])
    same = own[:, None, :, None] == theirs[:, :, None, :]
    return DatingInput(
        pair_input(graph, attention, times.pairs, times.features, device),
        pair_input(graph, attention, near.pairs, near.features, device),
        *(
            torch.from_numpy(array).to(device)
            for array in (times.filled, near.filled, places, same)
        ),
    )


class _PairLayer(nn.Module):
    def __init__(self, features: int, maps: int) -> None:
        super().__init__()
        self.ends = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.features = nn.EmbeddingBag(features, _WIDTH, mode="sum")
        nn.init.normal_(self.features.weight, std=0.05)
        self.joint = nn.Linear(_WIDTH // 2 + 2 * maps, _WIDTH)

    def forward(self, mentions: Tensor, pairs: PairInput) -> Tensor:
        used, places = torch.unique(pairs.rows, return_inverse=True)
        source, target = (
            half.index_select(0, rows)
            for half, rows in zip(self.ends(mentions[used]).chunk(2, 1), places.T, strict=True)
        )
        joint = torch.cat([source[:, _WIDTH:] * target[:, _WIDTH:], pairs.attention], 1)
        hidden = source[:, :_WIDTH] + target[:, :_WIDTH] + self.features(pairs.features)
        return functional.gelu(hidden + self.joint(joint))


class DatingNet(nn.Module):
    """Scores each event's candidates twice.

    The first round reads the event and the time. In the second, the event also hears what its
    neighbours and its other mentions chose, which carries a date through a scene.
    """

    def __init__(self, size: int, maps: int, dropout: float) -> None:
        super().__init__()
        self.drop = nn.Dropout(dropout)
        self.mention = nn.Linear(size, _WIDTH)
        self.anchors = nn.Parameter(torch.randn(2, _WIDTH) * 0.3)  # DCT and "no date"
        self.times = _PairLayer(TIME_FEATURES, maps)
        self.neighbours = _PairLayer(EVENT_FEATURES, maps)
        self.hidden = nn.Linear(_WIDTH, _WIDTH)
        self.first = nn.Linear(_WIDTH, 1)
        self.heed = nn.Linear(_WIDTH, _BALLOTS)
        self.votes = nn.Linear(_BALLOTS, _WIDTH)
        self.second = nn.Linear(_WIDTH, 1)

    def project(self, mentions: Tensor) -> Tensor:
        vectors = functional.gelu(self.mention(self.drop(mentions)))
        return torch.cat([self.drop(vectors), self.anchors])

    def forward(self, mentions: Tensor, section: DatingInput) -> Tensor:
        """Logits [round, event, slot], from ``project``'s rows."""
        hidden = self.times(mentions, section.times)
        inner = self.hidden(hidden)
        first = _in_slots(self.first(hidden + functional.gelu(inner)), section.time_slots)[..., 0]
        heed = self.heed(self.neighbours(mentions, section.neighbours))
        weights = _in_slots(heed, section.neighbour_slots).softmax(1)
        chosen = first.softmax(1)[section.neighbour_of]
        agreed = (section.same_value.to(chosen.dtype) @ chosen[..., None])[..., 0]
        votes = torch.einsum("enb,ens->esb", weights, agreed)[section.time_slots]
        change = self.second(functional.gelu(inner + 3 * self.votes(votes)))
        return torch.stack([first, first + _in_slots(change, section.time_slots)[..., 0]])


def _in_slots(rows: Tensor, filled: Tensor) -> Tensor:
    table = rows.new_full((*filled.shape, rows.shape[1]), _IMPOSSIBLE)
    return table.index_put((filled,), rows)
