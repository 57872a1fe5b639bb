"""Convert relation labels between schemes, so that a model and a corpus can be compared."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from timeloom.core.document import Document, Relation
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS, TIMEML, VAGUE, LabelSet
from timeloom.core.relations.closure import Closure, Link

_FINE_TO_COARSE = (TIMEML.name, NEWS.name, CLINICAL.name, MATRES.name)

# Where a label entails none of the coarser scheme's, it goes to the nearest.
_NEAREST = {
    "IBEFORE": ("BEFORE",),
    "IAFTER": ("AFTER",),
    "BEGINS": ("IS_INCLUDED", "OVERLAP"),
    "ENDS": ("IS_INCLUDED", "OVERLAP"),
    "BEGUN_BY": ("INCLUDES", "OVERLAP"),
    "ENDED_BY": ("INCLUDES", "OVERLAP"),
    "INCLUDES": ("OVERLAP",),
    "IS_INCLUDED": ("OVERLAP",),
}


def common_labels(gold: LabelSet, *predicted: LabelSet) -> LabelSet:
    """The coarsest of the schemes, with VAGUE if any of them can say it."""
    # A corpus that mixes OVERLAP with finer labels can only be compared at the level of OVERLAP.
    mixed = gold.name not in _FINE_TO_COARSE and "OVERLAP" in gold.meanings
    schemes = (*((CLINICAL, NEWS) if mixed else (gold,)), *predicted)
    if any(scheme.name not in _FINE_TO_COARSE for scheme in schemes):
        meanings = {label: facts for scheme in schemes for label, facts in scheme.meanings.items()}
        return LabelSet("custom", meanings)
    coarsest = max(schemes, key=lambda scheme: _FINE_TO_COARSE.index(scheme.name))
    if VAGUE not in coarsest.meanings and any(VAGUE in scheme.meanings for scheme in schemes):
        return LabelSet(coarsest.name, {**coarsest.meanings, VAGUE: frozenset()})
    return coarsest


def convert_label(label: str, source: LabelSet, target: LabelSet) -> str:
    """What a label says in another scheme. In MATRES's, INCLUDES starts first and so is BEFORE."""
    if label in target.meanings and label in source.meanings:
        return label
    closure = Closure(target)
    closure.add(Link("source", label, "target"), source.meaning(label))
    nearest = (name for name in _NEAREST.get(label, ()) if name in target.meanings)
    return closure.label("source", "target") or next(nearest, VAGUE)


def relabel(document: Document, source: LabelSet, target: LabelSet) -> Document:
    """The document with its relations in the target scheme. Scores of merged labels add up."""
    table = {label: convert_label(label, source, target) for label in source.labels}
    if all(old == new for old, new in table.items()):
        return document

    def convert(link: Relation) -> Relation:
        source.meaning(link.label)
        scores: dict[str, float] = defaultdict(float)
        for label, score in (link.scores or {}).items():
            scores[table.get(label, label)] += score
        baseline = table.get(link.baseline or "")
        return replace(link, label=table[link.label], baseline=baseline, scores=scores or None)

    return replace(document, relations=tuple(map(convert, document.relations)), label_set=target)
