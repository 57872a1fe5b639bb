"""The tree's picture, from the top down as in Ross et al. 2020, Figure 1.

Siblings stand side by side while the width allows. Beyond that they are stacked in columns, each
joined to a trunk on its left, as in an organisation chart.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from timeloom.core.document import DCT, ROOT, Document, Kind
from timeloom.core.relations.algebra import TREE
from timeloom.core.render.folding import FoldedTree
from timeloom.core.render.labelling import event_runs, node_symbol, tooltip
from timeloom.core.render.palette import (
    ACCENT,
    CHANGED,
    FAINT,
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
from timeloom.core.timeline.axis import value_label
from timeloom.core.timeline.phrases import in_words, shorten

DERIVED_NOTE = (
    "Derived tree: this model has no parser, so each edge restates one of its pairwise relations."
)
FOLD = "(fold) "  # before a node's id, the id of its fold button
_WIDTH, _HEIGHT, _GAP, _DROP, _STACKED, _TRUNK, _EDGE = 152, 40, 14, 48, 36, 14, 16
_LINE_CHARACTERS, _SIZE = 21, 13


class Rival(NamedTuple):
    parent: str
    label: str
    probability: float


class _Block(NamedTuple):
    """A subtree's size, and its children in columns."""

    width: float
    height: float
    columns: list[list[str]]


def parent_choices(scores: NodeScores, count: int = 4) -> list[Rival]:
    """The likeliest (parent, label) choices of a node, the best first."""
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
    width: float = 1150,
    changed: Collection[str] = (),
    selected: NodeScores | None = None,
    buttons: bool = True,
) -> Scene:
    """``changed`` names the children whose edges to mark. ``selected`` adds its runners-up."""
    blocks = _fitted(tree, width)
    cards, trunks = _place(blocks)
    items = [_card(document, node, area) for node, area in cards.items()]
    items += [
        _button(node, area, tree.hidden[node])
        for node, area in cards.items()
        if tree.hidden[node] or (buttons and tree.children[node] and node != ROOT)
    ]
    connections = [
        _edge(child, parent, tree.edges[child].label, cards, trunks.get(child), child in changed)
        for parent, children in tree.children.items()
        for child in children
    ]
    if selected and selected.child in cards and selected.child in tree.edges:
        connections += _runners_up(selected, tree, cards)
    size = blocks[ROOT].width + 2 * _EDGE, blocks[ROOT].height + 2 * _EDGE
    description = f"Temporal dependency tree, with {len(cards) - 1:,} nodes on show"
    return Scene(*size, tuple(items), tuple(connections), description=description)


def _fitted(tree: FoldedTree, width: float) -> dict[str, _Block]:
    """The lowest columns that fit the width, allowing a big tree to be wider."""
    width = max(width, 140 * len(tree.children) ** 0.5)
    tallest = 0.0
    while (blocks := _measure(tree, tallest))[ROOT].width > width:
        if all(len(block.columns) < 2 for block in blocks.values()):
            break
        tallest = max(tallest + _HEIGHT + _STACKED, 1.15 * tallest)
    return blocks


def _measure(tree: FoldedTree, tallest: float) -> dict[str, _Block]:
    blocks: dict[str, _Block] = {}
    for node in reversed(list(tree.children)):
        columns: list[list[str]] = []
        heights: list[float] = []
        for child in tree.children[node]:
            if columns and heights[-1] + _STACKED + blocks[child].height <= tallest:
                columns[-1].append(child)
                heights[-1] += _STACKED + blocks[child].height
            else:
                columns.append([child])
                heights.append(blocks[child].height)
        across = sum(_column_width(column, blocks) + _GAP for column in columns) - _GAP
        down = _HEIGHT + (_DROP + max(heights) if heights else 0)
        blocks[node] = _Block(max(across, _WIDTH), down, columns)
    return blocks


def _column_width(column: Sequence[str], blocks: dict[str, _Block]) -> float:
    return max(blocks[node].width for node in column) + _TRUNK * (len(column) > 1)


def _place(blocks: dict[str, _Block]) -> tuple[dict[str, Area], dict[str, float]]:
    """Each card's area, and for a stacked one the x of its trunk."""
    cards, trunks = {}, {}
    todo = [(ROOT, float(_EDGE), float(_EDGE))]
    for node, left, top in todo:
        block = blocks[node]
        x = left if node in trunks else left + (block.width - _WIDTH) / 2
        cards[node] = Area(x, top, _WIDTH, _HEIGHT)
        for column in block.columns:
            y = top + _HEIGHT + _DROP
            for child in column:
                if len(column) > 1:
                    trunks[child] = left + 3
                todo.append((child, left + _TRUNK * (len(column) > 1), y))
                y += blocks[child].height + _STACKED
            left += _column_width(column, blocks) + _GAP
    return cards, trunks


def _card(document: Document, node: str, area: Area) -> Item:
    mention = document.by_id.get(node)
    event = mention is not None and mention.kind is Kind.EVENT
    outline = rectangle(area, 7)
    marks: list[Mark] = [Path(outline, PAPER if event else PANEL, LINE if event else FAINT)]
    if mention and event:
        lines = _two_lines(event_runs(document, mention, 2 * _LINE_CHARACTERS - 2))
        marks += node_symbol(document, node, area.x + 12, area.y + _HEIGHT / 2)
    else:
        name = shorten(mention.text, _LINE_CHARACTERS + 2) if mention else "ROOT"
        value = mention.value if mention else None
        if node == DCT:
            name, value = "Document date", document.date and document.date[:10]
        if node != ROOT:
            marks.append(Path(outline, ACCENT, ACCENT, opacity=0.14))
        lines = [(TextRun(name, INK, "b"),)]
        if value and value_label(value) != name:
            lines.append((TextRun(shorten(value_label(value), 24), MUTED),))
    x, align, room = (24, "start", _WIDTH - 29) if event else (_WIDTH / 2, "middle", _WIDTH - 10)
    for number, runs in enumerate(lines):
        y = area.y + _HEIGHT / 2 + 15 * (number - (len(lines) - 1) / 2)
        marks.append(Text(area.x + x, y, runs, _SIZE, align, room))
    return Item(node, area, tuple(marks), tooltip(document, node))


def _two_lines(runs: Sequence[TextRun]) -> list[tuple[TextRun, ...]]:
    text = "".join(run.text for run in runs)
    spaces = [place for place, letter in enumerate(text) if letter == " "]
    if len(text) <= _LINE_CHARACTERS - 2 or not spaces:
        return [tuple(runs)]
    cut = min(spaces, key=lambda place: abs(place - len(text) / 2))
    first, second, start = [], [], 0
    for run in runs:
        first.append(run._replace(text=run.text[: max(cut - start, 0)]))
        second.append(run._replace(text=run.text[max(cut + 1 - start, 0) :]))
        start += len(run.text)
    return [tuple(run for run in line if run.text) for line in (first, second)]


def _button(node: str, card: Area, hidden: int) -> Item:
    words = f"+{hidden:,}" if hidden else "−"
    width = max(text_width(words, 11) + 10, 20)
    area = Area(card.x + _WIDTH - width - 5, card.y + _HEIGHT - 5, width, 16)
    marks = (
        Path(rectangle(area, 8), ACCENT if hidden else PANEL, None if hidden else LINE),
        Text(
            area.x + width / 2,
            area.y + 8,
            (TextRun(words, PAPER if hidden else INK, "b"),),
            11,
            "middle",
        ),
    )
    return Item(FOLD + node, area, marks, f"{hidden:,} folded away" if hidden else "Fold")


def _edge(
    child: str, parent: str, label: str, cards: dict[str, Area], trunk: float | None, changed: bool
) -> Connection:
    above, below = cards[parent], cards[child]
    x, y = above.x + _WIDTH / 2, above.y + _HEIGHT
    words = shorten(in_words(label), 16) if label else "no parent"
    words += " \u00b7 changed" * changed
    if trunk is None:
        middle = below.x + _WIDTH / 2
        stops = [(x, y), (x, y + 17), (middle, y + 17), (middle, below.y)]
        label_y = below.y - 15
    else:
        middle, label_y = below.x + 6 + _pill_width(words) / 2, below.y - 9
        stops = [(x, y), (x, y + 17), (trunk, y + 17), (trunk, label_y), (middle, label_y)]
    line = Path(route(stops), stroke=CHANGED if changed else LINE, width=2.4 if changed else 1.2)
    colour = CHANGED if changed else label_colour(label or "DEPENDS_ON")
    return Connection(child, parent, (line, *_pill(middle, label_y, words, colour)))


def _runners_up(
    scores: NodeScores, tree: FoldedTree, cards: dict[str, Area]
) -> Iterator[Connection]:
    own, drawn = cards[scores.child], {tree.edges[scores.child].parent}
    for parent, label, probability in parent_choices(scores):
        if parent in drawn or parent not in cards or probability < 0.005:
            continue
        drawn.add(parent)
        other = cards[parent]
        words = f"{in_words(label)}? {probability:.0%}"
        x, y = other.x + 4 + _pill_width(words) / 2, other.y + _HEIGHT + 8
        start_x, start_y = own.x + (_WIDTH if x > own.x + _WIDTH / 2 else 0), own.y + _HEIGHT / 2
        bend = start_x + (50 if start_x > own.x else -50)
        curve = f"M{start_x} {start_y}C{bend} {start_y} {x:.1f} {y + 50} {x:.1f} {y}"
        marks = Path(curve, stroke=ACCENT, dash=(5, 5)), *_pill(x, y, words, ACCENT)
        yield Connection(scores.child, parent, marks)


def _pill_width(words: str) -> float:
    return text_width(words, 11.5) + 14


def _pill(x: float, y: float, words: str, colour: str) -> tuple[Mark, ...]:
    width = _pill_width(words)
    outline = rectangle(Area(x - width / 2, y - 8, width, 16), 8)
    text = Text(x, y - 0.5, (TextRun(words),), 11.5, "middle", width - 8)
    if colour == GREY:
        return Path(outline, PAPER), text._replace(runs=(TextRun(words, MUTED),))
    return Path(outline, PAPER), Path(outline, colour, opacity=0.24), text
