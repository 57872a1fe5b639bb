"""Write and mark a mention, alike in the timeline and in the tree."""

from __future__ import annotations

from collections.abc import Iterable

from timeloom.core.document import Assertion, Document, Kind, Mention
from timeloom.core.render.palette import INK, MUTED, PAPER, type_colour
from timeloom.core.render.scene import Path, TextRun, circle, text_width
from timeloom.core.timeline.date_words import SOMEONE_ELSES, is_someone_elses
from timeloom.core.timeline.phrases import PHRASE_CHARACTERS, in_words, node_name, phrase, shorten
from timeloom.core.timeline.value_labels import value_label

_STYLES = {Assertion.ASSERTED: "b", Assertion.NEGATED: "s", Assertion.HYPOTHETICAL: "bi"}


def event_runs(
    document: Document, event: Mention, limit: int = PHRASE_CHARACTERS
) -> tuple[TextRun, ...]:
    """The phrase with its event in bold, or struck through if negated; italic if hypothetical."""
    note = f"  \u00b7 {SOMEONE_ELSES}" * is_someone_elses(event)
    before, own, after = phrase(document, event, limit - len(note))
    state = event.status
    colour = INK if state is Assertion.ASSERTED else MUTED
    slant = "i" if state is Assertion.HYPOTHETICAL else ""
    runs = (
        TextRun(before, colour, slant),
        TextRun(own, INK, _STYLES[state]),
        TextRun(after, colour, slant),
        TextRun(note, MUTED, "i"),
    )
    return tuple(run for run in runs if run.text)


def runs_width(runs: Iterable[TextRun], size: float) -> float:
    return sum(text_width(text, size + ("b" in style)) for text, _, style in runs)


def symbol(
    x: float, y: float, colour: str, state: Assertion = Assertion.ASSERTED
) -> tuple[Path, ...]:
    """A dot; a ring for what only might happen; a cross for what did not."""
    if state is Assertion.NEGATED:
        cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
        return Path(circle(x, y, 6), PAPER), Path(cross, stroke=colour, width=2.2)
    if state is Assertion.HYPOTHETICAL:
        return (Path(circle(x, y, 4.5), PAPER, colour, 2),)
    return (Path(circle(x, y, 5.5), colour),)


def node_symbol(document: Document, node: str, x: float, y: float) -> tuple[Path, ...]:
    mention = document.by_id[node]
    return symbol(x, y, type_colour(mention.type), mention.status)


def tooltip(document: Document, node: str, *when: str | None) -> str:
    if (mention := document.by_id.get(node)) is None:
        return node_name(document, node)
    facts = [in_words(mention.type), *(when or [mention.value and value_label(mention.value)])]
    if mention.kind is Kind.EVENT and (state := mention.status) is not Assertion.ASSERTED:
        facts.append(state.value)
    context = document.text[max(mention.start - 70, 0) : mention.end + 70].split()
    start, end = mention.start > 70, mention.end + 70 < len(document.text)
    words = ["\u2026"] * start + context[start : len(context) - end] + ["\u2026"] * end
    return f"{shorten(' '.join(words), 240)}\n" + " \u00b7 ".join(filter(None, facts))
