"""Score temporal dependency trees (Ross et al. 2020, section 4)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from timeloom.core.document import DCT, ROOT, Document, Mention
from timeloom.core.metrics.alignment import align_mentions
from timeloom.core.metrics.awareness import awareness_counts
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import SAME, TREE, LabelSet
from timeloom.core.relations.closure import Link

# Ross et al. deduce through OVERLAP as through an equivalence (section 2), and so must a score
# that is to credit the trees that they call equivalent.
_DEDUCTIVE = LabelSet("tree", {**TREE.meanings, "OVERLAP": SAME})


class ParentKind(StrEnum):
    DCT = "DCT"
    TIME = "time"
    EVENT = "event"
    ROOT = "ROOT"


@dataclass(frozen=True, slots=True)
class Attachment:
    """``parent`` is a name from ``Alignment.node``; ``mention`` is None for ROOT and DCT."""

    parent: str
    label: str
    mention: Mention | None
    confidence: float | None = None

    @property
    def kind(self) -> ParentKind:
        return ParentKind(self.mention.kind.value if self.mention else self.parent)


@dataclass(frozen=True, slots=True)
class AlignedEdge:
    key: str
    child: Mention
    gold: Attachment | None
    predicted: Attachment | None

    def right(self, labelled: bool = True) -> bool:
        if self.gold is None or self.predicted is None:
            return False
        same_label = self.gold.label == self.predicted.label
        return self.gold.parent == self.predicted.parent and (same_label or not labelled)


def mentions_complete(gold: Document) -> bool:
    """Whether words outside the gold mentions are known not to be mentions."""
    return gold.extra.get("mentions_complete") is not False


def main_events_only(gold: Document) -> bool:
    """Whether the annotation leaves minor events out, as the tree corpora do."""
    if "unplaced_edges" in gold.extra:
        return True
    nodes = all(event.main or not event.type for event in gold.events)
    return bool(gold.tree and gold.events) and nodes and "mentions_complete" not in gold.extra


def align_edges(gold: Document, predicted: Document) -> list[AlignedEdge]:
    """Each node's two attachments.

    A gold mention with no edge is unknown, so ours for it is not scored. Where the gold tree
    holds main events only, an event that the model calls minor is no node of ours.
    """
    alignment = align_mentions(gold, predicted)
    main_only = main_events_only(gold)
    wanted = {
        edge.child: Attachment(edge.parent, edge.label, gold.by_id.get(edge.parent))
        for edge in gold.tree
        if edge.child in gold.by_id
    }
    children = {name: gold.by_id[name] for name in wanted}
    found = {}
    for edge in predicted.tree:
        if edge.child in (ROOT, DCT) or (main_only and predicted.by_id[edge.child].main is False):
            continue
        name = alignment.node(edge.child)
        if name in wanted or (name not in gold.by_id and mentions_complete(gold)):
            children.setdefault(name, predicted.by_id[edge.child])
            parent = alignment.node(edge.parent)
            found[name] = Attachment(
                parent, edge.label, alignment.mention(edge.parent), edge.confidence
            )
    return [
        AlignedEdge(name, child, wanted.get(name), found.get(name))
        for name, child in sorted(children.items(), key=lambda item: item[1].start)
    ]


def tree_counts(
    gold: Document, predicted: Document, *, labelled: bool = True, dct_edge: bool = False
) -> Counts:
    """Attachment score. Gold edges that could not be placed in the text count as wrong.

    ``dct_edge`` adds the edge from DCT to ROOT, which no parser can miss, where the gold file has
    it. The paper's 154 test edges include it.
    """
    edges = align_edges(gold, predicted)
    return _outside(gold, dct_edge) + Counts(
        sum(edge.right(labelled) for edge in edges),
        sum(edge.predicted is not None for edge in edges),
        sum(edge.gold is not None for edge in edges),
    )


def parent_counts(edges: Sequence[AlignedEdge]) -> dict[ParentKind, Counts]:
    """Labelled scores by kind of parent: precision by ours, and recall by gold's."""
    return {
        kind: Counts(
            sum(edge.right() for edge in edges if edge.gold and edge.gold.kind is kind),
            sum(edge.predicted.kind is kind for edge in edges if edge.predicted),
            sum(edge.gold.kind is kind for edge in edges if edge.gold),
        )
        for kind in ParentKind
    }


def entailment_counts(gold: Document, predicted: Document, *, dct_edge: bool = False) -> Counts:
    """An edge is right if the other tree entails it, so equivalent trees score 1.

    DEPENDS_ON says nothing of order, and is right only where the other tree has that very edge.
    """
    edges = align_edges(gold, predicted)
    wanted = [Link(edge.key, edge.gold.label, edge.gold.parent) for edge in edges if edge.gold]
    found = [Link(e.key, e.predicted.label, e.predicted.parent) for e in edges if e.predicted]
    silent_gold, silent_found = (
        {link for link in side if not _DEDUCTIVE.meaning(link.label)} for side in (wanted, found)
    )
    silent = Counts(len(silent_gold & silent_found), len(silent_found), len(silent_gold))
    return awareness_counts(wanted, found, _DEDUCTIVE) + silent + _outside(gold, dct_edge)


def _outside(gold: Document, dct_edge: bool) -> Counts:
    """The edges of the gold file that the document's tree does not hold."""
    trivial = int(dct_edge and bool(gold.extra.get("dct_edge", True)))
    return Counts.share(trivial, trivial + int(gold.extra.get("unplaced_edges", 0)))
