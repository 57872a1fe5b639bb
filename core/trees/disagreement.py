"""Where a document's tree and its pairwise relations cannot both be right."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from timeloom.core.document import Document, Relation, TreeEdge
from timeloom.core.relations.algebra import TREE, LabelSet, Meaning
from timeloom.core.relations.closure import Link, close
from timeloom.core.trees.grammar import DEPENDS_ON

# Following every path to the top would be quadratic in a long chain of events.
MAX_DEPTH = 20


@dataclass(frozen=True)
class Disagreement:
    """``path`` is the tree's edges from the relation's source to its target, which rule it out.

    ``tree_label`` is what they say of "source LABEL target", or None if no one label says it.
    """

    relation: Relation
    tree_label: str | None
    path: tuple[TreeEdge, ...]


def disagreements(document: Document, labels: LabelSet) -> list[Disagreement]:
    """The relations that the tree contradicts, those with the shortest paths first.

    Only the path between two nodes bears on their order. VAGUE and DEPENDS_ON contradict nothing.
    """
    upward = {edge.child: edge for edge in document.tree if edge.label != DEPENDS_ON}
    found = []
    for relation in document.relations:
        if not (meaning := labels.meaning(relation.label)):
            continue
        rising, falling = _path(upward, relation.source, relation.target)
        steps = (*(edge.label for edge in rising), *(TREE.inverse(edge.label) for edge in falling))
        allowed, tree_label = _judge(steps, meaning) if steps else (True, None)
        if not allowed:
            found.append(Disagreement(relation, tree_label, (*rising, *falling)))
    return sorted(found, key=lambda disagreement: len(disagreement.path))


def _path(
    upward: Mapping[str, TreeEdge], source: str, target: str
) -> tuple[list[TreeEdge], list[TreeEdge]]:
    """Up from the source to the nearest shared ancestor, then down to the target."""
    rising: list[TreeEdge] = []
    depths = {source: 0}
    while source in upward and len(rising) < MAX_DEPTH:
        rising.append(upward[source])
        source = upward[source].parent
        depths.setdefault(source, len(rising))
    falling: list[TreeEdge] = []
    while target not in depths:
        if target not in upward or len(falling) == MAX_DEPTH:
            return [], []
        falling.append(upward[target])
        target = upward[target].parent
    return rising[: depths[target]], falling[::-1]


@lru_cache(maxsize=4096)
def _judge(steps: tuple[str, ...], meaning: Meaning) -> tuple[bool, str | None]:
    links = (Link(str(place), label, str(place + 1)) for place, label in enumerate(steps))
    closure, _ = close(links, TREE)
    last = str(len(steps))
    return closure.allows("0", meaning, last), closure.label("0", last)
