"""Train Ross et al.'s systems, and pack the rule baselines as bundles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from timeloom.core.constraints.priors import Priors, count_tree_priors
from timeloom.core.constraints.settings import Settings, TreeDecoder
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import data_folder
from timeloom.core.metrics.counts import total
from timeloom.core.metrics.trees import tree_counts
from timeloom.core.scores import Scores
from timeloom.core.trees.decode import decode_tree
from timeloom.models.backbone import pick_device
from timeloom.models.recipe import Recipe, checked
from timeloom.models.ross.config import RossConfig, Variant
from timeloom.models.ross.cross_encoder import CrossEncoder
from timeloom.models.ross.embeddings import HashedEmbedding, read_glove
from timeloom.models.ross.fine_tuning import Budget, fine_tune
from timeloom.models.ross.recurrent import Reading, RecurrentRanker, read
from timeloom.models.ross.system import Parser
from timeloom.models.training.finish import finish_bundle, save_model
from timeloom.models.training.loop import fit
from timeloom.models.training.run import TrainingRun
from timeloom.models.training.splits import CorpusPlan, Splits, load_splits
from timeloom.models.word_features import FrozenBackbone

# The paper's decoder, so that a score with a bundle's own settings is comparable with Table 2.
_SETTINGS = Settings(tree_decoder=TreeDecoder.INCREMENTAL)


class RossPlan(CorpusPlan):
    corpus: str = "tdt"
    glove: str = "glove.6B.100d.txt"  # looked for as given, then in the data folder
    model: RossConfig
    budget: Budget = Budget()


def train(recipe: Recipe, run: TrainingRun) -> None:
    plan = checked(RossPlan, recipe)
    splits = load_splits(plan, run)
    documents = [item for item in splits.train.documents if item.tree and item.events]
    if not documents:
        raise TimeloomError(f"{splits.train.name} has no temporal dependency trees to train on.")
    torch.manual_seed(run.seed)
    config, weights = plan.model, {}
    if config.variant is Variant.BERT_FT:

        def validate(encoder: CrossEncoder) -> dict[str, float]:
            return _figures(splits.dev, Parser(plan.model, encoder, None).score(splits.dev, True))

        encoder = fine_tune(
            config, documents, splits.dev, validate, plan.schedule(), plan.budget, run
        )
        weights = {
            name: weight.detach().clone() for name, weight in encoder.trained_weights().items()
        }
        encoder.merge_adapter()
        parser = Parser(config, encoder, None)
    elif config.variant.learned:
        config, parser, weights = _train_recurrent(plan, documents, splits, run)
    else:
        parser = Parser(config, None, None)
    priors = count_tree_priors(documents)
    described = {
        "architecture": "ross",
        "backbone": config.backbone,
        "notice": plan.notice,
        "event_types": sorted({event.type for item in documents for event in item.events}),
        "model": config.model_dump(mode="json"),
    }
    save_model(run, described, weights, documents if config.variant.learned else ())
    held_out = parser.score([*splits.dev, *splits.pool], keep_mentions=True)
    finish_bundle(
        run,
        recipe,
        priors=Priors(),
        tree_priors=priors,
        held_out=held_out,
        validation=_figures(splits.dev, held_out[: len(splits.dev)]),
        settings=_SETTINGS,
    )


def _train_recurrent(
    plan: RossPlan, documents: Sequence[Document], splits: Splits, run: TrainingRun
) -> tuple[RossConfig, Parser, dict[str, Tensor]]:
    config, backbone, glove = plan.model, None, None
    if config.variant is Variant.BILSTM_GLOVE:
        path = Path(plan.glove).expanduser()
        glove = read_glove(path if path.exists() else data_folder() / path, config.vocabulary)
        words, width = glove.vectors.shape
        config = config.model_copy(update={"vocabulary": words, "embedding": width})
    if config.variant is Variant.BILSTM_BERT:
        backbone = FrozenBackbone(config.backbone, config.window, persist=run.corpus is None)
    readings = [read(document, backbone) for document in documents]
    if backbone:
        config = config.model_copy(update={"embedding": readings[0].words.shape[1]})
    torch.manual_seed(run.seed)  # loading the backbone draws numbers, and a full cache skips it
    ranker = RecurrentRanker(config)
    ranker.embedding = glove or ranker.embedding
    if isinstance(ranker.embedding, HashedEmbedding):
        ranker.embedding.meet(torch.cat([reading.words for reading in readings]))
    ranker.to(pick_device())
    parser = Parser(config, ranker, backbone)
    # Dividing by the mean size, not each document's own, gives every edge the same weight.
    size = sum(len(document.events) for document in documents) / len(documents)

    def loss(reading: Reading) -> Tensor:
        return reading.example.loss(ranker(reading)) / size

    def validate() -> dict[str, float]:
        return _figures(splits.dev, parser.score(splits.dev, keep_mentions=True))

    fit(ranker, readings, loss, plan.schedule(), run, validate)
    return config, parser, ranker.state_dict()


def _figures(gold: Sequence[Document], collection: Sequence[Scores]) -> dict[str, float]:
    parsed = [
        (item, replace(item, tree=decode_tree(scores, _SETTINGS, Priors(), None).edges))
        for item, scores in zip(gold, collection, strict=True)
    ]
    return {
        name: total(tree_counts(*pair, labelled=labelled, dct_edge=True) for pair in parsed).f1
        for name, labelled in (("tree F1", True), ("unlabelled tree F1", False))
        if parsed
    }
