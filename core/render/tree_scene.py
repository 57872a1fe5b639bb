"""Lay out the tree's picture: one row a node, with its children indented along one trunk.

An edge is worded from the parent down: "Sunday, earlier: evacuated" is "evacuated BEFORE Sunday".
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from timeloom.core.document import DCT, ROOT, Document, Kind
from timeloom.core.relations.algebra import TREE
from timeloom.core.render.folding import FoldedTree
from timeloom.core.render.labelling import event_runs, node_symbol, runs_width, tooltip
from timeloom.core.render.palette import (
    ACCENT,
    CHANGED,
    GREY,
    INK,
    LINE,
    MUTED,
    PANEL,
    PAPER,
    label_colour,
)
from timeloom.core.render.scene import (
    Area,
    Connection,
    Item,
    Mark,
    Path,
    Scene,
    Text,
    TextRun,
    rectangle,
    route,
    text_width,
)
from timeloom.core.scores import NodeScores
from timeloom.core.timeline.phrases import in_words, shorten
from timeloom.core.timeline.value_labels import value_label

DERIVED_NOTE = (
    "Derived tree: this model has no parser, so each edge restates one of its pairwise relations."
)
FOLD = "(fold) "  # before a node's id, the id of its fold button
WIDTH = 590
_ROW, _HEIGHT, _EDGE, _BRANCH, _INDENT = 31, 24, 10, 12, 10
_SIZE, _SMALL, _CHARACTER, _FEWEST_CHARACTERS = 13.5, 12, 6.8, 26
_DOWNWARDS = {"BEFORE": "earlier", "AFTER": "later", "OVERLAP": "meanwhile", "": "no parent"}


class Rival(NamedTuple):
    parent: str
    label: str
    probability: float


class _Row(NamedTuple):
    """``left`` is where the branch's label starts, and the card follows it."""

    left: float
    words: str
    card: Item


def parent_choices(scores: NodeScores, count: int = 4) -> list[Rival]:
    """List the likeliest (parent, label) choices of a node, the best first."""
    flat = scores.probabilities.ravel()
    width = len(TREE.labels)
    return [
        Rival(scores.parents[cell // width], TREE.labels[cell % width], float(flat[cell]))
        for cell in (-flat).argsort(kind="stable")[:count].tolist()
        if flat[cell] > 0
    ]


def tree_scene(
    document: Document,
    tree: FoldedTree,
    *,
    width: float = WIDTH,
    changed: Collection[str] = (),
    selected: NodeScores | None = None,
    buttons: bool = True,
) -> Scene:
    """Draw the nodes on show. ``changed`` marks edges, and ``selected`` adds its runners-up."""
    rows: dict[str, _Row] = {}
    todo = [(ROOT, float(_EDGE))]
    while todo:
        node, left = todo.pop()
        words = _downwards(tree.edges[node].label) if node != ROOT else ""
        words = " \u00b7 ".join(filter(None, (words, "changed" * (node in changed))))
        x = left + (_pill_width(words) + 6 if words else 0)
        card = _card(document, node, x, _EDGE + _ROW * len(rows), width - x - 60)
        rows[node] = _Row(left, words, card)
        todo += [(child, left + _INDENT + _BRANCH) for child in reversed(tree.children[node])]
    items = [row.card for row in rows.values()]
    items += [
        _button(node, row.card.area, tree.hidden[node])
        for node, row in rows.items()
        if tree.hidden[node] or (buttons and tree.children[node] and node != ROOT)
    ]
    connections = [
        _edge(rows[child], rows[parent], tree.edges[child].label, child in changed)
        for parent, children in tree.children.items()
        for child in children
    ]
    right = max(item.area.x + item.area.width for item in items)
    if selected and selected.child in rows and selected.child in tree.edges:
        connections += _runners_up(selected, tree, rows, max(right, width) - _EDGE)
    size = max(right + _EDGE, width), _ROW * len(rows) + 2 * _EDGE
    description = f"Temporal dependency tree, with {len(rows) - 1:,} nodes on show"
    return Scene(*size, tuple(items), tuple(connections), description=description)


def _downwards(label: str) -> str:
    """Word a label for a reader who comes from the parent. DEPENDS_ON says nothing of order."""
    return "" if label == "DEPENDS_ON" else _DOWNWARDS.get(label) or shorten(in_words(label), 16)


def _card(document: Document, node: str, x: float, y: float, room: float) -> Item:
    mention = document.by_id.get(node)
    limit = max(int((room - 30) / _CHARACTER), _FEWEST_CHARACTERS)
    if event := mention if mention and mention.kind is Kind.EVENT else None:
        runs = event_runs(document, event, limit)
    else:
        name, value = (shorten(mention.text, limit), mention.value) if mention else ("ROOT", None)
        if node == DCT:
            name, value = "Document date", document.date and document.date[:10]
        runs = (TextRun(name, INK, "b"),)
        if value and _gist(label := value_label(value)) != _gist(name):
            runs += (TextRun(f"  {shorten(label, 28)}", MUTED),)
    lead, text = 23 if event else 9, runs_width(runs, _SIZE)
    area = Area(x, y, lead + text + 8, _HEIGHT)
    outline = rectangle(area, 7)
    marks: list[Mark] = [Path(outline, PANEL)]
    if event:
        marks += node_symbol(document, node, x + 12, y + _HEIGHT / 2)
    elif node != ROOT:
        marks.append(Path(outline, ACCENT, ACCENT, opacity=0.18))
    marks.append(Text(x + lead, y + _HEIGHT / 2, runs, _SIZE, room=text + 2))
    return Item(node, area, tuple(marks), tooltip(document, node))


def _button(node: str, card: Area, hidden: int) -> Item:
    words = f"+{hidden:,}" if hidden else "−"
    area = Area(card.x + card.width + 4, card.y + 3, max(text_width(words, _SMALL) + 10, 20), 18)
    run = TextRun(words, PAPER if hidden else INK, "b")
    marks = (
        Path(rectangle(area, 9), ACCENT if hidden else PAPER, None if hidden else LINE),
        Text(area.x + area.width / 2, area.y + 9, (run,), _SMALL, "middle"),
    )
    return Item(FOLD + node, area, marks, f"{hidden:,} folded away" if hidden else "Fold")


def _edge(child: _Row, parent: _Row, label: str, changed: bool) -> Connection:
    trunk, y = parent.left + _INDENT, child.card.area.y + _HEIGHT / 2
    stops = [(trunk, parent.card.area.y + _HEIGHT - 3), (trunk, y), (child.card.area.x, y)]
    line = Path(route(stops), stroke=CHANGED if changed else LINE, width=2.4 if changed else 1.2)
    colour = CHANGED if changed else label_colour(label) if label else GREY
    pill = _pill(child.left, y, child.words, colour) if child.words else ()
    return Connection(child.card.id, parent.card.id, (line, *pill))


def _runners_up(
    scores: NodeScores, tree: FoldedTree, rows: Mapping[str, _Row], right: float
) -> Iterator[Connection]:
    own, drawn = rows[scores.child].card.area, {tree.edges[scores.child].parent}
    for parent, label, probability in parent_choices(scores):
        if parent in drawn or parent not in rows or probability < 0.005:
            continue
        drawn.add(parent)
        other = rows[parent].card.area
        words = f"{_downwards(label) or 'parent'}? {probability:.0%}"
        start, end = ((a.x + a.width, a.y + _HEIGHT / 2) for a in (own, other))
        line = Path(
            route([start, (right, start[1]), (right, end[1]), end]), None, ACCENT, 1, (5, 5)
        )
        pill = _pill(right - 8 - _pill_width(words), end[1], words, ACCENT)
        yield Connection(scores.child, parent, (line, *pill))


def _pill_width(words: str) -> float:
    return text_width(words, _SMALL) + 12


def _pill(left: float, y: float, words: str, colour: str) -> tuple[Mark, ...]:
    width = _pill_width(words)
    outline = rectangle(Area(left, y - 9, width, 18), 9)
    text = Text(left + width / 2, y - 0.5, (TextRun(words),), _SMALL, "middle", width - 8)
    return Path(outline, PAPER), Path(outline, colour, opacity=0.24), text


def _gist(date: str) -> list[str]:
    """Reduce a date to what tells it from others, so that "June 4, 1902" equals "4 Jun 1902"."""
    return sorted(re.findall(r"\d+|\b[^\W\d]{1,3}", date.lower()))
