"""Write a document as one page that loads nothing: its timeline, text, tree and events."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from string import Template

from timeloom.core.document import Assertion, Document, Mention
from timeloom.core.files.messages import counted
from timeloom.core.render.folding import fold_tree
from timeloom.core.render.palette import THEMES
from timeloom.core.render.svg import literal, scene_svg
from timeloom.core.render.text_marks import marked_text
from timeloom.core.render.timeline_scene import in_parts, opens_on_main_events, timeline_scene
from timeloom.core.render.tree_scene import DERIVED_NOTE, tree_scene
from timeloom.core.timeline.date_words import (
    SOMEONE_ELSES,
    basis_words,
    is_minor,
    is_someone_elses,
)
from timeloom.core.timeline.evidence import is_derived
from timeloom.core.timeline.phrases import in_words, phrase
from timeloom.core.timeline.sequence import in_sequence
from timeloom.core.timeline.timeline import Timeline
from timeloom.core.timeline.value_labels import value_label

_TIMELINE_WIDTH, _TREE_WIDTH = 680, 1100


def html_page(document: Document) -> str:
    timeline = document.timeline
    document = timeline.document
    script = _asset("page.js")
    date = f"Dated {value_label(document.date[:10])}" if document.date else "No document date"
    counts = f"{counted(len(document.events), 'event')}, {counted(len(document.times), 'time')}"
    return Template(_asset("page.html")).substitute(
        title=literal(document.id),
        summary=f"{date} &middot; {counts}",
        notes="".join(f'<p class="note">{literal(note)}</p>' for note in document.notes),
        timeline=_timeline(timeline),
        tree=_tree(document),
        text="".join(_text(timeline)),
        rows="".join(_rows(timeline)),
        style=_theme_variables() + _asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _timeline(timeline: Timeline) -> str:
    events = timeline.document.events
    if not events:
        return '<p class="note">No events were found.</p>'

    def drawn(part: Sequence[Mention]) -> str:
        return scene_svg(timeline_scene(timeline, part, _TIMELINE_WIDTH))

    def pictures(shown: Sequence[Mention]) -> str:
        parts = in_parts(shown)
        return "".join(
            (f"<h3>Part {number} of the text</h3>" if len(parts) > 1 else "")
            + f'<div class="picture">{drawn(part)}</div>'
            for number, part in enumerate(parts, 1)
        )

    main = [event for event in events if not is_minor(event)]
    if not opens_on_main_events(events):
        return pictures(events)
    return _switch("timeline", pictures(main), pictures(events), len(events) - len(main))


def _tree(document: Document) -> str:
    if not document.tree:
        return '<p class="note">This document has no tree.</p>'

    def picture(*, minor: bool) -> str:
        scene = tree_scene(
            document, fold_tree(document, minor=minor), width=_TREE_WIDTH, buttons=False
        )
        return f'<div class="picture">{scene_svg(scene)}</div>'

    note = f'<p class="note">{DERIVED_NOTE}</p>' if any(map(is_derived, document.tree)) else ""
    if not (minor := sum(map(is_minor, document.events))):
        return note + picture(minor=True)
    return note + _switch("tree", picture(minor=False), picture(minor=True), minor)


def _switch(name: str, main: str, everything: str, minor: int) -> str:
    return (
        f'<input type="checkbox" id="all-{name}">'
        f'<label for="all-{name}">Show {counted(minor, "minor event")}</label>'
        f'<div class="main">{main}</div><div class="all">{everything}</div>'
    )


def _text(timeline: Timeline) -> Iterator[str]:
    for part in marked_text(timeline):
        if isinstance(part, str):
            yield literal(part)
        else:
            source = f' data-source="{literal(part.source)}"' if part.source else ""
            yield (
                f'<mark class="{part.classes}" data-id="{literal(part.id)}"{source} '
                f'title="{literal(part.title)}" style="--type:{part.colour}">'
                f"{literal(part.text)}</mark>"
            )


def _rows(timeline: Timeline) -> Iterator[str]:
    document = timeline.document
    for event in in_sequence(timeline):
        status = event.status.value * (event.status is not Assertion.ASSERTED)
        cells = (
            timeline.bounds(event.id).when or "no date",
            basis_words(document, timeline.date(event.id)),
            str(phrase(document, event)),
            in_words(event.type),
            ", ".join(filter(None, (status, SOMEONE_ELSES * is_someone_elses(event)))),
        )
        yield f'<tr data-id="{literal(event.id)}">'
        yield from (f"<td>{literal(cell)}</td>" for cell in cells)
        yield "</tr>"


def _theme_variables() -> str:
    light, dark = (
        "".join(f"--tl-{name[1:]}:{colour};" for name, colour in THEMES[theme].items())
        for theme in ("light", "dark")
    )
    return f":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}\n"


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
