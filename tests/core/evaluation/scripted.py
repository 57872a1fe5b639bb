"""A bundle with no weights, whose scores a test writes into the disk cache."""

from dataclasses import replace

import numpy as np

from tests.core.evaluation.annotated import annotated, mention
from timeloom.core.bundle import write_config
from timeloom.core.corpora.corpus import blind
from timeloom.core.document import Kind
from timeloom.core.relations.algebra import NEWS
from timeloom.core.score_cache import cached_path, store_scores
from timeloom.core.scores import PairScores, Scores

GOLD = annotated(
    "burst BEFORE flooded, burst BEFORE arrived, flooded BEFORE arrived, arrived VAGUE said, "
    "said AFTER failed, arrived AFTER failed",
    "Sunday DEPENDS_ON ROOT, burst OVERLAP Sunday, flooded AFTER burst",
    id="dam *1*",
    date="2024-05-14",
)
# Consistency fixes the third pair. The last is wrong either way, and one gold pair is missing.
ANSWERS = {
    ("burst", "flooded"): "BEFORE",
    ("flooded", "arrived"): "BEFORE",
    ("burst", "arrived"): "VAGUE",
    ("arrived", "said"): "VAGUE",
    ("said", "failed"): "BEFORE",
}


def pair_scores(document, answers):
    rows = [[0.75 if label == own else 0.05 for label in NEWS.labels] for own in answers.values()]
    bare = replace(document, relations=(), tree=())
    return Scores(bare, PairScores(NEWS, tuple(answers), np.array(rows)))


def scripted_bundle(folder, gold=GOLD, **config):
    """From raw text it misses "failed", invents "pumps" and mistypes "said"."""
    types = ["OCCURRENCE", "STATE"]
    bundle = write_config(folder, {"architecture": "none", "event_types": types, **config})
    found = [mention(word) for word in ("burst", "flooded", "arrived", "pumps")]
    found += [mention("said", type="STATE"), mention("Sunday", Kind.TIME)]
    answers = {pair: label for pair, label in ANSWERS.items() if "failed" not in pair}
    raw = pair_scores(annotated(mentions=sorted(found, key=lambda item: item.start)), answers)
    store_scores(cached_path(bundle.fingerprint, gold, False), raw)
    in_order = replace(gold, mentions=tuple(sorted(gold.mentions, key=lambda item: item.start)))
    store_scores(
        cached_path(bundle.fingerprint, blind(in_order), True), pair_scores(in_order, ANSWERS)
    )
    return bundle


def score_table():
    """The same answers as a table of another model's scores."""
    rows = zip(ANSWERS, pair_scores(GOLD, ANSWERS).pairs.probabilities.tolist(), strict=True)
    lines = [["document", "source", "target", *NEWS.labels]]
    lines += [[GOLD.id, *pair, *scores] for pair, scores in rows]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)
