"""The documents of a training run, with everything held out kept out of every task."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from timeloom.core.bundle import text_digest
from timeloom.core.clean_view import clean_view
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.corpora.load import load_corpus
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import LABEL_SETS
from timeloom.models.backbone import load_tokenizer
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.examples import Example, TaskView, build_example
from timeloom.models.single_pass.network import Network
from timeloom.models.single_pass.plan import Plan, Task, TrainingCorpus
from timeloom.models.training.run import TrainingRun

OWN_CORPUS = "own"


@dataclass
class _Text:
    views: dict[Task, TaskView] = field(default_factory=dict)
    sources: list[TrainingCorpus] = field(default_factory=list)


@dataclass(frozen=True)
class Data:
    by_stage: dict[str, list[Example]]
    validation: list[Example]
    taught: dict[Task, list[Document]]  # by the first corpus that teaches the task
    seen: list[Document]


Loaded = list[tuple[TrainingCorpus, Corpus, tuple[Document, ...]]]


def load_corpora(plan: Plan, config: ModelConfig, run: TrainingRun) -> Loaded:
    """Each of the recipe's corpora, with its training split and its dev documents."""
    return [(source, *_splits(source, plan, config, run)) for source in plan.data]


def gather(plan: Plan, loaded: Loaded, network: Network, run: TrainingRun) -> Data:
    config = network.config
    training: dict[str, _Text] = defaultdict(_Text)
    held_out: dict[str, _Text] = defaultdict(_Text)
    folded = _fold(loaded, run)
    for source, train, dev in loaded:
        for document in dev + tuple(d for d in train.documents if text_digest(d.text) in folded):
            views = held_out[text_digest(document.text)].views
            views |= dict.fromkeys(source.validation, TaskView(document, train.labels))
    taught: dict[Task, list[Document]] = {}
    for source, train, _ in loaded:
        documents = [d for d in train.documents if text_digest(d.text) not in held_out]
        taught = dict.fromkeys(source.tasks, documents) | taught
        for document in documents[: source.limit]:
            text = training[text_digest(document.text)]
            text.views |= dict.fromkeys(
                source.tasks, TaskView(document, train.labels, source.style)
            )
            text.sources.append(source)

    tokenizer = load_tokenizer(config.backbone)

    def build(text: _Text) -> Example | None:
        views = {
            task: view._replace(document=clean_view(view.document).document)
            for task, view in text.views.items()
        }
        unmarked = None if Task.MENTIONS in views else views.get(Task.REFERENCES)
        dated = views.get(Task.DATES) or views.get(Task.EVENTS) or unmarked
        found = network.find_mentions(dated.document, tokenizer) if dated and run.base else ()
        return build_example(views, config, tokenizer, found)

    by_stage: dict[str, list[Example]] = {stage.name: [] for stage in plan.stages}
    for text in training.values():
        if example := build(text):
            for stage, examples in by_stage.items():
                repeats = [s.repeat for s in text.sources if s.stages is None or stage in s.stages]
                examples += [example] * max(repeats, default=0)
    scored = (build(text) for text in held_out.values() if text.views)
    seen = [view.document for text in training.values() for view in text.views.values()]
    return Data(by_stage, [example for example in scored if example], taught, seen)


def _splits(
    source: TrainingCorpus, plan: Plan, config: ModelConfig, run: TrainingRun
) -> tuple[Corpus, tuple[Document, ...]]:
    """The training split, and the dev documents if there are any."""
    if run.corpus and len(plan.data) > 1:
        raise TimeloomError("This recipe names its own corpora. Use --from to train on yours.")
    if not run.corpus and source.corpus == OWN_CORPUS:
        raise TimeloomError("This recipe needs your labelled documents: name them with --corpus.")
    name = run.corpus or source.corpus
    train = load_corpus(name, "train")
    known = LABEL_SETS[config.labels].labels
    used = {link.label for document in train.documents for link in document.relations}
    if Task.RELATIONS in source.tasks and used and used.isdisjoint(known):
        raise TimeloomError(f"{name} uses none of this model's labels, {', '.join(known)}.")
    try:
        dev = load_corpus(name, "dev").documents if source.validation else ()
    except TimeloomError:
        if not run.corpus:
            raise
        dev = ()
    if run.corpus:  # a user's folder with no splits is all training data
        texts = {document.text for document in train.documents}
        dev = tuple(document for document in dev if document.text not in texts)
    return train, dev


def _fold(loaded: Loaded, run: TrainingRun) -> set[str]:
    """Every K-th document with pair labels, by length, so that the folds are of one size."""
    if run.fold is None:
        return set()
    number, count = run.fold
    documents = [
        document
        for source, train, _ in loaded
        if Task.RELATIONS in source.tasks
        for document in train.documents
    ]
    documents.sort(key=lambda document: len(document.relations))
    return {text_digest(document.text) for document in documents[number - 1 :: count]}
