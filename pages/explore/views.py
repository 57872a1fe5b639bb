"""List the views that can stand beside the text. A new view is one function and one entry."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from streamlit.delta_generator import DeltaGenerator

from timeloom.core.constraints.settings import Settings
from timeloom.core.document import Document
from timeloom.pages.explore.place import Place
from timeloom.pages.explore.relations import show_relations
from timeloom.pages.state.decoding import Solved, summary
from timeloom.pages.state.previews import Draw
from timeloom.pages.widgets.ask import show_ask
from timeloom.pages.widgets.graph import graph_data, scene_network
from timeloom.pages.widgets.timeline_view import show_timeline
from timeloom.pages.widgets.tree_view import show_tree


@dataclass(frozen=True)
class Workspace:
    """What a view draws. ``tools`` is the room for its controls, beside the view switcher."""

    solved: Solved
    place: Place
    tools: DeltaGenerator

    @property
    def document(self) -> Document:
        return self.solved.decoded.document

    def select(self, node: str | None) -> None:
        self.place.select(self.document, node)


def _timeline(space: Workspace) -> Draw | None:
    key = "explore-timeline"
    lay_out = show_timeline(
        space.document,
        space.document.timeline,
        key,
        space.place.selected,
        on_click=space.select,
        height=None,
        tools=space.tools,
    )
    if lay_out is None:
        return None

    def preview(settings: Settings) -> dict[str, object]:
        moved = space.solved.moved_to(settings)
        scene = lay_out(moved.decoded.document.timeline)
        return {"graphs": {key: graph_data(scene_network(scene), scene)}, "summary": summary(moved)}

    return preview


def _chronology(space: Workspace) -> None:
    from timeloom.pages.chronology.single_text import show_chronology

    def select(event: str) -> None:
        if event != space.place.selected:
            space.select(event)

    show_chronology(space.document, space.tools, space.place.selected, select)


def _tree(space: Workspace) -> None:
    report = space.solved.decoded.tree_report
    show_tree(
        space.document,
        "explore-tree",
        space.place.selected,
        space.solved.scores.tree,
        report.changed if report else (),
        on_click=space.select,
        height=None,
        tools=space.tools,
    )


def _relations(space: Workspace) -> None:
    show_relations(space.document, space.solved.decoded.report, space.place.selected, space.select)


def _ask(space: Workspace) -> None:
    choose = partial(setattr, space.place, "pair")
    show_ask(
        space.document.timeline, f"explore-ask-{space.solved.subject}", space.place.pair, choose
    )


# By their names in the URL, in the switcher's order. The page opens on the first.
VIEWS: Mapping[str, Callable[[Workspace], Draw | None]] = {
    "timeline": _timeline,
    "chronology": _chronology,
    "tree": _tree,
    "relations": _relations,
    "ask": _ask,
}
