"""Hand-made scores, and brute-force answers to check the solvers against."""

import itertools
from dataclasses import replace

import numpy as np

from timeloom.core.constraints.inference import infer
from timeloom.core.constraints.pair_rows import pair_rows
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.problem import Problem, bind
from timeloom.core.constraints.settings import Constraint
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.document import DCT, Document, Kind, Mention, Relation
from timeloom.core.relations.algebra import NEWS
from timeloom.core.relations.closure import Link, close
from timeloom.core.relations.pair_graph import PairGraph
from timeloom.core.scores import PairScores, Scores


def document_of(types, name="story"):
    words = [f"w{number:05d}" for number in range(len(types))]
    mentions = tuple(
        Mention(f"e{n}", Kind.EVENT, 7 * n, 7 * n + 6, word, kind)
        for n, (word, kind) in enumerate(zip(words, types, strict=True))
    )
    return Document(" ".join(words), name, mentions=mentions)


def story(seed, events=30, reach=4, labels=NEWS, dct=True, types=("OCCURRENCE", "REPORTING")):
    """Random scores for pairs of nearby events, leaning towards the last label."""
    random = np.random.default_rng(seed)
    document = document_of(random.choice(types, events).tolist(), f"story{seed}")
    pairs = [
        (f"e{a}", f"e{b}") for a in range(events) for b in range(a + 1, min(a + 1 + reach, events))
    ]
    pairs += [(f"e{a}", DCT) for a in range(events) if dct]
    lean = [1.0] * (len(labels.labels) - 1) + [2.0]
    return Scores(document, PairScores(labels, tuple(pairs), random.dirichlet(lean, len(pairs))))


def labelled(seeds, labels=NEWS, bias=None):
    """A corpus and its scores, from a model that is always right until it is given a bias."""
    documents, collection = [], []
    for seed in seeds:
        scores = story(seed, 50, labels=labels)
        table = scores.pairs
        best = table.probabilities.argmax(axis=1)
        links = (
            Relation(*pair, labels.labels[n]) for pair, n in zip(table.pairs, best, strict=True)
        )
        documents.append(replace(scores.document, relations=tuple(links)))
        if bias:
            table = replace(table, probabilities=bias.apply(table.probabilities, labels))
        collection.append(replace(scores, pairs=table))
    return ScoredCorpus(Corpus("stories", "dev", tuple(documents), labels, dense=True), collection)


def written(rows, labels=NEWS):
    """Scores from {(source, target): {label: probability}}; the other labels share the rest."""
    table = np.zeros((len(rows), len(labels.labels)))
    for row, given in zip(table, rows.values(), strict=True):
        row[:] = (1 - sum(given.values())) / (len(row) - len(given))
        for label, probability in given.items():
            row[labels.index(label)] = probability
    size = 1 + max(int(end[1:]) for pair in rows for end in pair if end != DCT)
    return Scores(document_of(["OCCURRENCE"] * size), PairScores(labels, tuple(rows), table))


def run(scores, settings, pins=(), pool=None, priors=None, bias=None):
    layout = pair_rows(scores.document, scores.pairs, pins, bias)
    return infer([layout], priors or Priors(), pool, settings, bias)[0]


def labels_of(labelled):
    return {(link.source, link.target): link.label for link in labelled.relations}


def is_consistent(links, labels):
    closure, refused = close(links, labels)
    return not refused and all(
        closure.label(link.source, link.target) in (None, link.label) for link in links
    )


def links_of(relations):
    return [Link(link.source, link.label, link.target) for link in relations]


def small_problem(seed, labels, ends, theta=0.15):
    """A problem small enough to enumerate: two bounds on one type pair, and one on another."""
    random = np.random.default_rng(seed)
    width = len(labels.labels)
    scores = random.dirichlet(np.ones(width), len(ends))
    rows = random.permutation(len(ends))
    groups = [("A", np.sort(rows[:4]), 0), ("A", np.sort(rows[:4]), width - 1)]
    groups.append(("B", np.sort(rows[4:]), 1))
    bounds = []
    for kind, members, label in groups:
        prior = float(random.choice([0.0, 0.25, 0.5]))
        if len(members):
            constraint = Constraint(kind, kind, labels.labels[label], prior)
            bounds.append(bind(constraint, prior, label, members, theta))
    network = PairGraph(1 + max(map(max, ends)), list(ends), list(range(len(ends))))
    return Problem(labels, scores, tuple(bounds)), network


def labellings(problem):
    size, width = problem.scores.shape
    return np.array(list(itertools.product(range(width), repeat=size)))


def enumerate_optimum(problem, network=None):
    """The best objective of Eq. 2, or None."""
    every = labellings(problem)
    for bound in problem.bounds:
        counts = (every[:, bound.rows] == bound.label).sum(axis=1)
        every = every[(bound.least <= counts) & (counts <= bound.most)]
    values = problem.scores[np.arange(every.shape[1]), every].sum(axis=1)
    for place in np.argsort(-values):
        if network is None or is_consistent(
            network_links(network, every[place], problem.labels), problem.labels
        ):
            return values[place]
    return None


def network_links(network, chosen, labels):
    return [
        Link(str(source), labels.labels[chosen[row]], str(target))
        for (source, target), row in zip(network.ends, network.rows, strict=True)
    ]
