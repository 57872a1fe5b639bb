"""Cut a text into plain and marked runs, for the app's text panel and the exported page."""

from __future__ import annotations

from typing import NamedTuple

from timeloom.core.document import Kind, Mention
from timeloom.core.render.date_axis import UNDATED, standing
from timeloom.core.render.palette import type_colour
from timeloom.core.timeline.date_words import basis_words, is_someone_elses, is_stated
from timeloom.core.timeline.phrases import in_words
from timeloom.core.timeline.timeline import Timeline
from timeloom.core.timeline.value_labels import value_label


class TextMark(NamedTuple):
    """A mention in its text. ``source`` is the time that dates an event."""

    id: str
    text: str
    title: str
    classes: str
    colour: str
    source: str | None = None


def marked_text(timeline: Timeline) -> list[str | TextMark]:
    """List runs that join up to the text. Of two mentions that overlap, the first is marked."""
    document = timeline.document
    found: list[str | TextMark] = []
    done = 0
    for mention in sorted(document.mentions, key=lambda item: (item.start, -item.end)):
        if mention.start >= done:
            found += [document.text[done : mention.start], _mark(timeline, mention)]
            done = mention.end
    return [*found, document.text[done:]]


def _mark(timeline: Timeline, mention: Mention) -> TextMark:
    if mention.kind is Kind.TIME:
        title = value_label(mention.value) if mention.value else in_words(mention.type)
        return TextMark(mention.id, mention.text, title, "time", type_colour("TIME"))
    document, date = timeline.document, timeline.date(mention.id)
    dated = standing(timeline, mention.id) != UNDATED
    when = timeline.bounds(mention.id).when if dated else UNDATED
    title = " \u00b7 ".join(
        filter(None, (in_words(mention.type), when, basis_words(document, date)))
    )
    classes = ["event", mention.status.value]
    classes += ["stated" if is_stated(date) else "inferred"] * dated
    classes += ["other"] * is_someone_elses(mention)
    colour = type_colour(mention.type)
    return TextMark(mention.id, mention.text, title, " ".join(classes), colour, date.source)
