"""Compute what the merging head sees of a pair of mentions. Every feature is symmetric."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from timeloom.core.arrays import Ints
from timeloom.core.chronology.bags import Bags, cells, products
from timeloom.core.chronology.mention_table import MentionTable
from timeloom.core.chronology.words import Vectors

_Column = NDArray[Any]


def pair_features(table: MentionTable, first: Ints, second: Ints) -> Vectors:
    """Give an array (pair, feature)."""
    parts = _triggers, _arguments, _surroundings, _passages
    columns = [column for part in parts for column in part(table, first, second)]
    return np.column_stack(columns).astype(np.float32)


def _triggers(table: MentionTable, first: Ints, second: Ints) -> Iterator[_Column]:
    heads = table.head[first], table.head[second]
    yield heads[0] == heads[1]
    yield table.form[first] == table.form[second]
    yield products(table.own, first, second)
    yield products(table.spellings, *heads)
    yield dots(table.trigger_vectors, first, second)
    shared, listed = _agreement(table.synonyms, first, second)
    yield from (shared, listed, shared > 0, (shared > 0) | (heads[0] == heads[1]))
    yield from both(table.rarity[heads[0]], table.rarity[heads[1]])
    yield from both(table.speech[first], table.speech[second])
    yield from both(table.shapes[first], table.shapes[second])


def _arguments(table: MentionTable, first: Ints, second: Ints) -> Iterator[_Column]:
    yield (table.adjacent[first] == table.adjacent[second]) & (table.adjacent[first] >= 0)
    left, right = table.side_vectors
    for vectors in (left, right, table.phrase_vectors):
        yield dots(vectors, first, second)
    # A passive or a noun puts the object first: "killed ten", "ten died".
    for ones, others in ((left, right), (table.near_vectors, table.trigger_vectors)):
        yield from both(dots(ones, first, second, others), dots(ones, second, first, others))
    yield from both(
        products(table.left, first, second, table.right),
        products(table.left, second, first, table.right),
    )


def _surroundings(table: MentionTable, first: Ints, second: Ints) -> Iterator[_Column]:
    for bags in (table.left, table.right, table.near):
        yield products(bags, first, second)
    yield dots(table.near_vectors, first, second)
    for bags in (table.near_names, table.near_numbers, table.near_dates):
        yield from _agreement(bags, first, second)
    yield from both(table.cues[first], table.cues[second])
    yield from both(table.places[first], table.places[second])
    sentences = table.sentence[first], table.sentence[second]
    yield sentences[0] == sentences[1]
    yield products(table.sentences, *sentences)
    yield dots(table.sentence_vectors, *sentences)
    yield from _agreement(table.sentence_names, *sentences)
    # Where one's word also stands beside the other, the two are seldom the same event.
    for bags, rows in ((table.near, (first, second)), (table.sentences, sentences)):
        yield from both(
            cells(bags, rows[0], table.head[second]) > 0,
            cells(bags, rows[1], table.head[first]) > 0,
        )


def _passages(table: MentionTable, first: Ints, second: Ints) -> Iterator[_Column]:
    passages = table.passage[first], table.passage[second]
    yield passages[0] == passages[1]
    stories = table.passages, table.stories, *table.walks
    for bags in (*stories, table.passage_names, table.passage_numbers):
        yield products(bags, *passages)
    yield from both(table.currency[first], table.currency[second])
    counts, heads = table.passage_counts, (table.head[first], table.head[second])
    yield from both(cells(counts, passages[0], heads[0]), cells(counts, passages[1], heads[1]))
    yield from both(cells(counts, passages[0], heads[1]), cells(counts, passages[1], heads[0]))
    for bags in (table.near, table.near_names):
        yield from both(
            _covered(bags, first, counts, passages[1]), _covered(bags, second, counts, passages[0])
        )


def both(one: _Column, other: _Column) -> tuple[_Column, _Column]:
    """Give the lesser and the greater, so that the order of the two does not matter."""
    return np.minimum(one, other), np.maximum(one, other)


def _agreement(bags: Bags, first: Ints, second: Ints) -> Iterator[_Column]:
    """The cosine, and whether both sides have anything: only then is a zero a disagreement."""
    filled = np.diff(bags.indptr) > 0
    yield products(bags, first, second)
    yield filled[first] & filled[second]


def dots(vectors: Vectors, first: Ints, second: Ints, others: Vectors | None = None) -> _Column:
    """Give the dot product of each pair of rows. The second rows come from ``others``, if given."""
    right = vectors if others is None else others
    return np.asarray(np.einsum("ij,ij->i", vectors[first], right[second]))


def _covered(bags: Bags, mentions: Ints, counts: Bags, passages: Ints) -> _Column:
    """The share of the words near each mention that the other's passage has too."""
    keys, back = np.unique(mentions << 32 | passages, return_inverse=True)
    near = bags[keys >> 32]
    rows = np.repeat(np.arange(len(keys)), np.diff(near.indptr))
    present = cells(counts, (keys & 0xFFFFFFFF)[rows], near.indices.astype(np.intp)) > 0
    return np.bincount(rows, near.data**2 * present, len(keys))[back]
