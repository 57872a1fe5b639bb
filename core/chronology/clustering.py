"""Cluster mentions by average link, scoring only the pairs that are proposed."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.special import logit

from timeloom.core.arrays import Floats, Ints

Cluster = list[int]
Score = Callable[[Ints, Ints], Floats]
# Gives the likely pairs among some mentions, and the probability of any pair among them.
Compare = Callable[[Ints], tuple[Ints, Ints, Score]]
# Says whether two clusters may merge, given by how much their link's log-odds pass the threshold's.
Allowed = Callable[[Cluster, Cluster, float], bool]

_SAMPLE = 5  # fewer than a profile's partners, or copies of one story would see only each other
_ROUNDS = 4
_NEGLIGIBLE, _CERTAIN = 0.03, 0.9999


def cluster_mentions(
    mentions: Sequence[int], compare: Compare, allowed: Allowed, threshold: float
) -> list[Cluster]:
    """Merge clusters while the mean probability of their pairs reaches the threshold.

    A pair that was not proposed counts as 0, which leaves an event with hundreds of mentions in
    pieces. Later rounds therefore compare a sample of each cluster with a sample of its likely
    partners.
    """
    clusters = [[mention] for mention in mentions]
    for round_ in range(_ROUNDS):
        samples = [_sample(cluster) for cluster in clusters]
        owner = np.zeros(max(mentions, default=0) + 1, dtype=np.intp)
        for number, sample in enumerate(samples):
            owner[sample] = number
        active = [one for sample in samples if not round_ or len(sample) > 1 for one in sample]
        if len(active) < 2:
            break
        first, second, score = compare(np.array(active, dtype=np.intp))
        apart = owner[first] != owner[second]
        first, second = first[apart], second[apart]
        chances = score(first, second)
        if round_:
            likely = chances >= threshold
            first, second = _all_pairs(samples, owner[first[likely]], owner[second[likely]])
            chances = score(first, second)
        kept = chances > _NEGLIGIBLE
        edges = owner[first[kept]], owner[second[kept]], chances[kept]
        merged = _average_link(clusters, [len(s) for s in samples], edges, allowed, threshold)
        if len(merged) == len(clusters):
            break
        clusters = merged
    return clusters


def _sample(cluster: Cluster) -> Cluster:
    if len(cluster) <= _SAMPLE:
        return cluster
    return [cluster[(2 * step + 1) * len(cluster) // (2 * _SAMPLE)] for step in range(_SAMPLE)]


def _all_pairs(samples: Sequence[Cluster], ones: Ints, others: Ints) -> tuple[Ints, Ints]:
    linked = set(
        zip(np.minimum(ones, others).tolist(), np.maximum(ones, others).tolist(), strict=True)
    )
    pairs = [
        pair for one, other in sorted(linked) for pair in product(samples[one], samples[other])
    ]
    first, second = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return first, second


def _average_link(
    clusters: Sequence[Cluster],
    sizes: list[int],
    edges: tuple[Ints, Ints, Floats],
    allowed: Allowed,
    threshold: float,
) -> list[Cluster]:
    members = {number: list(cluster) for number, cluster in enumerate(clusters)}
    sums: list[dict[int, float]] = [{} for _ in clusters]
    for one, other, chance in zip(*(array.tolist() for array in edges), strict=True):
        sums[one][other] = sums[other][one] = sums[one].get(other, 0.0) + chance

    def mean(one: int, other: int) -> float:
        return sums[one].get(other, 0.0) / (sizes[one] * sizes[other])

    heap = [
        (-link, one, other)
        for one, row in enumerate(sums)
        for other in row
        if one < other and (link := mean(one, other)) >= threshold
    ]
    heapq.heapify(heap)
    while heap:
        queued, one, other = heapq.heappop(heap)
        if (link := mean(one, other)) < threshold:
            continue
        if link < -queued:
            heapq.heappush(heap, (-link, one, other))
            continue
        if not allowed(members[one], members[other], logit(min(link, _CERTAIN)) - logit(threshold)):
            continue
        if len(sums[one]) < len(sums[other]):
            one, other = other, one
        members[one] += members.pop(other)
        sizes[one] += sizes[other]
        moved, sums[other] = sums[other], {}
        del moved[one], sums[one][other]
        for third, total in moved.items():
            del sums[third][other]
            sums[one][third] = sums[third][one] = sums[one].get(third, 0.0) + total
            if (link := mean(one, third)) >= threshold:
                heapq.heappush(heap, (-link, one, third))
    return [sorted(cluster) for cluster in members.values()]
