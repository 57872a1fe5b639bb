"""Read a Word document's text, with its headings, lists and tables."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.parsers import expat

from timeloom.core.files.encoding import refuse_binary
from timeloom.core.files.messages import NoteCounter, file_error
from timeloom.core.formats.archive import ZIP_SIGNATURE, open_archive, read_members
from timeloom.core.formats.input_file import InputFile, Results
from timeloom.core.formats.prose.builder import DocumentBuilder, Paragraph, check_length
from timeloom.core.text.blocks import BlockKind

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_STYLES_PART = "word/styles.xml"
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved-away text, a text box's second copy, tab stops, and formatting since changed.
_UNREAD = ("del", "moveFrom", "Fallback", "tabs", "pPrChange", "rPrChange")
_PROPERTIES = (
    "name",
    "basedOn",
    "pStyle",
    "rStyle",
    "outlineLvl",
    "numId",
    "ilvl",
    "vanish",
    "vertAlign",
)
_MAX_XML_DEPTH = 500
_MAX_STYLE_DEPTH = 10

Properties = dict[str, str]


def read_word(file: InputFile) -> Results:
    """Read paragraphs and tables in order, with tracked changes accepted."""
    if not file.head.startswith(ZIP_SIGNATURE):
        refuse_binary(file.head, file.name)
        cause = "this is not a Word document. If it is plain text, name it .txt."
        raise file_error(file.name, None, cause)
    with open_archive(file.data, file.name) as archive:
        present = archive.namelist()
        if (main := next(filter(_MAIN_PART.fullmatch, present), None)) is None:
            cause = "this is not a Word document: it has no word/document.xml."
            raise file_error(file.name, None, cause)
        wanted = [part for part in (_STYLES_PART, main) if part in present]
        parts = read_members(archive, wanted, file.name, file.limit)
    reader = _WordReader(file.name)
    try:
        for markup in parts.values():
            reader.read(markup)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise file_error(file.name, None, f"the Word document is damaged: {error}.") from None
    yield reader.builder.document(file.stem, reader.notes.remarks())


@dataclass
class _Element:
    """An open element, with its formatting and the paragraphs that have ended inside it."""

    tag: str
    properties: Properties = field(default_factory=dict)
    runs: list[tuple[str, bool]] = field(default_factory=list)
    contents: list[Paragraph | list[Paragraph]] = field(default_factory=list)  # a list is a row
    cells: int = 0


class _WordReader:
    """Reads as a stream, since a tree of the markup takes many times its size."""

    def __init__(self, name: str) -> None:
        self.builder, self.notes = DocumentBuilder(name), NoteCounter()
        self._name = name
        self._styles: dict[str, Properties] = {}
        self._tags: list[str] = []
        self._open: list[_Element] = []  # styles, rows, paragraphs and runs
        self._unread = self._characters = 0

    def read(self, markup: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(markup, True)

    def _refuse(self, *_: object) -> None:
        raise ValueError("its XML declares entities or is nested too deeply")

    def _start(self, qualified: str, attributes: Mapping[str, str]) -> None:
        self._tags.append(tag := qualified.rpartition(":")[2])
        self._unread += tag in _UNREAD
        if len(self._tags) > _MAX_XML_DEPTH:
            self._refuse()
        if self._unread:
            return
        if tag in ("style", "tr", "p", "r"):
            self._open.append(element := _Element(tag))
            if tag == "style":
                self._styles[_attribute(attributes, "styleId")] = element.properties
        elif tag in _PROPERTIES and self._open:
            # The formatting of a paragraph's own mark, or of a control, is not that of its text.
            if self._tags[-2] != "rPr" or self._tags[-3:-2] in (["r"], ["style"]):
                self._open[-1].properties[tag] = _attribute(attributes, "val")
        elif tag == "tc" and self._open:
            self._open[-1].cells += 1
        elif tag in _MARKS:
            self._add(_MARKS[tag])
        elif tag in ("footnoteReference", "endnoteReference"):
            self.notes.add("Left out {n} footnote{s} or endnote{s} of the Word document.")

    def _end(self, _: str) -> None:
        tag = self._tags.pop()
        if self._unread:
            self._unread -= tag in _UNREAD
        elif tag in ("style", "tr", "p", "r"):
            self._close(self._open.pop())

    def _close(self, element: _Element) -> None:
        ended = element.contents
        if element.tag == "p" and element.runs:
            # A text box follows the paragraph that it floats in.
            ended = [Paragraph(*_role(self._formatting(element)), element.runs), *ended]
        elif element.tag == "tr" and element.cells > 1:
            # A row of one cell, or one that holds a table, only lays out the page.
            cells = [item for item in ended if isinstance(item, Paragraph)]
            ended = [cells] if len(cells) == len(ended) else ended
        if self._open:
            self._open[-1].contents += ended
            return
        for item in ended:
            if isinstance(item, Paragraph):
                self.builder.add(item)
            else:
                self.builder.add_row(item, "\n\n")

    def _text(self, text: str) -> None:
        if self._tags[-1:] == ["t"] and not self._unread:
            self._add(text)

    def _add(self, text: str) -> None:
        paragraph = next((item for item in reversed(self._open) if item.tag == "p"), None)
        if paragraph is None:
            return
        formatting = self._formatting(paragraph) | self._formatting(self._open[-1])
        if formatting.get("vanish", "0") not in ("0", "false", "off"):
            self.notes.add("Left out {n} character{s} of hidden text.", len(text))
            return
        paragraph.runs.append((text, formatting.get("vertAlign") == "superscript"))
        self._characters += len(text)
        check_length(self._characters, self._name)

    def _formatting(self, element: _Element) -> Properties:
        """Return an element's own formatting over that of its style and the style's ancestors."""
        found = element.properties
        style = found.get("pStyle") or found.get("rStyle")
        for _ in range(_MAX_STYLE_DEPTH):
            if style not in self._styles:
                break
            found, style = self._styles[style] | found, self._styles[style].get("basedOn")
        return found


def _attribute(attributes: Mapping[str, str], name: str) -> str:
    return next((value for key, value in attributes.items() if key.rpartition(":")[2] == name), "")


def _role(formatting: Properties) -> tuple[BlockKind, int]:
    """Tell a paragraph's kind and level. Built-in styles have English names in every language."""
    style = (formatting.get("name") or formatting.get("pStyle", "")).lower().replace(" ", "")
    if heading := re.fullmatch(r"heading([1-9])|title", style):
        return BlockKind.HEADING, int(heading[1] or 1)
    if re.fullmatch("[0-8]", outline := formatting.get("outlineLvl", "")):
        return BlockKind.HEADING, int(outline) + 1
    if re.fullmatch(r"toc\d", style):
        return BlockKind.ASIDE, 0
    if formatting.get("numId", "0") != "0":
        listed = re.fullmatch(r"list[a-z]+([2-9])", style)
        if re.fullmatch("[0-8]", depth := formatting.get("ilvl", "")):
            return BlockKind.LIST_ITEM, int(depth)
        return BlockKind.LIST_ITEM, int(listed[1]) - 1 if listed else 0
    return BlockKind.PARAGRAPH, 0
