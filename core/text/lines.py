"""Divide a text into lines, and set aside those that only carry its layout."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from timeloom.core.text.asides import find_asides
from timeloom.core.text.blocks import BlockKind
from timeloom.core.text.characters import Span, blank_out, merge_spans, plain, trim

_QUOTE = re.compile(r"^ {0,3}>(?: ?>)*+(?![=\d]| ?\d+(?:\.\d+)? ?(?:%|mg|cm|mm)) ?", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?= *[\w-]+ ?[:=])(?:.*\n){1,60}?(---|\+\+\+|\.\.\.) *$", re.MULTILINE
)
_RULE = re.compile(r"^ *+(?:[-=_*~]{3}|[-*] [-*] [-*]|\|[ :]*-|\+[-=])[-=_*~|+: ]*+$", re.MULTILINE)
_LINK_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]\n]{1,60}\]: +<?(?:https?:|[/#.]).*", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->", re.DOTALL)
_WIKI_HEADING = re.compile(r"(={2,6})([^=]+)\1")
_PAGE_NUMBER = re.compile(r"(?:.{0,80}[ |-])?Page \d{1,4} of \d{1,4}|Page \d{1,4}|- ?\d{1,3} ?-")


@dataclass(slots=True)
class Line:
    """``text`` is trimmed, with spaces for its asides. ``kind`` is set where markup declares it."""

    start: int
    text: str
    indent: int = 0
    quoted: int = 0  # the number of ">" marks
    tabbed: bool = False  # a tab stands between two of its words
    furniture: bool = False  # a running header or footer, or a page number
    kind: BlockKind | None = None
    level: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_lines(text: str, given: Sequence[Span]) -> tuple[list[Line], list[Span]]:
    """Return the lines and all the asides, those ``given`` among them."""
    shown = plain(text)
    starts = [0, *accumulate(len(line) + 1 for line in shown.split("\n"))]
    spans = [(start, after - 1) for start, after in pairwise(starts)]
    quotes = {quote.start(): quote[0] for quote in _QUOTE.finditer(shown)}
    asides = [(start, start + len(marks)) for start, marks in quotes.items()]
    unquoted = blank_out(shown, asides)
    furniture = [*given, *_furniture(text, unquoted, spans)]
    body = blank_out(unquoted, furniture)
    front = _FRONT_MATTER.match(body)
    markup = [front.span(1), front.span(2)] if front else []
    headings, marks = _markdown(blank_out(body, [front.span()] if front else []), spans)
    markup += marks
    for pattern in (_RULE, _LINK_DEFINITION, _COMMENT):
        markup += [found.span() for found in pattern.finditer(body)]
    bare = blank_out(body, markup)
    inline = find_asides(bare)
    bare = blank_out(bare, inline)
    lines = []
    for number, (left, right) in enumerate(spans):
        start, end = trim(bare, left, right)
        quote = quotes.get(left, "")
        line = Line(start, bare[start:end], quoted=quote.count(">"), tabbed="\t" in text[start:end])
        line.indent = trim(unquoted, left, right)[0] - left - len(quote)
        line.indent += 3 * text.count("\t", left, start)
        line.furniture = bool(unquoted[left:right].strip()) and not body[left:right].strip()
        if number in headings:
            line.kind, line.level = BlockKind.HEADING, headings[number]
        elif front and start < front.end():
            line.kind = BlockKind.FIELD
        lines.append(line)
    return lines, merge_spans([*asides, *furniture, *markup, *inline])


def _markdown(text: str, spans: Sequence[Span]) -> tuple[dict[int, int], list[Span]]:
    """Return the level of each heading by its line, and the spans of code and of heading marks."""
    from markdown_it import MarkdownIt

    # The other rules misread plain text, in which an indented paragraph is no code.
    parser = MarkdownIt("zero").enable(["fence", "heading", "lheading"]).disable("inline")
    headings: dict[int, int] = {}
    marks: list[Span] = []
    for token in parser.parse(text):
        first, after = token.map or (0, 0)
        start, end = spans[first][0], spans[after - 1][1]
        last = text[spans[after - 1][0] : end].strip() if token.map else ""
        if token.type == "fence" and after > first + 1 and last.startswith(token.markup):
            marks.append((start, end))
        elif token.type == "heading_open" and token.markup[0] == "#":
            headings[first] = len(token.markup)
            found = re.finditer(r"^ *#+ *|(?<= )#+ *$", text[start:end])
            marks += [(start + mark.start(), start + mark.end()) for mark in found]
        elif token.type == "heading_open" and after == first + 2 and len(last) > 2:
            title = text[slice(*spans[first])].strip()
            if (
                len(title) <= 80
                and title[-1:] not in ".,!"
                and not re.search(r": |\||^[-*] ", title)
            ):
                headings[first] = int(token.tag[1])
    for number, span in enumerate(spans):
        start, end = trim(text, *span)
        if title_marks := _WIKI_HEADING.fullmatch(text, start, end):
            headings[number] = len(title_marks[1])
            marks += [title_marks.span(1), (title_marks.end(2), end)]
    return headings, marks


def _furniture(original: str, text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Find page numbers, and the lines that recur beside them or beside a form feed."""
    filled = [(start, end) for start, end in (trim(text, *span) for span in spans) if start < end]
    edges: dict[str, set[Span]] = defaultdict(set)
    breaks: list[int] = []
    for number, (start, end) in enumerate(filled):
        if _PAGE_NUMBER.fullmatch(text, start, end):
            yield start, end
            breaks += [number - 1, number + 1]
        elif number and "\f" in original[filled[number - 1][1] : start]:
            breaks += [number - 1, number]
    for number in [0, *breaks, len(filled) - 1] if breaks else []:
        if 0 <= number < len(filled) and len(line := text[slice(*filled[number])]) <= 100:
            # Only a page number may differ: lines that differ in a date are entries.
            edges[re.sub(r"^\d{1,3}$|(?:(?<=  )|(?<=\| )|(?<=age ))\d{1,3}$", "", line)].add(
                filled[number]
            )
    for line, places in edges.items():
        if len(places) > 1 and not line.endswith((".", ":")):
            yield from places
