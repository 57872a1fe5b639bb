"""A document's pairs as a graph, with a row for each sentence.

Pairs join nearby sentences, so the links stay short. Places depend on the mentions alone, so the
baseline and the constrained graph share them, whatever the settings.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from pyvis.network import Network

from timeloom.core.document import DCT, Document, Kind, Mention, Relation
from timeloom.core.relations.algebra import VAGUE
from timeloom.core.render import palette
from timeloom.core.text.sentences import Span, sentence_index
from timeloom.core.timeline.phrases import in_words, shorten
from timeloom.pages.widgets.mentions import node_name

ROW_HEIGHT = 66
_WIDTH, _MOST_IN_A_ROW = 600, 7


class Links(StrEnum):
    CHANGED = "Changed"
    EVENTS = "Ordered events"
    ALL = "All"


@dataclass(frozen=True)
class View:
    rows: Sequence[Sequence[Mention]]
    links: Links
    steered: Collection[str]  # the edges that a distributional constraint changed
    pair: str | None  # the selected edge
    focus: str | None  # a node whose links alone are drawn


def sentence_rows(document: Document, sentences: Sequence[Span]) -> list[list[Mention]]:
    """A crowded sentence takes several rows."""
    in_order = sorted(document.mentions, key=lambda mention: mention.start)
    rows = []
    for _, group in groupby(in_order, lambda mention: sentence_index(sentences, mention.start)):
        mentions = list(group)
        size = -(-len(mentions) // -(-len(mentions) // _MOST_IN_A_ROW))
        rows += [mentions[first : first + size] for first in range(0, len(mentions), size)]
    return rows


def edge_id(number: int) -> str:
    """For ``document.relations[number]``."""
    return f"pair {number}"


def pair_network(document: Document, view: View, *, baseline: bool) -> Network:
    network = Network(directed=True)
    rows = {mention.id: number for number, row in enumerate(view.rows) for mention in row}
    dated = any(link.target == DCT for link in document.relations)
    for number, row in enumerate(view.rows):
        for column, mention in enumerate(row):
            is_time = mention.kind is Kind.TIME
            network.add_node(
                mention.id,
                shorten(mention.text, 11 if len(row) > 4 else 18) or " ",
                title=f"{node_name(document, mention.id)}\n{in_words(mention.type)}",
                x=round(_WIDTH * (column + 0.5) / len(row)),
                y=ROW_HEIGHT * number,
                **_box(palette.type_colour("TIME" if is_time else mention.type), is_time),
            )
        # Every event is paired with the date. One node for it would gather lines from all rows.
        if dated:
            place = {"x": _WIDTH + 35, "y": ROW_HEIGHT * number, **_box(palette.FAINT, True)}
            network.add_node(f"{DCT} {number}", "date", title="The document's date", **place)
    for number, link in enumerate(document.relations):
        present = link.source in rows and (link.target in rows or link.target == DCT)
        if present and (edge_id(number) == view.pair or _is_drawn(document, link, view)):
            row_number = rows[link.source]
            level = rows.get(link.target, row_number) == row_number
            network.add_edge(
                link.source,
                f"{DCT} {row_number}" if link.target == DCT else link.target,
                id=edge_id(number),
                smooth={"enabled": level, "type": "curvedCW", "roundness": 0.2},
                **_line(document, link, baseline, edge_id(number), view),
            )
    return network


def _is_drawn(document: Document, link: Relation, view: View) -> bool:
    if view.focus:
        return view.focus in (link.source, link.target)
    if link.label != link.baseline or view.links is Links.ALL:
        return True
    ends = (document.by_id.get(link.source), document.by_id.get(link.target))
    between_events = all(end and end.kind is Kind.EVENT for end in ends)
    return view.links is Links.EVENTS and between_events and link.label != VAGUE


def _box(colour: str, is_time: bool) -> dict[str, Any]:
    lit = {"background": palette.PANEL, "border": palette.INK}
    return {
        "shape": "box",
        "margin": 5,
        "borderWidth": 1.5,
        "shapeProperties": {"borderRadius": 11 if is_time else 4},
        "font": {"size": 15, "color": palette.MUTED if is_time else palette.INK},
        "color": {"background": palette.PAPER, "border": colour, "highlight": lit, "hover": lit},
    }


def _line(
    document: Document, link: Relation, baseline: bool, edge: str, view: View
) -> dict[str, Any]:
    label = (link.baseline or link.label) if baseline else link.label
    changed, colour = link.label != link.baseline, palette.label_colour(label)
    source, target = node_name(document, link.source), node_name(document, link.target)
    named = view.focus or edge == view.pair
    opacity = 1 if changed or named else 0.2
    return {
        "title": f"{source} {label} {target}",
        "width": 3.6 if edge in view.steered else 1.9 if changed else 1,
        "selectionWidth": 2,
        "dashes": [6, 8] if label == VAGUE else False,
        "arrows": {"to": {"enabled": label != VAGUE, "scaleFactor": 0.45}},
        "color": {"color": colour, "highlight": colour, "hover": colour, "opacity": opacity},
        **({"label": in_words(label), "font": {"size": 15, "strokeWidth": 6}} if named else {}),
    }
