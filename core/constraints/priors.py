"""Counts of (source type, target type, label) in a labelled corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from timeloom.core.document import Document, node_type

Triplet = tuple[str, str, str]


@dataclass(frozen=True, eq=False)
class Priors:
    counts: Mapping[Triplet, int] = field(default_factory=dict)

    def total(self, source_type: str, target_type: str) -> int:
        return sum(n for key, n in self.counts.items() if key[:2] == (source_type, target_type))

    def share(self, source_type: str, target_type: str, label: str) -> float | None:
        """Han et al. 2020, section 3.2.1: p*, or None if the type pair never occurred."""
        total = self.total(source_type, target_type)
        return self.counts.get((source_type, target_type, label), 0) / total if total else None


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
