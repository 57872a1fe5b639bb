"""Telling a file's format from its name and its first bytes, and reading it."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from timeloom.core.document import MAX_FILE_BYTES, Document
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.brat.reader import read_brat
from timeloom.core.formats.checks import note_contradictions
from timeloom.core.formats.encoding import decode_text, refuse_binary, wide_encoding
from timeloom.core.formats.faults import Tally, fault, located, too_large
from timeloom.core.formats.i2b2.reader import ROOT_TAG, read_i2b2
from timeloom.core.formats.jsonl import read_json
from timeloom.core.formats.markup import line_of, parse_xml
from timeloom.core.formats.office import docx_text, pdf_text
from timeloom.core.formats.sheet import read_sheet
from timeloom.core.formats.tdt.edges import FLAT_LINE, Listing, parse_listings
from timeloom.core.formats.tdt.reader import read_listing
from timeloom.core.formats.timeml.reader import read_timeml

JSON = (".json", ".jsonl", ".ndjson")
_PLAIN = (".txt", ".text", ".md")
_TREES = (".tdt", ".tdg", ".train", ".dev", ".test")
SUFFIXES = (
    *_PLAIN,
    *JSON,
    ".tml",
    ".timeml",
    ".xml",
    ".ann",
    *_TREES,
    ".csv",
    ".tsv",
    ".docx",
    ".pdf",
)
HEAD_BYTES = 65_536
_FIRST_TAG = re.compile(r"<(?:\w+:)?([A-Za-z]\w*)")
_STARTS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_STARTS_OWN_JSON = re.compile(r'\s*\{\s*"format": ?"timeloom/')
_STARTS_TREES = re.compile(r"\s*filename:[^\n]*:SNT_LIST\s")

Results = Iterator[Document | TimeloomError]
# The content of the file with the same name and another suffix, if there is one.
Sibling = Callable[[str], bytes | None]


def read_stream(name: str, stream: io.BufferedReader, sibling: Sibling) -> Results:
    """A fault in one of several documents is yielded. One that ends the file is raised."""
    suffix = PurePath(name).suffix.lower()
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    if head.startswith(b"%PDF-") or suffix == ".pdf":
        yield _office(pdf_text, read_bounded(stream, name), name)
        return
    if head.startswith(b"PK\x03\x04") and (suffix == ".docx" or b"word/" in head):
        yield _office(docx_text, read_bounded(stream, name), name)
        return
    refuse_binary(head, name)
    if suffix == ".docx":
        raise fault(name, None, "this is not a Word document. If it is plain text, name it .txt.")
    start = head.decode(wide_encoding(head) or "utf-8-sig", errors="replace")
    annotation = sibling(".ann") if suffix == ".txt" else None
    if annotation is not None:
        yield _brat(annotation, read_bounded(stream, name), str(PurePath(name).with_suffix(".ann")))
    elif suffix == ".ann":
        if (text := sibling(".txt")) is None:
            raise fault(
                name, None, f"brat needs the text too: {PurePath(name).stem}.txt is missing."
            )
        yield _brat(read_bounded(stream, name), text, name)
    elif suffix in JSON or (_STARTS_OWN_JSON if suffix in SUFFIXES else _STARTS_JSON).match(start):
        yield from read_json(stream, head, name)
    else:
        yield from _from_text(decode_text(read_bounded(stream, name), name), name, suffix)


def read_bounded(stream: io.BufferedReader, name: str) -> bytes:
    """All of a stream, in pieces, so that a small file does not reserve the whole limit."""
    data = io.BytesIO()
    while piece := stream.read(1 << 20):
        data.write(piece)
        if data.tell() > MAX_FILE_BYTES:
            raise too_large(name)
    return data.getvalue()


def _from_text(source: str, name: str, suffix: str) -> Results:
    start = source[:HEAD_BYTES].lstrip()
    tag = found[1] if start.startswith("<") and (found := _FIRST_TAG.search(start)) else None
    flat = suffix not in _PLAIN and FLAT_LINE.fullmatch(start.partition("\n")[0].rstrip())
    if tag == ROOT_TAG:
        yield note_contradictions(read_i2b2(source, name))
    elif tag == "TimeML":
        yield note_contradictions(read_timeml(source, name))
    elif suffix in (".tml", ".timeml", ".xml"):
        root = parse_xml(source, name)
        if root.find(".//TEXT") is None or not root.xpath("//EVENT[@eid] | //TIMEX3[@tid]"):
            cause = (
                f"the root element is <{root.tag}>, where TimeML or {ROOT_TAG} (i2b2) is expected."
            )
            raise fault(name, line_of(root), cause)
        yield note_contradictions(read_timeml(source, name))
    elif suffix in (".html", ".htm"):
        raise fault(name, None, "HTML is not read. Save the page's text as a text file.")
    elif suffix in (".tdt", ".tdg") or flat or _STARTS_TREES.match(start):
        if not start:
            raise fault(name, None, "the file is empty.")
        for listing in parse_listings(source, name):
            try:
                yield listing if isinstance(listing, TimeloomError) else _tree(listing)
            except TimeloomError as error:
                yield error
    elif suffix in (".csv", ".tsv"):
        yield from read_sheet(source, name)
    else:
        yield _plain(source, name)


def _plain(text: str, name: str, notes: tuple[str, ...] = ()) -> Document:
    with located(name):
        return Document(text, PurePath(name).stem or "document", notes=notes)


def _office(read: Callable[[bytes, str, Tally], str], data: bytes, name: str) -> Document:
    notes = Tally()
    return _plain(read(data, name, notes), name, notes.remarks())


def _brat(annotation: bytes, text: bytes, name: str) -> Document:
    document = _plain(decode_text(text, other := str(PurePath(name).with_suffix(".txt"))), other)
    marked = text.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    return note_contradictions(
        read_brat(decode_text(annotation, name), document.text, name, marked=marked)
    )


def _tree(listing: Listing) -> Document:
    if listing.sentences:
        return read_listing(listing)
    # The TimeBank trees come without their text, which only the corpora can supply.
    from timeloom.core.corpora.trees import place_listed_tree

    return place_listed_tree(listing)
