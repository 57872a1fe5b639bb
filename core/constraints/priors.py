"""Count (source type, target type, label) in a labelled corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from timeloom.core.constraints.type_matching import matches
from timeloom.core.document import Document, node_type

Triplet = tuple[str, str, str]


@dataclass(frozen=True, eq=False)
class Priors:
    counts: Mapping[Triplet, int] = field(default_factory=dict)

    def total(self, source_type: str, target_type: str) -> int:
        return self.by_label(source_type, target_type).total()

    def by_label(self, source_type: str, target_type: str) -> Counter[str]:
        """Count the labels between two types, either of which may be ``*``."""
        found: Counter[str] = Counter()
        for (source, target, label), count in self.counts.items():
            if matches(source_type, source) and matches(target_type, target):
                found[label] += count
        return found

    def share(self, source_type: str, target_type: str, label: str) -> float | None:
        """Han et al. 2020, section 3.2.1: p*, or None if the type pair never occurred."""
        counts = self.by_label(source_type, target_type)
        return counts[label] / counts.total() if counts.total() else None


def count_priors(documents: Iterable[Document]) -> Priors:
    """Count relations as they stand. The corpus readers give them in text order."""
    return Priors(
        Counter(
            (node_type(document, link.source), node_type(document, link.target), link.label)
            for document in documents
            for link in document.relations
        )
    )


def count_tree_priors(documents: Iterable[Document]) -> Priors:
    return Priors(
        Counter(
            (node_type(document, edge.child), node_type(document, edge.parent), edge.label)
            for document in documents
            for edge in document.tree
        )
    )
