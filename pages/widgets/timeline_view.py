"""Show the timeline, with its filters."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.bundle import text_digest
from timeloom.core.document import Document, Mention
from timeloom.core.files.messages import counted
from timeloom.core.render.scene import Scene
from timeloom.core.render.timeline_scene import (
    Wordings,
    in_parts,
    opens_on_main_events,
    timeline_scene,
)
from timeloom.core.timeline.date_words import is_minor
from timeloom.core.timeline.phrases import in_words
from timeloom.core.timeline.timeline import Timeline
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.graph import OnClick, draw_graph, scene_network

_TALLEST = 1100


def show_timeline(
    document: Document,
    timeline: Timeline,
    key: str,
    selected: str | Sequence[str] | None = None,
    *,
    on_click: OnClick | None = None,
    height: int | None = _TALLEST,
    tools: DeltaGenerator | None = None,
) -> Callable[[Timeline], Scene] | None:
    """Draw the picture, at most ``height`` tall, with its filters in ``tools`` or else above it.

    The result lays out another timeline of the same mentions, under the same filters.
    """
    if not document.events:
        messages.info("There are no events to put on a timeline.")
        return None
    chosen = [selected] if isinstance(selected, str) else list(selected or ())
    subject = text_digest(document.text)
    row = (tools or st).container(horizontal=True, vertical_alignment="center", width="content")
    count = row.container(width="content")
    with row.popover("Filter", icon=":material/filter_list:"), st.container(width=300):
        events, least = _filters(document, f"{key}-{subject}", chosen)
        events = _part(events, f"{key}-{subject}-part", chosen)
        messages.caption(_remarks(timeline))
    if len(events) < len(document.events):
        with count:
            messages.caption(f"{len(events):,} of {len(document.events):,} events shown")
    wordings: Wordings = remember(f"{key}-wordings", (document.text, document.mentions), dict)

    def lay_out(drawn: Timeline) -> Scene:
        return timeline_scene(drawn.at_least(least), events, wordings=wordings)

    scene = remember(key, (timeline, least, events), lambda: lay_out(timeline))
    draw_graph(
        scene_network(scene),
        key,
        chosen,
        height,
        on_click=on_click,
        subject=subject,
        description=scene.description,
        scene=scene,
    )
    return lay_out


def _filters(document: Document, key: str, chosen: Sequence[str]) -> tuple[list[Mention], float]:
    """The events that pass, a selected one always among them, and the least confidence."""
    events = document.events
    types = st.multiselect(
        "Types",
        sorted({event.type for event in events}),
        format_func=in_words,
        placeholder="All types",
        key=f"{key}-types",
        persist_state="session",
    )
    least = st.slider(
        "Minimum confidence",
        0,
        95,
        step=5,
        format="%d%%",
        key=f"{key}-confidence",
        help="Leaves out the events, dates and links that the model is less sure of.",
        persist_state="session",
    )
    main_only = any(map(is_minor, events)) and st.toggle(
        "Main events only",
        opens_on_main_events(events),
        key=f"{key}-main",
        help="Events with a stated date stay. Hidden events still help to order the rest.",
        persist_state="session",
    )

    def passes(event: Mention) -> bool:
        sure = event.confidence is None or event.confidence >= least / 100
        wanted = not types or event.type in types
        return sure and wanted and not (main_only and is_minor(event))

    return [event for event in events if event.id in chosen or passes(event)], least / 100


def _part(events: list[Mention], key: str, chosen: Sequence[str]) -> list[Mention]:
    """A long text is drawn a stretch at a time, and the stretch follows the selection."""
    if len(parts := in_parts(events)) < 2:
        return events
    if chosen and chosen != st.session_state.get(f"{key}-followed"):
        holding = (n for n, part in enumerate(parts) if any(e.id == chosen[-1] for e in part))
        st.session_state[key] = next(holding, 0)
    st.session_state[f"{key}-followed"] = chosen
    number = st.selectbox(
        "Part of the text",
        range(len(parts)),
        format_func=lambda number: f"{number + 1} of {len(parts)}",
        key=key,
        width=140,
    )
    return parts[number]


def _remarks(timeline: Timeline) -> str:
    words = "Spacing is not to scale. Only dates and arrows claim an order."
    if lost := len(timeline.overruled):
        words += f" {counted(lost, 'link')} gave way to stronger evidence."
    return words
