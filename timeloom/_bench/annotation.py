"""How many decisions an annotator needs, with TimeBank-Dense's gold answering in their place.

Gold's mentions are given. In each document, pairs are answered one at a time until 90% of the
labels on show equal gold's. Accepting a right suggestion is a decision like any other.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from timeloom._pipeline import Pipeline
from timeloom.core.annotation.draft import Draft, Key, keeping, key_of
from timeloom.core.annotation.edits import Judge, edited
from timeloom.core.annotation.review import Review
from timeloom.core.annotation.suggestions import import_draft
from timeloom.core.corpora.load import load_corpus
from timeloom.core.document import DCT, Document, Relation

TARGET = 0.9

Policy = Callable[[Review], Key]


def run(model: str, quick: bool) -> dict[str, float]:
    pipeline = Pipeline(model)
    documents = sorted(load_corpus("timebank-dense", "dev").documents, key=lambda d: len(d.text))
    every, between_events = [], []
    for gold in documents[:1] if quick else documents:
        scores = pipeline.score(gold, keep_mentions=True, cache=True)
        predicted = pipeline.solve(scores, timeline=False).document
        every.append((draft_for(gold, predicted), gold))
        links = tuple(link for link in keeping(gold, gold.events).relations if link.target != DCT)
        between_events.append((draft_for(replace(gold, relations=links), predicted), gold))
    return measure("all pairs", every) | measure("event pairs", between_events)


def measure(name: str, cases: Sequence[tuple[Draft, Document]]) -> dict[str, float]:
    pairs = sum(len(draft.suggestions.relations) for draft, _ in cases)
    wrong = sum(len(_wrong(*case)) for case in cases)
    ways: dict[str, Callable[[Draft, Document], int]] = {
        "Next": partial(replay, policy=most_worth_asking),
        "least confident first, re-solved": partial(replay, policy=least_confident),
        "least confident first, no reasoning": without_reasoning,
    }
    shares = {
        f"{name}: decisions / pairs, {way}": sum(count(*case) for case in cases) / pairs
        for way, count in ways.items()
    }
    return {name: pairs, f"{name}: agreement before any decision": 1 - wrong / pairs, **shares}


def draft_for(gold: Document, predicted: Document) -> Draft:
    """Suggestions for the pairs that gold can answer."""
    known = {(link.source, link.target) for link in gold.relations}
    relations = tuple(link for link in predicted.relations if (link.source, link.target) in known)
    return import_draft(replace(predicted, relations=relations, tree=()), unreviewed=True)


def most_worth_asking(review: Review) -> Key:
    return review.questions()[0]


def least_confident(review: Review) -> Key:
    """By the model's own score, among the pairs that are still open."""
    offered = (review.states.pairs[key].suggestion for key in review.suggested)
    return key_of(min(filter(None, offered), key=_confidence))


def replay(draft: Draft, gold: Document, policy: Policy) -> int:
    """If no pair is open before the target is met, every inferred one is charged as a decision."""
    truth = _truth(draft, gold)
    for decisions in range(len(truth)):
        review = Review(draft)
        shown = {key: pair.label for key, pair in review.states.pairs.items()} | review.suggested
        if sum(shown[key] == link.label for key, link in truth.items()) >= TARGET * len(truth):
            return decisions
        if not review.suggested:
            break
        link = truth[policy(review)]
        answer = Judge("accept", links=((link.source, link.label, link.target),))
        # Not being worked on keeps out the candidate pairs that gold cannot answer.
        draft = replace(edited(draft, answer), worked_on=False)
    return len(truth)


def without_reasoning(draft: Draft, gold: Document) -> int:
    """Each answer mends its own pair and nothing else."""
    queue, wrong = sorted(draft.suggestions.relations, key=_confidence), _wrong(draft, gold)
    decisions = 0
    while len(queue) - len(wrong) < TARGET * len(queue):
        wrong.discard(key_of(queue[decisions]))
        decisions += 1
    return decisions


def _truth(draft: Draft, gold: Document) -> dict[Key, Relation]:
    links = {key_of(link): link for link in gold.relations}
    return {key_of(link): links[key_of(link)] for link in draft.suggestions.relations}


def _wrong(draft: Draft, gold: Document) -> set[Key]:
    truth, offered = _truth(draft, gold), draft.suggestions.relations
    return {key_of(link) for link in offered if link.label != truth[key_of(link)].label}


def _confidence(link: Relation) -> float:
    return (link.scores or {}).get(link.label, 0.0)
