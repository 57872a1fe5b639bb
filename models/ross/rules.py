"""Build trees by the two rule baselines. Nothing here is learned."""

from __future__ import annotations

import torch
from torch import Tensor

from timeloom.core.document import DCT, Kind
from timeloom.core.relations.algebra import TREE
from timeloom.core.text.sentences import sentence_index
from timeloom.models.ross.example import RankingExample


def rule_logits(example: RankingExample, *, use_times: bool) -> Tensor:
    """[event, slot, label]: an event overlaps the previous node, or the DCT if it is the first.

    That is Table 2's rule. With ``use_times``, as in its authors' later baseline, the nearest time
    in the event's own sentence comes first.
    """
    logits = torch.full(example.allowed.shape, -torch.inf)
    nodes = example.nodes
    sentence_of = [sentence_index(example.sentences, node.start) for node in nodes]
    rows = zip(example.children.tolist(), example.parents.tolist(), strict=True)
    for row, (child, parents) in enumerate(rows):
        slots = {place: slot for slot, place in enumerate(parents) if place < len(nodes)}
        times = [
            (abs(nodes[place].start - nodes[child].start), slot)
            for place, slot in slots.items()
            if nodes[place].kind is Kind.TIME and sentence_of[place] == sentence_of[child]
        ]
        earlier = [slot for place, slot in slots.items() if place < child]
        previous = max(earlier, default=example.candidates[child].index(DCT))
        logits[row, min(times)[1] if use_times and times else previous, TREE.index("OVERLAP")] = 0
    return logits
