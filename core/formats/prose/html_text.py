"""Turn HTML into paragraphs, headings, list items and rows."""

from __future__ import annotations

import re
from typing import Any

import lxml.html
from lxml import etree

from timeloom.core.files.messages import file_error
from timeloom.core.formats.prose.builder import DocumentBuilder, Paragraph
from timeloom.core.text.blocks import BlockKind

# Each element has its name in HTML, and the one in trafilatura's output.
_ROWS, _CELLS, _LISTS, _ITEMS = (
    ("tr", "row"),
    ("td", "th", "cell"),
    ("ul", "ol", "list"),
    ("li", "item"),
)
_BREAKS = ("br", "lb")
_BLOCKS = (
    *_ROWS, *_CELLS, *_LISTS, *_ITEMS, "p", "div", "blockquote", "quote", "pre", "table", "hr",
    "dt", "dd", "section", "article", "header", "footer", "caption", "head",
    "h1", "h2", "h3", "h4", "h5", "h6",
)  # fmt: skip
_UNSEEN = (
    "//script[not(@type='application/ld+json')] | //style | //template | //del | //s | //strike"
    " | //*[@hidden and @hidden != 'until-found']"
    " | //body//*[contains(translate(@style, ' ', ''), 'display:none')]"
)
_SPACES = re.compile(r"[ \t\r\n\f]+")


def parse_html(source: str, name: str) -> Any:
    """Return the tree, without what a browser does not show. No entity or address is loaded."""
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        tree: Any = lxml.html.document_fromstring(source.encode(errors="replace"), parser)
    except etree.LxmlError:
        raise file_error(name, None, "the page is empty.") from None
    log: Any = parser.error_log
    if any("depth" in entry.message for entry in log.filter_from_fatals()):  # the rest is lost
        raise file_error(
            name, None, "the page's tags are nested too deeply. Copy its text instead."
        )
    drop(tree, _UNSEEN)
    return tree


def drop(tree: Any, path: str) -> None:
    for element in tree.xpath(path):
        element.tag = "dropped"
    etree.strip_elements(tree, "dropped", with_tail=False)


def add_html(root: Any, builder: DocumentBuilder) -> None:
    """Add an element's text, with white space as a browser shows it."""
    paragraph = Paragraph()
    roles = [(BlockKind.PARAGRAPH, 0)]
    row: Any = None
    cells: list[Paragraph] = []
    raised = lists = verbatim = 0

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag, opening = element.tag, event == "start"
        step = 1 if opening else -1
        style = element.get("rend", tag)
        raised += step * (style in ("sup", "#sup"))
        lists += step * (tag in _LISTS)
        verbatim += step * (style == "pre")
        if tag in _BLOCKS:
            if paragraph.runs:
                paragraph.runs[-1] = (paragraph.runs[-1][0].rstrip(), paragraph.runs[-1][1])
                (builder.add if row is None else cells.append)(paragraph)
            if element is row:
                builder.add_row(cells, "\t")
                row, cells = None, []
            elif opening and row is None and tag in _ROWS and _holds_data(element):
                row = element
            if opening:
                roles.append(_role(tag, style, lists) or roles[-1])
            else:
                roles.pop()
            paragraph = Paragraph(*roles[-1])
        text = (element.text if opening else element.tail) or ""
        text = text if verbatim else _SPACES.sub(" ", text)
        if opening and tag in _BREAKS:
            text = "\n"
        if not paragraph.runs:
            text = text.lstrip()
        elif paragraph.runs[-1][0][-1] in " \n" and not verbatim:
            text = text.lstrip(" ")
        if text:
            paragraph.runs.append((text, raised > 0))
    builder.add(paragraph)


def _holds_data(row: Any) -> bool:
    """Tell a row of data from one that lays out the page."""
    inner = row.iterdescendants("table", "h1", "h2", "h3", "head")
    return len(row) > 1 and next(inner, None) is None


def _role(tag: str, style: str, lists: int) -> tuple[BlockKind, int] | None:
    if heading := re.fullmatch("h([1-6])|head", style):
        return BlockKind.HEADING, int(heading[1] or 2)
    if style.partition("-")[0] == "dt":  # a term heads its description, as a year does its events
        return BlockKind.HEADING, 6
    return (BlockKind.LIST_ITEM, max(lists - 1, 0)) if tag in _ITEMS else None
