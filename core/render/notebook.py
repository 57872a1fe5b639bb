"""Draw a document's timeline as a fragment of HTML for a notebook's output cell."""

from __future__ import annotations

from timeloom.core.document import Document
from timeloom.core.files.messages import counted
from timeloom.core.render.palette import THEMES
from timeloom.core.render.svg import literal, scene_svg
from timeloom.core.render.timeline_scene import in_parts, opens_on_main_events, timeline_scene
from timeloom.core.timeline.date_words import is_minor
from timeloom.core.timeline.value_labels import value_label

_WIDTH = 720
# The cell shares its page with the notebook, so nothing here may style anything outside it.
_RULES = (
    ".timeloom svg{display:block;max-width:100%;height:auto;stroke-linecap:round}"
    ".timeloom svg text{white-space:pre}.timeloom .halo{fill:none}.timeloom p{margin:4px 0}"
)
_BOX = (
    f"max-width:{_WIDTH + 24}px;max-height:720px;overflow:auto;padding:8px 12px;border-radius:8px;"
    "background:var(--tl-paper);color:var(--tl-ink);"
    "font:14px/1.4 'Source Sans 3','Segoe UI',Roboto,Helvetica,Arial,sans-serif"
)


def notebook_html(document: Document) -> str:
    """A long text shows the main events of its first part, and says so."""
    date = f"dated {value_label(document.date[:10])}" if document.date else "undated"
    counts = f"{counted(len(document.events), 'event')}, {counted(len(document.times), 'time')}"
    picture, notes = "", list(document.notes)
    if document.events:
        timeline = document.timeline
        events = timeline.document.events
        main = [event for event in events if not is_minor(event)]
        shown = in_parts(main if opens_on_main_events(events) else events)[0]
        picture = scene_svg(timeline_scene(timeline, shown, _WIDTH))
        if len(shown) < len(events):
            notes.append(f"{len(shown):,} of the events are drawn. to_pandas() lists them all.")
    colours = "".join(f"--tl-{name[1:]}:{colour};" for name, colour in THEMES["light"].items())
    remarks = "".join(f'<p style="color:var(--tl-muted)">{literal(note)}</p>' for note in notes)
    # The first two classes keep MathJax from reading a text's dollar signs as formulae.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore timeloom" style="{colours}{_BOX}">'
        f"<style>{_RULES}</style><p><b>{literal(document.id)}</b>, {date}: {counts}</p>"
        f"{picture}{remarks}</div>"
    )
