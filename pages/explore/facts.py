"""Show the card under the text: the selected mention, or else the document at a glance."""

from __future__ import annotations

from collections import Counter
from html import escape

import streamlit as st

from timeloom.core.corpora.samples import FICTION_NOTE
from timeloom.core.document import Assertion, Document, Kind, Mention
from timeloom.core.files.messages import counted
from timeloom.core.render.date_axis import INFERRED, STATED, UNDATED, standing
from timeloom.core.timeline.answer import answer
from timeloom.core.timeline.date_words import SOMEONE_ELSES, basis_words, is_someone_elses
from timeloom.core.timeline.phrases import in_words, phrase, shorten
from timeloom.core.timeline.value_labels import value_label
from timeloom.pages.explore.place import Place
from timeloom.pages.state.decoding import Solved


def show_facts(solved: Solved, place: Place) -> None:
    document = solved.decoded.document
    mention = document.by_id.get(place.selected or "")
    if mention is None:
        title, facts = counted(len(document.events), "event"), _overview(solved)
    else:
        if mention.kind is Kind.EVENT:
            title, facts = str(phrase(document, mention)), _event(document, mention, place)
        else:
            title, facts = shorten(mention.text, 60), _time(document, mention)
        facts = {name: escape(fact) for name, fact in facts.items()}
    rows = "".join(f"<dt>{name}</dt><dd>{fact}</dd>" for name, fact in facts.items() if fact)
    st.html(f'<div class="tl-facts"><strong>{escape(title)}</strong><dl>{rows}</dl></div>')


def _overview(solved: Solved) -> dict[str, str]:
    """Give the facts as HTML. The counts of dates are also the key to the text's underlines."""
    document = solved.decoded.document
    counts = Counter(standing(document.timeline, event.id) for event in document.events)
    resolved = sum(time.value is not None for time in document.times)
    return {
        "Dates": f'<span class="stated">{counts[STATED]:,} stated</span>, '
        f'<span class="inferred">{counts[INFERRED]:,} inferred</span>, {counts[UNDATED]:,} undated',
        "Times": f"{len(document.times):,}, of which {resolved:,} resolved",
        "Next": "Click an event to see the words that date it." * bool(document.events),
        "Sample": escape(FICTION_NOTE) * solved.source.sample,
    }


def _event(document: Document, event: Mention, place: Place) -> dict[str, str]:
    timeline = document.timeline
    date, when = timeline.date(event.id), timeline.bounds(event.id).when
    status = [event.status.value] * (event.status is not Assertion.ASSERTED)
    status += [SOMEONE_ELSES] * is_someone_elses(event)
    kind = [in_words(event.type), event.confidence and f"{min(event.confidence, 0.99):.0%} sure"]
    grammar = (event.tense, event.aspect, event.modality)
    return {
        "When": when
        if when and standing(timeline, event.id) != UNDATED
        else "no date" + (f"; its links say {when}" if when else ""),
        "Basis": basis_words(document, date),
        "Status": ", ".join(status),
        "Order": _order(document, event, place),
        "Type": ", ".join(map(str, filter(None, kind))) + ", minor" * (event.main is False),
        "Grammar": ", ".join(word.lower() for word in grammar if word and word != "NONE"),
    }


def _order(document: Document, event: Mention, place: Place) -> str:
    """Order the event against the one that was selected before it."""
    earlier, later = place.pair
    if earlier is None or later != event.id or earlier == later:
        return ""
    found = answer(document.timeline, later, earlier)
    verb = (found.verb or "not determined against").removeprefix("is ")
    return f"{verb} \u201c{found.target.event}\u201d"


def _time(document: Document, time: Mention) -> dict[str, str]:
    dated = sum(document.timeline.date(event.id).source == time.id for event in document.events)
    others = time.extra.get("ambiguous")
    return {
        "Value": value_label(time.value) if time.value else "not resolved",
        "Could be": " or ".join(value_label(str(value)) for value in others or ()),
        "Dates": counted(dated, "event") if dated else "",
        "Type": time.type.lower(),
    }
