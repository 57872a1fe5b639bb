"""The card beside the text: the selected mention, or else the document at a glance."""

from __future__ import annotations

from html import escape

import streamlit as st

from timeloom.core.document import Assertion, Document, Kind, Mention
from timeloom.core.files.messages import counted
from timeloom.core.timeline.phrases import in_words, phrase, shorten
from timeloom.core.timeline.timeline import Timeline
from timeloom.pages.widgets.mentions import node_name


def show_facts(document: Document, timeline: Timeline, selected: str | None) -> None:
    mention = document.by_id.get(selected or "")
    if mention is None:
        title, facts = _overview(document, timeline)
    elif mention.kind is Kind.EVENT:
        title, facts = str(phrase(document.text, mention)), _event(document, timeline, mention)
    else:
        title, facts = shorten(mention.text, 60), _time(mention)
    rows = "".join(
        f"<dt>{name}</dt><dd>{escape(fact)}</dd>" for name, fact in facts.items() if fact
    )
    st.html(f'<div class="tl-facts"><strong>{escape(title)}</strong><dl>{rows}</dl></div>')


def _overview(document: Document, timeline: Timeline) -> tuple[str, dict[str, str]]:
    placed = sum(timeline.is_placed(event.id) for event in document.events)
    resolved = sum(time.value is not None for time in document.times)
    return counted(len(document.events), "event"), {
        "Placed": f"{placed:,} on the timeline",
        "Times": f"{len(document.times):,}, of which {resolved:,} resolved",
        "Pairs": f"{len(document.relations):,} labelled" if document.relations else "",
        "Next": "Click an event, here or in any view below, to follow it through them all.",
    }


def _event(document: Document, timeline: Timeline, event: Mention) -> dict[str, str]:
    state = event.status
    edge = next((edge for edge in document.tree if edge.child == event.id), None)
    grammar = (event.tense, event.aspect, event.modality)
    return {
        "When": timeline.bounds(event.id).when or "no date follows",
        "Status": "" if state is Assertion.ASSERTED else state.value,
        "Type": in_words(event.type) + (", off the main line" if event.main is False else ""),
        "Grammar": ", ".join(word.lower() for word in grammar if word and word != "NONE"),
        "In the tree": f"{in_words(edge.label)} {node_name(document, edge.parent)}" if edge else "",
        "Confidence": _percent(event.confidence),
    }


def _time(time: Mention) -> dict[str, str]:
    return {
        "Value": time.value or "not resolved",
        "Could be": " or ".join(map(str, time.extra.get("ambiguous") or ())),
        "Type": time.type.lower(),
        "Confidence": _percent(time.confidence),
    }


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"
