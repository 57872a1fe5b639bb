"""A document's mentions as rows, and what is known of a pair of them without the encoder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from timeloom.core.document import DCT, ROOT, Kind, Mention
from timeloom.models.windows import Indices, Layout

_EVENT, _TIME, _DCT, _ROOT = range(4)
_WORD_GAPS = (1, 2, 3, 4, 6, 9, 14, 22, 35, 60)
STYLES = 3
# The number of values of each column of ``Graph.describe``.
FEATURE_SIZES = (16, 2 * len(_WORD_GAPS) + 3, 11, 15, 9, 16, 16, 6, 4, STYLES)


@dataclass(frozen=True, eq=False)
class Graph:
    """Rows are the mentions in text order, then DCT, then ROOT."""

    rows: dict[str, int]
    kinds: Indices
    first: Indices  # word
    last: Indices  # word
    sentence: Indices

    @classmethod
    def of(cls, mentions: Sequence[Mention], layout: Layout) -> Graph:
        ranges = [layout.word_range(mention.start, mention.end) for mention in mentions]
        first, last = np.array([*ranges, (0, 0), (0, 0)]).T
        kinds = [_EVENT if mention.kind is Kind.EVENT else _TIME for mention in mentions]
        ids = [*(mention.id for mention in mentions), DCT, ROOT]
        rows = {name: row for row, name in enumerate(ids)}
        return cls(rows, np.array([*kinds, _DCT, _ROOT]), first, last, layout.sentence_of[first])

    def __len__(self) -> int:
        return len(self.rows) - 2

    def numbered(self, pairs: Sequence[tuple[str, str]]) -> Indices:
        """[pair, 2]"""
        rows = [(self.rows[source], self.rows[target]) for source, target in pairs]
        return np.array(rows, dtype=np.int64).reshape(-1, 2)

    def describe(
        self, pairs: Indices, counted: NDArray[np.bool_] | None = None, style: int = 0
    ) -> Indices:
        """[pair, feature]: kinds, distances, and each end's place in its sentence.

        Distances in mentions count only the ``counted`` ones, which for a tree are its main nodes.
        """
        source, target = pairs.T
        real = self.kinds < _DCT
        counted = real if counted is None else real & np.append(counted, [False, False])
        events, times = counted & (self.kinds == _EVENT), counted & (self.kinds == _TIME)
        sentences = self.sentence[: len(self)]
        opens = np.searchsorted(sentences, self.sentence, "left")
        closes = np.searchsorted(sentences, self.sentence, "right")
        own = np.arange(len(self.kinds))

        def between(mask: NDArray[np.bool_], start: Indices, end: Indices) -> Indices:
            before = np.concatenate([[0], np.cumsum(mask)])
            return np.asarray(np.maximum(before[end] - before[start], 0))

        place = real * sum(
            (between(mask, start, end) > 0) << bit
            for bit, (mask, start, end) in enumerate(
                (mask, *span)
                for mask in (events, times)
                for span in ((opens, own), (own + 1, closes))
            )
        )
        sign, low, high = np.sign(target - source), pairs.min(1), pairs.max(1)

        def signed(distance: Indices, most: int) -> Indices:
            """From 0 to 2 * most, with the middle kept for DCT and ROOT."""
            return np.asarray(most + real[target] * sign * np.minimum(distance + 1, most))

        words = np.searchsorted(_WORD_GAPS, self.first[high] - self.last[low])
        alike = np.where(
            self.kinds[target] == _TIME,
            between(times, low + 1, high),
            between(events, low + 1, high),
        )
        columns = [
            4 * self.kinds[source] + self.kinds[target],
            signed(words, len(_WORD_GAPS) + 1),
            signed(np.abs(self.sentence[high] - self.sentence[low]), 5),
            signed(between(counted, low + 1, high), 7),
            signed(alike, 4),
            place[source],
            place[target],
            np.minimum(between(events, np.zeros_like(source), source), 2) + 3 * ~real[target],
            np.minimum(self.sentence[target], 2) * real[target] + real[target],
            np.full(len(pairs), style),
        ]
        return np.asarray(np.stack(columns, 1) + np.cumsum((0, *FEATURE_SIZES[:-1])))


def between_events(features: Indices) -> NDArray[np.bool_]:
    """Which rows of ``Graph.describe``, whose first column is the kinds and last the style."""
    return np.asarray(features[:, 0] == 0)
