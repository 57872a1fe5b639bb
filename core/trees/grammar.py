"""What may hang from what, and which parents a parser weighs (Ross et al. 2020, section 3)."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.relations.algebra import TREE

BEFORE_WINDOW, AFTER_WINDOW = 10, 3
MAX_CANDIDATES = 2 + BEFORE_WINDOW + AFTER_WINDOW
DEPENDS_ON = "DEPENDS_ON"

_UNDER_ROOT = tuple(label == DEPENDS_ON for label in TREE.labels)
_ORDERED = tuple(not allowed for allowed in _UNDER_ROOT)
_NOTHING = (False,) * len(TREE.labels)


def candidate_parents(
    nodes: Sequence[Mention], eligible: Sequence[bool] | None = None
) -> list[tuple[str, ...]]:
    """For nodes in text order: ROOT, DCT, then the 10 eligible nodes before and the 3 after.

    A time gets ROOT alone. A node that is not eligible has candidates, but is never one.
    """
    places = [place for place in range(len(nodes)) if eligible is None or eligible[place]]
    ids = [nodes[place].id for place in places]
    found: list[tuple[str, ...]] = []
    for place, node in enumerate(nodes):
        if node.kind is Kind.TIME:
            found.append((ROOT,))
            continue
        left, right = bisect_left(places, place), bisect_right(places, place)
        before = ids[max(left - BEFORE_WINDOW, 0) : left]
        found.append((ROOT, DCT, *before, *ids[right : right + AFTER_WINDOW]))
    return found


def allowed_labels(child: Kind, parent: str | Kind) -> tuple[bool, ...]:
    """One flag for each of ``TREE.labels``. ``parent`` is ROOT, DCT or a mention's kind."""
    if parent == ROOT:
        return _UNDER_ROOT
    return _ORDERED if child is Kind.EVENT else _NOTHING


def parent_kind(document: Document, parent: str) -> str | Kind:
    """A parent's id as ``allowed_labels`` takes it."""
    return parent if parent in (ROOT, DCT) else document.by_id[parent].kind
