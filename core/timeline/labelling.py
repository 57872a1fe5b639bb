"""How a mention is written and marked, alike in the timeline and in the tree."""

from __future__ import annotations

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention
from timeloom.core.timeline.axis import NOW, value_label
from timeloom.core.timeline.palette import INK, MUTED, PAPER, type_colour
from timeloom.core.timeline.scene import Path, Run, circle, diamond
from timeloom.core.timeline.wording import PHRASE_CHARACTERS, Status, phrase, shorten, status

_STYLES = {Status.ASSERTED: "b", Status.NEGATED: "s", Status.HYPOTHETICAL: "bi"}


def event_runs(
    document: Document, event: Mention, limit: int = PHRASE_CHARACTERS
) -> tuple[Run, ...]:
    """The phrase with its event in bold, or struck through if negated; italic if hypothetical."""
    before, own, after = phrase(document.text, event, limit)
    state = status(document, event)
    colour = INK if state is Status.ASSERTED else MUTED
    slant = "i" if state is Status.HYPOTHETICAL else ""
    runs = (
        Run(before, colour, slant),
        Run(own, INK, _STYLES[state]),
        Run(after, colour, slant),
    )
    return tuple(run for run in runs if run.text)


def symbol(x: float, y: float, colour: str, state: Status = Status.ASSERTED) -> tuple[Path, ...]:
    """A dot; a ring for what only might happen; a cross for what did not."""
    if state is Status.NEGATED:
        cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
        return Path(circle(x, y, 6), PAPER), Path(cross, stroke=colour, width=2.2)
    if state is Status.HYPOTHETICAL:
        return (Path(circle(x, y, 4.5), PAPER, colour, 2),)
    return (Path(circle(x, y, 5.5), colour),)


def node_symbol(document: Document, node: str, x: float, y: float) -> tuple[Path, ...]:
    mention = document.by_id.get(node)
    if mention is None or mention.kind is Kind.TIME:
        return (Path(diamond(x, y, 6.5), MUTED),)
    return symbol(x, y, type_colour(mention.type), status(document, mention))


def node_name(document: Document, node: str, limit: int = PHRASE_CHARACTERS) -> str:
    """Any node in a few words, for lists and chains."""
    if (mention := document.by_id.get(node)) is None:
        dated = f" ({value_label(document.date[:10])})" if document.date else ""
        names = {DCT: f"the document date{dated}", NOW: "the time of writing", ROOT: "the root"}
        if named := document.by_id.get(node.rstrip(")").partition(":")[2]):
            return f"the day of {shorten(named.text, limit)}"
        return names.get(node, f"the {node.strip('()')}")
    if mention.kind is Kind.EVENT:
        return str(phrase(document.text, mention, limit))
    words = shorten(mention.text, limit)
    value = value_label(mention.value) if mention.value else words
    return words if value == words else f"{words} ({value})"


def in_words(name: str) -> str:
    """A type or a label, such as IS_INCLUDED, as prose."""
    known = {"I_STATE": "mental state", "I_ACTION": "intent or attempt", "": "event"}
    return known.get(name, name.lower().replace("_", " "))


def tooltip(document: Document, node: str, when: str | None = None) -> str:
    if (mention := document.by_id.get(node)) is None:
        return node_name(document, node)
    facts = [in_words(mention.type), when or mention.value]
    if mention.kind is Kind.EVENT and (state := status(document, mention)) is not Status.ASSERTED:
        facts.append(state.value)
    if mention.confidence is not None:
        facts.append(f"{mention.confidence:.0%} confident")
    context = document.text[max(mention.start - 70, 0) : mention.end + 70].split()
    start, end = mention.start > 70, mention.end + 70 < len(document.text)
    words = ["\u2026"] * start + context[start : len(context) - end] + ["\u2026"] * end
    return f"{shorten(' '.join(words), 240)}\n" + " \u00b7 ".join(filter(None, facts))
