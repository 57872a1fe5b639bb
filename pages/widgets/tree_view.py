"""Show the temporal dependency tree, with folding and each node's runner-up parents."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.bundle import text_digest
from timeloom.core.document import ROOT, Document
from timeloom.core.render.folding import fold_tree
from timeloom.core.render.tree_scene import DERIVED_NOTE, FOLD, WIDTH, parent_choices, tree_scene
from timeloom.core.scores import NodeScores
from timeloom.core.timeline.date_words import is_minor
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
    width: int = WIDTH,
    height: int | None = 1000,
    tools: DeltaGenerator | None = None,
) -> str | None:
    """Draw the tree in a room of ``width``, and return the mention that was just clicked.

    The switch for minor events goes in ``tools``, or else above the picture.
    """
    if not document.tree:
        messages.info("This document has no tree.")
        return None
    subject = text_digest(document.text)
    opened: dict[str, bool] = st.session_state.setdefault(f"{key}-{subject}-opened", {})
    above = st.container()
    count = sum(map(is_minor, document.events))
    minor = bool(count) and (tools or above).toggle(
        f"Show minor events ({count:,})",
        key=f"{key}-minor",
        on_change=opened.clear,
        persist_state="session",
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
        messages.caption(_choices(document, scores))
    else:
        hint = " Click an event for its runner-up parents." if node_scores else ""
        derived = f" {DERIVED_NOTE}" * any(map(is_derived, document.tree))
        messages.caption(
            f"Each label compares a node with the one that it hangs from.{hint}{derived}"
        )
    return clicked if clicked in document.by_id else None


def _choices(document: Document, scores: NodeScores) -> str:
    listed = "; ".join(
        f"{in_words(label)} \u201c{node_name(document, parent, 30)}\u201d {probability:.0%}"
        for parent, label, probability in parent_choices(scores, 3)
    )
    return f"Likeliest places in the tree: {listed}."
