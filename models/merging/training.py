"""Train the merging head, choose its threshold by cross-validation, and write its card."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from scipy.special import expit

from timeloom.core.arrays import Ints
from timeloom.core.chronology.clustering import Score, cluster_mentions
from timeloom.core.chronology.head import MergingHead
from timeloom.core.chronology.pair_scores import PairScorer
from timeloom.core.chronology.words import WordTable
from timeloom.core.corpora.load import load_corpus
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.replacing import write_output
from timeloom.core.metrics.clusters import BCubed, b_cubed
from timeloom.models.backbone import backbone_folder
from timeloom.models.merging.fitting import MergingPlan, TopicPairs, fit_networks
from timeloom.models.merging.word_vectors import word_table
from timeloom.models.recipe import Recipe, checked

_CARD = """\
# The merging head

Scores whether two event mentions name the same event, for `timeloom chronology`. It reads only the
text and the mentions, so it serves every model. `model.safetensors` holds two pair networks.
`words.safetensors` holds {stems:,} stems with vectors reduced from the input embeddings of
{backbone} (MIT licence). The head also reads a list of synonyms, which a language
model wrote with errors on the dev topics in view.

Trained on the {topics} training topics of `{corpus}` (ECB+: Cybulska and Vossen 2014, annotation
CC BY 3.0). That is English web news, and the head has seen no other kind of text.

    timeloom train {name} --seed {seed} --out FOLDER

## Cross-validation

B-cubed over {folds} folds of the training topics: gold mentions, whole topics, no singletons, and
no use of dates. The threshold is {threshold}.

| Threshold | Precision | Recall | F1 |
|---:|---:|---:|---:|
{rows}
"""


class ThresholdSearch(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    folds: int = Field(ge=2)
    thresholds: list[Annotated[float, Field(gt=0, lt=1)]] = Field(min_length=1)
    precision: float


class MergingRecipe(BaseModel):
    name: str
    backbone: str
    corpus: str
    training: MergingPlan
    selection: ThresholdSearch


def train_head(
    documents: Sequence[Document],
    words: WordTable,
    plan: MergingPlan,
    search: ThresholdSearch,
    seed: int,
) -> tuple[MergingHead, Mapping[float, BCubed]]:
    """Fit a head to documents that name their ``topic``, and whose events name a ``cluster``."""
    grouped = defaultdict(list)
    for document in documents:
        grouped[document.extra["topic"]].append(document)
    topics = [TopicPairs(group, words) for group in grouped.values()]
    scores = dict.fromkeys(search.thresholds, BCubed())
    for fold in range(search.folds):
        held_out = topics[fold :: search.folds]
        networks = fit_networks([topic for topic in topics if topic not in held_out], plan, seed)
        for topic in held_out:
            found = _score_topic(MergingHead(words, *networks, 0.5), topic, search.thresholds)
            scores = {threshold: scores[threshold] + found[threshold] for threshold in scores}
    best = max(scores, key=lambda t: (min(scores[t].precision, search.precision), scores[t].f1))
    return MergingHead(words, *fit_networks(topics, plan, seed), best), scores


def _score_topic(
    head: MergingHead, topic: TopicPairs, thresholds: Sequence[float]
) -> dict[float, BCubed]:
    count = len(topic.table)
    scorers: dict[bytes, PairScorer] = {}  # the first round's is the same at every threshold

    def compare(mentions: Ints) -> tuple[Ints, Ints, Score]:
        if (key := mentions.tobytes()) not in scorers:
            scorers[key] = PairScorer(head, topic.table, mentions)
        return *scorers[key].pairs, lambda *pairs: expit(scorers[key].logits(*pairs))

    scores = {}
    for threshold in thresholds:
        clusters = cluster_mentions(range(count), compare, lambda *_: True, threshold)
        predicted = {mention: cluster[0] for cluster in clusters for mention in cluster}
        scores[threshold] = b_cubed(dict(enumerate(topic.clusters.tolist())), predicted)
    return scores


def train(recipe: Recipe, out: Path, seed: int) -> None:
    """Write a head and its card to a folder."""
    given = checked(MergingRecipe, recipe)
    documents = load_corpus(given.corpus, "train").documents
    if not all(map(_is_clustered, documents)):
        raise TimeloomError(f"{given.corpus} does not say which mentions name the same event.")
    words = word_table(backbone_folder(given.backbone), given.training.dimensions)
    head, scores = train_head(documents, words, given.training, given.selection, seed)
    head.save(out)
    rows = "\n".join(
        f"| {threshold} | {100 * it.precision:.1f} | {100 * it.recall:.1f} | {100 * it.f1:.1f} |"
        for threshold, it in scores.items()
    )
    card = _CARD.format(
        stems=len(words.stems),
        backbone=given.backbone,
        topics=len({document.extra["topic"] for document in documents}),
        corpus=given.corpus,
        seed=seed,
        name=given.name,
        folds=given.selection.folds,
        threshold=head.threshold,
        rows=rows,
    )
    write_output(out / "README.md", card)


def _is_clustered(document: Document) -> bool:
    return "topic" in document.extra and all("cluster" in it.extra for it in document.events)
