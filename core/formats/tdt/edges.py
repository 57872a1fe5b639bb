"""Parse the lines of a TDT or TDG file, without joining them to a text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import split_lines
from timeloom.core.files.messages import file_error
from timeloom.core.formats.checks import describe_cycle, find_cycles

LABELS = {
    "before": "BEFORE",
    "after": "AFTER",
    "overlap": "OVERLAP",
    "included": "OVERLAP",
    "includes": "OVERLAP",
    "depend-on": "DEPENDS_ON",
}
_HEADER = re.compile(r"filename:(.*):SNT_LIST")
_NODE = re.compile(r"\d{1,7}_\d{1,7}_\d{1,7}|-1_-1_-1", re.ASCII)
# One edge a line with its document in front, as the corpus's own *.tdt files have it.
FLAT_LINE = re.compile(r"[^\t\n]+(\t\d+){3}\t[^\t\n]+(\t-?\d+){3}\t[^\t\n]+")


class Node(NamedTuple):
    """Tokens ``first`` to ``last``, inclusive, of a sentence."""

    sentence: int
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.sentence}_{self.first}_{self.last}"


ROOT_NODE = Node(-1, -1, -1)
DCT_NODE = Node(0, 3, 3)


class Edge(NamedTuple):
    child: Node
    type: str
    parent: Node
    label: str
    line: int

    @property
    def of_time(self) -> bool:
        return self.type.upper().startswith("TIMEX")


@dataclass
class Listing:
    """One document of the file ``name``."""

    name: str
    title: str
    line: int
    sentences: list[list[str]] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    @property
    def id(self) -> str:
        wikinews = re.match(r'<doc id="(\d+)"', self.title)
        return f"wikinews-{wikinews[1]}" if wikinews else self.title.removesuffix(".tml")

    def file_error(self, line: int, cause: str) -> TimeloomError:
        return file_error(self.name, line, f"in document {self.id!r}, {cause}")


def parse_listings(source: str, name: str) -> Iterator[Listing | TimeloomError]:
    """Each document, or its first fault."""
    for lines in _blocks(source):
        try:
            yield _listing(lines, name)
        except TimeloomError as error:
            yield error


def check_listing(listing: Listing, given: set[Node]) -> None:
    """Refuse a second parent, a missing one, or a cycle. The nodes in ``given`` need no line."""
    edges: dict[Node, Edge] = {}
    for edge in listing.edges:
        if edges.setdefault(edge.child, edge) is not edge:
            cause = f"{edge.child} already has a parent, on line {edges[edge.child].line}."
            raise listing.file_error(edge.line, cause)
    check_parents(listing, given)
    for cycle in find_cycles({child: edge.parent for child, edge in edges.items()}):
        raise listing.file_error(edges[cycle[0]].line, describe_cycle(cycle))


def check_parents(listing: Listing, given: set[Node]) -> None:
    known = {ROOT_NODE, *given, *(edge.child for edge in listing.edges)}
    for edge in listing.edges:
        if edge.parent not in known:
            cause = (
                f"the parent {edge.parent} of {edge.child} is missing: it has no line of its own."
            )
            raise listing.file_error(edge.line, cause)


def _blocks(source: str) -> Iterator[list[tuple[int, str]]]:
    lines = [(number, line.rstrip()) for number, line in enumerate(split_lines(source), 1)]
    if FLAT_LINE.fullmatch(next((line for _, line in lines if line), "")):
        yield from _flat_blocks(lines)
        return
    block: list[tuple[int, str]] = []
    for number, line in lines:
        if block and _HEADER.fullmatch(line):
            yield block
            block = []
        if line or block:
            block.append((number, line))
    if block:
        yield block


def _flat_blocks(lines: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    blocks: dict[str, list[tuple[int, str]]] = {}
    for number, line in lines:
        if line:
            title, *cells = line.split("\t")
            header = [(number, f"filename:{title}:SNT_LIST"), (number, "EDGE_LIST")]
            parts = ["_".join(cells[:3]), *cells[3:4], "_".join(cells[4:7]), *cells[7:]]
            blocks.setdefault(title, header).append((number, "\t".join(parts)))
    yield from blocks.values()


def _listing(lines: list[tuple[int, str]], name: str) -> Listing:
    start, first = lines[0]
    if not (header := _HEADER.fullmatch(first)):
        raise file_error(name, start, f"expected 'filename:NAME:SNT_LIST', not {first!r:.60}.")
    listing = Listing(name, header[1], start)
    # The last marker counts, since a sentence may be that very word.
    marks = [place for place, (_, line) in enumerate(lines) if line == "EDGE_LIST"]
    if not marks:
        raise listing.file_error(start, "there is no EDGE_LIST line.")
    listing.sentences = [line.split() for _, line in lines[1 : marks[-1]]]
    listing.edges = [_edge(listing, *line) for line in lines[marks[-1] + 1 :] if line[1]]
    return listing


def _edge(listing: Listing, number: int, line: str) -> Edge:
    cells = line.split()
    if len(cells) != 4:
        cause = f"an edge has a child, its type, a parent and a label, unlike {line!r:.60}."
        raise listing.file_error(number, cause)
    for cell in cells[::2]:
        if not _NODE.fullmatch(cell):
            raise listing.file_error(number, f"{cell!r:.40} is not a node such as 2_14_15.")
    child, parent = (Node(*map(int, cell.split("_"))) for cell in cells[::2])
    if child == ROOT_NODE or child.first > child.last:
        raise listing.file_error(number, f"{child} is not a span of tokens.")
    label = cells[3].lower().replace("depends_on", "depend-on")
    if label not in LABELS:
        cause = f"the label {cells[3]!r:.40} is not one of {', '.join(LABELS)}."
        raise listing.file_error(number, cause)
    return Edge(child, cells[1], parent, label, number)
