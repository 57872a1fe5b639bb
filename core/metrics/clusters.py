"""Score clusters of mentions by B-cubed (Bagga and Baldwin 1998)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class BCubed:
    """Sums of the mentions' own precisions and recalls, which add up over topics."""

    purity: float = 0.0
    predicted: int = 0
    coverage: float = 0.0
    gold: int = 0

    def __add__(self, other: BCubed) -> BCubed:
        return BCubed(
            self.purity + other.purity,
            self.predicted + other.predicted,
            self.coverage + other.coverage,
            self.gold + other.gold,
        )

    @property
    def precision(self) -> float:
        return self.purity / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.coverage / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def b_cubed(gold: Mapping[_Key, Hashable], predicted: Mapping[_Key, Hashable]) -> BCubed:
    """Compare two maps from a mention to its cluster, each without its singletons.

    A mention that only one side then has earns nothing (Pradhan et al. 2014).
    """
    gold, predicted = _without_singletons(gold), _without_singletons(predicted)
    shared = Counter((gold[key], cluster) for key, cluster in predicted.items() if key in gold)
    gold_sizes, sizes = Counter(gold.values()), Counter(predicted.values())
    return BCubed(
        sum(count**2 / sizes[cluster] for (_, cluster), count in shared.items()),
        len(predicted),
        sum(count**2 / gold_sizes[cluster] for (cluster, _), count in shared.items()),
        len(gold),
    )


def _without_singletons(clusters: Mapping[_Key, Hashable]) -> dict[_Key, Hashable]:
    sizes = Counter(clusters.values())
    return {key: cluster for key, cluster in clusters.items() if sizes[cluster] > 1}
