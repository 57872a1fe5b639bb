"""Draw one document's timeline or tree twice, before and after a change of its labels."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from timeloom.core.document import Document, Mention
from timeloom.core.render.folding import FoldedTree, fold_tree
from timeloom.core.render.palette import CHANGED
from timeloom.core.render.scene import ENDLESS, Area, Connection, Path, Scene, rectangle, route
from timeloom.core.render.timeline_scene import timeline_scene
from timeloom.core.render.tree_scene import tree_scene
from timeloom.core.timeline.timeline import Timeline

_LANES, _LANE_GAP = 4, 6


@dataclass(frozen=True)
class ScenePair:
    before: Scene
    after: Scene
    changed: tuple[str, ...]  # the marked nodes, from the top of the second picture


def compare_timelines(
    before: Timeline, after: Timeline, events: Sequence[Mention], width: float
) -> ScenePair:
    """Mark each event whose date changed, and the fewest others that explain the new order."""
    scenes = [timeline_scene(timeline, events, width) for timeline in (before, after)]
    old, new = ([item.id for item in scene.items] for scene in scenes)
    moved = displaced(old, new)
    for node in new:
        was, now = before.date(node), after.date(node)
        if (was.value, was.end) != (now.value, now.end):
            moved.add(node)
    first, second = (_banded(scene, moved) for scene in scenes)
    return ScenePair(first, second, tuple(node for node in new if node in moved))


def displaced(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """Find the fewest items that must move to turn one order into the other."""
    places = {item: place for place, item in enumerate(old)}
    # The rest are a longest increasing subsequence, found by patience sorting.
    tails: list[str] = []
    previous: dict[str, str | None] = {}
    for item in new:
        pile = bisect_left(tails, places[item], key=places.__getitem__)
        previous[item] = tails[pile - 1] if pile else None
        tails[pile : pile + 1] = [item]
    moved, kept = set(new), tails[-1] if tails else None
    while kept is not None:
        moved.remove(kept)
        kept = previous[kept]
    return moved


def compare_trees(before: Document, after: Document, width: float) -> ScenePair:
    """Give both trees the rows of the second. An edge to another parent goes round the right."""
    old, new = (fold_tree(document).edges for document in (before, after))
    changed = {
        child
        for child in old.keys() & new.keys()
        if (old[child].parent, old[child].label) != (new[child].parent, new[child].label)
    }
    layout = fold_tree(after, reveal={*changed, *(old[child].parent for child in changed)})
    former = replace(layout, edges={**new, **{child: old[child] for child in changed}})
    first, second = (
        tree_scene(after, tree, width=width, changed=changed, buttons=False)
        for tree in (former, layout)
    )
    first = _rerouted(first, former)
    widest = max(first.width, second.width)
    first, second = (_banded(replace(scene, width=widest), changed) for scene in (first, second))
    return ScenePair(first, second, tuple(item.id for item in second.items if item.id in changed))


def _rerouted(scene: Scene, tree: FoldedTree) -> Scene:
    """Lead each edge to its own parent, where the rows put its child under another."""
    areas = {item.id: item.area for item in scene.items}
    connections, lane = [], 0
    for link in scene.connections:
        parent = tree.edges[link.source].parent
        if link.target != parent and parent in areas:
            right, lane = scene.width - 16 - _LANE_GAP * lane, (lane + 1) % _LANES
            start, end = (
                (area.x + area.width, area.y + area.height / 2)
                for area in (areas[link.source], areas[parent])
            )
            line = Path(route([start, (right, start[1]), (right, end[1]), end]), None, CHANGED, 2)
            # A connection's first mark is its line, and the others are its label.
            link = Connection(link.source, parent, (line, *link.marks[1:]))
        connections.append(link)
    return replace(scene, connections=tuple(connections))


def _banded(scene: Scene, nodes: Collection[str]) -> Scene:
    rows = [item.area for item in scene.items if item.id in nodes]
    bands = [
        Path(rectangle(Area(0, row.y, width, row.height)), CHANGED, opacity=opacity)
        for row in rows
        for width, opacity in ((ENDLESS, 0.16), (4, 1))
    ]
    return replace(scene, backdrop=(*bands, *scene.backdrop))
