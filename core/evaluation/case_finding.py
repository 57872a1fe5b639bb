"""Turn two systems' marked output into cases, each with its slices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from timeloom.core.corpora.corpus import Layer
from timeloom.core.document import DCT, Kind, Mention
from timeloom.core.evaluation.cases import ABSENT, UNKNOWN, Case, CaseLabel, Topic, confidence_band
from timeloom.core.evaluation.date_cases import DATE_CATEGORIES, date_cases
from timeloom.core.evaluation.measures import Section
from timeloom.core.evaluation.predictions import AlignedDocument
from timeloom.core.evaluation.scorecard import SystemScores
from timeloom.core.evaluation.tags import text_key
from timeloom.core.metrics.alignment import AlignedPair, PairKind
from timeloom.core.metrics.calibration import pair_confidence
from timeloom.core.metrics.rule_baselines import sentence_distance
from timeloom.core.metrics.trees import AlignedEdge, Attachment, ParentKind, main_events_only
from timeloom.core.text.sentences import sentence_index

_PAIR_KINDS = {
    Topic.PAIRS: {PairKind.EVENT_EVENT},
    Topic.TIME_PAIRS: {PairKind.EVENT_TIME, PairKind.EVENT_DCT},
}
_SECTIONS = {
    Topic.DATES: Section.DATES,
    Topic.EVENTS: Section.EVENTS,
    Topic.TIMES: Section.TIMES,
    Topic.TREE: Section.TREE,
}


def topics(first: SystemScores, second: SystemScores) -> list[Topic]:
    """Those that the corpus labels and a system attempts; first, those that both attempt."""
    kinds = {pair.kind for item in first.marked for pair in item.pairs if pair.gold}
    corpus, documents = first.corpus, first.corpus.documents
    labelled = {
        Topic.DATES: any(item.gold_dates for item in first.marked),
        **{topic: bool(kinds & own) for topic, own in _PAIR_KINDS.items()},
        Topic.EVENTS: corpus.annotates(Layer.EVENTS)
        and not first.gold_mentions
        and any(d.events for d in documents),
        Topic.TIMES: corpus.annotates(Layer.TIMES)
        and any(d.times and not main_events_only(d) for d in documents)
        and (first.compares_values or not first.gold_mentions),
        Topic.TREE: any(document.tree for document in documents),
    }
    counts = {t: attempts(first, t) + attempts(second, t) for t in Topic if labelled[t]}
    return sorted(filter(counts.__getitem__, counts), key=lambda topic: -counts[topic])


def attempts(result: SystemScores, topic: Topic) -> bool:
    if topic in _PAIR_KINDS:
        return bool(result.pair_kinds & _PAIR_KINDS[topic])
    return result.attempts(_SECTIONS[topic])


def find_cases(first: SystemScores, second: SystemScores, topic: Topic) -> list[Case]:
    """In the order of the documents, and of the text within each.

    A system that does not attempt the topic has blank answers, which fix and break nothing.
    """
    if attempts(first, topic) == attempts(second, topic):
        return _compared(first, second, topic)
    alone = first if attempts(first, topic) else second
    cases = []
    for case in _compared(alone, alone, topic):
        blank = CaseLabel(ABSENT, "not attempted", case.first.right, attempted=False)
        cases.append(replace(case, second=blank) if alone is first else replace(case, first=blank))
    return cases


def _compared(first: SystemScores, second: SystemScores, topic: Topic) -> list[Case]:
    finder: Callable[[AlignedDocument, AlignedDocument, str], Iterator[Case]]
    if topic in (Topic.PAIRS, Topic.TIME_PAIRS):
        finder = partial(_pair_cases, between_events=topic is Topic.PAIRS)
    elif topic is Topic.DATES:
        finder = partial(date_cases, gold_mentions=first.gold_mentions)
    elif topic is Topic.TREE:
        finder = _edge_cases
    else:
        kind = Kind.EVENT if topic is Topic.EVENTS else Kind.TIME
        typed = first.compares_types(kind) and second.compares_types(kind)
        valued = kind is Kind.TIME and first.compares_values
        finder = partial(_mention_cases, kind=kind, typed=typed, valued=valued)
    return [
        case
        for one, other in zip(first.marked, second.marked, strict=True)
        for case in sorted(
            finder(one, other, text_key(one.gold.text)),
            key=lambda case: [mention.start for mention in case.subjects],
        )
    ]


def categories(result: SystemScores, topic: Topic, cases: Sequence[Case]) -> list[str]:
    """The axes of the topic's confusion matrices."""
    seen = {side.category for case in cases for side in (case.gold, case.first, case.second)}
    known = [*result.labels.labels, *map(str, ParentKind), *DATE_CATEGORIES]
    return sorted(
        seen, key=lambda c: (c == ABSENT, known.index(c) if c in known else len(known), c)
    )


def _pair_cases(
    one: AlignedDocument, other: AlignedDocument, text: str, between_events: bool
) -> Iterator[Case]:
    kinds = [PairKind.EVENT_EVENT] if between_events else [PairKind.EVENT_TIME, PairKind.EVENT_DCT]
    sides = [{p.key: p for p in side.pairs if p.kind in kinds} for side in (one, other)]
    for key, pair in (sides[0] | sides[1]).items():
        found = [side.get(key) for side in sides]
        first, second = (_pair_answer(answer) for answer in found)
        subjects = tuple(end for end in (pair.source, pair.target) if end)
        causes = [
            side.prediction.causes.get((answer.link.source, answer.link.target))
            for side, answer in zip((one, other), found, strict=True)
            if answer and answer.link
        ]
        facets = {
            "Type pair": " → ".join(_type(end) for end in (pair.source, pair.target)),
            "Constraint": next(filter(None, reversed(causes)), "No constraint"),
            "Sentence distance": _distance(sentence_distance(pair, one.sentences)),
            "Tense": " → ".join(_tense(other, end) for end in subjects if end.kind is Kind.EVENT),
            "Confidence": confidence_band(first, second),
            "Document": one.gold.id,
        }
        gold = CaseLabel(pair.gold or ABSENT, pair.gold or "no such pair")
        item = " ".join(["pairs", *(_span(end) for end in (pair.source, pair.target))])
        yield Case(one.gold, one.sentences, (text, item), subjects, gold, first, second, facets)


def _pair_answer(pair: AlignedPair | None) -> CaseLabel:
    if pair is None or pair.predicted is None:
        return CaseLabel(ABSENT, "no such pair", right=pair is None)
    return CaseLabel(pair.predicted, pair.predicted, pair.right, pair_confidence(pair))


def _mention_cases(
    one: AlignedDocument, other: AlignedDocument, text: str, kind: Kind, typed: bool, valued: bool
) -> Iterator[Case]:
    def answer(mention: Mention | None, gold: Mention | None) -> CaseLabel:
        if mention is None:
            return CaseLabel(ABSENT, f"no {kind}", right=gold is None)
        said = [mention.type] * typed + [mention.value or "unresolved"] * valued
        if gold and (gold.start, gold.end) != (mention.start, mention.end):
            said.append(f"“{mention.text}”")
        right = gold is not None and _mention_fault(gold, mention, typed, valued) is None
        return CaseLabel(
            mention.type if typed else kind, " ".join(said) or kind, right, mention.confidence
        )

    wanted = {item.id: item for item in one.mentions.gold.mentions if item.kind is kind}
    sides = [
        {side.node(item.id): item for item in side.predicted.mentions if item.kind is kind}
        for side in (one.mentions, other.mentions)
    ]
    for name, subject in (sides[0] | sides[1] | wanted).items():
        gold, found = wanted.get(name), [side.get(name) for side in sides]
        first, second = (answer(mention, gold) for mention in found)
        faults = (_mention_fault(gold, mention, typed, valued) for mention in reversed(found))
        facets = {
            "Kind of error": next(filter(None, faults), "No error"),
            "Type": _type(subject, True),
        }
        if kind is Kind.EVENT:
            facets["Tense"] = _tense(other, subject)
        facets |= {"Confidence": confidence_band(first, second), "Document": one.gold.id}
        address = text, f"{kind}s {_span(subject)}"
        yield Case(
            one.gold, one.sentences, address, (subject,), answer(gold, gold), first, second, facets
        )


def _mention_fault(
    gold: Mention | None, found: Mention | None, typed: bool, valued: bool
) -> str | None:
    if gold is None or found is None:
        return "Missed" if gold else "Spurious" if found else None
    if valued and gold.value != found.value:
        return "Other value"
    return "Other type" if typed and gold.type != found.type else None


def _edge_cases(one: AlignedDocument, other: AlignedDocument, text: str) -> Iterator[Case]:
    sides = [{edge.key: edge for edge in side.edges} for side in (one, other)]
    for key, edge in (sides[0] | sides[1]).items():
        found = [side.get(key) for side in sides]
        first, second = (
            _edge_answer(item.predicted, item.right()) if item else _edge_answer(None, True)
            for item in found
        )
        reference = edge.gold or edge.predicted
        parent = reference.mention if reference else None
        places = [sentence_index(one.sentences, end.start) for end in (edge.child, parent) if end]
        above = _type(parent) if parent or not reference else reference.parent
        facets = {
            "Kind of error": next(filter(None, map(_edge_fault, reversed(found))), "No error"),
            "Type pair": f"{_type(edge.child)} → {above}",
            "Constraint": other.prediction.causes.get(
                (other.alignment.to_predicted.get(key, ""), ""), "No constraint"
            ),
            "Sentence distance": _distance(max(places) - min(places) if parent else None),
            "Tense": _tense(other, edge.child),
            "Confidence": confidence_band(first, second),
            "Document": one.gold.id,
        }
        address, gold = (text, f"tree {_span(edge.child)}"), _edge_answer(edge.gold, True)
        yield Case(one.gold, one.sentences, address, (edge.child,), gold, first, second, facets)


def _edge_answer(edge: Attachment | None, right: bool) -> CaseLabel:
    if edge is None:
        return CaseLabel(ABSENT, "not in the tree", right)
    parent = f"“{edge.mention.text}”" if edge.mention else edge.parent
    return CaseLabel(edge.kind, f"{edge.label} {parent}", right, edge.confidence, edge.mention)


def _edge_fault(edge: AlignedEdge | None) -> str | None:
    if edge is None or edge.right():
        return None
    if edge.gold is None or edge.predicted is None:
        return "Missed node" if edge.gold else "Spurious node"
    return "Other label" if edge.right(labelled=False) else "Other parent"


def _span(mention: Mention | None) -> str:
    return f"{mention.start}:{mention.end}" if mention else DCT


def _type(mention: Mention | None, of_times: bool = False) -> str:
    if mention is None:
        return DCT
    return (mention.type or UNKNOWN) if of_times or mention.kind is Kind.EVENT else "TIME"


def _tense(marked: AlignedDocument, mention: Mention) -> str:
    """Gold's, or the model's where the corpus gives none."""
    found = marked.predicted.by_id.get(marked.alignment.to_predicted.get(mention.id, ""))
    ours = found.tense if found and marked.gold.by_id.get(mention.id) == mention else None
    return mention.tense or ours or UNKNOWN


def _distance(sentences: int | None) -> str:
    if sentences is None:
        return "Outside the text"
    if sentences == 1:
        return "1 sentence apart"
    return (
        "0, the same sentence"
        if sentences == 0
        else f"{min(sentences, 4)}{'+' * (sentences > 3)} sentences apart"
    )
