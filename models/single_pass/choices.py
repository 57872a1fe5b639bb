"""The (parent, label) choices of a document's events, laid out for the parser."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from timeloom.core.document import DCT, ROOT, Kind, Mention
from timeloom.core.relations.algebra import TREE
from timeloom.core.trees.grammar import MAX_CANDIDATES, allowed_labels, candidate_parents
from timeloom.models.single_pass.graph import Graph
from timeloom.models.windows import Indices


@dataclass(frozen=True, eq=False)
class ParentChoices:
    children: list[str]
    parents: list[tuple[str, ...]]
    allowed: NDArray[np.bool_]  # [child, candidate, label]
    pairs: Indices  # [pair, 2]: every child's candidates, one after another
    features: Indices  # [pair, feature]

    def tables(self, logits: Tensor) -> Tensor:
        """[pair, label] to [child, candidate * label], with minus infinity where not allowed."""
        allowed = torch.from_numpy(self.allowed).to(logits.device)
        table = logits.new_zeros(allowed.shape)
        table[allowed.any(2)] = logits
        return table.masked_fill(~allowed, float("-inf")).flatten(1)


def list_choices(
    mentions: Sequence[Mention],
    graph: Graph,
    main: NDArray[np.bool_],
    wanted: Sequence[bool],
    style: int = 0,
) -> ParentChoices:
    """For the ``wanted`` events, with the ``main`` mentions as parents. A time has no choice."""
    rows = [
        (mention.id, parents)
        for mention, parents, keep in zip(
            mentions, candidate_parents(mentions, main.tolist()), wanted, strict=True
        )
        if keep and mention.kind is Kind.EVENT
    ]
    flags = {mention.id: allowed_labels(Kind.EVENT, mention.kind) for mention in mentions}
    flags |= {anchor: allowed_labels(Kind.EVENT, anchor) for anchor in (ROOT, DCT)}
    allowed = np.zeros((len(rows), MAX_CANDIDATES, len(TREE.labels)), dtype=bool)
    for row, (_, parents) in enumerate(rows):
        allowed[row, : len(parents)] = [flags[parent] for parent in parents]
    pairs = graph.numbered([(child, parent) for child, parents in rows for parent in parents])
    children, parents_of = [row[0] for row in rows], [row[1] for row in rows]
    return ParentChoices(children, parents_of, allowed, pairs, graph.describe(pairs, main, style))
