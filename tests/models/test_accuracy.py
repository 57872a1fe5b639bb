"""A floor under the shipped bundles, from raw text, on the shortest few dev documents.

It catches a bundle or a reader that is broken, and is far too coarse to choose between models.
"""

from dataclasses import replace

import pytest

import timeloom
from timeloom._evaluation import evaluate_corpus
from timeloom.core.corpora.load import load_corpus

FLOORS = [
    ("news", "timebank-dense", {"events.span": 0.82, "times.value": 0.7, "relations": 0.45}),
    ("news", "tdt", {"tree.labelled": 0.45}),
    ("clinical", "maccrobat", {"events.span": 0.72, "times.span": 0.65, "relations": 0.5}),
    ("news", "genres-news", {"dates.right": 0.55}),
    ("clinical", "genres-clinical", {"dates.right": 0.55}),
    ("han", "timebank-dense", {"events.span": 0.78, "relations": 0.32}),
]


@pytest.mark.parametrize(("model", "name", "floors"), FLOORS)
def test_a_shipped_bundle_stays_above_its_floor(corpora, news, model, name, floors):
    pipeline, corpus = news if model == "news" else timeloom.load(model), load_corpus(name, "dev")
    shortest = sorted(corpus.documents, key=lambda document: (len(document.text), document.id))
    few = replace(corpus, documents=tuple(shortest[:3]))
    result = evaluate_corpus(pipeline, few, "predicted", pipeline.settings, print, cache=False)
    scores = result.to_pandas().set_index("measure").constrained
    assert not {key: scores[key] for key, floor in floors.items() if not scores[key] >= floor}
