"""Align predicted mentions and pairs with gold's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation
from timeloom.core.relations.algebra import LabelSet


class Match(StrEnum):
    STRICT = "strict"
    OVERLAP = "overlap"


class PairKind(StrEnum):
    EVENT_EVENT = "event-event"
    EVENT_TIME = "event-time"
    EVENT_DCT = "event-DCT"
    TIME_TIME = "time-time"  # the document date among them


@dataclass(frozen=True, eq=False)
class Alignment:
    """A one-to-one map between mentions of the same kind. ROOT and DCT map to themselves."""

    gold: Document
    predicted: Document
    to_gold: Mapping[str, str]
    to_predicted: Mapping[str, str]

    def node(self, predicted_id: str) -> str:
        """A name that all systems share: the gold id, or else the span."""
        if predicted_id in self.to_gold:
            return self.to_gold[predicted_id]
        mention = self.predicted.by_id[predicted_id]
        return f"{mention.kind} [{mention.start}, {mention.end})"

    def mention(self, predicted_id: str) -> Mention | None:
        """The gold mention where there is one, else the predicted; None for ROOT and DCT."""
        if predicted_id in self.to_gold:
            return self.gold.by_id.get(self.to_gold[predicted_id])
        return self.predicted.by_id[predicted_id]


@dataclass(frozen=True, slots=True)
class AlignedPair:
    """One pair, in text order, with each side's label for it, or None where a side lacks it.

    The ends are gold's mentions where gold has them, and None stands for the document date.
    ``link`` is the prediction as it was made, and ``flipped`` says that it runs the other way.
    """

    key: tuple[str, str]
    source: Mention | None
    target: Mention | None
    gold: str | None
    predicted: str | None
    link: Relation | None = None
    flipped: bool = False

    @property
    def kind(self) -> PairKind:
        return pair_kind(self.source, self.target)

    @property
    def right(self) -> bool:
        return self.gold == self.predicted


def pair_kind(source: Mention | None, target: Mention | None) -> PairKind:
    events = sum(end is not None and end.kind is Kind.EVENT for end in (source, target))
    if events == 1:
        return PairKind.EVENT_TIME if source and target else PairKind.EVENT_DCT
    return PairKind.EVENT_EVENT if events else PairKind.TIME_TIME


def align_mentions(gold: Document, predicted: Document, match: Match = Match.OVERLAP) -> Alignment:
    """Equal spans are matched first, then those that share the most of their characters."""
    ranked = []
    for kind in Kind:
        sides = [
            [item for item in side.mentions if item.kind is kind] for side in (gold, predicted)
        ]
        for wanted, found in overlaps(*sides):
            shared = min(wanted.end, found.end) - max(wanted.start, found.start)
            share = shared / (max(wanted.end, found.end) - min(wanted.start, found.start))
            if share == 1 or match is Match.OVERLAP:
                # One span can be annotated twice; a given mention then keeps its own partner.
                twin = share == 1 and wanted.id == found.id and wanted.type == found.type
                ranked.append((-share, not twin, wanted.start, found.start, wanted.id, found.id))
    to_gold = {ROOT: ROOT, DCT: DCT}
    to_predicted = dict(to_gold)
    for *_, gold_id, predicted_id in sorted(ranked):
        if gold_id not in to_predicted and predicted_id not in to_gold:
            to_gold[predicted_id], to_predicted[gold_id] = gold_id, predicted_id
    return Alignment(gold, predicted, to_gold, to_predicted)


def align_pairs(
    gold: Document,
    predicted: Document,
    labels: LabelSet,
    *,
    dense: bool,
    kind: PairKind | None = PairKind.EVENT_EVENT,
    alignment: Alignment | None = None,
) -> list[AlignedPair]:
    """Every gold pair, and with ``dense`` every predicted pair that gold lacks as well.

    Both documents use ``labels``. A pair that one side states twice keeps its first label.
    ``kind`` None takes pairs of all kinds.
    """
    alignment = alignment or align_mentions(gold, predicted)
    ends: dict[tuple[str, str], tuple[Mention | None, Mention | None]] = {}
    wanted: dict[tuple[str, str], str] = {}
    found: dict[tuple[str, str], tuple[str, Relation, bool]] = {}

    def place(
        source: tuple[str, Mention | None], target: tuple[str, Mention | None], label: str
    ) -> tuple[tuple[str, str], str, bool]:
        if flipped := _position(*target) < _position(*source):
            source, target, label = target, source, labels.inverse(label)
        ends.setdefault(key := (source[0], target[0]), (source[1], target[1]))
        return key, label, flipped

    for link in gold.relations:
        source, target = ((end, gold.by_id.get(end)) for end in (link.source, link.target))
        key, label, _ = place(source, target, link.label)
        wanted.setdefault(key, label)
    for link in predicted.relations:
        source, target = (
            (alignment.node(end), alignment.mention(end)) for end in (link.source, link.target)
        )
        key, label, flipped = place(source, target, link.label)
        found.setdefault(key, (label, link, flipped))
    return [
        AlignedPair(key, *pair, wanted.get(key), *found.get(key, (None, None, False)))
        for key, pair in ends.items()
        if (dense or key in wanted) and key[0] != key[1] and kind in (None, pair_kind(*pair))
    ]


def pairs_by_kind(pairs: Sequence[AlignedPair]) -> dict[PairKind, list[AlignedPair]]:
    groups: dict[PairKind, list[AlignedPair]] = defaultdict(list)
    for pair in pairs:
        groups[pair.kind].append(pair)
    return groups


def _position(name: str, mention: Mention | None) -> tuple[bool, int, int, str]:
    return (False, mention.start, mention.end, name) if mention else (True, 0, 0, name)


def overlaps(
    gold: Sequence[Mention], predicted: Sequence[Mention]
) -> Iterator[tuple[Mention, Mention]]:
    """All overlapping (gold, predicted) mentions, in one sweep."""
    both = [(item, side) for side, items in enumerate((gold, predicted)) for item in items]
    still_open: list[list[Mention]] = [[], []]
    for mention, side in sorted(both, key=lambda entry: entry[0].start):
        still_open[1 - side] = [item for item in still_open[1 - side] if item.end > mention.start]
        for other in still_open[1 - side]:
            yield (other, mention) if side else (mention, other)
        still_open[side].append(mention)
