"""Compose two relations into the labels that a third pair may take."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Floats
from timeloom.core.relations.algebra import LabelSet, Meaning
from timeloom.core.relations.closure import Link, close


def options_given(links: Iterable[Link], source: str, target: str, labels: LabelSet) -> list[int]:
    """The labels that a pair may take beside some links: the entailed one, or any that fits."""
    closure, _ = close(links, labels)
    numbered = list(enumerate(labels.meanings.values()))
    return [n for n, meaning in numbered if closure.entails(source, meaning, target)] or [
        n for n, meaning in numbered if closure.allows(source, meaning, target)
    ]


def compositions(labels: LabelSet) -> NDArray[np.bool_]:
    """[a to b, b to c, label]: whether a to c may take the label.

    The first two axes count twice the label, plus one if the pair is written the other way round.
    """
    return _compositions(tuple(labels.meanings.items()))


@cache
def _compositions(meanings: tuple[tuple[str, Meaning], ...]) -> NDArray[np.bool_]:
    labels, size = LabelSet("any", dict(meanings)), len(meanings)

    def link(code: int, source: str, target: str) -> Link:
        label = labels.labels[code // 2]
        return Link(target, label, source) if code % 2 else Link(source, label, target)

    table = np.zeros((2 * size, 2 * size, size), dtype=bool)
    for first, second in itertools.product(range(2 * size), repeat=2):
        links = [link(first, "a", "b"), link(second, "b", "c")]
        table[first, second, options_given(links, "a", "c", labels)] = True
    return table


def triples(labels: LabelSet) -> Floats:
    """[ab, bc, ac]: 1 where the three labels agree, and none is VAGUE that the others entail."""
    return _triples(labels, labels.labels)


@cache
def _triples(labels: LabelSet, order: tuple[str, ...]) -> Floats:
    table = np.zeros((len(order),) * 3)
    for numbers in itertools.product(range(len(order)), repeat=3):
        ab, bc, ac = (order[number] for number in numbers)
        links = [Link("a", ab, "b"), Link("b", bc, "c"), Link("a", ac, "c")]
        closure, refused = close(links, labels)
        table[numbers] = not refused and all(
            closure.label(link.source, link.target) in (None, link.label) for link in links
        )
    return table
