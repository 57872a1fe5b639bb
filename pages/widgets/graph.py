"""Draw a pyvis network in the page, keeping zoom and pan from one run of the script to the next.

pyvis's own HTML is not used: it fetches from a CDN, lets a tooltip run as HTML, and reloads.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pyvis
import streamlit as st
from pyvis.network import Network

from timeloom.core.render.palette import THEMES
from timeloom.core.render.scene import Mark, Scene, Text

OnClick = Callable[[str | None], None]
_HERE = Path(__file__).parent
_LIBRARY = Path(pyvis.__file__).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"


def draw_graph(
    network: Network,
    key: str,
    selected: str | Sequence[str] | None = None,
    height: int | None = 520,
    *,
    on_click: OnClick | None = None,
    subject: str = "",
    description: str = "Graph",
    scene: Scene | None = None,
) -> str | None:
    """Returns the id of a node, or of an edge that was given one, in the run after its click.

    Nodes need ``x`` and ``y``. Any colour may be a ``$name`` of the palette. ``on_click`` is called
    before that run, with None for a click on the background. A new ``subject`` resets the zoom.
    With no ``height``, the graph fills the room that the page's style gives to ``.tl-fill``.
    """
    chosen = [selected] if isinstance(selected, str) else list(selected or ())
    data = {
        **graph_data(network, scene),
        "selected": chosen,
        "height": height,
        "subject": subject,
        "description": description,
        "themes": THEMES,
    }
    # A component's key may not hold a double underscore.
    key = key.replace("__", "_-")

    def report() -> None:
        if on_click and (click := st.session_state[key].get("clicked")):
            on_click(click.get("id"))

    with st.container(gap=None):
        # The library has a component of its own, which never changes and so is sent only once.
        loader = st.components.v2.component(
            "timeloom_graph_library", js=_source(_LIBRARY, _HERE / "graph_loader.js")
        )
        loader(key=f"{key}-library", height=0)
        graph = st.components.v2.component(
            "timeloom_graph",
            js=_source(_HERE / "graph_paint.js", _HERE / "graph.js"),
            css=_source(_HERE / "graph.css"),
            isolate_styles=False,
        )
        click = graph(key=key, data=data, on_clicked_change=report).get("clicked")
    clicked: str | None = click.get("id") if click else None
    return clicked


def graph_data(network: Network, scene: Scene | None) -> dict[str, Any]:
    """Give what the browser draws, as JSON's types."""
    return {
        "nodes": network.nodes,
        "edges": _identified(network.edges),
        "scene": scene
        and {
            "width": scene.width,
            "height": scene.height,
            "backdrop": _painted(scene.backdrop),
            "header": _painted(scene.header),
        },
    }


def scene_network(scene: Scene) -> Network:
    """A scene's items as nodes and its connections as edges, each carrying its own marks."""
    network = Network(directed=True)
    # pyvis looks through this list for every node and edge that is added.
    network.node_ids = _Ids()
    for item in scene.items:
        x, y, width, height = item.area
        network.add_node(
            item.id,
            shape="custom",
            x=x + width / 2,
            y=y + height / 2,
            extent=[width, height],
            marks=_painted(item.marks),
            **({"title": item.tip} if item.tip else {}),
        )
    for link in scene.connections:
        network.add_edge(link.source, link.target, hidden=True, marks=_painted(link.marks))
    return network


class _Ids(set[str]):
    append = set.add


def _identified(edges: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Give each edge an id that lasts between runs, so that only the differences are redrawn."""
    seen: Counter[tuple[Any, Any]] = Counter()
    found = []
    for edge in edges:
        seen[ends := (edge["from"], edge["to"])] += 1
        found.append({"id": f"{ends!r}{seen[ends]}", "clickable": "id" in edge, **edge})
    return found


def _painted(marks: Iterable[Mark]) -> list[list[Any]]:
    return [["text" if isinstance(mark, Text) else "path", *mark] for mark in marks]


@cache
def _source(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
