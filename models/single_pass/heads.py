"""The small networks that read the encoder's output."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from timeloom.core.relations.algebra import LABEL_SETS, MATRES, TREE
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.dating_head import DatingNet
from timeloom.models.single_pass.graph import FEATURE_SIZES
from timeloom.models.single_pass.reading import PairInput

OUTSIDE, BEGIN, INSIDE = range(3)


class PairNet(nn.Module):
    """Scores ordered pairs. Each end is projected once, so a pair costs little."""

    def __init__(self, config: ModelConfig, size: int, maps: int, outputs: int) -> None:
        super().__init__()
        width = config.width
        self.drop = nn.Dropout(config.dropout)
        self.mention = nn.Linear(size, width)
        self.anchors = nn.Parameter(torch.randn(2, width) * 0.3)  # DCT and ROOT
        self.ends = nn.Linear(width, 3 * width)
        self.features = nn.EmbeddingBag(sum(FEATURE_SIZES), width, mode="sum")
        nn.init.normal_(self.features.weight, std=0.1)
        self.joint = nn.Linear(width // 2 + 2 * maps, width)
        self.hidden = nn.Linear(width, width)
        self.output = nn.Linear(width, outputs)

    def project(self, mentions: Tensor) -> Tensor:
        vectors = functional.gelu(self.mention(self.drop(mentions)))
        ends: Tensor = self.ends(torch.cat([self.drop(vectors), self.anchors]))
        return ends

    def forward(self, ends: Tensor, pairs: PairInput) -> Tensor:
        """[pair, output], from ``project``'s rows."""
        width = self.hidden.in_features
        source, target = (
            half.index_select(0, rows)
            for half, rows in zip(ends.chunk(2, 1), pairs.rows.T, strict=True)
        )
        joint = torch.cat([source[:, width:] * target[:, width:], pairs.attention], 1)
        hidden = source[:, :width] + target[:, :width] + self.features(pairs.features)
        hidden = functional.gelu(hidden + self.joint(joint))
        logits: Tensor = self.output(hidden + functional.gelu(self.hidden(hidden)))
        return logits


class Heads(nn.Module):
    """Taggers, event classifiers, and several networks each for relations, the tree and dates.

    The pair networks start from different weights and learn apart. Their mean is steadier than any
    one of them on so little data.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, config: ModelConfig, size: int, maps: int) -> None:
        super().__init__()
        self.threshold = config.mention_threshold
        self.classes = config.classes()
        self.label_count = len(LABEL_SETS[config.labels].labels)
        # A few of RoBERTa's dimensions dwarf the rest, so features are standardised.
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.drop = nn.Dropout(config.dropout)
        self.word = nn.Linear(size, config.width)
        self.context = nn.Conv1d(config.width, 6, 3, padding=1)
        sizes = [*(len(values) for values in self.classes.values()), 2]
        self.sizes = sizes
        self.describer = nn.Sequential(
            nn.Linear(2 * size, config.width),
            nn.GELU(),
            self.drop,
            nn.Linear(config.width, sum(sizes)),
        )
        outputs = self.label_count + len(MATRES.labels)
        described = size + sum(sizes[:-1])
        self.relations = nn.ModuleList(
            PairNet(config, described, maps, outputs) for _ in range(config.members)
        )
        self.parsers = nn.ModuleList(
            PairNet(config, described, maps, len(TREE.labels))
            for _ in range(config.members * config.parser)
        )
        self.daters = nn.ModuleList(
            DatingNet(described, maps, config.dropout) for _ in range(config.dating_members)
        )

    def dating_nets(self) -> list[DatingNet]:
        return [net for net in self.daters if isinstance(net, DatingNet)]

    def members(self, tree: bool) -> list[PairNet]:
        return [
            net for net in (self.parsers if tree else self.relations) if isinstance(net, PairNet)
        ]

    def standardise(self, words: Tensor) -> Tensor:
        return (words.float() - self.mean) / self.spread

    def tag(self, words: Tensor) -> Tensor:
        """[word, size] to BIO logits [word, kind, tag], events first."""
        hidden = self.drop(functional.gelu(self.word(self.drop(words))))
        logits: Tensor = self.context(hidden.T).T
        return logits.reshape(-1, 2, 3)

    def describe(self, first: Tensor, last: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """From the mentions' first and last word vectors: logits by attribute, and pair inputs."""
        parts = self.describer(self.drop(torch.cat([first, last], 1))).split(self.sizes, 1)
        beliefs = [3 * part.detach().softmax(1) for part in parts[:-1]]
        logits = dict(zip([*self.classes, "main"], parts, strict=True))
        return logits, torch.cat([(first + last) / 2, *beliefs], 1)


def tagged_spans(tags: list[int]) -> list[tuple[int, int]]:
    """The first and last word of each span. As in Han et al. 2020, INSIDE may open one too."""
    spans: list[tuple[int, int]] = []
    for word, tag in enumerate(tags):
        if tag == INSIDE and spans and spans[-1][1] == word - 1:
            spans[-1] = spans[-1][0], word
        elif tag != OUTSIDE:
            spans.append((word, word))
    return spans
