"""Parse the lines of an ``.ann`` file, and check them against the text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from timeloom.core.files.encoding import split_lines
from timeloom.core.files.messages import file_error

Span = tuple[int, int]

_OFFSETS = re.compile(r"\d{1,9} +\d{1,9}( *; *\d{1,9} +\d{1,9})*", re.ASCII)
_LINE = re.compile(r"[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]+")


class Bound(NamedTuple):
    """A T line."""

    type: str
    fragments: tuple[Span, ...]


class Event(NamedTuple):
    """An E line. Each argument is ``role:id``."""

    type: str
    trigger: str
    arguments: tuple[str, ...]


class Arc(NamedTuple):
    """An R line."""

    id: str
    label: str
    source: str
    target: str


@dataclass
class Standoff:
    bounds: dict[str, Bound] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    arcs: list[Arc] = field(default_factory=list)
    equivalences: dict[str, list[list[str]]] = field(default_factory=dict)
    attributes: dict[str, dict[str, str | bool]] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)


def parse_standoff(source: str, text: str, name: str, shift: int = 0) -> Standoff:
    """``shift`` is how many characters the offsets count before the text's first."""
    found = Standoff()
    declared: set[str] = set()
    references: list[tuple[int, str]] = []
    for number, line in enumerate(split_lines(source), 1):
        if not line.strip():
            continue
        key, body, quoted = [*line.split("\t", 2), "", ""][:3]
        try:
            if key in declared and key[:1] in "TER":
                raise ValueError(f"the id {key!r} is used twice")
            declared.add(key)
            if key.startswith("T") and body:
                found.bounds[key] = _bound(body, quoted, text, shift)
            elif key.startswith(("#", "N")):
                found.comments.append(line)
            else:
                references += [(number, end) for end in _add(found, key, body.split())]
        except ValueError as error:
            raise file_error(name, number, f"{error}.") from None
    for number, end in references:
        if end not in declared:
            raise file_error(name, number, f"{end!r} is not defined in this file.")
    return found


def merge_sets(sets: Iterable[Iterable[str]]) -> list[list[str]]:
    """Join the sets that share a member."""
    home: dict[str, list[str]] = {}
    for members in sets:
        joined: list[str] = []
        for member in members:
            other = home.setdefault(member, [member])
            if other is not joined:
                smaller, joined = sorted((other, joined), key=len)
                joined += smaller
                home.update(dict.fromkeys(smaller, joined))
    return list({id(members): members for members in home.values()}.values())


def line_fragments(text: str, start: int, end: int) -> tuple[Span, ...]:
    """A span in pieces that hold no line end, as brat needs it."""
    return tuple(piece.span() for piece in _LINE.finditer(text, start, end))


def _bound(body: str, quoted: str, text: str, shift: int) -> Bound:
    type_, _, offsets = body.strip().partition(" ")
    if not _OFFSETS.fullmatch(offsets.strip()):
        raise ValueError(f"expected a type and offsets, as in 'Date 10 16', not {body!r:.60}")
    numbers = [int(number) - shift for number in offsets.replace(";", " ").split()]
    fragments = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    for start, end in fragments:
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{start} {end} is not a span of a text of {len(text)} characters")
    covered = " ".join(text[start:end] for start, end in fragments)
    if quoted.strip() and covered.split() != quoted.split():
        raise ValueError(
            f"the text at {offsets} is {covered!r:.60}, not {quoted!r:.60}. "
            "Offsets count characters from 0, end exclusive"
        )
    return Bound(type_, fragments)


def _add(found: Standoff, key: str, words: list[str]) -> list[str]:
    """Record an E, R, *, A or M line, and return the ids that it names."""
    ends = [word.partition(":")[2] for word in words]
    if key.startswith("E") and words and ends[0].startswith("T") and all(ends):
        found.events[key] = Event(words[0].partition(":")[0], ends[0], tuple(words[1:]))
        return ends
    if key.startswith("R") and len(words) == 3 and all(ends[1:]):
        source, target = ends[:0:-1] if words[1].lower().startswith("arg2:") else ends[1:]
        found.arcs.append(Arc(key, words[0], source, target))
        return ends[1:]
    if key.startswith("*") and len(words) >= 2:
        found.equivalences.setdefault(words[0], []).append(words[1:])
        return words[1:]
    if key.startswith(("A", "M")) and len(words) >= 2:
        found.attributes.setdefault(words[1], {})[words[0]] = " ".join(words[2:]) or True
        return [words[1]]
    shown = " ".join([key, *words])
    raise ValueError(
        f"{shown!r:.60} is not a brat line, which has an id (T, E, R, *, A, M, N or #), a tab "
        "and then its fields, as in 'R1<tab>BEFORE Arg1:T1 Arg2:T2'"
    )
