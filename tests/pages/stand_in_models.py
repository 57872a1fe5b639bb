"""Bundles of each shape, with a scorer that needs no weights, for driving the pages quickly."""

import re
import zlib
from dataclasses import replace

import numpy as np

from timeloom.core.bundle import write_config, write_pool, write_priors
from timeloom.core.constraints.pool import pool_pairs, pool_trees
from timeloom.core.constraints.priors import Priors
from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.relations.algebra import TREE
from timeloom.core.scores import NodeScores, PairScores, Scores
from timeloom.core.trees.grammar import allowed_labels, candidate_parents, parent_kind

NEWS_TYPES = ["OCCURRENCE", "REPORTING", "I_ACTION"]
SHAPES = {
    "both": {"event_types": NEWS_TYPES, "parts": ["pairs", "tree"]},
    "pairs-only": {"event_types": NEWS_TYPES, "parts": ["pairs"]},
    "tree-only": {"event_types": NEWS_TYPES, "parts": ["tree"]},
    "ward": {
        "event_types": ["OCCURRENCE", "PROBLEM", "TREATMENT"],
        "parts": ["pairs"],
        "labels": "clinical",
        "notice": "Not for *clinical* decisions.",
    },
}


class StandIn:
    """Every word in -ed is an event, and the scores are seeded noise."""

    def __init__(self, bundle):
        self.bundle, self.calls = bundle, 0

    def score(self, documents, keep_mentions):
        self.calls += 1
        return [self._score(item if keep_mentions else self._tag(item)) for item in documents]

    def _tag(self, document):
        mentions = []
        for n, word in enumerate(
            re.finditer(r"\b(\w{3,}ed|Sunday|\d\d/\d\d/\d{4})\b", document.text)
        ):
            event = word[0].endswith("ed")
            kind = Kind.EVENT if event else Kind.TIME
            type_ = self.bundle.event_types[n % 3] if event else "DATE"
            mentions.append(Mention(f"m{n}", kind, *word.span(), word[0], type_))
        return replace(document, mentions=tuple(mentions))

    def _score(self, document):
        random = np.random.default_rng(zlib.crc32(document.text.encode()))
        labels, nodes = self.bundle.labels, document.mentions
        pairs = [(a.id, b.id) for n, a in enumerate(nodes) for b in nodes[n + 1 : n + 3]]
        pairs += [(event.id, DCT) for event in document.events if labels.name == "news"]
        rows = random.dirichlet([1] * len(labels.labels), len(pairs))
        tree = []
        for node, parents in zip(nodes, candidate_parents(nodes), strict=True):
            allowed = [allowed_labels(node.kind, parent_kind(document, p)) for p in parents]
            table = random.random((len(parents), len(TREE.labels))) ** 4 * allowed
            tree.append(NodeScores(node.id, parents, table / table.sum()))
        parts = self.bundle.config["parts"]
        return Scores(
            document,
            PairScores(labels, tuple(pairs), rows) if "pairs" in parts else None,
            tuple(tree) if "tree" in parts else None,
        )


def write_bundles(folder):
    for name, config in SHAPES.items():
        bundle = write_config(folder / name, config)
        held_out = StandIn(bundle).score([Document("walked " * 200)], False)
        write_pool(bundle.folder, pool_pairs(held_out), pool_trees(held_out))
        ends = [(a, b) for a in bundle.event_types for b in bundle.event_types]
        last = bundle.labels.labels[-1]
        pairs = {(*end, label): 5 for end in ends for label in ("BEFORE", last)}
        tree = {(*end, label): n for end in ends for label, n in (("OVERLAP", 9), ("AFTER", 1))}
        write_priors(bundle.folder, Priors(pairs), Priors(tree))
