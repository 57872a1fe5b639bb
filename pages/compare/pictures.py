"""Show two timelines or two trees side by side, and where the tree and the pairs conflict."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from timeloom.core.constraints.advice import advise
from timeloom.core.document import Document, TreeEdge
from timeloom.core.files.messages import counted
from timeloom.core.render.comparison import ScenePair, compare_timelines, compare_trees
from timeloom.core.render.timeline_scene import in_parts
from timeloom.core.trees.disagreement import disagreements
from timeloom.pages.compare.changes import pair_name
from timeloom.pages.compare.listing import ListedChange, show_list
from timeloom.pages.compare.place import ComparePlace, pair_id
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.graph import draw_graph, scene_network
from timeloom.pages.widgets.mentions import node_name, show_sentences

_WIDTH = 480


def show_timelines(solved: Solved, place: ComparePlace) -> None:
    document = solved.decoded.document
    if not document.events:
        return
    events = in_parts(document.events)[0]
    baseline = _without_constraints(solved, timeline=True)
    drawn = baseline.timeline, document.timeline
    pair = remember("compare.timelines", drawn, lambda: compare_timelines(*drawn, events, _WIDTH))
    part = f" among the first {len(events):,}" * (len(events) < len(document.events))
    _show_pair(
        solved, place, pair, "timeline", f"{counted(len(pair.changed), 'event')} moved{part}"
    )


def show_trees(solved: Solved, place: ComparePlace) -> None:
    document, report = solved.decoded.document, solved.decoded.tree_report
    if not document.tree:
        return
    pair = compare_trees(_without_constraints(solved, timeline=False), document, _WIDTH)
    _show_pair(solved, place, pair, "tree", f"{counted(len(pair.changed), 'edge')} changed")
    with st.container(key="summary"):
        if report is None:
            messages.info("This model has no parser, so each tree is derived from the pair labels.")
        elif report.converged:
            messages.info(report.summary)
        else:
            messages.warning(f"{report.summary} {advise(report.trace, solved.settings.theta)}")


def show_conflicts(solved: Solved, place: ComparePlace) -> None:
    document = solved.decoded.document
    if solved.scores.tree is None or solved.scores.pairs is None:
        messages.info("This model does not predict both pairs and a tree, so they cannot conflict.")
        return
    found = {
        pair_id(item.relation.source, item.relation.target): item
        for item in disagreements(document, solved.bundle.labels)
    }
    selected = place.selected if place.selected in found else next(iter(found), None)
    rows = (
        ListedChange(
            key,
            pair_name(document, item.relation.source, item.relation.target),
            item.relation.label,
            item.tree_label or f"not {item.relation.label}",
        )
        for key, item in found.items()
    )
    panes = st.container(horizontal=True, gap="xsmall", key="compare-panes")
    with panes.container(gap="xsmall"):
        messages.caption(
            f"The tree, which is predicted apart, rules out {counted(len(found), 'pair label')}. "
            "Each row gives the pair’s label, then the tree’s."
        )
        show_list("compare-conflicts", rows, len(found), selected, place.select, empty="")
    with panes.container(gap="xsmall", key="compare-detail"):
        if selected:
            item = found[selected]
            show_sentences(document, (item.relation.source, item.relation.target))
            path = "\n".join(_edge_words(document, edge) for edge in item.path)
            messages.info(f"The tree joins them through:\n{path}")


def _without_constraints(solved: Solved, *, timeline: bool) -> Document:
    """Decode with no distributional constraint, and with consistency as it is set."""
    bare = replace(solved.settings, constraints=(), tree_constraints=(), alpha=0, gamma=1, theta=0)
    pipeline = session.current_pipeline()
    return remember(
        "compare.baseline",
        (solved.scores, bare, solved.bias, timeline),
        lambda: pipeline.solve(solved.scores, bare, timeline=timeline, bias=solved.bias).document,
    )


def _show_pair(solved: Solved, place: ComparePlace, pair: ScenePair, kind: str, count: str) -> None:
    known = place.selected in solved.decoded.document.by_id
    selected = place.selected if known else next(iter(pair.changed), None)

    def step() -> None:
        at = pair.changed.index(selected) if selected in pair.changed else -1
        place.select(pair.changed[(at + 1) % len(pair.changed)])

    sides = st.container(horizontal=True, gap="xsmall", key="compare-sides")
    for side, scene in (("baseline", pair.before), ("constrained", pair.after)):
        with sides.container(gap=None):
            with st.container(horizontal=True, vertical_alignment="center", key=f"compare-{side}"):
                if side == "baseline":
                    st.html("<strong>Without constraints</strong>")
                else:
                    st.html(f"<strong>With constraints:</strong> {count}")
                    st.button(
                        "Next change",
                        type="tertiary",
                        icon=":material/arrow_downward:",
                        disabled=not pair.changed,
                        key="compare.next",
                        on_click=step,
                    )
            draw_graph(
                scene_network(scene),
                f"compare-{side}-{kind}",
                selected,
                None,
                on_click=place.select,
                subject=solved.subject,
                description=scene.description,
                scene=scene,
            )


def _edge_words(document: Document, edge: TreeEdge) -> str:
    return f"{node_name(document, edge.child)} {edge.label} {node_name(document, edge.parent)}"
