"""Read a TDT or TDG listing that has its sentences as a document."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress

from timeloom.core.document import DCT, ROOT, Document, Kind, Mention, Relation, TreeEdge
from timeloom.core.files.messages import located
from timeloom.core.formats.checks import find_cycles
from timeloom.core.formats.tdt.edges import (
    DCT_NODE,
    LABELS,
    ROOT_NODE,
    Edge,
    Listing,
    Node,
    check_listing,
    check_parents,
)
from timeloom.core.formats.tdt.prose import detokenise

# With the date after them, these put it at the node where the TimeBank trees have it.
DATE_WORDS = ["Document", "creation", "time"]
UNDATED = "unknown"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WRITTEN_DATE = re.compile(r"(?:\w+day ,? ?)?([A-Za-z]{3})[a-z.]* (\d\d?) ?,? (\d{4})")
_UNTYPED = ("EVENT", "TIMEX", "TIMEX3")


def read_listing(listing: Listing, *, graph: bool | None = None) -> Document:
    """``graph`` says that each event has TDG's two edges. By default the edges tell."""
    dated, date = _date_line(listing.sentences[0])
    ids = {ROOT_NODE: ROOT}
    if dated:
        named = [node for edge in listing.edges for node in (edge.child, edge.parent)]
        ids |= {node: DCT for node in named if node.sentence == 0}
    graph = _is_graph(listing) if graph is None else graph
    (check_parents if graph else check_listing)(listing, set(ids))
    marked = re.search(r"<paragraph:([\d_]{1,9999})>", listing.title, re.ASCII)
    paragraphs = {int(number) for number in re.findall(r"\d{1,7}", marked[1] if marked else "")}
    text, spans = detokenise(
        [[], *listing.sentences[1:]] if dated else listing.sentences, paragraphs
    )
    edges = [edge for edge in listing.edges if edge.child not in ids]
    mentions: list[Mention] = []
    counts = dict.fromkeys(Kind, 0)
    for node, edge in sorted({edge.child: edge for edge in edges}.items()):
        if node.sentence >= len(spans) or node.last >= len(spans[node.sentence]):
            raise listing.file_error(edge.line, f"the sentences have no tokens at {node}.")
        start, end = spans[node.sentence][node.first][0], spans[node.sentence][node.last][1]
        kind = Kind.TIME if edge.of_time else Kind.EVENT
        counts[kind] += 1
        ids[node] = f"{kind[0]}{counts[kind]}"
        type_ = "" if edge.of_time or edge.type.upper() in _UNTYPED else edge.type
        mentions.append(Mention(ids[node], kind, start, end, text[start:end], type_))
    chosen = _tree_of_graph(edges) if graph else edges
    with located(listing.name, listing.line):
        return Document(
            text=text,
            id=listing.id or "document",
            date=date,
            mentions=tuple(mentions),
            relations=_relations(edges, ids) if graph else (),
            tree=tuple(
                TreeEdge(ids[edge.child], ids[edge.parent], LABELS[edge.label]) for edge in chosen
            ),
        )


def _date_line(tokens: list[str]) -> tuple[bool, str | None]:
    """Whether sentence 0 only stands for the document's date, and that date."""
    synthetic = tokens[:-1] == DATE_WORDS
    line = tokens[DCT_NODE.first] if synthetic else " ".join(tokens)
    with suppress(ValueError):
        if written := _WRITTEN_DATE.fullmatch(line):
            month = _MONTHS.index(written[1].lower()) + 1
            return True, datetime.date(int(written[3]), month, int(written[2])).isoformat()
        if re.fullmatch(r"\d{4}-\d\d-\d\d(T\S+)?", line):
            return True, line
    return synthetic, None


def _is_graph(listing: Listing) -> bool:
    """TDG has no event classes, and gives each event a time, then an event or the root."""
    times = {edge.child for edge in listing.edges if edge.of_time}
    parents: dict[Node, list[bool]] = {}
    for edge in listing.edges:
        if not edge.of_time:
            parents.setdefault(edge.child, []).append(edge.parent in times)
    return (
        all(edge.type.upper() in _UNTYPED for edge in listing.edges)
        and any(len(kinds) == 2 for kinds in parents.values())
        and all(len(kinds) == len(set(kinds)) for kinds in parents.values())
    )


def _tree_of_graph(edges: list[Edge]) -> list[Edge]:
    """One parent a node: a time in its own sentence, else its reference event, else its time."""
    events = {edge.child for edge in edges if not edge.of_time}
    anchored = {edge.child: edge._replace(parent=ROOT_NODE, label="depend-on") for edge in edges}
    for edge in edges:
        if edge.child in events and edge.parent not in events and edge.parent != ROOT_NODE:
            anchored[edge.child] = edge
    chosen = dict(anchored)
    for edge in edges:
        timed_nearby = anchored[edge.child].parent.sentence == edge.child.sentence
        if edge.child in events and edge.parent in events and not timed_nearby:
            chosen[edge.child] = edge
    for cycle in find_cycles({child: edge.parent for child, edge in chosen.items()}):
        chosen[min(cycle)] = anchored[min(cycle)]
    return [chosen[node] for node in sorted(chosen)]


def _relations(edges: list[Edge], ids: Mapping[Node, str]) -> tuple[Relation, ...]:
    """The graph's edges in the news labels. These lack OVERLAP, so ``tdg`` keeps the raw label."""
    relations = []
    for edge in edges:
        target = ids[edge.parent]
        if edge.label == "depend-on" or target == ROOT:
            continue
        nearest = {
            "included": "IS_INCLUDED",
            "overlap": "INCLUDES" if target == DCT else "SIMULTANEOUS",
        }
        label = nearest.get(edge.label, edge.label.upper())
        relations.append(Relation(ids[edge.child], target, label, extra={"tdg": edge.label}))
    return tuple(relations)
