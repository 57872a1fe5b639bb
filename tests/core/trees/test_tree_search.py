import itertools

import networkx as nx
import numpy as np
import pytest

from timeloom.core.errors import TimeloomError
from timeloom.core.trees.search import TOP, arborescence, incremental


def random_graph(seed, size, width, ties=False):
    """Slot 0 is the top, made unattractive so that the best parents often form cycles."""
    random = np.random.default_rng(seed)
    others = (np.arange(size)[:, None] + random.integers(1, size, (size, width))) % size
    parents = np.column_stack([np.full(size, TOP), others])
    weights = random.integers(0, 4, parents.shape) * 1.0 if ties else random.random(parents.shape)
    weights[:, 0] -= 1
    weights[:, 1:][random.random(others.shape) < 0.2] = -np.inf
    return parents, weights


def is_tree(parents, slots):
    return nx.is_directed_acyclic_graph(
        nx.DiGraph((node, int(parents[node, slot])) for node, slot in enumerate(slots))
    )


def total(weights, slots):
    return weights[np.arange(len(slots)), slots].sum()


def best_by_enumeration(parents, weights):
    size, width = parents.shape
    every = np.array(list(itertools.product(range(width), repeat=size)))
    above = np.column_stack([parents[np.arange(size), every], np.full(len(every), TOP)])
    reached = above
    for _ in range(size):
        reached = np.take_along_axis(above, reached, axis=1)
    return weights[np.arange(size), every].sum(axis=1)[(reached == TOP).all(axis=1)].max()


@pytest.mark.parametrize("ties", [False, True])
def test_the_exact_tree_is_the_best_of_all_trees(ties):
    improved = 0
    for seed in range(150):
        parents, weights = random_graph(seed, 2 + seed % 5, 3, ties)
        exact, greedy = arborescence(parents, weights), incremental(parents, weights)
        assert is_tree(parents, exact) and is_tree(parents, greedy)
        assert total(weights, exact) == pytest.approx(best_by_enumeration(parents, weights))
        assert np.isfinite(total(weights, greedy))
        improved += total(weights, exact) > total(weights, greedy) + 1e-9
    assert improved > 20


def test_larger_graphs_agree_with_networkx():
    for seed in range(4):
        parents, weights = random_graph(seed, 40, 4)
        graph = nx.MultiDiGraph()
        for (node, slot), weight in np.ndenumerate(weights):
            if np.isfinite(weight):
                graph.add_edge(int(parents[node, slot]), node, weight=weight + 10)
        expected = nx.maximum_spanning_arborescence(graph).size("weight") - 10 * len(parents)
        assert total(weights, arborescence(parents, weights)) == pytest.approx(expected)


def test_the_incremental_decoder_takes_each_best_parent_that_closes_no_cycle():
    for seed in range(60):
        parents, weights = random_graph(seed, 6, 3)
        expected = []
        for node in range(6):
            ranked = np.argsort(-weights[node], kind="stable")
            expected.append(next(slot for slot in ranked if is_tree(parents, [*expected, slot])))
        assert incremental(parents, weights).tolist() == expected


@pytest.mark.parametrize("search", [incremental, arborescence])
def test_thousands_of_nested_cycles_need_no_recursion(search):
    size = 7000
    nodes = np.arange(size)
    parents = np.column_stack([np.full(size, TOP), nodes - 1, (nodes + 1) % size])
    weights = np.tile([0.0, 0.9, 0.8], (size, 1))
    weights[0, 1] = weights[-1, 2] = -np.inf
    slots = search(parents, weights)
    assert is_tree(parents, slots)
    if search is arborescence:
        assert slots.tolist() == [0] + [1] * (size - 1)


@pytest.mark.parametrize("search", [incremental, arborescence])
def test_a_forced_cycle_is_refused(search):
    with pytest.raises(TimeloomError, match="cycle"):
        search(np.array([[1], [0]]), np.ones((2, 1)))
