"""Train the event extractor and the relation module together, on c·L_E + L_R."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import cross_entropy

from timeloom.core.constraints.priors import Priors, count_priors
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Settings
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.document import Document, Kind, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.metrics.alignment import align_pairs
from timeloom.core.metrics.counts import Counts, total
from timeloom.core.metrics.mentions import span_counts
from timeloom.core.metrics.relations import relation_counts
from timeloom.core.relations.algebra import LABEL_SETS
from timeloom.models.backbone import pick_device
from timeloom.models.han.network import OUTSIDE, HanConfig, HanNetwork, tag_of
from timeloom.models.han.system import Extractor
from timeloom.models.recipe import Recipe, checked
from timeloom.models.training.finish import finish_bundle, save_model
from timeloom.models.training.loop import fit
from timeloom.models.training.run import TrainingRun
from timeloom.models.training.splits import CorpusPlan, load_splits
from timeloom.models.windows import Layout
from timeloom.models.word_features import FrozenBackbone, word_spans

_UNKNOWN = -100


class HanPlan(CorpusPlan):
    corpus: str = "timebank-dense"
    sentence_reach: int = Field(1, ge=0)
    event_weight: float = Field(1.0, ge=0)  # c
    positive_weight: float = Field(1.0, gt=0)  # w, of the words that are in events
    model: HanConfig


@dataclass(frozen=True, eq=False)
class HanExample:
    document: Document
    layout: Layout
    vectors: Tensor  # [word, width]
    tags: Tensor  # [word]
    labels: Mapping[tuple[str, str], int]
    dense: bool


def train(recipe: Recipe, run: TrainingRun) -> None:
    plan = checked(HanPlan, recipe)
    splits = load_splits(plan, run)
    corpus = splits.train
    documents = [item for item in corpus.documents if item.events and item.text.strip()]
    if corpus.labels.name not in LABEL_SETS or not any(item.relations for item in documents):
        raise TimeloomError(
            f"{corpus.name} has no relations in one known set of labels to train on."
        )
    types = tuple(sorted({event.type for item in documents for event in item.events}))
    backbone = FrozenBackbone(plan.model.backbone, plan.model.window, persist=run.corpus is None)
    examples = [prepare(document, corpus, backbone, types) for document in documents]
    config = plan.model.model_copy(update={"embedding": examples[0].vectors.shape[1]})
    torch.manual_seed(run.seed)
    network = HanNetwork(config, len(types), corpus.labels).to(pick_device())
    extractor = Extractor(network, backbone, types, corpus.labels, plan.sentence_reach)

    def validate() -> dict[str, float]:
        return _figures(extractor, splits.dev, corpus.dense)

    fit(network, examples, lambda item: loss(extractor, item, plan), plan.schedule(), run, validate)
    described = {
        "architecture": "han",
        "backbone": config.backbone,
        "notice": plan.notice,
        "labels": corpus.labels.name,
        "event_types": types,
        "sentence_reach": plan.sentence_reach,
        "model": config.model_dump(mode="json"),
    }
    save_model(run, described, network.state_dict(), documents)
    priors = count_priors(_between_events(document) for document in documents)
    papers = PAPER_CONSTRAINTS.get(corpus.labels.name, ())
    usable = tuple(constraint for constraint in papers if constraint.triplet in priors.counts)
    finish_bundle(
        run,
        recipe,
        priors=priors,
        tree_priors=Priors(),
        held_out=extractor.score([*splits.dev, *splits.pool], keep_mentions=False),
        validation=validate(),
        settings=Settings(constraints=usable),
    )


def prepare(
    document: Document, corpus: Corpus, backbone: FrozenBackbone, types: Sequence[str]
) -> HanExample:
    layout, vectors = backbone.read(document.text)
    tags = torch.full((len(vectors),), OUTSIDE)
    spans = word_spans(document, document.events, layout).tolist()
    for event, (first, last) in zip(document.events, spans, strict=True):
        tags[first : last + 1] = tag_of(types.index(event.type), inside=True)
        tags[first] = tag_of(types.index(event.type), inside=False)
    labels = {(r.source, r.target): corpus.labels.index(r.label) for r in document.relations}
    return HanExample(document, layout, vectors, tags, labels, corpus.dense)


def loss(extractor: Extractor, example: HanExample, plan: HanPlan) -> Tensor:
    """Relations are learned on gold events and the extractor's false ones, whose pairs are NONE."""
    document, layout = example.document, example.layout
    words, logits = extractor.network(example.vectors)
    weights = torch.full_like(logits[0], plan.positive_weight)
    weights[OUTSIDE] = 1
    event_loss = cross_entropy(logits, example.tags.to(logits.device), weight=weights)

    # An untrained extractor calls every word an event, so only its surest mistakes are kept.
    wrong = logits.detach().clone()
    wrong[example.tags != OUTSIDE, OUTSIDE] = wrong.max() + 100
    ranked = sorted(
        extractor.events(document.text, layout, wrong), key=lambda e: -(e.confidence or 0)
    )
    false = {f" {e.id}": e for e in ranked[: len(document.events) // 4 + 1]}
    events = [*document.events, *(replace(event, id=name) for name, event in false.items())]
    pairs, relations = extractor.relate(document, events, layout, words)
    none = len(extractor.labels.labels)
    wanted = torch.tensor(
        [
            example.labels.get(pair, none if example.dense or false.keys() & pair else _UNKNOWN)
            for pair in pairs
        ],
        dtype=torch.long,
        device=relations.device,
    )
    known = max(int((wanted != _UNKNOWN).sum()), 1)
    relation_loss = cross_entropy(relations, wanted, ignore_index=_UNKNOWN, reduction="sum") / known
    return plan.event_weight * event_loss + relation_loss


def _between_events(document: Document) -> Document:
    events = {event.id for event in document.events}
    links = tuple(link for link in document.relations if events >= {link.source, link.target})
    return replace(document, relations=links)


def _figures(extractor: Extractor, gold: Sequence[Document], dense: bool) -> dict[str, float]:
    counts: dict[str, list[Counts]] = {}
    for document in gold:
        for name, given in (("from raw text", False), ("with gold events", True)):
            [scores] = extractor.score([document], given)
            assert scores.pairs is not None
            best = scores.pairs.probabilities.argmax(axis=1)
            links = tuple(
                Relation(*pair, extractor.labels.labels[label])
                for pair, label in zip(scores.pairs.pairs, best, strict=True)
            )
            predicted = replace(scores.document, relations=links)
            if not given:
                counts.setdefault("event F1", []).append(
                    span_counts(document, predicted, Kind.EVENT)
                )
            pairs = align_pairs(document, predicted, extractor.labels, dense=dense)
            counts.setdefault(f"relation F1 {name}", []).append(relation_counts(pairs))
    return {name: total(parts).f1 for name, parts in counts.items()}
