"""Score documents with Ross et al.'s parsers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import torch

from timeloom.core.bundle import Bundle, open_bundle
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.scores import Scores
from timeloom.models.backbone import check_backbone, pick_device
from timeloom.models.recipe import checked
from timeloom.models.ross.config import RossConfig, Variant
from timeloom.models.ross.cross_encoder import CrossEncoder
from timeloom.models.ross.example import pose
from timeloom.models.ross.recurrent import RecurrentRanker, read
from timeloom.models.ross.rules import rule_logits
from timeloom.models.system import Progress, System, load_system
from timeloom.models.word_features import FrozenBackbone, restore

Ranker = RecurrentRanker | CrossEncoder


class Parser:
    """The paper's systems are given their nodes. In raw text another bundle finds them."""

    def __init__(
        self,
        config: RossConfig,
        ranker: Ranker | None,
        backbone: FrozenBackbone | None,
        progress: Progress | None = None,
    ) -> None:
        self._config, self._ranker, self._backbone = config, ranker, backbone
        self._progress = progress

    @cached_property
    def _tagger(self) -> System:
        bundle = open_bundle(self._config.mentions_from)
        if bundle.config.get("architecture") == "ross":
            raise TimeloomError(f"mentions_from names {bundle.name}, which finds no mentions.")
        return load_system(bundle)

    def score(self, documents: Sequence[Document], keep_mentions: bool) -> list[Scores]:
        if not keep_mentions:
            documents = [scores.document for scores in self._tagger.score(documents, False)]
        with torch.no_grad():
            return [self._parse(document, main_only=not keep_mentions) for document in documents]

    def _parse(self, document: Document, *, main_only: bool) -> Scores:
        if isinstance(self._ranker, RecurrentRanker) and document.events:
            reading = read(document, self._backbone, main_only=main_only)
            return Scores(document, tree=reading.example.node_scores(self._ranker(reading)))
        example = pose(document, document.sentences, main_only=main_only)
        if self._ranker and document.events:
            logits = self._ranker(example)
        else:
            logits = rule_logits(example, use_times=self._config.variant is Variant.RULES)
        return Scores(document, tree=example.node_scores(logits))


def load(bundle: Bundle, progress: Progress | None) -> Parser:
    check_backbone(bundle, progress)
    config = checked(RossConfig, bundle.config.get("model"), f"The config of {bundle.name}")
    if not config.variant.learned:
        return Parser(config, None, None)
    fine_tuned = config.variant is Variant.BERT_FT
    ranker = CrossEncoder(config, progress) if fine_tuned else RecurrentRanker(config)
    wanted = ranker.trained_weights() if isinstance(ranker, CrossEncoder) else ranker.state_dict()
    restore(ranker, wanted, bundle)
    if isinstance(ranker, CrossEncoder):
        ranker.merge_adapter()
    backbone = None
    if config.variant is Variant.BILSTM_BERT:
        backbone = FrozenBackbone(config.backbone, config.window, persist=False, progress=progress)
    return Parser(config, ranker.to(pick_device()).eval(), backbone)
