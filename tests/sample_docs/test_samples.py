from dataclasses import replace
from itertools import combinations

import pytest

from timeloom.core.candidates import candidate_pairs
from timeloom.core.corpora import samples as catalogue
from timeloom.core.document import DCT, ROOT, Kind
from timeloom.core.relations.algebra import CLINICAL, NEWS, VAGUE
from timeloom.core.relations.closure import Link, close
from timeloom.core.text.sentences import split_sentences
from timeloom.core.times.calendar import value_bounds
from timeloom.core.times.resolve import resolve_times
from timeloom.core.trees.disagreement import disagreements

SAMPLES = {sample.name: sample for sample in catalogue.samples()}
every_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def closure_of(sample):
    links = [Link(each.source, each.label, each.target) for each in sample.document.relations]
    return close(links, NEWS if sample.model == "news" else CLINICAL)


@every_sample
def test_the_annotation_is_of_the_plain_text_and_says_who_made_it(sample):
    path = catalogue.FOLDER / "texts" / f"{sample.name}.txt"
    assert sample.document.text == path.read_text(encoding="utf-8")
    assert sample.document.extra["annotation"] == "model-labelled"


@every_sample
def test_every_candidate_pair_has_one_label(sample):
    document, news = sample.document, sample.model == "news"
    sentences, dated = split_sentences(document.text), news and bool(document.date)
    pairs = candidate_pairs(document.mentions, sentences, 1 if news else 3, dct=dated)
    assert [(each.source, each.target) for each in document.relations] == pairs


@every_sample
def test_relations_are_consistent_and_vague_only_where_nothing_follows(sample):
    closure, contradictions = closure_of(sample)
    assert contradictions == []
    for relation in sample.document.relations:
        assert (closure.label(relation.source, relation.target) or VAGUE) == relation.label


@every_sample
def test_relations_never_run_against_the_calendar(sample):
    closure, _ = closure_of(sample)
    dated = [(value_bounds(time.value), time.id) for time in sample.document.times]
    for (first, a), (second, b) in combinations(sorted(each for each in dated if each[0]), 2):
        if first[1] <= second[0]:
            assert closure.label(a, b) in ("BEFORE", None)


@pytest.mark.parametrize("name", [name for name in SAMPLES if SAMPLES[name].model == "news"])
def test_the_tree_spans_the_times_and_main_events_and_agrees_with_the_relations(name):
    document = SAMPLES[name].document
    parents = {edge.child: edge.parent for edge in document.tree}
    assert set(parents) == {m.id for m in document.mentions if m.main or m.kind is Kind.TIME}
    for node in parents:
        for _ in parents:
            node = parents.get(node, node)
        assert node in (ROOT, DCT)
    assert not disagreements(document, NEWS)


def test_a_sample_has_pairs_enough_for_a_ratio():
    document = SAMPLES["ferry-strike"].document
    events = {event.id for event in document.events}
    assert sum({each.source, each.target} <= events for each in document.relations) > 300


def test_the_grammar_agrees_with_the_annotated_values():
    differing = []
    for sample in SAMPLES.values():
        blank = tuple(replace(mention, value=None) for mention in sample.document.mentions)
        resolved = resolve_times(replace(sample.document, mentions=blank))
        pairs = zip(sample.document.times, resolved.times, strict=True)
        differing += [given.text for given, found in pairs if given.value != found.value]
    # Which dawn, and the day after which event, take more understanding than a grammar has.
    assert set(differing) <= {"dawn", "the day"}
