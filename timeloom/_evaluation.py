"""Score a pipeline on labelled documents, for the library and for ``timeloom evaluate``."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from timeloom._files import as_documents, as_path
from timeloom._pipeline import Pipeline
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.corpora.user_data import corpus_of
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation import labelled_sets
from timeloom.core.evaluation.result import Evaluation
from timeloom.core.files.messages import Warn
from timeloom.core.metrics.labels import common_labels

if TYPE_CHECKING:
    from timeloom.models.system import Progress

_STARTS = ("predicted", "gold")


def evaluate(
    pipeline: Pipeline,
    corpus: str | os.PathLike[str] | Iterable[Document] = "samples",
    split: str | None = None,
    *,
    mentions: str | None = None,
    **options: Any,
) -> Evaluation:
    """Score a pipeline on a named corpus, a path or documents, baseline beside constrained.

    ``mentions`` is "predicted" or "gold", and by default both. The options are ``decode``'s.
    """
    if not isinstance(pipeline, Pipeline):
        raise TimeloomError(f"evaluate takes the result of load(), not {type(pipeline).__name__}.")
    if mentions not in (None, *_STARTS):
        raise TimeloomError(f"mentions must be 'predicted' or 'gold', not {mentions!r}.")
    settings = pipeline.settings_with(options)
    if isinstance(corpus, str | os.PathLike):
        source = corpus if isinstance(corpus, str) else as_path(corpus)
        labelled = labelled_sets.open_corpus(source, split, pipeline.bundle.labels)
        return evaluate_corpus(pipeline, labelled, mentions, settings, warnings.warn)
    if split is not None:
        raise TimeloomError("A list of documents has no splits. Pass those that are to be scored.")
    labelled = labelled_sets.check_labelled(corpus_of("The list", as_documents(corpus)))
    return evaluate_corpus(pipeline, labelled, mentions, settings, warnings.warn, cache=False)


def evaluate_corpus(
    pipeline: Pipeline,
    corpus: Corpus,
    mentions: str | None,
    settings: Settings,
    warn: Warn,
    *,
    progress: Progress | None = None,
    cache: bool = True,
) -> Evaluation:
    """Each warning goes to ``warn`` as it arises, and is in the result too."""
    bundle, cards = pipeline.bundle, {}
    said: list[str] = []

    def say(*messages: str | None) -> None:
        for message in messages:
            if message and message not in said:
                said.append(message)
                warn(message)

    say(*corpus.notes, bundle.notice, labelled_sets.training_warning(corpus, bundle))
    rules = labelled_sets.training_rules(corpus, common_labels(corpus.labels, bundle.labels))
    for start in [mentions] if mentions else _STARTS:
        scored = pipeline.score_corpus(
            corpus, gold_mentions=start == "gold", progress=progress, cache=cache
        )
        if progress:
            progress("", None)
        cards[str(start)], decoded = labelled_sets.evaluate(scored, settings, rules)
        say(*decoded)
    return Evaluation(bundle.name, settings, cards, said)
