"""The single-pass parser against BERT-FT, on the same documents and the same nodes."""

from __future__ import annotations

import statistics
import timeit
from dataclasses import replace

from timeloom._pipeline import Pipeline
from timeloom.core.candidates import in_text_order
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.trees.decode import decode_tree
from timeloom.core.trees.grammar import candidate_parents

_BASELINE = "ross-bert-ft"
_QUICK_CHARACTERS = 600


def run(model: str, quick: bool) -> dict[str, float]:
    """The nodes are the times and main events, as in the corpus, which spares BERT-FT the rest.

    Loading is not timed. The single-pass time includes the pair relations, which it always scores.
    """
    ours, baseline = Pipeline(model), Pipeline(_BASELINE)
    texts = [sample.document.text for sample in samples() if sample.model == "news"]
    texts = [texts[0][:_QUICK_CHARACTERS]] if quick else texts[:2]
    documents = [_main_nodes(ours, text) for text in texts]
    baseline.load_weights()

    def seconds(pipeline: Pipeline, document: Document) -> float:
        def parse() -> None:
            decode_tree(pipeline.score(document, keep_mentions=True), Settings(), Priors(), None)

        return timeit.timeit(parse, number=1)

    fast = slow = 0.0
    for document in documents:
        # The short runs stand on both sides of the long one, in case the machine's speed drifts.
        short = [seconds(ours, document) for _ in range(2)]
        slow += seconds(baseline, document)
        fast += statistics.median(short + [seconds(ours, document) for _ in range(2)])
    windows = [
        row for document in documents for row in candidate_parents(in_text_order(document.mentions))
    ]
    return {
        "words": sum(len(text.split()) for text in texts),
        "nodes": len(windows),
        "pairs that BERT-FT encodes": sum(len(row) for row in windows if len(row) > 1),
        f"{ours.bundle.name}, s": fast,
        "BERT-FT, s": slow,
        f"BERT-FT / {ours.bundle.name}": slow / fast,
    }


def _main_nodes(pipeline: Pipeline, text: str) -> Document:
    scores = pipeline.score(Document(text))
    if scores.tree is None:
        raise TimeloomError(f"This benchmark times parsers, and {pipeline.bundle.name} has none.")
    nodes = tuple(mention for mention in scores.document.mentions if mention.main is not False)
    return replace(scores.document, mentions=nodes)
