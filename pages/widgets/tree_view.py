"""The temporal dependency tree, with folding and each node's runner-up parents."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import streamlit as st

from timeloom.core.bundle import text_digest
from timeloom.core.document import ROOT, Document, TreeEdge
from timeloom.core.render.folding import fold_tree
from timeloom.core.render.tree_scene import DERIVED_NOTE, FOLD, parent_choices, tree_scene
from timeloom.core.scores import NodeScores
from timeloom.core.timeline.evidence import is_derived
from timeloom.core.timeline.phrases import in_words, node_name
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.graph import OnClick, draw_graph, scene_network


def show_tree(
    document: Document,
    key: str,
    selected: str | None = None,
    node_scores: Sequence[NodeScores] | None = None,
    changed: Collection[str] = (),
    *,
    on_click: OnClick | None = None,
    width: int = 1150,
    height: int = 1000,
) -> str | None:
    """Returns the mention that was just clicked. ``width`` is the room to lay the tree out in."""
    if not document.tree:
        messages.info("This document has no tree.")
        return None
    subject = text_digest(document.text)
    opened: dict[str, bool] = st.session_state.setdefault(f"{key}-{subject}-opened", {})
    with st.container():
        if any(map(is_derived, document.tree)):
            messages.info(DERIVED_NOTE)
        count = sum(event.main is False for event in document.events)
        minor = bool(count) and st.toggle(
            f"Show minor events ({count:,})", key=f"{key}-minor", on_change=opened.clear
        )
    tree = fold_tree(document, opened, minor=minor, reveal={*changed, selected or ROOT})
    scores = next((node for node in node_scores or () if node.child == selected), None)
    drawn = document.text, document.date, document.mentions, tree, width, set(changed)
    scene = remember(
        key,
        (*drawn, scores and (scores.child, parent_choices(scores))),
        lambda: tree_scene(document, tree, width=width, changed=changed, selected=scores),
    )

    def click(item: str | None) -> None:
        if item and item.startswith(FOLD):
            node = item.removeprefix(FOLD)
            opened[node] = bool(tree.hidden.get(node))
        elif on_click:
            on_click(item if item in document.by_id else None)

    clicked = draw_graph(
        scene_network(scene),
        key,
        selected,
        height,
        on_click=click,
        subject=subject,
        description=scene.description,
        scene=scene,
    )
    if tree.detached:
        messages.warning(f"{tree.detached:,} nodes hang from a cycle and are not drawn.")
    if scores and scores.child in tree.edges and len(scores.parents) > 1:
        _show_choices(document, scores, tree.edges[scores.child])
    else:
        hint = " Click an event for its runner-up parents." if node_scores else ""
        messages.caption(f"Read upwards: child, label, parent. + and − unfold and fold.{hint}")
    return clicked if clicked in document.by_id else None


def _show_choices(document: Document, scores: NodeScores, edge: TreeEdge) -> None:
    messages.caption(f"Likeliest parents of \u201c{node_name(document, scores.child)}\u201d")
    rows = [
        {
            "Label": in_words(label),
            "Parent": node_name(document, parent),
            "Probability": 100 * probability,
            "In the tree": (parent, label) == (edge.parent, edge.label),
        }
        for parent, label, probability in parent_choices(scores)
    ]
    share = st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100)
    st.dataframe(rows, hide_index=True, column_config={"Probability": share})
