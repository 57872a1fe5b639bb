"""Score events and time expressions, as TempEval-3 and i2b2 2012 define it."""

from __future__ import annotations

from collections.abc import Callable

from timeloom.core.document import Document, Kind, Mention
from timeloom.core.metrics.alignment import Alignment, Match, align_mentions
from timeloom.core.metrics.counts import Counts


def span_counts(
    gold: Document, predicted: Document, kind: Kind, match: Match = Match.OVERLAP
) -> Counts:
    return attribute_counts(align_mentions(gold, predicted, match), kind, lambda mention: None)


def type_counts(gold: Document, predicted: Document, kind: Kind) -> Counts:
    """An overlapping span with the right class or type: TempEval-3's attribute F1."""
    return attribute_counts(align_mentions(gold, predicted), kind, lambda mention: mention.type)


def value_counts(gold: Document, predicted: Document) -> Counts:
    """An overlapping time with the very same TIMEX3 value: TempEval-3's value F1."""
    return attribute_counts(
        align_mentions(gold, predicted), Kind.TIME, lambda mention: mention.value
    )


def attribute_counts(
    alignment: Alignment, kind: Kind, attribute: Callable[[Mention], object]
) -> Counts:
    """The aligned mentions on whose attribute both sides agree."""
    wanted = [mention for mention in alignment.gold.mentions if mention.kind is kind]
    found = {item.id: item for item in alignment.predicted.mentions if item.kind is kind}
    correct = sum(
        attribute(mention) == attribute(found[alignment.to_predicted[mention.id]])
        for mention in wanted
        if mention.id in alignment.to_predicted
    )
    return Counts(correct, len(found), len(wanted))
