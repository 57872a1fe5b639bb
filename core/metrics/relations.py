"""Score the labels of the pairs that ``alignment.align_pairs`` gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from timeloom.core.metrics.alignment import AlignedPair
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import VAGUE, LabelSet

# (gold label, predicted label) to a number of pairs. None is the side that lacks the pair.
Confusion = Counter[tuple[str | None, str | None]]


class Vague(StrEnum):
    """The three ways in which published work counts VAGUE."""

    LABEL = "label"  # a label like the others (Han et al. 2020; Chambers et al. 2014)
    ABSTAIN = "abstain"  # no relation, on either side (the convention for MATRES)
    DROPPED = "dropped"  # pairs that gold calls VAGUE are left out, and ours abstains


def confusion(pairs: Iterable[AlignedPair]) -> Confusion:
    return Counter((pair.gold, pair.predicted) for pair in pairs)


def relation_counts(pairs: Iterable[AlignedPair], vague: Vague = Vague.LABEL) -> Counts:
    """The micro average. A missed pair costs recall, and a pair that gold lacks precision."""
    return micro_counts(confusion(pairs), vague)


def micro_counts(cells: Confusion, vague: Vague = Vague.LABEL) -> Counts:
    silent = (None,) if vague is Vague.LABEL else (None, VAGUE)
    correct = predicted = gold = 0
    for (wanted, found), number in cells.items():
        if vague is not Vague.DROPPED or wanted != VAGUE:
            correct += number * (wanted == found and wanted not in silent)
            predicted += number * (found not in silent)
            gold += number * (wanted not in silent)
    return Counts(correct, predicted, gold)


def label_counts(pairs: Iterable[AlignedPair], labels: LabelSet) -> dict[str, Counts]:
    """Han et al. 2020, Tables 4 and 8. The labels' counts add up to the micro average."""
    cells = confusion(pairs)
    return {
        label: Counts(
            cells[label, label],
            sum(number for (_, found), number in cells.items() if found == label),
            sum(number for (wanted, _), number in cells.items() if wanted == label),
        )
        for label in labels.labels
    }


def order_counts(pairs: Iterable[AlignedPair]) -> Counts:
    """How useful the labels are on the pairs that MATRES calls BEFORE or AFTER.

    The pairs are in MATRES's labels (see ``labels.relabel``). Of the ``gold`` pairs, ours commit
    to an order on ``predicted``, and ``correct`` of those are right.
    """
    order = ("BEFORE", "AFTER")
    ordered = [pair for pair in pairs if pair.gold in order]
    committed = sum(pair.predicted in order for pair in ordered)
    return Counts(sum(pair.right for pair in ordered), committed, len(ordered))
