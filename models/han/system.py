"""Score documents with Han et al.'s end-to-end baseline, which relates events only."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from timeloom.core.bundle import Bundle
from timeloom.core.candidates import candidate_pairs
from timeloom.core.document import Document, Kind, Mention, Provenance
from timeloom.core.relations.algebra import LabelSet
from timeloom.core.scores import PairScores, Scores
from timeloom.models.backbone import check_backbone, pick_device
from timeloom.models.han.network import HanConfig, HanNetwork, find_events
from timeloom.models.recipe import checked
from timeloom.models.system import Progress
from timeloom.models.windows import Layout
from timeloom.models.word_features import FrozenBackbone, restore, word_spans


@dataclass(frozen=True, eq=False)
class Extractor:
    network: HanNetwork
    backbone: FrozenBackbone
    event_types: tuple[str, ...]
    labels: LabelSet
    reach: int

    def score(self, documents: Sequence[Document], keep_mentions: bool) -> list[Scores]:
        with torch.no_grad():
            return [self._score(document, keep_mentions) for document in documents]

    def events(self, text: str, layout: Layout, logits: Tensor) -> list[Mention]:
        found = []
        for number, event in enumerate(find_events(logits, layout.sentence_of.tolist()), 1):
            start, end = layout.words[event.first][0], layout.words[event.last][1]
            found.append(
                Mention(
                    f"e{number}",
                    Kind.EVENT,
                    start,
                    end,
                    text[start:end],
                    self.event_types[event.type],
                    confidence=event.confidence,
                    provenance=Provenance.MODEL,
                )
            )
        return found

    def relate(
        self, document: Document, events: Sequence[Mention], layout: Layout, words: Tensor
    ) -> tuple[list[tuple[str, str]], Tensor]:
        """The candidate pairs, and their logits with NONE last."""
        pairs = candidate_pairs(events, layout.sentences, self.reach, dct=False)
        rows = {event.id: row for row, event in enumerate(events)}
        ends = torch.tensor([[rows[a], rows[b]] for a, b in pairs], dtype=torch.long).view(-1, 2)
        return pairs, self.network.relate(words, word_spans(document, events, layout), ends)

    def _score(self, document: Document, keep_mentions: bool) -> Scores:
        layout, vectors = self.backbone.read(document.text)
        if not layout.words:
            return Scores(
                document, PairScores(self.labels, (), np.zeros((0, len(self.labels.labels))))
            )
        words, tags = self.network(vectors)
        if not keep_mentions:
            found = tuple(self.events(document.text, layout, tags))
            document = replace(document, mentions=found, relations=(), tree=())
        pairs, logits = self.relate(document, document.events, layout, words)
        # NONE says that one of the two is no event, which cannot be so of given mentions.
        real = ((logits.softmax(1)[:, -1] < 0.5) | keep_mentions).cpu()
        probabilities = logits.cpu()[real, :-1].double().softmax(1).numpy()
        kept = tuple(compress(pairs, real.tolist()))
        return Scores(document, PairScores(self.labels, kept, probabilities))


def load(bundle: Bundle, progress: Progress | None) -> Extractor:
    check_backbone(bundle, progress)
    config = checked(HanConfig, bundle.config.get("model"), f"The config of {bundle.name}")
    network = HanNetwork(config, len(bundle.event_types), bundle.labels)
    restore(network, network.state_dict(), bundle)
    return Extractor(
        network.to(pick_device()).eval(),
        FrozenBackbone(config.backbone, config.window, persist=False, progress=progress),
        bundle.event_types,
        bundle.labels,
        bundle.sentence_reach,
    )
